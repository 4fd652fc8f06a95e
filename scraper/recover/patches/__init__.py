"""Finds the file that a patch applies to, applies it and proves the result. Start at `queue.py`."""
