"""The Markdown export. Start at `files.py`."""
