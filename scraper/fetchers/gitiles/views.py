"""Downloads file contents from one Gitiles repository: raw, as an HTML page, in an archive or in a diff."""

from collections.abc import Callable, Iterator
from typing import TypeVar
from urllib.parse import quote

from scraper.config import Limits
from scraper.fetchers.gitiles.endpoint import Endpoint, data_of
from scraper.fetchers.http.policy import raise_if_blocked
from scraper.fetchers.http.reply import Reply
from scraper.formats import streams

T = TypeVar("T")

# A page may be this many times the file size limit. Blame markup measures up to 120 times the file, for
# one-letter lines.
_MARKUP_OVERHEAD = 200


class ContentViews:
    """Downloads file contents from Gitiles in their several forms, and decodes them within the size limits.

    Each method passes the decoded reply to its callback `use`. If `use` raises UnreadableError, the request
    is sent again, up to `attempts` times in all. Checking the content against its git hash is left to `use`.
    """

    def __init__(self, endpoint: Endpoint, limits: Limits) -> None:
        self.limits = limits
        self._endpoint = endpoint

    def raw(self, commit: str, path: str, use: Callable[[bytes], T], attempts: int | None = None) -> T:
        """Download one file's exact bytes, and return the result of calling `use` on them."""
        return self._endpoint.text(f"+show/{commit}/{quote(path)}", path, use, attempts)

    def page(
        self, view: str, commit: str, path: str, use: Callable[[bytes], T], attempts: int | None = None
    ) -> T:
        """Download a file's HTML in the view `show` or `blame`, and return the result of `use` on it."""

        def read(reply: Reply) -> T:
            html = streams.read_whole(reply.chunks(), path, self.limits, _MARKUP_OVERHEAD)
            raise_if_blocked(reply, html)
            return use(html)

        return self._endpoint.get(f"+{view}/{commit}/{quote(path)}", read, attempts)

    def archive(
        self, commit: str, path: str, use: Callable[[Iterator[bytes]], None], attempts: int | None = None
    ) -> None:
        """Download a folder's archive, and call `use` with the chunks of the tar file as they arrive."""

        def read(reply: Reply) -> None:
            tar = streams.capped(
                streams.gunzip(data_of(reply)), "the archive", self.limits, "unpacked_size", 2
            )
            use(tar)
            for _ in tar:  # Reading to the end lets the connection be used again.
                pass

        self._endpoint.get(f"+archive/{quote(f'{commit}/{path}'.rstrip('/'))}.tar.gz", read, attempts)

    def diff(
        self,
        old: str | None,
        new: str,
        path: str,
        use: Callable[[Iterator[bytes]], T],
        attempts: int | None = None,
    ) -> T:
        """Download the diff of a path between two commits, and return the result of `use` on its lines.

        If `old` is None, the diff adds every file from nothing.
        """

        def read(reply: Reply) -> T:
            text = streams.capped(
                streams.unbase64(data_of(reply)), "the diff", self.limits, "unpacked_size", 4
            )
            return use(streams.lines(text, self.limits))

        view = f"+/{old}..{new}" if old else f"+diff/{new}"
        return self._endpoint.get(f"{view}/{quote(path)}?format=TEXT", read, attempts)
