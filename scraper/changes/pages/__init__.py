"""Compares the texts of two sites' pages. Start at `delta.py`."""
