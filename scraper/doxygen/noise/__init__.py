"""Holds the noise rules, which remove what differs between two builds although no author changed it.

Dates, line numbers and the order of generated lists are such noise. The rules edit bytes and not a parsed
page, so that all other bytes stay as they are. Start with `normalize_file` in `normalize.py`. `page_rules.py`
lists the rules for pages, and `placement.py` has those that rename files or leave them out.
"""
