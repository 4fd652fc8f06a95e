"""Holds the work that `Deriver` hands to its worker processes. Arguments and results can be pickled."""

import hashlib
import os
import posixpath
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from scraper.config.noise import NoiseSettings
from scraper.doxygen.assembly import PageFacts, facts_of, facts_of_source
from scraper.doxygen.filenames import has_page_ending
from scraper.doxygen.noise.hosts import has_host_links, with_own_links
from scraper.doxygen.noise.normalize import may_change, normalize_file
from scraper.doxygen.noise.placement import FileSummary, Renames, early_path, summarize_file
from scraper.doxygen.noise.stamps import without_release_stamps
from scraper.doxygen.parser import markup_to_read, read_markup
from scraper.errors import UnreadableError
from scraper.store.cache import Cache
from scraper.store.hashed_files import copy_hashed, reuse_file, write_whole
from scraper.store.layout import NORMALIZED

# A larger file is copied without being held in memory, unless a noise rule may apply to it.
_LARGE = 16 << 20
# A file with one of these endings is never read as a page.
GRAPH_ENDINGS = (".map", ".svg", ".md5")
_STAMP_RULES = frozenset({"project-version", "build-date"})


class EarlierRun(NamedTuple):
    """A release that was cleaned and parsed before, whose files and cached results can be reused.

    If the new release replaces it (`is_replaced`), its files are hard-linked. Otherwise they are copied, so
    that an edit to one release can't reach another.
    """

    folder: Path
    cache: Path
    is_replaced: bool


class Job(NamedTuple):
    """The folders and settings that a worker needs to clean and parse any file of one site."""

    files: str
    normalized: str
    settings: NoiseSettings
    settings_digest: str
    earlier: EarlierRun | None
    has_all_files: bool = False

    def key(self, path: str) -> str:
        """Return the key under which the cache has a file's result."""
        return f"{self.settings_digest} {path}"


class DerivedFile(msgspec.Struct, array_like=True, gc=False):
    """The result of cleaning and parsing one file, as kept in the cache.

    - `blob` is the git id of the input, and `checksum` is the SHA-256 of the cleaned copy once that is
      written.
    - `unstamped` is a digest of a page without its version and date. All the rest follows from that too.
    - `facts` is a page's `PageFacts` as msgpack, and `markup` is a digest of the bytes they were parsed from.
    - `graph` is the file's `Graph` as JSON.
    - `unreadable` says why a page could not be parsed.
    - `is_source` says that the facts are those of a C or C++ file, and not of a page.
    - `needs_site` says that a host rewrote its links, so that it can be read only once all files are there.
    """

    summary: FileSummary
    blob: str = ""
    unstamped: bytes = b""
    checksum: str | None = None
    markup: bytes = b""
    facts: bytes = b""
    graph: bytes = b""
    unreadable: str | None = None
    is_source: bool = False
    needs_site: bool = False


class WaitingFile(NamedTuple):
    """A file whose cleaned copy can be written only once all files of the site are known.

    `place` is its path in `normalized/`, and `renames` has the new names of what it links to.
    """

    path: str
    place: str
    renames: Renames


decode_derived_file = msgspec.msgpack.Decoder(DerivedFile).decode
decode_facts = msgspec.msgpack.Decoder(PageFacts).decode


def derive_files(job: Job, blobs: dict[str, str]) -> list[bytes]:
    """Clean and parse a batch of files, and return an encoded `DerivedFile` for each.

    `blobs` has each file's git id by its path. The copy without noise such as build dates is written here,
    unless it depends on other files.
    """
    records = []
    with closing(Cache(job.earlier.cache if job.earlier else None)) as earlier:
        for path, blob in blobs.items():
            derived = earlier.get(job.key(path), DerivedFile) if job.earlier else None
            if not (derived and derived.blob == blob and _take_earlier_file(job, derived)):
                derived = _derive_file(job, path, blob, derived)
            records.append(msgspec.msgpack.encode(derived))
    return records


def write_waiting_files(job: Job, waiting: list[WaitingFile]) -> list[bytes]:
    """Write the cleaned copies that depend on other files, and return an encoded `DerivedFile` for each."""
    return [msgspec.msgpack.encode(_write_waiting_file(job, *file)) for file in waiting]


def _take_earlier_file(job: Job, before: DerivedFile) -> bool:
    """Reuse the cleaned copy of a file that an earlier run wrote. Return False if it is gone or damaged.

    A file that must wait for the whole site has no copy to reuse yet, and gives True.
    """
    place = early_path(before.summary)
    if place is None or job.earlier is None:
        return place is None
    source = f"{job.earlier.folder}/{NORMALIZED}/{place}"
    return reuse_file(source, f"{job.normalized}/{place}", before.checksum, link=job.earlier.is_replaced)


def _derive_file(job: Job, path: str, blob: str, before: DerivedFile | None) -> DerivedFile:
    """Normalize and parse one file. `before` is the earlier run's result for this path, if there is one."""
    content = _content(job, path)
    if content is None:
        return DerivedFile(FileSummary(path), blob)
    if _has_links_to_restore(job, path, content):
        if not job.has_all_files:
            return DerivedFile(FileSummary(path), blob, needs_site=True)
        # The result depends on the other files, so no later run may reuse it by this file's id.
        content, blob = _with_own_links(job, path, content), ""
    unstamped = _digest_without_stamps(job, path, content)
    if unstamped and before and before.unstamped == unstamped and _take_earlier_file(job, before):
        return msgspec.structs.replace(before, blob=blob)
    result = normalize_file(path, content, job.settings)
    derived = DerivedFile(summarize_file(path, content, result, job.settings), blob, unstamped)
    if not path.endswith(GRAPH_ENDINGS):
        _add_facts(derived, path, content, before)
    if place := early_path(derived.summary):
        derived.checksum = write_whole(f"{job.normalized}/{place}", result.content)
        if result.graph:
            derived.graph = msgspec.json.encode(result.graph)
    return derived


def _digest_without_stamps(job: Job, path: str, content: bytes) -> bytes:
    """Return a hash of a page without its version and date, or nothing if the rules keep those."""
    if has_page_ending(path) and _STAMP_RULES.isdisjoint(job.settings.disable):
        return hashlib.sha256(without_release_stamps(content)).digest()
    return b""


def _add_facts(derived: DerivedFile, path: str, content: bytes, before: DerivedFile | None) -> None:
    """Parse a page or a source file, and put what it declares into `derived`."""
    try:
        derived.markup, derived.facts = _page_facts(path, content, before)
    except UnreadableError as error:
        derived.unreadable = str(error)
    if not derived.facts and (facts := facts_of_source(path, content)):
        derived.facts, derived.is_source = msgspec.msgpack.encode(facts), True


def _page_facts(path: str, content: bytes, before: DerivedFile | None) -> tuple[bytes, bytes]:
    """Parse a page, and return a hash of the parsed markup and the resulting `PageFacts` as msgpack.

    The parser gets exactly the bytes that are hashed, so an earlier result with the same hash can be reused.
    """
    markup = markup_to_read(path, content)
    if markup is None:
        return b"", b""
    markup = without_release_stamps(markup)
    digest = hashlib.sha256(markup).digest()
    if before and before.markup == digest:
        return digest, before.facts
    page = read_markup(path, markup)
    earlier = decode_facts(before.facts).code if page.listing and before and before.facts else None
    return digest, msgspec.msgpack.encode(facts_of(page, earlier))


def _write_waiting_file(job: Job, path: str, place: str, renames: Renames) -> DerivedFile:
    content = _content(job, path)
    if content is None:
        return DerivedFile(
            FileSummary(path), checksum=copy_hashed(f"{job.files}/{path}", f"{job.normalized}/{place}")
        )
    if _has_links_to_restore(job, path, content):
        content = _with_own_links(job, path, content)
    result = normalize_file(path, renames.applied(path, content), job.settings)
    checksum = write_whole(f"{job.normalized}/{place}", content if result.failure else result.content)
    derived = DerivedFile(FileSummary(path), checksum=checksum)
    if result.graph:
        derived.graph = msgspec.json.encode(msgspec.structs.replace(result.graph, path=place))
    return derived


def _has_links_to_restore(job: Job, path: str, content: bytes) -> bool:
    return (
        "host-links" not in job.settings.disable
        and not path.endswith(GRAPH_ENDINGS)
        and has_host_links(content)
    )


def _with_own_links(job: Job, path: str, content: bytes) -> bytes:
    def find(wanted: str) -> str | None:
        folder, name = posixpath.split(wanted)
        try:
            changed = os.stat(f"{job.files}/{folder}").st_ctime_ns
        except (OSError, ValueError):
            return None
        names = _names_by_lower_case(f"{job.files}/{folder}", changed)
        found = names.get(name) or names.get(name.lower())
        return posixpath.join(folder, found) if found else None

    return with_own_links(path, content, cache(find))


@lru_cache(maxsize=512)
def _names_by_lower_case(folder: str, changed: int) -> dict[str, str]:
    """Return a folder's names by themselves and by their lower case. `changed` keeps the cache fresh."""
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return {name.lower(): name for name in names} | {name: name for name in names}


def _content(job: Job, path: str) -> bytes | None:
    """Return a file's bytes, or None for a large file that needs no cleaning and can be copied as it is."""
    with open(f"{job.files}/{path}", "rb", buffering=0) as file:
        if may_change(path, job.settings) or os.fstat(file.fileno()).st_size <= _LARGE:
            return file.read()
    return None
