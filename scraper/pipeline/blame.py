"""The rows of `blame.jsonl`."""

import logging
from collections.abc import Collection, Iterable

from scraper.errors import SourceError
from scraper.fetchers.faults import FinalError, HistoryRefusedError
from scraper.fetchers.finding.catalog import Catalog
from scraper.fetchers.source import Location
from scraper.fetchers.threads import in_threads
from scraper.gitobjects import EMPTY_BLOB, SUBMODULE, SYMLINK, Entry
from scraper.pipeline.request import Request
from scraper.records import BlameRegion
from scraper.text import matches_any

log = logging.getLogger(__name__)


def attribution(
    request: Request,
    catalog: Catalog,
    location: Location,
    entries: Iterable[Entry],
    globs: Collection[str],
    known: list[BlameRegion],
) -> list[BlameRegion]:
    """The `known` regions, and those of every other file with lines that the globs match."""
    if not globs:
        return known
    with_lines = (e.path for e in entries if e.mode not in (SYMLINK, SUBMODULE) and e.id != EMPTY_BLOB)
    matched = {path for path in with_lines if matches_any(path, globs)}
    if not matched:
        log.warning("no file matches the blame globs %s", " ".join(sorted(globs)))
    paths = sorted(matched - {region.path for region in known})
    if not paths:
        return known
    followed = catalog.under_rolling(location) or location
    if followed.path != (request.project.settings.rolling or followed.path):
        log.warning("the rolling folder never held %s, so its blame is that of its own folder", location.path)

    def regions_of(path: str) -> list[BlameRegion]:
        try:
            return catalog.source.blame(followed.commit, followed.path_of(path), path)
        except (FinalError, HistoryRefusedError):
            raise
        except SourceError as error:
            raise SourceError(f"no blame for {path}: {error}") from error

    answers = in_threads(regions_of, paths, catalog.source.connections)
    return known + [region for _, answer in answers for region in answer.result()]
