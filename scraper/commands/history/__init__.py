"""The `history` command follows symbols, files and includes from release to release. Start at `api.py`."""
