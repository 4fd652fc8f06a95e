"""Compares the texts of two sites' pages.

Start at `delta.py`, which finds how two versions of a page differ. `members.py`, `texts.py` and `sections.py`
record the edits among those differences, and `leftovers.py` deals with the differences in what pages only
repeat from each other, such as index entries.
"""
