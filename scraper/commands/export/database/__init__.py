"""Writes the SQLite export: its file, its schema and its rows. Start at `export.py`."""
