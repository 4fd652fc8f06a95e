"""A stand-in Gitiles over any local git repository. test_stand_in.py holds it to a real one's replies."""

from tests.support.gitiles.replies import Answer
from tests.support.gitiles.server import StandIn

__all__ = ["Answer", "StandIn"]
