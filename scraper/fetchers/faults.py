"""The errors that a source raises. The class of an error tells the caller whether to retry or give up."""

from scraper.errors import SourceError


class TransientError(SourceError):
    """A request failed, but may work if it is sent again a moment later."""


class FinalError(SourceError):
    """The source must be sent no more requests in this run, since they would fail too or be unwelcome."""


class LastingError(SourceError):
    """The failure is permanent, so a later run would fail in the same way."""


class UnsupportedError(LastingError, FinalError):
    """The source can't be used with its present configuration."""


class OtherHashError(UnsupportedError):
    """The repository names its objects by SHA-256, and only SHA-1 is supported."""

    def __init__(self) -> None:
        super().__init__("it is a SHA-256 repository, and only SHA-1 ids can be proved")


class NoRepositoryError(UnsupportedError):
    """The URL or path of a git source does not lead to a repository or a bundle."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"there is no git repository or bundle there ({reason}); check `sources`")


class UnprovableError(LastingError):
    """The entries that the source lists for a git tree can't be made to hash to the tree's id."""


class UnreachableError(TransientError, FinalError):
    """No connection to the server could be made."""


class ThrottledError(TransientError, FinalError):
    """The server asks for fewer requests."""


class StalledError(TransientError):
    """The server accepted the request, and then sent nothing or almost nothing until the timeout."""


class LoginError(FinalError):
    """The server wants credentials, or rejects those that were sent."""


class RefusedError(SourceError):
    """The server will not serve this request, though it may serve others."""


class ForbiddenError(RefusedError):
    """The server answers with HTTP 403."""


class HistoryRefusedError(RefusedError):
    """The server shows files, but shows logs or blame only to users who have signed in."""


class NotFoundError(RefusedError):
    """The server says that the requested repository, revision or path does not exist."""


class NotRecordedError(RefusedError, LastingError):
    """The file of recorded HTTP replies that is being replayed has no complete reply to this request."""


class BadReplyError(SourceError):
    """The server reported success, but its reply is unreadable or is not what was asked for."""
