"""The `releases` command lists the releases that can be downloaded and those that have been."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from scraper.config import PathLike, load_project
from scraper.errors import Cause, SourceError, local_faults
from scraper.fetchers.connections import Connections
from scraper.fetchers.faults import LastingError
from scraper.fetchers.opening import Opening
from scraper.fetchers.source import Source
from scraper.pipeline.choose.failover import Failover
from scraper.pipeline.choose.withdrawals import Withdrawals
from scraper.store.cache import Cache
from scraper.store.index import read_index
from scraper.store.on_disk import summaries
from scraper.store.state import SourceState, now, read_state

# A date costs a request or two, so the sources are asked for those of the newest releases only.
_DATED_RELEASES = 20


class KnownRelease(Struct, frozen=True):
    """A release that can be downloaded or is on disk. `sources` names the repositories that have it."""

    release: str
    sources: list[str]
    on_disk: Literal["complete", "partial"] | None
    date: str | None = None
    withdrawn: bool = False


class SourceStatus(Struct, frozen=True):
    """One place that the project downloads from. `error` says why it did not answer this time."""

    source: str
    error: str | None
    last_answered: str | None = None
    # What is missing from the list because the source refuses to show its history.
    left_out: str | None = None
    # With an `error`: `usage` if the source is wrongly configured, and else `source`.
    cause: Cause | None = None


class ReleasesResult(Struct, kw_only=True):
    """The result of `releases`: the releases, oldest first, and the state of each source."""

    format: Literal[1] = 1
    project: str
    releases: list[KnownRelease]
    sources: list[SourceStatus]


@local_faults()
def list_releases(
    *, config: PathLike | None = None, project: str | None = None, output: PathLike | None = None
) -> ReleasesResult:
    """Return the releases of a project that can be downloaded or are on disk, oldest first.

    A source that can't be reached raises nothing: its row in `sources` has an `error`. Raises `UsageError`
    for a wrong configuration.

    >>> [row.release for row in scraper.list_releases(project="demo").releases]
    ['23.08', '23.11', '24.02']
    """
    chosen = load_project(config, project, output)
    state, index = read_state(chosen.folder), read_index(chosen.folder)
    stored = list(summaries(chosen.folder))
    # It takes no lock, so it keeps out of the project's working folders.
    with (
        tempfile.TemporaryDirectory() as copies,
        closing(Cache(None)) as answers,
        Connections(chosen.http, chosen.limits) as connections,
    ):
        failover = Failover(chosen, connections.configured(Opening(chosen, answers, Path(copies))))
        offered = failover.offered(with_history=True)
        dates = _dates(failover, offered)
        # Withdrawals are judged as a fetch would judge them, in a state that is not saved.
        withdrawals = Withdrawals(chosen, state, failover, index.latest if index else None)
        withdrawals.review([slot.release for slot, _ in stored if slot.complete])
        for name in offered.keys() - {slot.release for slot, _ in stored}:
            with suppress(SourceError):
                withdrawals.note_if_departed(name, offered[name][0])
    on_disk: dict[str, Literal["complete", "partial"]] = {}
    for slot, summary in stored:
        on_disk.setdefault(slot.release, "complete" if slot.complete else "partial")
        dates[slot.release] = dates.get(slot.release) or summary.date
    state.order = list(offered) or state.order
    releases = [
        KnownRelease(
            name,
            [source.name for source in offered.get(name, ())],
            on_disk.get(name),
            dates.get(name),
            state.is_withdrawn(name),
        )
        for name in state.in_order([*offered, *on_disk], dates)
    ]
    sources = []
    for source in failover.sources:
        name, error = source.name, failover.down.get(source)
        last = state.sources.get(name, SourceState()).last_answered if error else now()
        cause: Cause | None = "usage" if isinstance(error, LastingError) else "source" if error else None
        sources.append(SourceStatus(name, str(error) if error else None, last, source.left_out, cause))
    return ReleasesResult(project=chosen.name, releases=releases, sources=sources)


def _dates(failover: Failover, offered: dict[str, list[Source]]) -> dict[str, str | None]:
    dates: dict[str, str | None] = {}
    offers = {s: s.offers(with_history=True) for s in failover.sources if s not in failover.down}
    for name in list(offered)[: -_DATED_RELEASES - 1 : -1]:
        for source in offered[name]:
            if source in offers and not dates.get(name):
                dates[name] = source.date_of(offers[source][name])
                if dates[name] is None:  # It would refuse the others too.
                    del offers[source]
    return dates
