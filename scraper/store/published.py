"""Reading a published release. Every file is checked against its hash as it is read."""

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
    """A release was written by a later version, and must be left alone."""


class Summary(msgspec.Struct, frozen=True):
    """A manifest without its long list of files: much quicker to read."""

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
    """The folder `below` within `held`, with the hash that each of its files must have."""

    handle: FolderHandle
    hashes: Mapping[str, str]
    hash_of: Callable[[bytes], str] = sha256
    below: str = "."

    @property
    def folder(self) -> Path:
        return self.handle.path / self.below

    def read(self, path: str) -> bytes:
        content = self._find(self.handle, path)
        if content is None and self.handle.was_replaced():
            # The old copy has been deleted by now, but the new one may have the same file.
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
    """A published release. It goes on reading the same version while a fetch replaces the folder."""

    def __init__(self, folder: Path, manifest: Manifest | None = None) -> None:
        self.folder = folder
        self.handle = FolderHandle(folder)
        if manifest:
            self.manifest = manifest

    @cached_property
    def manifest(self) -> Manifest:
        try:
            return self._decoded(Manifest)
        except UnreadableError:
            self.summary()  # Says so if the cause is a newer format.
            raise

    def manifest_hash(self) -> str:
        return sha256(self._record(MANIFEST) or b"")

    def summary(self) -> Summary:
        summary = self._decoded(Summary)
        if summary.format > 1:
            raise NewerFormatError(
                f"{self.folder} has format {summary.format}: it needs a newer gitiles-scraper"
            )
        return summary

    def read(self, path: str) -> bytes:
        """The exact bytes of one file, checked against its blob id."""
        record = self._records.get(path)
        if record is None:
            raise UsageError(f"release {self.manifest.release} has no file {path!r}")
        content = proved_content(self.folder, record) if record.mode == SYMLINK else None
        return self.exact.read(path) if content is None else content

    def members(self) -> Iterator["Member"]:
        from scraper.model.members import Member

        return self._rows(f"{DATA}/members.jsonl", Member)

    def files(self) -> Iterator["SourceFile"]:
        from scraper.model.sourcefiles import SourceFile

        return self._rows(f"{DATA}/files.jsonl", SourceFile)

    def includes(self) -> Iterator["Include"]:
        from scraper.model.sourcefiles import Include

        return self._rows(f"{DATA}/includes.jsonl", Include)

    def graphs(self) -> Iterator["Graph"]:
        from scraper.model.graphs import Graph

        return self._rows(f"{DATA}/graphs.jsonl", Graph)

    def blame(self) -> Iterator[BlameRegion]:
        return self._rows(BLAME, BlameRegion)

    @cached_property
    def exact(self) -> CheckedFolder:
        """`files/`, by the blob ids in the manifest."""
        return CheckedFolder(self.handle, {r.path: r.blob for r in self.manifest.files}, blob_id, FILES)

    @cached_property
    def listed(self) -> CheckedFolder:
        """All that `SHA256SUMS` lists."""
        return CheckedFolder(self.handle, _parse_checksums(self._record(CHECKSUMS) or b""))

    @cached_property
    def _records(self) -> dict[str, FileRecord]:
        return {record.path: record for record in self.manifest.files if record.mode != SUBMODULE}

    def _rows(self, name: str, kind: type[T]) -> Iterator[T]:
        """A dataset's rows; none where the release has no such dataset."""
        is_list_lost = not self.listed.hashes and self.manifest.derived is not None
        if name in self.listed.hashes or is_list_lost or self.handle.read(name) is not None:
            try:
                yield from map(msgspec.json.Decoder(kind).decode, io.BytesIO(self.listed.read(name)))
            except msgspec.DecodeError as error:
                raise UnreadableError(
                    f"{self.folder / name} has a row that can't be read: {error}"
                ) from error

    def _decoded(self, kind: type[T]) -> T:
        content = self._record(MANIFEST)
        if content is None:
            raise UnreadableError(f"{self.folder} has no {MANIFEST} that can be read")
        try:
            return msgspec.json.decode(content, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UnreadableError(f"{self.folder / MANIFEST} is damaged: {error}") from error

    def _record(self, name: str) -> bytes | None:
        content = self.handle.read(name)
        if content is None and self.handle.was_replaced():
            raise UnreadableError(f"{self.folder} has been replaced or removed; open it again")
        return content


def open_if_readable(folder: Path) -> Release | None:
    """The release, or None where there is none or its manifest is damaged."""
    release = Release(folder)
    try:
        return release if release.manifest else None
    except UnreadableError:
        return None


def proved_content(folder: Path, record: FileRecord) -> bytes | None:
    """A file's bytes (a link's target) if they still hash to its id."""
    if record.mode == SYMLINK:
        content = (record.target or "").encode()
    elif found := read_regular(f"{folder}/{FILES}/{record.path}"):
        content = found.content
    else:
        return None
    return content if blob_id(content) == record.blob else None


def checksum_line(listed: tuple[str, str]) -> bytes:
    """A path and its hash as `sha256sum` writes them: with an escape in the name, a backslash comes first."""
    path, checksum = listed
    if "\\" in path or "\n" in path or "\r" in path:
        return f"\\{checksum}  {path.translate(str.maketrans(_ESCAPES))}\n".encode()
    return f"{checksum}  {path}\n".encode()


def _parse_checksums(content: bytes) -> dict[str, str]:
    checksums = {}
    for line in filter(None, content.decode(errors="replace").split("\n")):
        if line[0] == "\\":
            checksums[re.sub(r"\\[\\nr]", lambda found: _UNESCAPES[found[0]], line[67:])] = line[1:65]
        else:
            checksums[line[66:]] = line[:64]
    return checksums
