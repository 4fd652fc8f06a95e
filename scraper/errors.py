"""Every failure that the product reports. `cli/exits.py` maps them to exit codes."""


class ScraperError(Exception):
    """The root of all errors raised on purpose."""


class UsageError(ScraperError):
    """Wrong arguments, configuration or input, or no such release."""


class IncompleteError(ScraperError):
    """Some file could not be had or proved."""


class SourceError(ScraperError):
    """No source could be reached, or all refused. A later try may work."""


class LockedError(ScraperError):
    """Another run is working on the same project."""


class LocalError(ScraperError):
    """A fault on this machine, such as a full disk."""


class UnreadableError(UsageError):
    """Bytes are not what a reader expects, or do not hold what was asked of them."""


def describe_fault(error: OSError) -> str:
    """`No space left on device: /some/path`, without Python's error number."""
    cause = error.strerror or str(error)
    return f"{cause}: {error.filename}" if error.filename else cause
