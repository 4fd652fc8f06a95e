"""Every failure that the product reports. `cli/exits.py` maps them to exit codes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

Cause = Literal["usage", "incomplete", "source", "locked", "local"]


class ScraperError(Exception):
    """The root of all errors raised on purpose."""

    cause: ClassVar[Cause] = "local"

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would call `__init__` with the message, and some subclasses take other arguments.
        return Exception.__new__, (type(self), *self.args), vars(self)


class UsageError(ScraperError):
    """Wrong arguments, configuration or input, or no such release."""

    cause = "usage"


class IncompleteError(ScraperError):
    """Some file could not be had or proved."""

    cause = "incomplete"


class SourceError(ScraperError):
    """No source could be reached, or all refused. A later try may work."""

    cause = "source"


class LockedError(ScraperError):
    """Another run is working on the same project."""

    cause = "locked"


class LocalError(ScraperError):
    """A fault on this machine, such as a full disk."""


class UnreadableError(UsageError):
    """Bytes are not what a reader expects, or do not hold what was asked of them."""


class CutOffError(UnreadableError):
    """A stream ends before the end that its own format states. The bytes before that are sound."""


class MissingFilesError(IncompleteError):
    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__(f"{len(reasons):,} of its files could not be had")
        self.reasons = reasons


class LimitError(UsageError):
    """A source holds more than the configuration allows."""

    def __init__(self, what: str, key: str, limit: int) -> None:
        super().__init__(f"{what} is over limits.{key} ({limit:,}); raise that limit if this is expected")


def describe_fault(error: OSError, near: object = None) -> str:
    """`No space left on device: /some/path`, without Python's error number."""
    cause = error.strerror or str(error)
    place = error.filename or near
    return f"{cause}: {place}" if place else cause


@contextmanager
def local_faults(near: object = None) -> Iterator[None]:
    """Puts the machine's faults under the one root. `near` is the place to name for one that names none."""
    try:
        yield
    except OSError as error:
        raise LocalError(describe_fault(error, near)) from error
