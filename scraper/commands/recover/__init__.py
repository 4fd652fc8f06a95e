"""The `recover` command: it reads its inputs and writes the exact files. Start at `api.py`."""
