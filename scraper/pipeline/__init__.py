"""Carries out `fetch`: chooses releases, downloads them into the output folder, and reports the outcome.

Start with `fetching.py`, and follow the calls: `run.py` picks a project's releases, `update.py` decides what
one release needs, `transfer.py` downloads it and `build.py` assembles its folder. `choose/` decides which
repository to download from, and `news.py` and `notices.py` write what the user is told. `rebuild.py` builds a
release again from the files on disk, `repair.py` restores a damaged one, and `partial.py` adds files to an
incomplete one.
"""
