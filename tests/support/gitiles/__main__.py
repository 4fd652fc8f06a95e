"""Serve a repository on loopback and print its URL: python -m tests.support.gitiles REPOSITORY."""

import sys

from tests.support.gitiles import StandIn

with StandIn(sys.argv[1]) as server:
    print(server.url, flush=True)
    sys.stdin.read()
