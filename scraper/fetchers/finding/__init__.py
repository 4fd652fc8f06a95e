"""Finds which releases a source has, and the commit and folder of each.

Start with `repository_source.py`, which the pipeline calls. `finders.py` and `folders.py` implement the rules
of the configuration key `releases`, and `trees.py` looks up the folders of a commit.
"""
