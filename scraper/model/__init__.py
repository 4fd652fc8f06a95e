"""Holds the plain records that describe a site and a release. No parser belongs here.

Start with `members.py`, whose `Member` is one declaration of the documented code. `sourcefiles.py` and
`graphs.py` have the rows of the other datasets, `pages.py` what the parser reads from one page, and
`declaration.py` a signature split into its parts. `release.py` has the manifest and the index, and `links.py`
resolves links between pages.
"""
