"""The `mcp` command serves the fetched releases to a coding assistant. Start at `api.py`."""
