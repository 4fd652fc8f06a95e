"""The `init` command writes a configuration, which it can guess from a URL. Start at `api.py`."""
