"""Carries out `fetch`: chooses releases and sources, downloads and publishes them, and reports the outcome.

Start with `fetching.py`, and follow the calls: `run.py` picks a project's releases, `update.py` decides what
one release needs, `transfer.py` downloads it and `build.py` assembles its folder. `choose/` decides between
sources, and `news.py` and `notices.py` write what the user is told. `rebuild.py`, `repair.py` and
`partial.py` build releases from files on disk, after damage, and from recovered files.
"""
