"""The ways in which a source fails, told apart by what is worth doing next."""

from scraper.errors import SourceError


class TransientError(SourceError):
    """The same request may work a moment later."""


class FinalError(SourceError):
    """Asking this source for anything else, by any route, is useless or rude."""


class LastingError(SourceError):
    """Trying later would not help."""


class UnsupportedError(LastingError, FinalError):
    """This source can't be used as it is set up."""


class OtherHashError(UnsupportedError):
    def __init__(self, reason: str = "it is a SHA-256 repository, and only SHA-1 ids can be proved") -> None:
        super().__init__(reason)


class NoRepositoryError(UnsupportedError):
    """What a git source names is absent, or is something other than a repository."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"there is no git repository or bundle there ({reason}); check `sources`")


class UnprovableError(LastingError):
    """What the source shows of a tree is not enough to prove it."""


class UnreachableError(TransientError, FinalError):
    """No connection could be made."""


class ThrottledError(TransientError, FinalError):
    """The server asks for fewer requests."""


class StalledError(TransientError):
    """The server took the request and fell silent."""


class LoginError(FinalError):
    """The server wants credentials, or other ones."""


class RefusedError(SourceError):
    """The server will not serve this request, though it may serve others."""


class ForbiddenError(RefusedError):
    """The server answers 403."""


class HistoryRefusedError(RefusedError):
    """The server shows files, but keeps logs or blame for those who have signed in."""


class NotFoundError(RefusedError):
    """The server says that there is no such thing."""


class NotRecordedError(RefusedError, LastingError):
    """A cassette has no reply to this request."""


class BadReplyError(SourceError):
    """The server said yes, and kept sending something other than what was asked for."""
