"""Defines the exit codes, and which kind of error leads to each."""

from typing import Literal

from msgspec import Struct

from scraper.errors import Cause

DONE = 0
DIFFERENT = 1
USAGE = 2
INCOMPLETE = 3
UNREACHABLE = 4
LOCKED = 5
LOCAL_FAULT = 6
SIGNALLED = 128

BY_CAUSE: dict[Cause, int] = {
    "usage": USAGE,
    "incomplete": INCOMPLETE,
    "source": UNREACHABLE,
    "locked": LOCKED,
    "local": LOCAL_FAULT,
}


class Failure(Struct, frozen=True):
    """The JSON document that a command prints if it fails before it has a result.

    `error` is the message, and `exit_code` is the code that the command exits with.
    """

    format: Literal[1]
    error: str
    exit_code: int
