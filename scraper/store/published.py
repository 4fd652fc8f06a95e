"""Reads a published release, and checks each file against its hash as it is read."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import msgspec

from scraper.errors import UnreadableError, UsageError
from scraper.gitobjects import SUBMODULE, SYMLINK, blob_id
from scraper.model.release import BlameRegion, Derivation, FileRecord, Manifest
from scraper.store.disk import read_regular
from scraper.store.folder_handle import FolderHandle
from scraper.store.layout import BLAME, CHECKSUMS, DATA, FILES, MANIFEST

if TYPE_CHECKING:
    from scraper.model.graphs import Graph
    from scraper.model.members import Member
    from scraper.model.sourcefiles import Include, SourceFile

T = TypeVar("T")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escaped: plain for plain, escaped in _ESCAPES.items()}


class NewerFormatError(UsageError):
    """A release was written by a later version of this program, and must be left alone."""


class Summary(msgspec.Struct, frozen=True):
    """The fields of a manifest that identify a release. Skipping the list of files makes it quick to read."""

    format: int
    release: str = ""
    source: str | None = None
    commit: str | None = None
    date: str | None = None
    path: str | None = None
    tree: str | None = None
    derived: Derivation | None = None


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class CheckedFolder(NamedTuple):
    """A folder whose files are checked against known hashes as they are read.

    The folder is at the path `below` within `handle`. `hashes` has each file's result of `hash_of`, by path.
    """

    handle: FolderHandle
    hashes: Mapping[str, str]
    hash_of: Callable[[bytes], str] = sha256
    below: str = "."

    @property
    def folder(self) -> Path:
        return self.handle.path / self.below

    def read(self, path: str) -> bytes:
        """Return a file's content. Raises UnreadableError if it is missing or does not have its hash."""
        content = self._find(self.handle, path)
        if content is None and self.handle.was_replaced():
            # The replaced folder may have been deleted, but the new one may have the same file.
            content = self._find(FolderHandle(self.handle.path), path)
            if content is None:
                raise UnreadableError(f"{self.handle.path} has been replaced or removed; open it again")
        if content is None:
            raise UnreadableError(f"{self.folder / path} is damaged; run `verify --repair`")
        return content

    def _find(self, handle: FolderHandle, path: str) -> bytes | None:
        content = handle.read(f"{self.below}/{path}")
        return content if content is not None and self.hash_of(content) == self.hashes.get(path) else None


class Release:
    """A fetched release on disk, as `open_release` returns it. `folder` is its path.

    Every file and dataset is checked against its hash as it is read. If a fetch replaces the folder, the
    object goes on reading the version that was opened, until a later run deletes that version.

    The methods for datasets yield nothing if the release has no such dataset, and raise only once the
    iteration starts. Every error that is named here is a `UsageError`.

    >>> release = scraper.open_release("23.11", project="demo")
    >>> release.manifest.release
    '23.11'
    >>> b"<html" in release.read("index.html")
    True
    >>> "brook::Chain::Print" in {member.name for member in release.members()}
    True
    """

    def __init__(self, folder: Path, manifest: Manifest | None = None) -> None:
        self.folder = folder
        self.handle = FolderHandle(folder)
        if manifest:
            self.manifest = manifest

    @cached_property
    def manifest(self) -> Manifest:
        """Return the release's `manifest.json`, which lists its files and says where they came from.

        Raises UsageError if the manifest is missing or damaged, or has a newer format than this version
        reads.
        """
        try:
            return self._decoded(Manifest)
        except UnreadableError:
            self.summary()  # This raises NewerFormatError if a newer format is the cause.
            raise

    def manifest_hash(self) -> str:
        """Return the SHA-256 of `manifest.json` in hex, or that of no bytes if the file can't be read.

        Raises UsageError if the opened version of the release has been replaced and deleted.
        """
        return sha256(self._record(MANIFEST) or b"")

    def summary(self) -> Summary:
        """Return the release's name and origin from its manifest, without decoding the list of files.

        Raises UsageError if the manifest is missing or damaged, or has a newer format than this version
        reads.
        """
        summary = self._decoded(Summary)
        if summary.format > 1:
            raise NewerFormatError(
                f"{self.folder} has format {summary.format}: it needs a newer gitiles-scraper"
            )
        return summary

    def read(self, path: str) -> bytes:
        """Return the exact bytes of the file at a path within `files/`, or a symbolic link's target.

        Raises UsageError if the release has no such file, or the bytes on disk don't hash to its git blob id.
        """
        record = self._records.get(path)
        if record is None:
            raise UsageError(f"release {self.manifest.release} has no file {path!r}")
        content = proved_content(self.folder, record) if record.mode == SYMLINK else None
        return self.exact.read(path) if content is None else content

    def members(self) -> Iterator["Member"]:
        """Yield a `Member` for each declaration in `data/members.jsonl`.

        Raises UsageError if that dataset is damaged.
        """
        from scraper.model.members import Member

        return self._rows(f"{DATA}/members.jsonl", Member)

    def files(self) -> Iterator["SourceFile"]:
        """Yield a `SourceFile` for each documented source file in `data/files.jsonl`.

        The release's own files are in `manifest.files`. Raises UsageError if the dataset is damaged.
        """
        from scraper.model.sourcefiles import SourceFile

        return self._rows(f"{DATA}/files.jsonl", SourceFile)

    def includes(self) -> Iterator["Include"]:
        """Yield an `Include` for each `#include` in `data/includes.jsonl`.

        Raises UsageError if that dataset is damaged.
        """
        from scraper.model.sourcefiles import Include

        return self._rows(f"{DATA}/includes.jsonl", Include)

    def graphs(self) -> Iterator["Graph"]:
        """Yield a `Graph` for each of the site's graphs in `data/graphs.jsonl`.

        Raises UsageError if that dataset is damaged.
        """
        from scraper.model.graphs import Graph

        return self._rows(f"{DATA}/graphs.jsonl", Graph)

    def blame(self) -> Iterator[BlameRegion]:
        """Yield a `BlameRegion` for each run of lines in `data/blame.jsonl`, if blame was fetched.

        Raises UsageError if that dataset is damaged.
        """
        return self._rows(BLAME, BlameRegion)

    @cached_property
    def exact(self) -> CheckedFolder:
        """Return a reader of `files/` that checks each file against its blob id in the manifest.

        Raises UsageError if the manifest can't be read.
        """
        return CheckedFolder(self.handle, {r.path: r.blob for r in self.manifest.files}, blob_id, FILES)

    @cached_property
    def listed(self) -> CheckedFolder:
        """Return a reader of the files that `SHA256SUMS` lists, which checks each against its checksum.

        Raises UsageError if the opened version of the release has been replaced and deleted.
        """
        return CheckedFolder(self.handle, _parse_checksums(self._record(CHECKSUMS) or b""))

    @cached_property
    def _records(self) -> dict[str, FileRecord]:
        return {record.path: record for record in self.manifest.files if record.mode != SUBMODULE}

    def _rows(self, name: str, kind: type[T]) -> Iterator[T]:
        """Yield the rows of a JSON Lines dataset as records, or nothing if the release lacks it."""
        is_list_lost = not self.listed.hashes and self.manifest.derived is not None
        if name in self.listed.hashes or is_list_lost or self.handle.read(name) is not None:
            try:
                yield from map(msgspec.json.Decoder(kind).decode, io.BytesIO(self.listed.read(name)))
            except msgspec.DecodeError as error:
                raise UnreadableError(
                    f"{self.folder / name} has a row that can't be read: {error}"
                ) from error

    def _decoded(self, kind: type[T]) -> T:
        """Return the manifest decoded as a `kind`. Raises UnreadableError if it is missing or damaged."""
        content = self._record(MANIFEST)
        if content is None:
            raise UnreadableError(f"{self.folder} has no {MANIFEST} that can be read")
        try:
            return msgspec.json.decode(content, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UnreadableError(f"{self.folder / MANIFEST} is damaged: {error}") from error

    def _record(self, name: str) -> bytes | None:
        """Return the unchecked bytes of the manifest or the checksum list, or None if it can't be read."""
        content = self.handle.read(name)
        if content is None and self.handle.was_replaced():
            raise UnreadableError(f"{self.folder} has been replaced or removed; open it again")
        return content


def open_if_readable(folder: Path) -> Release | None:
    """Open the release in a folder, or return None if its manifest is missing or damaged."""
    release = Release(folder)
    try:
        return release if release.manifest else None
    except UnreadableError:
        return None


def proved_content(folder: Path, record: FileRecord) -> bytes | None:
    """Return a stored file's bytes or a link's target, or None unless it has the recorded git hash."""
    if record.mode == SYMLINK:
        content = (record.target or "").encode()
    elif found := read_regular(f"{folder}/{FILES}/{record.path}"):
        content = found.content
    else:
        return None
    return content if blob_id(content) == record.blob else None


def checksum_line(listed: tuple[str, str]) -> bytes:
    """Format a path and its hash as a line of `SHA256SUMS`.

    As in the output of `sha256sum`, the line starts with a backslash if the path needs escaping.
    """
    path, checksum = listed
    if "\\" in path or "\n" in path or "\r" in path:
        return f"\\{checksum}  {path.translate(str.maketrans(_ESCAPES))}\n".encode()
    return f"{checksum}  {path}\n".encode()


def _parse_checksums(content: bytes) -> dict[str, str]:
    """Return the hash of each path in the content of a `SHA256SUMS` file."""
    checksums = {}
    for line in filter(None, content.decode(errors="replace").split("\n")):
        if line[0] == "\\":
            checksums[re.sub(r"\\[\\nr]", lambda found: _UNESCAPES[found[0]], line[67:])] = line[1:65]
        else:
            checksums[line[66:]] = line[:64]
    return checksums
