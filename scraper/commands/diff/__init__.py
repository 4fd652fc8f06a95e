"""The `diff` command opens an old and a new site, and has `changes/` compare them. Start at `api.py`."""
