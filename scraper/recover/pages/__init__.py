"""Reads a file out of a Gitiles page that was saved as HTML or copied as text. Start at `shown.py`."""
