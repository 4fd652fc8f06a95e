"""Turns captures back into the exact files that git holds.

A capture is anything saved from Gitiles or git, such as a page, a diff, a mail or a web archive. Start at
`read.py`, which picks a reader from `kinds/`. `gather.py` collects what the readers find, `proof.py` checks
it against git's ids, and `choice.py` keeps one version of each path.
"""
