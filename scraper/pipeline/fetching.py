"""Runs `fetch` for one project: takes the lock, opens the sources, fetches, and hands over the result."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from scraper.errors import ScraperError
from scraper.fetchers.connections import Connections, check_has_sources
from scraper.fetchers.opening import Opening
from scraper.pipeline.choose.failover import Failover
from scraper.pipeline.request import Request
from scraper.pipeline.results import FetchedRelease, FetchResult
from scraper.pipeline.run import Run
from scraper.store.cache import Cache
from scraper.store.layout import Slot, cache_file, work_folder
from scraper.store.locked import Store, locked

# The cache holds this many of the sources' answers from earlier runs.
_MOST_ANSWERS = 5000


@contextmanager
def fetching(request: Request) -> Iterator[tuple[FetchResult, list[ScraperError]]]:
    """Fetch the requested releases, and yield the result with the errors of those that failed.

    The result's change summaries and messages for the user count as delivered only if the block ends without
    an exception. Otherwise they stay queued for the next run.
    """
    request.check()
    check_has_sources(request.project)
    with locked(request.project.folder) as store:
        with open_sources(request) as (connections, failover):
            run = Run(request, store, failover)
            run.fetch_releases()
            connections.succeeded = not run.errors
            if not run.errors:
                failover.warn_of_down()
        run.finish()
        if request.changes:
            _add_news(run.results, store)
        result = FetchResult(
            project=request.project.name,
            releases=run.results,
            requests=connections.scheduler.requests,
            bytes=connections.scheduler.bytes,
            removed=run.removed,
            notices=store.state.notices,
        )
        yield result, run.errors
        store.state.notices = []
        if request.changes:
            store.state.news = []
        store.save()


@contextmanager
def open_sources(request: Request) -> Iterator[tuple[Connections, Failover]]:
    """Open a fetch's sources, and yield their connections and a `Failover` that tries them in order.

    The caller must hold the project's lock.
    """
    project, record, replay = request.project, request.record, request.replay
    # Recording and replaying use no saved answers. A recording must hold every reply that its replay needs,
    # and replayed answers must not be saved as those of the live source.
    answers = Cache(None if record or replay else cache_file(project.folder, "answers"))
    with ExitStack() as stack, closing(answers), Connections(project.http, project.limits) as connections:
        if record:
            connections.record_to(Path(record))
        # Recording and replaying must not depend on what an earlier run downloaded either.
        work = work_folder(project.folder)
        if record or replay:
            work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        opening = Opening(project, answers, work, request.releases)
        if replay:
            sources = connections.replayed(Path(replay), opening, keep_names=True)
        else:
            sources = connections.configured(opening, via=bool(request.via))
        yield connections, Failover(project, sources)
        if connections.succeeded:
            answers.save(_MOST_ANSWERS)


def _add_news(results: list[FetchedRelease], store: Store) -> None:
    """Add to each release's result the summary of its changes that is waiting to be printed.

    A summary left by an earlier run, for a release that this run was not asked for, gets a result of its own.
    """
    for news in store.state.news:
        row = next((result for result in results if result.release == news.release), None)
        if row is None:
            slot = Slot(store.project, news.release)
            folder = str(slot.folder) if slot in store.releases else None
            results.append(row := FetchedRelease(release=news.release, status="unchanged", folder=folder))
        row.changes = "\n".join(filter(None, [row.changes, news.text]))
