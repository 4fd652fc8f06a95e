"""Collects a release's files in a temporary folder, which is moved into place once it is finished."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import sha256
from heapq import merge
from itertools import chain
from pathlib import Path

import msgspec

from scraper.config import Limits
from scraper.errors import LimitError
from scraper.gitobjects import (
    EXECUTABLE,
    LFS_POINTER_SIZES,
    SUBMODULE,
    SYMLINK,
    Entry,
    blob_id,
    is_lfs_pointer,
)
from scraper.model.release import BlameRegion, FileRecord, Manifest
from scraper.store import disk
from scraper.store.hashed_files import write_hashed
from scraper.store.layout import BLAME, CHECKSUMS, FILES, MANIFEST, STAGE, Slot
from scraper.store.local_blobs import LocalBlobs
from scraper.store.paths import creatable_links, folders_of
from scraper.store.published import Release, checksum_line, proved_content

LOCAL = "local"


class Stage:
    """The folder in which a release is built. It accepts only bytes that hash to the id of a wanted file.

    `missing` has the wanted files that have not arrived, and `records` has those that have, both by path.
    `routes` counts the files by how they arrived. `on_file` is called with each file once it is in place.
    """

    def __init__(self, slot: Slot, limits: Limits, on_file: Callable[[FileRecord], None]) -> None:
        self.folder = slot.work(STAGE)
        self.missing: dict[str, Entry] = {}
        self.records: dict[str, FileRecord] = {}
        self.routes: Counter[str] = Counter()
        self.lfs_pointers: list[str] = []
        self._limits = limits
        self._on_file = on_file
        self._files = f"{self.folder}/{FILES}"
        self._waiting: dict[str, dict[str, Entry]] = {}
        self._digests: dict[str, bytes] = {}
        self._folders = {""}
        self._size = 0
        os.makedirs(self.folder, exist_ok=True)
        for name in os.listdir(self.folder):
            if name != FILES:
                disk.remove(self.folder / name)
        os.makedirs(self._files, exist_ok=True)

    def want(self, entries: Iterable[Entry]) -> None:
        """Add entries to the files that the release needs. A submodule is only recorded."""
        for entry in entries:
            if entry.mode == SUBMODULE:
                self.records[entry.path] = FileRecord(entry.path, entry.id, 0, entry.mode, "verified")
            else:
                self.missing[entry.path] = entry
                self._waiting.setdefault(entry.id, {})[entry.path] = entry

    def wanted_blobs(self) -> list[Entry]:
        """Return the files still needed, one for each git hash, preferring a regular file to a link."""
        return [min(entries.values(), key=lambda entry: entry.mode) for entries in self._waiting.values()]

    def offer(self, content: bytes, route: str) -> bool:
        """Store bytes as each still-needed file that has their git hash, and return whether there was any."""
        entries = self._waiting.pop(blob_id(content), {})
        for entry in entries.values():
            if entry.mode != SYMLINK:
                disk.write_new(self._place(entry.path), content, entry.mode == EXECUTABLE)
            self._accept(entry, content, route)
        return bool(entries)

    def clear(self) -> None:
        """Delete the files that an earlier run left in the staging folder."""
        disk.remove(self._files)
        os.mkdir(self._files)

    def resume(self) -> None:
        """Keep the wanted files that an earlier run left if they hash to their ids. Delete the rest."""
        folders = folders_of(self.missing)
        for path, found in disk.walk(self._files):
            if found.is_dir(follow_symlinks=False) and path in folders:
                continue
            entry = self.missing.get(path)
            content = _exact_file(self._files, entry) if entry else None
            if entry and content is not None:
                self._claim(entry, content)
            else:
                disk.remove(found.path)

    def link_from(self, previous: Release) -> None:
        """Hard-link the unchanged files of `previous`, the stored release that the new one will replace."""
        files = f"{previous.folder}/{FILES}"
        for record in previous.manifest.files:
            entry = self.missing.get(record.path)
            if entry and entry.id == record.blob and (content := _exact_file(files, entry)) is not None:
                try:
                    os.link(f"{files}/{entry.path}", self._place(entry.path))
                except OSError:
                    return  # The disk has no hard links, so `copy_stored` copies the rest.
                self._claim(entry, content)

    def copy_from(self, folder: Path, records: Iterable[FileRecord], route: str) -> None:
        """Copy the still-needed files among `records` from the release in `folder`.

        The run's statistics count them as obtained by the method `route`.
        """
        for record in records:
            if record.blob in self._waiting and (content := proved_content(folder, record)) is not None:
                self.offer(content, route)

    def copy_stored(self, stored: LocalBlobs) -> None:
        """Copy each missing file whose content is in any stored release of the project."""
        for content in stored.with_ids(self._waiting) if self.missing else ():
            self.offer(content, LOCAL)
            if not self.missing:
                return

    def seal(self, manifest: Manifest, derived: Mapping[str, str], blame: Iterable[BlameRegion]) -> Manifest:
        """Finish the release: write its links, blame, checksums and last its manifest, and flush all to disk.

        `derived` has the SHA-256 of each normalized file and each file of extracted data, by path. Returns
        the manifest with `derived_size` set to the total size of those files and the blame.
        """
        for path, target in creatable_links(manifest.files).items():
            os.symlink(target, self._place(path))
        rows = msgspec.json.Encoder().encode_lines(sorted(blame))
        blamed = {BLAME: write_hashed(f"{self.folder}/{BLAME}", [rows])} if rows or manifest.blame else {}
        exact = ((f"{FILES}/{path}", self._digests[path].hex()) for path in sorted(self._digests))
        others = ((path, derived[path]) for path in sorted(derived))
        write_hashed(f"{self.folder}/{CHECKSUMS}", map(checksum_line, merge(blamed.items(), exact, others)))
        size = disk.total_size(self.folder, chain(blamed, derived))
        manifest = msgspec.structs.replace(manifest, derived_size=size)
        write_hashed(f"{self.folder}/{MANIFEST}", _one_file_a_line(manifest))
        disk.sync_tree(self.folder)
        return manifest

    def _place(self, path: str) -> str:
        """Return the full path for a file of the release, after creating its folder."""
        parent = path.rpartition("/")[0]
        if parent not in self._folders:
            os.makedirs(f"{self._files}/{parent}", exist_ok=True)
            self._folders.add(parent)
        return f"{self._files}/{path}"

    def _claim(self, entry: Entry, content: bytes) -> None:
        """Record a needed file as received without writing it, since it is already in the staging folder."""
        del self._waiting[entry.id][entry.path]
        if not self._waiting[entry.id]:
            del self._waiting[entry.id]
        self._accept(entry, content, LOCAL)

    def _accept(self, entry: Entry, content: bytes, route: str) -> None:
        """Record that a file has arrived. Raises LimitError if the file or the release is too large."""
        self._size += len(content)
        if len(content) > self._limits.file_size:
            raise LimitError(entry.path, "file_size", self._limits.file_size)
        if self._size > self._limits.unpacked_size:
            raise LimitError("the release", "unpacked_size", self._limits.unpacked_size)
        target = content.decode(errors="backslashreplace") if entry.mode == SYMLINK else None
        if target is None:
            self._digests[entry.path] = sha256(content).digest()
        if len(content) in LFS_POINTER_SIZES and is_lfs_pointer(content):
            self.lfs_pointers.append(entry.path)
        record = FileRecord(entry.path, entry.id, len(content), entry.mode, "verified", target)
        self.records[entry.path] = record
        del self.missing[entry.path]
        if not self.missing:  # A dict keeps its memory when its items are only deleted.
            self.missing.clear()
            self._waiting.clear()
        self.routes[route] += 1
        self._on_file(record)


def _exact_file(files: str, entry: Entry) -> bytes | None:
    """Return the bytes of the file at an entry's path in `files`, or None unless its id and mode match."""
    found = disk.read_regular(f"{files}/{entry.path}") if entry.mode != SYMLINK else None
    if found and found.is_executable == (entry.mode == EXECUTABLE) and blob_id(found.content) == entry.id:
        return found.content
    return None


def _one_file_a_line(manifest: Manifest) -> Iterator[bytes]:
    """Yield a manifest as indented JSON in which each file's record takes one line."""
    head = msgspec.json.format(msgspec.json.encode(msgspec.structs.replace(manifest, files=[])))
    yield head[: head.rindex(b"[")] + b"["
    for number, record in enumerate(manifest.files):
        yield (b",\n    " if number else b"\n    ") + msgspec.json.encode(record)
    yield b"\n  ]\n}\n"
