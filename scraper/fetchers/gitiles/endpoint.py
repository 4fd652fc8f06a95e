"""Sends requests to one Gitiles repository, logs in where that is needed, and decodes JSON and base64."""

import logging
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from scraper.config import Limits
from scraper.errors import LimitError, UnreadableError
from scraper.fetchers.faults import ForbiddenError, LoginError, NotFoundError, OtherHashError, RefusedError
from scraper.fetchers.http.policy import Http, raise_if_blocked
from scraper.fetchers.http.reply import Reply
from scraper.formats import gitiles_json, streams
from scraper.formats.addresses import with_login_prefix

T = TypeVar("T")
R = TypeVar("R")
log = logging.getLogger(__name__)

_LONGEST_JSON = 1 << 30
_SHA256_ID = re.compile(rb'"(?:id|value|commit)": *"[0-9a-f]{64}"')
# Some hosts show these views only to users who have signed in, and refuse others with 401 or 403.
_HISTORY_VIEWS = ("+log/", "+blame/")


class Endpoint:
    """Sends the requests for one Gitiles repository.

    A `view` argument is all that follows the repository's URL, such as `+refs?format=JSON`.
    """

    def __init__(self, url: str, http: Http, limits: Limits, can_log_in: bool) -> None:
        self._url = url
        self._login_url = with_login_prefix(url) if can_log_in else url
        self._http = http
        self._limits = limits

    def get(self, view: str, read: Callable[[Reply], T], attempts: int | None = None) -> T:
        """Request a URL below the repository's, and return the result of calling `read` on the reply.

        If the server wants a login and there are credentials, the request is repeated under Gerrit's prefix
        `/a/`. If that works, later requests use the prefix from the start.
        """
        url = self._url
        try:
            return self._http.get(f"{url}/{view}", read, attempts)
        except (LoginError, ForbiddenError) as error:
            if url == self._login_url or not (
                isinstance(error, LoginError) or view.startswith(_HISTORY_VIEWS)
            ):
                raise
            log.debug("asking under /a/, where Gerrit takes credentials")
            try:
                result = self._http.get(f"{self._login_url}/{view}", read, attempts)
            except NotFoundError:
                # Gitiles without Gerrit has no /a/, and then the refused login is the error to report.
                if not self._has_login_prefix():
                    raise error from None
                self._url = self._login_url
                raise
            self._url = self._login_url
            return result

    def json(self, view: str, shape: type[T], use: Callable[[T], R], is_release: bool = False) -> R:
        """Request JSON from the repository, decode it as the type `shape`, and return `use` called on that.

        With `is_release`, the files of the listing are counted as they arrive, so that one over
        `limits.file_count` is refused before all of it is in memory.
        """

        def read(reply: Reply) -> R:
            body, files = bytearray(), 0
            for chunk in data_of(reply):
                body += chunk
                if len(body) > _LONGEST_JSON:
                    raise RefusedError("its JSON does not end")
                if is_release and (files := files + chunk.count(b'"mode":')) > self._limits.file_count:
                    raise LimitError("the release", "file_count", self._limits.file_count)
            if _SHA256_ID.search(body, 0, 1000):
                raise OtherHashError
            return use(gitiles_json.decode_json(body, shape))

        return self.get(view, read)

    def text(self, view: str, what: str, use: Callable[[bytes], T], attempts: int | None = None) -> T:
        """Request a URL with `format=TEXT`, which gives base64, and return `use` called on the decoded bytes.

        `what` names the content in the error that is raised if it is too large.
        """

        def read(reply: Reply) -> T:
            return use(streams.read_whole(streams.unbase64(data_of(reply)), what, self._limits))

        return self.get(f"{view}?format=TEXT", read, attempts)

    def _has_login_prefix(self) -> bool:
        """Return whether the server has the repository under `/a/`, Gerrit's URL prefix for logging in."""
        try:
            return self._http.get(f"{self._login_url}/+refs/heads?format=JSON", lambda reply: True)
        except NotFoundError:
            return False


def data_of(reply: Reply) -> Iterator[bytes]:
    """Return the chunks of a reply's body, or raise if the server sent a web page in place of data."""
    if reply.is_html:
        raise_if_blocked(reply)
        raise UnreadableError("the reply is a web page, not the data that was asked for")
    return reply.chunks()
