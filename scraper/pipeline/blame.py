"""Collects a release's git blame for `blame.jsonl`, from the repository or from the copy on disk."""

import logging
from collections.abc import Collection, Iterable

from scraper.errors import SourceError
from scraper.fetchers.faults import FinalError, HistoryRefusedError
from scraper.fetchers.source import History, Location, Source
from scraper.fetchers.threads import in_threads
from scraper.gitobjects import EMPTY_BLOB, SUBMODULE, SYMLINK, Entry
from scraper.model.release import BlameRegion
from scraper.pipeline.partial import blame_of_unchanged
from scraper.pipeline.request import Request
from scraper.store.published import Release
from scraper.text import matches_any

log = logging.getLogger(__name__)


def release_blame(
    request: Request,
    release: str,
    source: Source,
    location: Location,
    previous: Release | None,
    wanted: list[Entry],
    kept: list[Entry],
) -> tuple[list[BlameRegion], set[str]]:
    """Return the git blame of a release's files, and the globs that say which files it covers.

    `wanted` are the files from the repository, and `kept` are those that stay from an earlier fetch of only
    some files. The blame of `previous`, the copy being replaced, is reused where it is still valid. If the
    server refuses to show blame, only the reused rows are returned.
    """
    if not source.history:
        if request.blame_globs:
            log.warning("%s: it has no blame, since %s is no repository", release, source.name)
        return [], set()
    before = previous.manifest if previous else None
    same = before if before and before.tree == location.tree else None
    globs = {*request.blame_globs, *(before.blame if before else ())}
    known = blame_of_unchanged(previous, [*kept, *(wanted if same and not request.record else ())])
    try:
        return _regions(request, source.history, location, wanted, globs, known), globs
    except HistoryRefusedError as error:
        log.warning("%s: its blame is left out. %s: %s", release, source.name, error)
        return known, set(same.blame if same else ())


def _regions(
    request: Request,
    history: History,
    location: Location,
    entries: Iterable[Entry],
    globs: Collection[str],
    known: list[BlameRegion],
) -> list[BlameRegion]:
    """Fetch the git blame of the non-empty files that match the globs, and return it added to `known`.

    Files that `known` already covers are not requested.
    """
    if not globs:
        return known
    with_lines = (e.path for e in entries if e.mode not in (SYMLINK, SUBMODULE) and e.id != EMPTY_BLOB)
    matched = {path for path in with_lines if matches_any(path, globs)}
    if not matched:
        log.warning("no file matches the blame globs %s", " ".join(sorted(globs)))
    paths = sorted(matched - {region.path for region in known})
    if not paths:
        return known
    followed = history.under_rolling(location) or location
    if followed.path != (request.project.settings.rolling or followed.path):
        log.warning("the rolling folder never held %s, so its blame is that of its own folder", location.path)

    def regions_of(path: str) -> list[BlameRegion]:
        try:
            return history.repository.blame(followed.commit, followed.path_of(path), path)
        except (FinalError, HistoryRefusedError):
            raise
        except SourceError as error:
            raise SourceError(f"no blame for {path}: {error}") from error

    answers = in_threads(regions_of, paths, history.repository.connections)
    return known + [region for _, answer in answers for region in answer.result()]
