"""Defines the errors that the product reports. `cli/exits.py` maps them to exit codes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

Cause = Literal["usage", "incomplete", "source", "locked", "local"]


class ScraperError(Exception):
    """The base class of every error that the product raises on purpose.

    `cause` names the kind of failure, which decides the exit code of a command.
    """

    cause: ClassVar[Cause] = "local"

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would call `__init__` with the message, and some subclasses take other arguments.
        return Exception.__new__, (type(self), *self.args), vars(self)


class UsageError(ScraperError):
    """The arguments, the configuration or an input are wrong, or the release does not exist."""

    cause = "usage"


class IncompleteError(ScraperError):
    """A file could not be obtained, or its bytes could not be shown to match git's hash of it."""

    cause = "incomplete"


class SourceError(ScraperError):
    """No source of releases could be reached, or all of them refused. A later try may work."""

    cause = "source"


class LockedError(ScraperError):
    """Another run is working on the same project."""

    cause = "locked"


class LocalError(ScraperError):
    """Something failed on this machine, for example because the disk is full."""


class UnreadableError(UsageError):
    """Some bytes are not in the format that their reader expects, or lack what was asked of them."""


class CutOffError(UnreadableError):
    """A stream ends earlier than its own format says it should. The bytes read until then are valid."""


class MissingFilesError(IncompleteError):
    """Some files of a release could not be obtained. `reasons` gives the reason for each path."""

    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__(f"{len(reasons):,} of its files could not be had")
        self.reasons = reasons


class LimitError(UsageError):
    """A source or an input holds more than one of the configuration's `limits` allows."""

    def __init__(self, what: str, key: str, limit: int) -> None:
        super().__init__(f"{what} is over limits.{key} ({limit:,}); raise that limit if this is expected")


def describe_fault(error: OSError, near: object = None) -> str:
    """Return a message such as `No space left on device: /some/path`, without Python's error number.

    `near` is the path to show if the error names none.
    """
    cause = error.strerror or str(error)
    place = error.filename or near
    return f"{cause}: {place}" if place else cause


@contextmanager
def local_faults(near: object = None) -> Iterator[None]:
    """Turn any `OSError` into a `LocalError`. `near` is the path to show if the error names none."""
    try:
        yield
    except OSError as error:
        raise LocalError(describe_fault(error, near)) from error
