"""One release from one source: list, reuse, download, prove, publish."""

import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scraper.doxygen.noise.stamps import stated_version
from scraper.errors import UsageError
from scraper.fetchers.finding.catalog import Catalog
from scraper.fetchers.source import Download, Location
from scraper.names import names_release
from scraper.pipeline.blame import attribution
from scraper.pipeline.build import Origin, building
from scraper.pipeline.diffbase import DiffBase
from scraper.pipeline.partial import blame_of_unchanged, existing_partial, kept_beside
from scraper.pipeline.request import Request
from scraper.records import FileRecord
from scraper.text import counted, matches_any
from scraper.writers import disk
from scraper.writers.damage import find_damage
from scraper.writers.layout import Slot
from scraper.writers.published import proved_content
from scraper.writers.stage import LOCAL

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
    from_elsewhere = {kept[entry].path: kept[entry].proof for entry in kept.keys() - listing}
    origin = Origin() if from_elsewhere else Origin(catalog.source.name, *location)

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
        base = DiffBase(slot, catalog, location)
        if request.via == "diff" and base.release:
            # What a diff leaves out, as unchanged, comes from its base.
            stage.copy_from(base.release.folder, base.release.manifest.files, "diff")
        if stage.missing:
            with disk.syncing_meanwhile(stage.folder):
                catalog.source.deliver(
                    Download(location, stage, base, len(listing), slot.complete, request.via)
                )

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
        replaced = build.publish(origin, blame=blame, blame_globs=globs, only=only, proofs=from_elsewhere)
    _check_stated_version(slot, stage.records)
    return Transfer(len(stage.records), stage.routes, True, is_new, replaced)


def _check_stated_version(slot: Slot, records: Mapping[str, FileRecord]) -> None:
    pages = [path for path in records if path.endswith((".html", ".xhtml"))]
    pages.sort(key=lambda path: (not path.startswith("index."), path))
    versions = (stated_version(proved_content(slot.folder, records[path]) or b"") for path in pages[:3])
    stated = next(filter(None, versions), None)
    if stated and not names_release(stated, slot.release):
        log.warning("%s: its pages state the version %s", slot.release, stated)
