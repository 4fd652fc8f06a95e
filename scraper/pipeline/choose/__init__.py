"""Decides which repository a release is downloaded from, and when a stored one is replaced or removed.

Start with `failover.py`, which asks the configured repositories in order. `precedence.py` keeps an older
version from replacing a newer one, `withdrawals.py` notices the releases that upstream has dropped, and
`keeping.py` removes old releases.
"""
