"""The `export` command writes a site as SQLite, Markdown, a tag file or source files. Start at `api.py`."""
