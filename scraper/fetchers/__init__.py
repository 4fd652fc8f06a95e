"""Reads releases from repositories, websites, archives and folders. All network code is here.

Start with `source.py`, which has the interfaces, and `connections.py`, which opens a project's sources.
`gitiles/` and `git/` read repositories, and `finding/` finds the releases in one. `observed/` has the sources
without git's hashes, and `web/` crawls for them. `urls.py` downloads what a Gitiles URL names. `http/`,
`scheduler.py` and `credentials.py` send the requests, and `faults.py` has the errors.
"""
