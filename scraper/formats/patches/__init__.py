"""Parses unified diffs and git's binary patches into a `FilePatch` for each file. Start at `diffs.py`."""
