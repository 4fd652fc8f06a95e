"""The work that `Deriver` hands to its executor. Arguments and results are plain, picklable data."""

import hashlib
import os
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec

from scraper.config.noise import NoiseSettings
from scraper.doxygen.assembly import facts_of
from scraper.doxygen.noise.normalize import may_change, normalize_file
from scraper.doxygen.noise.placement import FileSummary, Renames, early_path, summarize_file
from scraper.doxygen.noise.stamps import without_release_stamps
from scraper.doxygen.parser import markup_to_read, read_markup
from scraper.errors import UnreadableError
from scraper.store.cache import Cache
from scraper.store.hashed_files import copy_hashed, reuse_file, write_hashed

# Above this size, a file that no rule is for is copied without being held in memory.
_LARGE = 16 << 20


class EarlierRun(NamedTuple):
    """A release that was derived before, with the journal of that run.

    Its files are linked if this run replaces it. Otherwise they are copied, so that an edit to one
    release can't reach another.
    """

    folder: Path
    cache: Path
    is_replaced: bool


class Job(NamedTuple):
    """What all files of a site share. `rules` stands for the settings and the product's code."""

    files: str
    normalized: str
    settings: NoiseSettings
    settings_digest: str
    datasets: bool
    earlier: EarlierRun | None

    def key(self, path: str) -> str:
        """Return the key under which the cache has a file's result."""
        return f"{self.settings_digest} {path}"


class DerivedFile(msgspec.Struct, array_like=True, gc=False):
    """Of one file. `checksum` is set once it is written; `facts` is msgpack and `graph` is JSON.

    `markup` is a digest of all that the facts were read from. `unreadable` says why a page gave none.
    """

    summary: FileSummary
    blob: str = ""
    checksum: str | None = None
    markup: bytes = b""
    facts: bytes = b""
    graph: bytes = b""
    unreadable: str | None = None


class WaitingFile(NamedTuple):
    """A file that had to wait for the whole site, and the renames that its links need."""

    path: str
    place: str
    renames: Renames


decode_derived_file = msgspec.msgpack.Decoder(DerivedFile).decode


def derive_files(job: Job, blobs: dict[str, str]) -> list[bytes]:
    """The encoded `Outcome` of each path. Files that need nothing from the others are written here."""
    records = []
    with closing(Cache(job.earlier.cache if job.earlier else None)) as cache:
        for path, blob in blobs.items():
            derived = cache.get(job.key(path), DerivedFile)
            if not (derived and derived.blob == blob and _take_earlier_file(job, derived)):
                derived = _derive_file(job, path, blob, derived)
            records.append(msgspec.msgpack.encode(derived))
    return records


def write_waiting_files(job: Job, waiting: list[WaitingFile]) -> list[bytes]:
    """Write the files that waited."""
    return [msgspec.msgpack.encode(_write_waiting_file(job, *file)) for file in waiting]


def _take_earlier_file(job: Job, before: DerivedFile) -> bool:
    """False if the file that belongs to this outcome is gone or damaged."""
    place = early_path(before.summary)
    if place is None or job.earlier is None:
        return place is None
    source = f"{job.earlier.folder}/normalized/{place}"
    return reuse_file(source, f"{job.normalized}/{place}", before.checksum, link=job.earlier.is_replaced)


def _derive_file(job: Job, path: str, blob: str, before: DerivedFile | None) -> DerivedFile:
    content = _content(job, path)
    if content is None:
        return DerivedFile(FileSummary(path), blob)
    result = normalize_file(path, content, job.settings)
    derived = DerivedFile(summarize_file(path, content, result, job.settings), blob)
    if job.datasets:
        try:
            derived.markup, derived.facts = _facts(path, content, before)
        except UnreadableError as error:
            derived.unreadable = str(error)
    if place := early_path(derived.summary):
        derived.checksum = write_hashed(f"{job.normalized}/{place}", [result.content])
        if result.graph and job.datasets:
            derived.graph = msgspec.json.encode(result.graph)
    return derived


def _facts(path: str, content: bytes, before: DerivedFile | None) -> tuple[bytes, bytes]:
    """The parser gets the very bytes that are hashed, so earlier facts are what it would give again."""
    markup = markup_to_read(path, content)
    if markup is None:
        return b"", b""
    markup = without_release_stamps(markup)
    digest = hashlib.sha256(markup).digest()
    if before and before.markup == digest:
        return digest, before.facts
    return digest, msgspec.msgpack.encode(facts_of(read_markup(path, markup)))


def _write_waiting_file(job: Job, path: str, place: str, renames: Renames) -> DerivedFile:
    content = _content(job, path)
    if content is None:
        return DerivedFile(
            FileSummary(path), checksum=copy_hashed(f"{job.files}/{path}", f"{job.normalized}/{place}")
        )
    result = normalize_file(path, renames.applied(path, content), job.settings)
    checksum = write_hashed(f"{job.normalized}/{place}", [content if result.failure else result.content])
    derived = DerivedFile(FileSummary(path), checksum=checksum)
    if result.graph and job.datasets:
        derived.graph = msgspec.json.encode(msgspec.structs.replace(result.graph, path=place))
    return derived


def _content(job: Job, path: str) -> bytes | None:
    with open(f"{job.files}/{path}", "rb", buffering=0) as file:
        if may_change(path, job.settings) or os.fstat(file.fileno()).st_size <= _LARGE:
            return file.read()
    return None
