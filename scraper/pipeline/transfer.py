"""One release from one source: list, reuse, download, prove, publish."""

import logging
from collections.abc import Callable, Iterable, Mapping

from scraper.doxygen.noise.stamps import stated_version
from scraper.errors import UsageError
from scraper.fetchers.faults import HistoryRefusedError
from scraper.fetchers.finding.catalog import Catalog
from scraper.fetchers.source import Download, Location
from scraper.gitobjects import LFS_POINTER_SIZES, is_lfs_pointer
from scraper.names import names_release
from scraper.pipeline.blame import attribution
from scraper.pipeline.build import Build, building
from scraper.pipeline.diffbase import DiffBase
from scraper.pipeline.partial import blame_of_unchanged, kept_beside
from scraper.pipeline.request import Request, described
from scraper.records import FileRecord, Origin
from scraper.results import FetchedRelease
from scraper.text import counted, matches_any, some_of
from scraper.writers import disk
from scraper.writers.damage import find_damage
from scraper.writers.layout import Slot
from scraper.writers.published import Release, proved_content
from scraper.writers.stage import LOCAL
from scraper.writers.state import Pending
from scraper.writers.store import Store

log = logging.getLogger(__name__)


def transfer(
    request: Request,
    store: Store,
    catalog: Catalog,
    slot: Slot,
    location: Location,
    previous: Release | None,
    *,
    origin: Origin | None = None,
    announce: Callable[[Release], Pending] | None = None,
) -> FetchedRelease:
    """`previous` is the copy that is in the slot now. `origin` is recorded in place of the true one.

    `announce` is given new content before it is published, and returns what is to be said of it.
    """
    listing, odd_modes = catalog.source.listing(*location)
    wanted = [entry for entry in listing if not request.only or matches_any(entry.path, request.only)]
    if request.only and not wanted:
        raise UsageError(
            f"none of its {counted(len(listing), 'file')} matches --only {' '.join(request.only)}"
        )
    kept = {file.entry: file for file in kept_beside(slot, previous, (entry.path for entry in wanted))}
    # Captures, or files of an older tree: they stay, but the release is then no longer this tree's.
    from_elsewhere = {kept[entry].path: kept[entry].proof for entry in kept.keys() - listing}
    date = catalog.source.read_commit(location.commit).date.isoformat()
    origin = origin or Origin(catalog.source.name, *location, date, odd_modes or None)
    before = previous.manifest if previous else None
    is_new = before is None or {file.entry for file in before.files} != {*wanted, *kept}
    same = before if before and before.tree == location.tree else None
    only = {*request.only, *(same.only if same else ())}
    globs = {*request.blame_globs, *(before.blame if before else ())}
    known = blame_of_unchanged(previous, [*kept, *(wanted if same and not request.record else ())])

    with building(request, slot, previous, [*wanted, *kept]) as build:
        stage, base = build.stage, DiffBase(slot, catalog, location)
        _take_from_disk(request, build, base, kept.values())
        if stage.missing:
            with disk.syncing_meanwhile(stage.folder):
                catalog.source.deliver(
                    Download(location, stage, base, len(listing), slot.complete, request.via)
                )
        try:
            blame = attribution(request, catalog, location, wanted, globs, known)
        except HistoryRefusedError as error:
            log.warning("%s: its blame is left out. %s: %s", slot.release, catalog.source.name, error)
            blame, globs = known, set(same.blame if same else ())
        has_all = same and not is_new and (only, globs) == (set(same.only), set(same.blame))
        if (
            previous
            and has_all
            and not request.needs_deriving(previous.manifest)
            and not find_damage(previous)
        ):
            build.abandon()
            return described(slot, "unchanged", previous.manifest, stage.routes, catalog.source.name)
        staged = build.seal(
            Origin() if from_elsewhere else origin,
            blame=blame,
            blame_globs=globs,
            only=only,
            proofs=from_elsewhere,
        )
    store.publish(slot, staged, announce(staged) if announce and is_new else None)
    _check_stated_version(slot, stage.records)
    _check_for_lfs(slot, stage.records.values())
    return described(slot, "published", staged.manifest, stage.routes, catalog.source.name)


def _take_from_disk(request: Request, build: Build, base: DiffBase, kept: Iterable[FileRecord]) -> None:
    """All that is there; but `--via` and `--record` take only what their download will not bring."""
    if not request.via and not request.record:
        build.reuse()
        return
    build.stage.clear()
    if build.previous:
        build.stage.copy_from(build.previous.folder, kept, LOCAL)
    if request.via == "diff" and base.release:
        build.stage.copy_from(base.release.folder, base.release.manifest.files, "diff")


def _check_for_lfs(slot: Slot, records: Iterable[FileRecord]) -> None:
    small = (record for record in records if record.size in LFS_POINTER_SIZES)
    pointers = sorted(r.path for r in small if is_lfs_pointer(proved_content(slot.folder, r) or b""))
    if pointers:
        log.warning("%s: Git LFS pointers stand in for the content of %s", slot.release, some_of(pointers))


def _check_stated_version(slot: Slot, records: Mapping[str, FileRecord]) -> None:
    pages = [path for path in records if path.endswith((".html", ".xhtml"))]
    pages.sort(key=lambda path: (not path.startswith("index."), path))
    versions = (stated_version(proved_content(slot.folder, records[path]) or b"") for path in pages[:3])
    stated = next(filter(None, versions), None)
    if stated and not names_release(stated, slot.release):
        log.warning("%s: its pages state the version %s", slot.release, stated)
