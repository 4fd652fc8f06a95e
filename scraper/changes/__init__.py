"""Compares two sites, and reports what really changed between them.

Start at `compare.py`, which runs the steps in order, and at `records.py`, which defines the report.
`symbols/` matches old declarations with new ones, and `rules/` decides whether a difference breaks callers.
`pages/` compares texts, `index.py` explains how a change gets its list of files, `reports.py` applies a
project's settings, and `render/` prints.
"""
