"""Finds damage in a published release: quickly by file sizes, or thoroughly by hashing every file."""

import os
from collections.abc import Iterator
from pathlib import Path

from scraper.errors import UnreadableError
from scraper.gitobjects import EXECUTABLE, SUBMODULE, SYMLINK, blob_id, is_object_id, path_problem, tree_id
from scraper.model.release import BlameRegion, FileProblem, FileRecord, Manifest
from scraper.store import disk
from scraper.store.layout import BLAME, CHECKSUMS, DATA, FILES, MANIFEST
from scraper.store.paths import creatable_links
from scraper.store.published import Release, sha256
from scraper.text import encodable

UNLISTED = "not part of the release"


def looks_whole(release: Release) -> bool:
    """Return whether a release passes the quick check for damage, which goes by sizes and not by hashes.

    Each downloaded file must have its recorded size, and each link its target. The files in `normalized/` and
    `data/` must have their recorded total size.
    """
    manifest, listed = release.manifest, release.listed.hashes
    regular = [record for record in manifest.files if record.mode not in (SYMLINK, SUBMODULE)]
    derived = [path for path in listed if not path.startswith(f"{FILES}/")]
    files = f"{release.folder}/{FILES}"
    try:
        size = disk.total_size(release.folder, derived)
        for path in derived if manifest.derived_size is None else ():
            if path.startswith(f"{DATA}/"):  # A manifest of version 0.1 has no size, so the hash is checked.
                release.listed.read(path)
        return (
            manifest.derived_size in (None, size)
            and len(listed) == len(regular) + len(derived)
            and all(os.lstat(f"{files}/{record.path}").st_size == record.size for record in regular)
            and all(
                os.readlink(f"{files}/{link}") == to for link, to in creatable_links(manifest.files).items()
            )
        )
    except (OSError, ValueError, UnreadableError):
        return False


def manifest_problem(manifest: Manifest) -> str | None:
    """Return what is wrong with a manifest's paths, ids or tree id, or None if it is consistent."""
    if any(path_problem(record.path) or not is_object_id(record.blob) for record in manifest.files):
        return "lists an impossible path or id"
    entries = (record.entry for record in manifest.files)
    if manifest.complete and tree_id(entries, manifest.odd_modes) != manifest.tree:
        return "its files do not rebuild to its tree id"
    return None


def find_damage(release: Release) -> list[FileProblem]:
    """Hash every file of a release, and return those that are missing, changed or not part of it."""
    try:
        problem = manifest_problem(release.manifest)
    except UnreadableError:
        problem = "can't be read" if (release.folder / MANIFEST).exists() else "missing"
    if problem:
        return [FileProblem(MANIFEST, problem)]
    problems = sorted(FileProblem(path, reason) for path, reason in _problems(release) if reason)
    return problems or ([] if looks_whole(release) else [FileProblem(MANIFEST, "gives another derived_size")])


def _problems(release: Release) -> Iterator[tuple[str, str | None]]:
    """Yield the path of each damaged file of a release with the reason. A reason of None means no damage."""
    folder, records = release.folder, release.manifest.files
    checksums = dict(release.listed.hashes)
    present = {path for path, entry in disk.walk(folder) if not entry.is_dir(follow_symlinks=False)}
    links = creatable_links(records)
    is_list_wrong = CHECKSUMS not in present
    present -= {MANIFEST, CHECKSUMS}
    for record in records:
        path = f"{FILES}/{record.path}"
        if record.mode == SUBMODULE or (record.mode == SYMLINK and record.path not in links):
            continue
        listed = checksums.pop(path, None)
        if path not in present:
            yield path, "missing"
        elif record.mode == SYMLINK:
            yield path, _link_problem(folder / path, links[record.path])
        elif (found := disk.read_regular(f"{folder}/{path}")) is None:
            yield path, "not a file that can be read"
        elif problem := _file_problem(found, record):
            yield path, problem
        else:
            is_list_wrong |= sha256(found.content) != listed
        present.discard(path)
    for path, listed in checksums.items():
        found = disk.read_regular(f"{folder}/{path}") if path in present else None
        if found is None or sha256(found.content) != listed:
            yield path, f"differs from {CHECKSUMS}" if found else "missing"
    if is_list_wrong:
        yield CHECKSUMS, "is missing or disagrees with the manifest"
    for path in present - checksums.keys():
        if not is_list_wrong or path.startswith(f"{FILES}/"):
            yield (encodable(path), UNLISTED)


def _link_problem(link: Path, target: str) -> str | None:
    return None if link.is_symlink() and os.readlink(link) == target else f"not a link to {target}"


def _file_problem(found: disk.RegularFile, record: FileRecord) -> str | None:
    if blob_id(found.content) != record.blob:
        return f"does not hash to {record.blob}"
    if len(found.content) != record.size:
        return "the manifest gives another size"
    if found.is_executable != (record.mode == EXECUTABLE):
        return f"its mode is not {record.mode}"
    return None


def intact_blame(release: Release) -> list[BlameRegion] | None:
    """Return a release's blame rows, or None if they are damaged and so must not be reused."""
    if release.manifest.blame and BLAME not in release.listed.hashes:
        return None
    try:
        return list(release.blame())
    except UnreadableError:
        return None
