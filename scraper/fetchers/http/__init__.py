"""Sends HTTP requests, to the network or to a cassette, which is a file of recorded replies.

Start with `policy.py`, which turns statuses into errors and retries. It gets each `Reply` (`reply.py`) from
one of two transports: `network.py` or `cassette.py`.
"""
