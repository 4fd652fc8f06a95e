"""Fetches one release from one source: lists its files, reuses or downloads each, and stores them."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from scraper.doxygen.filenames import has_page_ending
from scraper.doxygen.noise.stamps import stated_version
from scraper.errors import UsageError
from scraper.fetchers.source import Download, Location, Source
from scraper.gitobjects import Entry
from scraper.model.release import FileRecord, Origin, Proof
from scraper.pipeline.blame import release_blame
from scraper.pipeline.build import Build, building
from scraper.pipeline.diffbase import DiffBase
from scraper.pipeline.partial import files_to_keep
from scraper.pipeline.request import Request, release_result
from scraper.pipeline.results import FetchedRelease
from scraper.release_names import names_release
from scraper.store.damage import find_damage
from scraper.store.layout import Slot
from scraper.store.locked import Store
from scraper.store.published import Release, proved_content
from scraper.store.stage import LOCAL
from scraper.store.state import Pending
from scraper.text import counted, matches_any, some_of

log = logging.getLogger(__name__)


class _Contents(NamedTuple):
    """The files of a release that is about to be built.

    `wanted` come from the repository. If only some of the release's files are stored, `only` has the globs
    that select them, and `kept` has those that stay from earlier runs. `is_new` is true if the files differ
    from those of the copy on disk.
    """

    wanted: list[Entry]
    kept: list[FileRecord]
    # The proof of each kept file that is not in the source's tree, by path. If there are any, the release
    # records no commit or tree.
    from_elsewhere: dict[str, Proof]
    only: set[str]
    is_new: bool


def transfer(
    request: Request,
    store: Store,
    source: Source,
    slot: Slot,
    location: Location,
    previous: Release | None,
    *,
    origin: Origin | None = None,
    announce: Callable[[Release], Pending] | None = None,
) -> FetchedRelease:
    """Download a release, store it unless nothing changed, and return the outcome.

    `location` is its commit and folder in the repository, `slot` is its folder on disk, and `previous` is the
    copy that is there. `origin`, if given, is recorded in place of this repository and commit. If the files
    are new, `announce` is called with the finished release before it is moved into place, and returns the
    change summary and the message to queue for the user.
    """
    listing, odd_modes = source.listing(location)
    contents = _contents(request, slot, previous, listing, location.tree)
    own = replace(source.origin_of(location), odd_modes=odd_modes or None)
    origin = Origin() if contents.from_elsewhere else origin or own
    kept = [file.entry for file in contents.kept]
    entries = [*contents.wanted, *kept]
    proofs: dict[str, Proof] = {} if source.history else {entry.path: "observed" for entry in entries}
    with building(request, slot, previous, entries) as build:
        stage, base = build.stage, DiffBase(slot, source.history, location)
        _take_from_disk(request, build, base, contents.kept)
        if stage.missing:
            source.deliver(Download(location, stage, base, len(listing), slot.complete, request.via))
        blame, globs = release_blame(request, slot.release, source, location, previous, contents.wanted, kept)
        if previous and _is_all_there(request, previous, location.tree, contents, globs):
            build.abandon()
            return release_result(slot, "unchanged", previous.manifest, stage.routes, source.name)
        # Sealing needs the most memory, and no longer needs these lists.
        del listing, entries[:], contents.wanted[:]
        staged = build.seal(
            origin,
            blame=blame,
            blame_globs=globs,
            only=contents.only,
            proofs=proofs | contents.from_elsewhere,
        )
    store.publish(slot, staged, announce(staged) if announce and contents.is_new else None)
    _check_stated_version(slot, stage.records)
    if pointers := sorted(stage.lfs_pointers):
        log.warning("%s: Git LFS pointers stand in for the content of %s", slot.release, some_of(pointers))
    return release_result(slot, "published", staged.manifest, stage.routes, source.name)


def _contents(
    request: Request, slot: Slot, previous: Release | None, listing: list[Entry], tree: str
) -> _Contents:
    """Work out which files of the source's listing are wanted, and which files on disk stay beside them."""
    wanted = [entry for entry in listing if not request.only or matches_any(entry.path, request.only)]
    if request.only and not wanted:
        raise UsageError(
            f"none of its {counted(len(listing), 'file')} matches --only {' '.join(request.only)}"
        )
    kept = {file.entry: file for file in files_to_keep(slot, previous, (entry.path for entry in wanted))}
    before = previous.manifest if previous else None
    return _Contents(
        wanted,
        list(kept.values()),
        from_elsewhere={kept[entry].path: kept[entry].proof for entry in kept.keys() - listing},
        only={*request.only, *(before.only if before and before.tree == tree else ())},
        is_new=before is None or {file.entry for file in before.files} != {*wanted, *kept},
    )


def _is_all_there(
    request: Request, previous: Release, tree: str, contents: _Contents, blame: set[str]
) -> bool:
    """Return whether the copy on disk is undamaged and already has all that this build would publish."""
    before = previous.manifest
    is_same = not contents.is_new and (tree, contents.only, blame) == (
        before.tree,
        {*before.only},
        {*before.blame},
    )
    return is_same and not request.needs_deriving(before) and not find_damage(previous)


def _take_from_disk(request: Request, build: Build, base: DiffBase, kept: Iterable[FileRecord]) -> None:
    """Copy the needed files that are already on disk into the release that is being built.

    `--via` and `--record` must really download, so they reuse only the files that their download won't bring.
    """
    if not request.via and not request.record:
        build.reuse()
        return
    build.stage.clear()
    if build.previous:
        build.stage.copy_from(build.previous.folder, kept, LOCAL)
    if request.via == "diff" and base.release:
        build.stage.copy_from(base.release.folder, base.release.manifest.files, "diff")


def _check_stated_version(slot: Slot, records: Mapping[str, FileRecord]) -> None:
    """Log a warning if the version that a release's pages state does not match the release's name."""
    pages = list(filter(has_page_ending, records))
    pages.sort(key=lambda path: (not path.startswith("index."), path))
    versions = (stated_version(proved_content(slot.folder, records[path]) or b"") for path in pages[:3])
    stated = next(filter(None, versions), None)
    if stated and not names_release(stated, slot.release):
        log.warning("%s: its pages state the version %s", slot.release, stated)
