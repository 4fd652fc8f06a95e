"""The `normalize` command removes what changes with each Doxygen build, such as dates. Start at `api.py`."""
