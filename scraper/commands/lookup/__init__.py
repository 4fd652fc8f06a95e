"""The `show` and `search` commands look things up in one release. Start at `api.py`."""
