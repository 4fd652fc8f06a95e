"""Turns HTTP statuses into errors, and decides which requests are retried and how often."""

import re
import time
from collections.abc import Callable, Container, Mapping
from typing import TypeVar
from urllib.parse import urlsplit

from scraper.config import HttpSettings
from scraper.errors import UnreadableError
from scraper.fetchers import faults
from scraper.fetchers.faults import FinalError, LoginError
from scraper.fetchers.http.reply import Reply, Transport, seconds_of
from scraper.fetchers.scheduler import RequestScheduler
from scraper.formats.blocking_pages import is_gitiles_page, wall_in

T = TypeVar("T")

# A host that has never answered is probably gone, so it gets few attempts before the next source is tried.
_ATTEMPTS_AT_A_SILENT_HOST = 2
LOGIN_HINT = "give it credentials in ~/.netrc, ~/.gitcookies or token_env"

_LOGIN_PATH = re.compile(r"log-?in|sign-?in|/sso\b|/oauth|/saml", re.IGNORECASE)


class Http:
    """Sends GET requests, to the network or to a recording, and retries those that fail only for a moment."""

    def __init__(self, transport: Transport, settings: HttpSettings, scheduler: RequestScheduler) -> None:
        self._transport = transport
        self.settings = settings
        self.scheduler = scheduler
        self._has_answered = False

    def get(
        self,
        url: str,
        read: Callable[[Reply], T],
        most: int | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        statuses: Container[int] = (200,),
    ) -> T:
        """Request a URL, and return the result of calling `read` on the reply. Other `statuses` raise.

        `read` runs within the attempt, so the request is also repeated if the body is cut off or `read`
        raises UnreadableError. `most` lowers the number of attempts, for callers that have another way to the
        same bytes.
        """

        def attempts_for(error: BaseException) -> int:
            attempts = self.settings.attempts
            if not isinstance(error, faults.TransientError | UnreadableError):
                return 1
            if isinstance(error, faults.UnreachableError | faults.StalledError) and not self._has_answered:
                return min(attempts, _ATTEMPTS_AT_A_SILENT_HOST)
            return attempts if isinstance(error, faults.FinalError) else min(attempts, most or attempts)

        try:
            return self.scheduler.retry(
                lambda: self._attempt(url, read, headers or {}, statuses), attempts_for
            )
        except UnreadableError as error:
            raise faults.BadReplyError(str(error)) from error

    def _attempt(
        self, url: str, read: Callable[[Reply], T], headers: Mapping[str, str], statuses: Container[int]
    ) -> T:
        with self._transport(url, headers) as reply:
            self._has_answered = True
            if reply.status not in statuses:
                raise self._refusal(reply)
            self.scheduler.note_success(urlsplit(reply.url).netloc)
            return read(reply)

    def _refusal(self, reply: Reply) -> Exception:
        """Return the error for a reply whose status is not 200, and note any pause that it asks for."""
        code = reply.headers.get("x-gitiles-error", "")[:60]
        message = f"HTTP {reply.status} {code}".strip()
        raise_if_blocked(reply)
        if reply.status == 401:
            return faults.LoginError(f"{message}: it is private or mistyped; {LOGIN_HINT}")
        if reply.status == 403:
            return faults.ForbiddenError(message)
        if reply.status in (404, 410):
            return faults.NotFoundError(message)
        if (reply.status < 500 and reply.status not in (408, 429)) or code == "OBJECT_TOO_LARGE":
            return faults.RefusedError(message)
        host, wait = urlsplit(reply.url).netloc, retry_after(reply.headers.get("retry-after", ""))
        if reply.status == 429:
            return self.scheduler.note_throttling(host, message, wait)
        return self.scheduler.note_pause(host, message, wait) or faults.TransientError(message)


def retry_after(header: str) -> float:
    """Return the seconds to wait for a `Retry-After` header, which is a number or a date; 0 if neither."""
    if seconds := re.fullmatch(r"[0-9]+(\.[0-9]+)?", header.strip()):
        return float(seconds[0])
    return max(0.0, (seconds_of(header) or 0) - time.time())


def raise_if_blocked(reply: Reply, page: bytes | None = None) -> None:
    """Raise FinalError if the reply is a check for bots, or LoginError if it is a login page.

    `page` is the reply's body, if the caller has read it already.
    """
    page = reply.beginning() if page is None else page
    wall, path = wall_in(page), urlsplit(reply.url).path
    if wall == "a bot wall" or "cf-mitigated" in reply.headers:
        raise FinalError("it answers with a bot wall; ask its operators for access, or use a git source")
    is_at_login = "/+" not in path and _LOGIN_PATH.search(path) and reply.status < 500 and reply.status != 429
    if wall or (is_at_login and not is_gitiles_page(page)):
        raise LoginError(f"it answers with a login page; {LOGIN_HINT}")
