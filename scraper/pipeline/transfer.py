"""One release from one source: list, reuse, download, prove, publish."""

import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scraper.doxygen.noise.stamps import stated_version
from scraper.errors import MissingFilesError, SourceError, UsageError
from scraper.fetchers.finding.catalog import Catalog
from scraper.fetchers.finding.trees import Location
from scraper.fetchers.git.repository import GitRepository
from scraper.fetchers.gitiles.client import Gitiles
from scraper.fetchers.gitiles.diffbase import DiffBase
from scraper.fetchers.gitiles.plan import plan
from scraper.fetchers.gitiles.routes import Download
from scraper.names import names_release
from scraper.pipeline.blame import attribution
from scraper.pipeline.build import Origin, building
from scraper.pipeline.partial import blame_of_unchanged, existing_partial, kept_beside
from scraper.pipeline.request import Request
from scraper.records import FileRecord
from scraper.text import counted, matches_any
from scraper.writers import disk
from scraper.writers.damage import find_damage
from scraper.writers.layout import Slot
from scraper.writers.published import proved_content
from scraper.writers.stage import LOCAL, Stage

log = logging.getLogger(__name__)


class Transfer(NamedTuple):
    files: int
    routes: Mapping[str, int]
    was_published: bool
    is_new: bool = False
    replaced: Path | None = None


def transfer(request: Request, catalog: Catalog, slot: Slot, location: Location) -> Transfer:
    listing = catalog.source.listing(*location)
    wanted = [entry for entry in listing if not request.only or matches_any(entry.path, request.only)]
    if request.only and not wanted:
        raise UsageError(
            f"none of its {counted(len(listing), 'file')} matches --only {' '.join(request.only)}"
        )
    earlier = None if slot.complete else existing_partial(slot)
    kept = {file.entry: file for file in kept_beside(earlier, (entry.path for entry in wanted))}
    # Captures, or files of an older tree: they stay, but the release is then no longer this tree's.
    strangers = {kept[entry].path: kept[entry].proof for entry in kept.keys() - listing}
    origin = Origin() if strangers else Origin(catalog.source.name, *location)

    progress = request.progress and partial(request.progress, slot.release)
    with building(
        request.project,
        slot,
        [*wanted, *kept],
        derive=not request.files_only,
        jobs=request.jobs,
        progress=progress,
    ) as build:
        stage, previous = build.stage, build.previous
        if request.via or request.is_recording:
            stage.clear()
            if earlier:
                stage.copy_from(earlier.folder, kept.values(), LOCAL)
        else:
            build.reuse()
        with disk.syncing_meanwhile(stage.folder):
            _download(request, catalog, stage, slot, location, len(listing))

        before = previous.manifest if previous else None
        is_same_tree = before is not None and before.tree == location.tree
        only = {*request.only, *(before.only if before and is_same_tree else ())}
        globs = {*request.blame, *(before.blame if before else ())}
        known = blame_of_unchanged(
            previous, [*kept, *(wanted if is_same_tree and not request.is_recording else ())]
        )
        blame = attribution(request, catalog, location, wanted, globs, known)
        is_new = before is None or {file.entry for file in before.files} != {*wanted, *kept}
        if previous and before and is_same_tree and not is_new:
            has_all = (
                only == set(before.only) and globs == set(before.blame) and not request.needs_deriving(before)
            )
            if has_all and not find_damage(previous):
                build.abandon()
                return Transfer(len(stage.records), stage.routes, was_published=False)
        replaced = build.publish(origin, blame=blame, blame_globs=globs, only=only, proofs=strangers)
    _check_stated_version(slot, stage.records)
    return Transfer(len(stage.records), stage.routes, True, is_new, replaced)


def _download(
    request: Request, catalog: Catalog, stage: Stage, slot: Slot, location: Location, total: int
) -> None:
    source = catalog.source
    if not stage.missing:
        return
    if isinstance(source, GitRepository):
        for _, content in source.blobs(location.tree, (entry.id for entry in stage.wanted_blobs())):
            stage.offer(content, "git")
        if stage.missing:
            raise MissingFilesError(dict.fromkeys(stage.missing, "git: it does not hash to its id"))
        return

    assert isinstance(source, Gitiles)
    base = DiffBase(slot, catalog, location)
    if request.via == "diff" and base.release:
        # What a diff leaves out, as unchanged, comes from its base.
        stage.copy_from(base.release.folder, base.release.manifest.files, "diff")
    has_base = len(stage.missing) < total
    steps = plan(len(stage.missing), total, via=request.via, is_whole=slot.complete, has_base=has_base)
    shortfalls = Download(source, location, stage, base, request.project).run(steps)
    if shortfalls and all(shortfall.may_pass for shortfall in shortfalls.values()):
        raise SourceError(f"no route works ({shortfalls[min(shortfalls)].reason})")
    if shortfalls:
        raise MissingFilesError({path: shortfall.reason for path, shortfall in shortfalls.items()})


def _check_stated_version(slot: Slot, records: Mapping[str, FileRecord]) -> None:
    pages = [path for path in records if path.endswith((".html", ".xhtml"))]
    pages.sort(key=lambda path: (not path.startswith("index."), path))
    versions = (stated_version(proved_content(slot.folder, records[path]) or b"") for path in pages[:3])
    stated = next(filter(None, versions), None)
    if stated and not names_release(stated, slot.release):
        log.warning("%s: its pages state the version %s", slot.release, stated)
