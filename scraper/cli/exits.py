"""The exit codes, and which error leads to which."""

from scraper.errors import IncompleteError, LockedError, SourceError, UsageError

DONE = 0
DIFFERENT = 1
USAGE = 2
INCOMPLETE = 3
UNREACHABLE = 4
LOCKED = 5
LOCAL_FAULT = 6
SIGNALLED = 128

_CODES = {UsageError: USAGE, IncompleteError: INCOMPLETE, SourceError: UNREACHABLE, LockedError: LOCKED}


def exit_code(error: BaseException) -> int:
    return next((code for kind, code in _CODES.items() if isinstance(error, kind)), LOCAL_FAULT)
