"""The `normalize` command: the noise rules for any input. Start at `api.py`."""
