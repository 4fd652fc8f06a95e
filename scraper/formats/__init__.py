"""Reads and writes the data formats that several other packages need.

Start at `streams.py`, on which most readers build. `addresses.py` and `gitiles_json.py` read Gitiles' URLs
and JSON, and `patches/` reads diffs. `markdown.py`, `html_page.py` and `terminal.py` format output.
"""
