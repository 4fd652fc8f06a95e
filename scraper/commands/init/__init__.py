"""The `init` command: it writes a configuration, guessed from a URL. Start at `api.py`."""
