"""Reads Doxygen's pages and graphs into records, and removes noise such as build dates. It does no I/O.

Start with `parser/`, which reads one page. `assembly/` joins all pages into lists of members, files and
includes, `graphs/` reads the graphs, and `noise/` removes what changes between builds although no author
changed it. `filenames.py` and `marks.py` recognise Doxygen's files by name and by content, and `excerpts.py`
stores the part of a page that a diff shows.
"""
