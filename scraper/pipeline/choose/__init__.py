"""Decides which source a release comes from, and which releases are replaced, withdrawn or removed.

Start with `failover.py`, which asks the sources in order. `precedence.py` keeps an older version from
replacing a newer one, `withdrawals.py` notices the releases that upstream has dropped, and `keeping.py`
removes old releases.
"""
