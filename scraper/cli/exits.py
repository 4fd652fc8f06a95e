"""The exit codes, and which error leads to which."""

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
    """The document of any command that failed before it had a result."""

    format: Literal[1]
    error: str
    exit_code: int
