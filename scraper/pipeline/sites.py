"""A release or a folder as one side of a comparison. Neither is written to."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple, TypeVar

import msgspec

from scraper.config.noise import NoiseSettings, derivation
from scraper.doxygen.noise.placement import Source
from scraper.errors import UnreadableError
from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK, blob_id
from scraper.model.site import File, Side
from scraper.model.symbols import Include, Member
from scraper.pipeline.folders import files_and_links
from scraper.records import UNSOUND
from scraper.writers.layout import DATA, FILES, NORMALIZED
from scraper.writers.published import Release, read_checksums

T = TypeVar("T")


class Workshop(NamedTuple):
    """What deriving needs. `scratch` is a temporary folder that lasts as long as the comparison."""

    settings: NoiseSettings
    executor: Executor
    scratch: Path


class _Raw(NamedTuple):
    """`content` is set for what is no regular file: a link's target, or a submodule's commit."""

    blob: str
    mode: str
    content: bytes | None = None


def release_side(release: Release, workshop: Workshop) -> Side:
    manifest = release.manifest
    listing = {
        file.path: _Raw(
            file.blob,
            file.mode,
            None if file.mode in (FILE, EXECUTABLE) else f"{file.target or file.blob}\n".encode(),
        )
        for file in manifest.files
    }
    root = release.folder / FILES
    checksums = read_checksums(release.folder)
    if checksums and manifest.derived == derivation(workshop.settings):
        side = _side(manifest.release, root, listing, release.folder, checksums)
    else:
        side = _derived_side(manifest.release, root, listing.items(), workshop)
    side.complete = manifest.complete
    if not manifest.complete:
        side.name = f"partial/{side.name}"
    reason = f"{side.name} has no sound copy of the file"
    side.doubts = {file.path: reason for file in manifest.files if file.proof in UNSOUND}
    return side


def folder_side(name: str, folder: Path, workshop: Workshop) -> Side:
    return _derived_side(name, folder, _listed(folder), workshop)


def _listed(folder: Path) -> Iterator[tuple[str, _Raw]]:
    for path, entry in files_and_links(folder):
        if entry.is_symlink():
            target = os.fsencode(os.readlink(entry))
            yield path, _Raw(blob_id(target), SYMLINK, target + b"\n")
        else:
            mode = EXECUTABLE if entry.stat().st_mode & 0o100 else FILE
            yield path, _Raw(blob_id(Path(entry).read_bytes()), mode)


def _derived_side(name: str, root: Path, files: Iterable[tuple[str, _Raw]], workshop: Workshop) -> Side:
    from scraper.pipeline.derive import Deriver

    into = Path(mkdtemp(dir=workshop.scratch))
    deriver = Deriver(root, into, workshop.settings, workshop.executor)
    listing = {}
    for path, raw in files:
        listing[path] = raw
        if raw.content is None:
            deriver.add(path, raw.blob)
    return _side(name, root, listing, into, deriver.finish().checksums)


def _side(
    name: str, root: Path, listing: dict[str, _Raw], derived: Path, checksums: Mapping[str, str]
) -> Side:
    """Whatever is read is checked, so that damage is never taken for a change or for none."""

    def checked(path: str) -> bytes:
        content = _content(derived / path)
        if content is None or hashlib.sha256(content).hexdigest() != checksums.get(path):
            raise UnreadableError(f"{derived / path} is damaged; run `verify --repair`")
        return content

    def rows(dataset: str, kind: type[T]) -> list[T]:
        return msgspec.json.Decoder(kind).decode_lines(checked(f"{DATA}/{dataset}.jsonl"))

    def read_raw(path: str) -> bytes:
        raw = listing[path]
        content = _content(root / path) if raw.content is None else raw.content
        if content is None or (raw.content is None and blob_id(content) != raw.blob):
            raise UnreadableError(f"{root / path} is damaged; run `verify --repair`")
        return content

    def read(path: str) -> bytes:
        is_derived = is_doxygen and listing[path].content is None
        return checked(f"{NORMALIZED}/{files[path].place}") if is_derived else read_raw(path)

    is_doxygen = f"{DATA}/members.jsonl" in checksums
    places = {source.path: source.normalized for source in rows("sources", Source)} if is_doxygen else {}
    files = {}
    for path, raw in listing.items():
        place = places.get(path, path)
        files[path] = File(raw.blob, raw.mode, place, checksums.get(f"{NORMALIZED}/{place}", raw.blob))
    side = Side(name, files, read, read_raw, is_doxygen)
    if is_doxygen:
        side.members, side.includes = rows("members", Member), rows("includes", Include)
        side.graph_rows = checked(f"{DATA}/graphs.jsonl").splitlines()
    return side


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None
