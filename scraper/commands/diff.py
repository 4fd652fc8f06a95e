"""`diff`: what really changed between two releases, two folders or two files, or in a raw diff."""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from scraper.analysis.changes.compare import PageJob, compare
from scraper.analysis.changes.pagedelta import PageDelta, page_delta
from scraper.commands.open_release import slots_named, stored_slots
from scraper.config import PathLike, Project, load_project
from scraper.config.noise import NoiseSettings
from scraper.errors import UsageError, local_faults
from scraper.model.changes import Report
from scraper.model.site import Side
from scraper.pipeline.sites import Workshop, folder_side, release_side
from scraper.pipeline.workers import worker_pool
from scraper.text import printable, some_of
from scraper.writers.layout import CHECKSUMS, FILES, MANIFEST
from scraper.writers.published import Release

_BATCH = 16
_BATCHES_IN_FLIGHT = 16


@local_faults()
def diff(
    old: PathLike,
    new: PathLike | None = None,
    *,
    base: PathLike | None = None,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> Report:
    """Compare two fetched releases, two folders or two files. A `str` is tried as a release first.

    Without `new`, `old` is a raw diff (`-` is standard input), and `base` may hold the files it applies to.
    """
    settings = load_project(config, project, output)
    if new is None:
        from scraper.pipeline.patch_sites import patch_sides

        with _workshop(settings.noise, jobs) as workshop:
            return _compare(*patch_sides(os.fspath(old), base, settings, workshop), workshop)
    if base is not None:
        raise UsageError("--base goes with a raw diff, not with OLD and NEW")
    was, now = _find(old, settings), _find(new, settings)
    if _is_file(was) != _is_file(now):
        raise UsageError(f"can't compare {old} with {new}: only one of them is a file")
    name = now.name if isinstance(now, Path) else ""
    with _workshop(settings.noise, jobs) as workshop:
        return _compare(_side(was, old, name, workshop), _side(now, new, name, workshop), workshop)


def diff_releases(old: Release, new: Release, settings: NoiseSettings, jobs: int | None = None) -> Report:
    """Takes no lock and writes in neither. What is not derived under `settings` is derived aside."""
    with _workshop(settings, jobs) as workshop:
        return _compare(release_side(old, workshop), release_side(new, workshop), workshop)


@contextmanager
def _workshop(settings: NoiseSettings, jobs: int | None) -> Iterator[Workshop]:
    with tempfile.TemporaryDirectory(prefix="gitiles-scraper-") as scratch, worker_pool(jobs) as executor:
        yield Workshop(settings, executor, Path(scratch))


def _find(given: PathLike, project: Project) -> Release | Path:
    slots = stored_slots(project)
    if isinstance(given, str) and (named := slots_named(slots, given)):
        return Release(named[0].folder)
    path = Path(given)
    if (path / MANIFEST).is_file() and (path / CHECKSUMS).is_file() and (path / FILES).is_dir():
        return Release(path)
    if given and path.exists():
        return path
    fetched = some_of([slot.label for slot in slots]) or "none"
    raise UsageError(
        f"{given} is neither a path nor a fetched release of {project.name} (fetched: {fetched})"
    )


def _is_file(found: Release | Path) -> bool:
    return isinstance(found, Path) and not found.is_dir()


def _side(found: Release | Path, given: PathLike, file_name: str, workshop: Workshop) -> Side:
    if isinstance(found, Release):
        return release_side(found, workshop)
    label = printable(os.fspath(given))
    if found.is_dir():
        return folder_side(label, found, workshop)
    # Two files are compared as one file of a site, under the new one's name.
    folder = Path(tempfile.mkdtemp(dir=workshop.scratch))
    (folder / file_name).write_bytes(found.read_bytes())
    side = folder_side(label, folder, workshop)
    side.excerpt = True
    return side


def _compare(old: Side, new: Side, workshop: Workshop) -> Report:
    return compare(old, new, partial(_deltas, workshop))


def _deltas(workshop: Workshop, jobs: Iterable[PageJob]) -> Iterator[PageDelta]:
    """Only so many pages are in memory at once."""
    waiting = iter(jobs)
    running: deque[Future[list[PageDelta]]] = deque()
    while batch := list(islice(waiting, _BATCH)):
        running.append(workshop.executor.submit(_batch_of_deltas, batch))
        if len(running) > _BATCHES_IN_FLIGHT:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def _batch_of_deltas(jobs: list[PageJob]) -> list[PageDelta]:
    return [page_delta(*job) for job in jobs]
