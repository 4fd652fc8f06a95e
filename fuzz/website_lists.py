"""A website's robots.txt, versions.json, sitemap and page of links. An input is the body of one of them.

Seed CORPUS with a small file of each kind. No request may leave the host.
"""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["scraper", "protego"]):
    import protego  # noqa: F401

    from scraper.config import HttpSettings, load_project
    from scraper.errors import ScraperError
    from scraper.fetchers.http.policy import Http
    from scraper.fetchers.http.reply import Reply
    from scraper.fetchers.opening import Opening
    from scraper.fetchers.scheduler import RequestScheduler
    from scraper.fetchers.web.listing import ReleaseListing
    from scraper.fetchers.web.pages import Robots
    from scraper.store.cache import Cache

from harness import LIMITS, fuzz

HOST = "https://docs.example/"
SETTINGS = HttpSettings(attempts=1, requests_per_second=0)
PROJECT = load_project(None, "demo")
logging.disable()


def http_with(name: str, body: bytes) -> Http:
    """Return a client for a host that is only in memory, and has one file."""

    @contextmanager
    def answer(url: str, headers: Mapping[str, str]) -> Iterator[Reply]:
        assert url.startswith(HOST)
        yield Reply(url, 200 if url == HOST + name else 404, {}, iter([body]))

    return Http(answer, SETTINGS, RequestScheduler(SETTINGS))


def read(data: bytes) -> None:
    robots = Robots(HOST, http_with("robots.txt", data), LIMITS)
    robots.allow(f"{HOST}a/1.0/index.html")
    assert 0 <= robots.delay < float("inf") and all(isinstance(url, str) for url in robots.sitemaps)
    for name in ("a/versions.json", "a/sitemap.xml", "a/"):
        opening = Opening(PROJECT, Cache(None), Path())
        with suppress(ScraperError):
            ReleaseListing(HOST + "a/{release}/", r"v?\d[\w.-]*", http_with(name, data), opening).names()
        opening.answers.close()


if __name__ == "__main__":
    fuzz(read)
