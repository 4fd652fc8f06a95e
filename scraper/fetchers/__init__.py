"""Reads repositories, from Gitiles, through git or from recorded replies. All network code is here.

Start with `source.py`, the interface that `gitiles/` and `git/` implement. `connections.py` opens a project's
sources, `finding/` finds the releases in a source, and `urls.py` downloads what a Gitiles URL names. `http/`,
`scheduler.py` and `credentials.py` send the requests, and `faults.py` has the errors.
"""
