"""A stand-in Gitiles over any local git repository. test_stand_in.py holds it to a real one's replies."""

from tests.support.gitiles.replies import Answer
from tests.support.gitiles.server import ALL_HISTORY, LOGS_OF_A_PATH, SignIn, StandIn

__all__ = ["ALL_HISTORY", "LOGS_OF_A_PATH", "Answer", "SignIn", "StandIn"]
