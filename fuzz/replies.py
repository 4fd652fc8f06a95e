"""Gitiles' JSON, base64 and archives, and git's trees. An input is the body of every reply."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import atheris

with atheris.instrument_imports(include=["scraper", "tarfile"]):
    from scraper.config import HttpSettings, Limits
    from scraper.errors import ScraperError
    from scraper.fetchers.gitiles.client import Gitiles
    from scraper.fetchers.gitiles.endpoint import Endpoint
    from scraper.fetchers.gitiles.views import ContentViews
    from scraper.fetchers.http.policy import Http, retry_after
    from scraper.fetchers.http.reply import Reply
    from scraper.fetchers.scheduler import RequestScheduler
    from scraper.formats.tars import tar_members
    from scraper.gitobjects import read_tree, usual_mode

from harness import fuzz

LIMITS = Limits(file_size=1 << 20, file_count=1000, unpacked_size=1 << 22)
SETTINGS = HttpSettings(attempts=1)
ID = "0" * 40


class Echo:
    def __init__(self, body: bytes) -> None:
        self._body = body

    @contextmanager
    def open(self, url: str) -> Iterator[Reply]:
        # Mutations hardly ever get past gzip's checksum, so the tar reader's input is packed here.
        body = gzip.compress(self._body, 0) if "+archive" in url else self._body
        yield Reply(url, 200, {}, iter([body[:7], body[7:]]))


def read(data: bytes) -> None:
    http = Http(Echo(data).open, SETTINGS, RequestScheduler(SETTINGS))
    source = Gitiles("", "", http, LIMITS)
    views = ContentViews(Endpoint("", http, LIMITS, can_log_in=False), LIMITS)
    for ask in (
        source.tags,
        lambda: source.commit("HEAD"),
        lambda: source.is_ancestor("1" * 40, "HEAD"),
        lambda: source.folder(ID, ""),
        lambda: source.listing(ID, "", ID),
        lambda: list(source.log(ID)),
        lambda: source.blame(ID, "a", "a"),
        lambda: views.diff(None, ID, "", list),
        lambda: views.archive(ID, "", lambda tar: all(tar_members(tar, bool, LIMITS))),
    ):
        with suppress(ScraperError):
            ask()
    for row in read_tree(data):
        usual_mode(row.mode)
    retry_after(data[:60].decode("latin-1"))


if __name__ == "__main__":
    fuzz(read)
