"""Runs the comparison of two sites, with its pages spread over the workers."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from itertools import islice

from scraper.analysis.changes.compare import PageJob, compare
from scraper.analysis.changes.pagedelta import PageDelta, page_delta
from scraper.model.changes import Report
from scraper.model.site import Site
from scraper.pipeline.sites import SiteOpener

_BATCH = 16
_BATCHES_IN_FLIGHT = 16


def compare_sites(old: Site, new: Site, opener: SiteOpener) -> Report:
    return compare(old, new, partial(_deltas, opener))


def _deltas(opener: SiteOpener, jobs: Iterable[PageJob]) -> Iterator[PageDelta]:
    """Only so many pages are in memory at once."""
    waiting = iter(jobs)
    running: deque[Future[list[PageDelta]]] = deque()
    while batch := list(islice(waiting, _BATCH)):
        running.append(opener.executor.submit(_batch_of_deltas, batch))
        if len(running) > _BATCHES_IN_FLIGHT:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def _batch_of_deltas(jobs: list[PageJob]) -> list[PageDelta]:
    return [page_delta(*job) for job in jobs]
