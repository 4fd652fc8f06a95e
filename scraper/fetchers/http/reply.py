"""One HTTP reply, whether it comes from the network or from a cassette."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple

from scraper.formats.streams import gunzip


class Reply(NamedTuple):
    """`headers` have lower-case names; `wire` is the body as sent; `url` is where redirects ended."""

    url: str
    status: int
    headers: dict[str, str]
    raw_body: Iterator[bytes]

    @property
    def is_html(self) -> bool:
        return "html" in self.headers.get("content-type", "").lower()

    def chunks(self) -> Iterator[bytes]:
        return gunzip(self.raw_body) if "gzip" in self.headers.get("content-encoding", "") else self.raw_body

    def beginning(self, size: int = 1 << 18) -> bytes:
        start = b""
        for chunk in self.chunks():
            start += chunk
            if len(start) >= size:
                break
        return start


# Sends one GET, following redirects.
Transport = Callable[[str], AbstractContextManager[Reply]]
