"""Compares the texts of two sites' pages.

Start at `delta.py`, which finds how two versions of a page differ. `members.py`, `texts.py` and `sections.py`
record the edits among those differences, and `leftovers.py` accounts for the rest.
"""
