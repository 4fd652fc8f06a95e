"""Adds files to a partial release, which holds only some of a release's files.

Where two files have the same path, the one whose content was checked more strictly stays.
"""

import logging
from collections.abc import Iterable, Mapping

from scraper.config import Project
from scraper.errors import UsageError
from scraper.gitobjects import FILE, SUBMODULE, Entry
from scraper.model.release import PROOF_RANK, UNSOUND, BlameRegion, FileRecord, Origin, Proof
from scraper.pipeline.build import building
from scraper.pipeline.request import Request
from scraper.recover.candidates import Candidate
from scraper.recover.spool import SpooledBlobs
from scraper.store.damage import intact_blame, manifest_problem
from scraper.store.layout import Slot, checked_release
from scraper.store.locked import locked
from scraper.store.on_disk import is_release_folder, open_to_replace
from scraper.store.paths import folders_of, parents
from scraper.store.published import Release, proved_content
from scraper.text import some_of

log = logging.getLogger(__name__)


def files_to_keep(slot: Slot, earlier: Release | None, paths: Iterable[str]) -> list[FileRecord]:
    """Return the files of an incompletely stored release that stay when new files are added at `paths`.

    Damaged files, and those in the way of the new paths, are left out. A complete release keeps none. Raises
    UsageError if the manifest is damaged.
    """
    if slot.complete:
        return []
    if manifest_problem(earlier.manifest) if earlier else is_release_folder(slot):
        # The folder's recovered files may be the only copy, so it is not simply replaced.
        raise UsageError(f"the manifest of {slot.folder} is damaged; move that folder away")
    return _undamaged(earlier, _not_in_the_way(earlier.manifest.files, paths)) if earlier else []


def _not_in_the_way(records: Iterable[FileRecord], paths: Iterable[str]) -> list[FileRecord]:
    """Return the records that don't clash with new files at these paths, as a file or as a folder."""
    files = set(paths)
    taken = files | folders_of(files)
    others = [f for f in records if f.path not in taken and files.isdisjoint(parents(f.path))]
    # A `PATH.partial` or `PATH.mismatch`, kept for inspection, is dropped when `PATH` itself arrives.
    return [f for f in others if f.proof not in UNSOUND or f.path.removesuffix(f".{f.proof}") not in files]


def _undamaged(earlier: Release, records: list[FileRecord]) -> list[FileRecord]:
    """Return the records whose files still hash to their ids, and log a warning about the others."""
    lost = {f.path for f in records if f.mode != SUBMODULE and proved_content(earlier.folder, f) is None}
    if lost:
        log.warning("damaged files leave %s: %s", earlier.folder, some_of(sorted(lost)))
    return [file for file in records if file.path not in lost]


def blame_of_unchanged(earlier: Release | None, entries: Iterable[Entry]) -> list[BlameRegion]:
    """Return the stored git blame of the files in `entries` that are the same in the release `earlier`."""
    if earlier is None:
        return []
    regions = intact_blame(earlier) or []
    unchanged = {file.entry for file in earlier.manifest.files}.intersection(entries) if regions else ()
    paths = {entry.path for entry in unchanged}
    return [region for region in regions if region.path in paths]


def add_to_partial(
    project: Project, release: str, files: Mapping[str, Candidate], blobs: SpooledBlobs, *, force: bool
) -> dict[str, Proof]:
    """Add files that were recovered from saved pages or diffs to an incompletely stored release.

    The release is rewritten only if anything changed. A different file at the same path is replaced if it was
    checked less strictly than the new one, only with `force` if equally, and never if more strictly. Returns
    each path that was refused, with how the file in its way was checked.
    """
    slot = Slot(project.folder, checked_release(release), complete=False)
    with locked(project.folder) as store:
        earlier = open_to_replace(slot)
        there = {file.path: file for file in files_to_keep(slot, earlier, ())}
        folders = {parent: file for file in there.values() for parent in parents(file.path)}
        refused: dict[str, Proof] = {}
        added: dict[str, Candidate] = {}
        for path, file in files.items():
            present = there.get(path)
            in_the_way = [folders.get(path), *map(there.get, parents(path))]
            if obstacle := next(filter(None, in_the_way), None):
                refused[path] = obstacle.proof
            elif (
                present is None
                or PROOF_RANK[file.proof] < PROOF_RANK[present.proof]
                or (force and present.blob != file.blob and file.proof == present.proof)
            ):
                added[path] = file
            elif present.blob != file.blob:
                refused[path] = present.proof
        kept = _not_in_the_way(there.values(), added)
        entries = [file.entry for file in kept]
        entries += (Entry(path, file.sound_mode or FILE, file.blob) for path, file in added.items())
        old_regions = blame_of_unchanged(earlier, entries)
        # Existing blame rows stay, since fetched ones have full commit ids and a saved page may not.
        closed = {region.path for region in old_regions} | refused.keys()
        regions = [region for file in files.values() for region in file.blame() if region.path not in closed]
        if added or regions:
            with building(Request(project), slot, earlier, entries) as build:
                build.reuse()
                for path, file in added.items():
                    if path in build.stage.missing:
                        build.stage.offer(blobs.get(file.blob), "capture")
                proofs = {f.path: f.proof for f in kept} | {path: f.proof for path, f in added.items()}
                staged = build.seal(Origin(), blame=[*old_regions, *regions], proofs=proofs)
            store.publish(slot, staged)
        return refused
