"""Crawls a static website, and finds the releases that a host has.

Start with `crawl.py`. It asks for files through `pages.py`, which keeps to the site's folder and obeys
robots.txt. `stand_ins.py` recognises what a server sends in place of a file, `answers.py` notes each answer
for later runs, and `frontier.py` holds the links that are still to be followed. `listing.py` finds the
releases.
"""
