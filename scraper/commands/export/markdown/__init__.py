"""Writes a site as linked Markdown files. Start at `files.py`."""
