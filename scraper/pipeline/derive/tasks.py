"""The work that `derive.Deriver` hands to its executor. Arguments and results are plain, picklable data."""

import os
from typing import NamedTuple

import msgspec

from scraper.config.noise import NoiseSettings
from scraper.doxygen.assembly import facts_of
from scraper.doxygen.noise.normalize import may_change, normalize_file
from scraper.doxygen.noise.placement import Renames, Traits, settled_path, survey
from scraper.doxygen.parser import read_page
from scraper.errors import UnreadableError
from scraper.writers.derived import copy_file, link_if_intact, write_file

# Above this size, a file that no rule is for is copied without being held in memory.
_LARGE = 16 << 20


class Job(NamedTuple):
    """What all files of a site share. `previous` is a `normalized/` folder."""

    files: str
    normalized: str
    settings: NoiseSettings
    datasets: bool
    previous: str


class Outcome(msgspec.Struct, array_like=True, gc=False):
    """Of one file. `checksum` is set once it is written; `facts` is msgpack and `graph` a line of JSON.

    `unreadable` says why a page gave no facts.
    """

    traits: Traits
    checksum: str | None = None
    facts: bytes = b""
    graph: bytes = b""
    unreadable: str | None = None


class Arrival(NamedTuple):
    """A file to derive. `cached` is the last run's encoded outcome for the same `key`."""

    path: str
    key: bytes
    cached: bytes | None


class Postponed(NamedTuple):
    """A file that had to wait for the whole site, and the renames that its links need."""

    path: str
    place: str
    renames: Renames


decode_outcome = msgspec.msgpack.Decoder(Outcome).decode


def derive_files(job: Job, arrivals: list[Arrival]) -> list[tuple[bytes | None, bytes]]:
    """Each file's key and encoded `Outcome`. Files that need nothing from the others are written here."""
    return [
        (arrival.key, _reused(job, arrival) or msgspec.msgpack.encode(_derived(job, arrival.path)))
        for arrival in arrivals
    ]


def place_files(job: Job, postponed: list[Postponed]) -> list[tuple[bytes | None, bytes]]:
    """Write the files that waited."""
    return [(None, msgspec.msgpack.encode(_placed(job, *file))) for file in postponed]


def _reused(job: Job, arrival: Arrival) -> bytes | None:
    record = arrival.cached
    if not record:
        return None
    try:
        outcome = decode_outcome(record)
    except msgspec.DecodeError:
        return None
    place = settled_path(outcome.traits)
    if place is None:
        return record
    intact = link_if_intact(f"{job.previous}/{place}", f"{job.normalized}/{place}", outcome.checksum or "")
    return record if intact else None


def _derived(job: Job, path: str) -> Outcome:
    content = _content(job, path)
    if content is None:
        return Outcome(Traits(path))
    result = normalize_file(path, content, job.settings)
    outcome = Outcome(survey(path, content, result, job.settings))
    if job.datasets:
        try:
            if page := read_page(path, content, whole=False):
                outcome.facts = msgspec.msgpack.encode(facts_of(page))
        except UnreadableError as error:
            outcome.unreadable = str(error)
    if place := settled_path(outcome.traits):
        outcome.checksum = write_file(f"{job.normalized}/{place}", [result.content])
        if result.graph and job.datasets:
            outcome.graph = msgspec.json.encode(result.graph) + b"\n"
    return outcome


def _placed(job: Job, path: str, place: str, renames: Renames) -> Outcome:
    content = _content(job, path)
    if content is None:
        return Outcome(Traits(path), copy_file(f"{job.files}/{path}", f"{job.normalized}/{place}"))
    result = normalize_file(path, renames.applied(path, content), job.settings)
    checksum = write_file(f"{job.normalized}/{place}", [content if result.failure else result.content])
    outcome = Outcome(Traits(path), checksum)
    if result.graph and job.datasets:
        outcome.graph = msgspec.json.encode(msgspec.structs.replace(result.graph, path=place)) + b"\n"
    return outcome


def _content(job: Job, path: str) -> bytes | None:
    with open(f"{job.files}/{path}", "rb", buffering=0) as file:
        if may_change(path, job.settings) or os.fstat(file.fileno()).st_size <= _LARGE:
            return file.read()
    return None
