"""Defines an HTTP reply, in the same form whether it comes from the network or from a recording."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from scraper.formats.streams import gunzip


class Reply(NamedTuple):
    """An HTTP reply, whose body can be read once.

    `url` is where the redirects ended. The names in `headers` are in lower case. `raw_body` yields the body
    as it was sent, which may be compressed.
    """

    url: str
    status: int
    headers: dict[str, str]
    raw_body: Iterator[bytes]

    @property
    def is_html(self) -> bool:
        return "html" in self.headers.get("content-type", "").lower()

    def chunks(self) -> Iterator[bytes]:
        """Return the body in chunks, decompressed if it was sent with gzip."""
        return gunzip(self.raw_body) if "gzip" in self.headers.get("content-encoding", "") else self.raw_body

    def beginning(self) -> bytes:
        """Read and return at least 256 KiB of the decompressed body, or all of a shorter one."""
        start = b""
        for chunk in self.chunks():
            start += chunk
            if len(start) >= 1 << 18:
                break
        return start


def seconds_of(date: str) -> float | None:
    """Return the date in a header as seconds since 1970, or None if it is no date."""
    try:
        parsed = parsedate_tz(date)
        return mktime_tz(parsed) if parsed else None
    except (ValueError, OverflowError):
        return None


# A transport takes a URL and further headers, sends one GET request and yields the reply.
Transport = Callable[[str, Mapping[str, str]], AbstractContextManager[Reply]]
