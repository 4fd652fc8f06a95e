"""Read every input and resolve every patch. Contents wait on disk; only their records stay in memory."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from scraper.config import Project
from scraper.errors import UnreadableError
from scraper.gitobjects import SUBMODULE, blob_id
from scraper.pipeline.recover_bases import DiskBases, Pool, release_folders, without_release_folder
from scraper.pipeline.recover_inputs import opened
from scraper.pipeline.recover_result import SkippedFile, Why
from scraper.records import BlameRegion, Proof
from scraper.recover.findings import Blamed, Bounds, Found, Listed, Missed
from scraper.recover.known import without_base
from scraper.recover.patches import FilePatch, Hunk, Payload
from scraper.recover.sides import Sides, Stored, find_sides, guess_sides
from scraper.recover.streams import Source
from scraper.recover.warc import read_input
from scraper.writers.loose_spool import Spool, Ticket

log = logging.getLogger(__name__)

UNSOUND = ("partial", "mismatch")
_PATCH_CONTENT = msgspec.msgpack.Decoder(tuple[list[Hunk], Payload | None, Payload | None])
_MOST_VERSIONS = 4


@dataclass(slots=True, eq=False)
class Candidate:
    """One version of one file, from one input. Its content is in the pool under `blob`."""

    input: str
    path: str | None
    blob: str
    proof: Proof
    mode: str | None = None
    stated: str | None = None
    revision: str | None = None
    inferred: bool = False
    note: str | None = None
    regions: list[BlameRegion] = field(default_factory=list)
    commit: int | None = None  # set if a patch gave it; later commits have higher numbers
    base: str | None = None  # the blob that the patch was applied to
    removed: bool = False  # a later commit of its own series deletes or renames it

    def blame(self) -> list[BlameRegion]:
        regions = () if self.proof in UNSOUND else self.regions
        return [msgspec.structs.replace(region, path=self.path or "") for region in regions]


class _Waiting(NamedTuple):
    input: str
    ticket: Ticket
    outline: FilePatch  # the patch without its content


class Gathering:
    def __init__(self, project: Project, spool: Spool, disk: DiskBases, side: str, path: str | None) -> None:
        self.pool = Pool(spool)
        self.candidates: list[Candidate] = []
        self.missed: list[tuple[str, Missed]] = []
        self.skipped: list[SkippedFile] = []
        self.listed: list[tuple[str, Listed]] = []
        self.blamed: list[Blamed] = []
        limits = project.limits
        self._bounds = Bounds(limits.file_size, limits.file_count, limits.unpacked_size)
        self._spool, self._disk, self._side, self._given_path = spool, disk, side, path
        self._folders = release_folders(project)
        self._by_path: defaultdict[str, list[Candidate]] = defaultdict(list)
        self._waiting: list[_Waiting] = []
        self._unpacked = 0

    def read(self, name: str) -> None:
        log.debug("reading %s", name)
        self._unpacked = 0
        try:
            with opened(name) as stream:
                for count, finding in enumerate(
                    read_input(Source.of(stream), self._bounds, self._given_path)
                ):
                    self._check_limits(count)
                    self._take(name, finding)
        except UnreadableError as error:
            self.skip(name, None, "unusable", str(error))

    def finish(self) -> None:
        """Give each patch that lacked its base another try, for as long as that brings new files."""
        is_moving = True
        while is_moving:
            waiting, self._waiting = self._waiting, []
            for item in waiting:
                if not (self._may_resolve(item) and self._resolve(item.input, self._load(item))):
                    self._waiting.append(item)
            is_moving = len(self._waiting) < len(waiting)
            # A log lists its commits newest first, a series of mails oldest first.
            self._waiting.reverse()
        for item in sorted(self._waiting, key=lambda item: item.ticket):
            patch = self._load(item)
            if not self._resolve(item.input, patch, guess=True):
                self._take(item.input, without_base(patch))

    def _check_limits(self, count: int) -> None:
        if count >= self._bounds.file_count * 2:  # a file and its row in a listing are two findings
            raise UnreadableError(f"it holds more than limits.file_count, {self._bounds.file_count:,} files")
        if self._unpacked > self._bounds.unpacked_size:
            raise UnreadableError(
                f"it gives more than limits.unpacked_size, {self._bounds.unpacked_size:,} bytes"
            )

    def _take(self, name: str, finding: Found | Missed | FilePatch | Listed | Blamed) -> None:
        match finding:
            case Found():
                self._add(name, finding)
            case Missed():
                self.missed.append((name, finding))
            case Listed():
                self.listed.append((name, finding))
            case Blamed():
                self.blamed.append(finding)
            case FilePatch():
                self._take_patch(name, finding)

    def _add(self, name: str, found: Found) -> Candidate:
        self._unpacked += len(found.content)
        candidate = Candidate(
            name,
            found.path or self._given_path,
            self.pool.add(found.content),
            found.proof,
            found.mode,
            found.stated,
            found.revision,
            found.inferred,
            found.note,
            found.regions,
        )
        self.candidates.append(candidate)
        if candidate.path and found.proof not in UNSOUND:
            self._by_path[without_release_folder(candidate.path, self._folders)].append(candidate)
        return candidate

    def _take_patch(self, name: str, patch: FilePatch) -> None:
        if self._given_path and "" in (patch.old_path, patch.new_path):
            patch.old_path = patch.new_path = self._given_path
        if self._side == "old":
            patch = patch.reversed()
            patch.commit = -patch.commit
        if (patch.new_mode or patch.old_mode) == SUBMODULE:
            self.skip(name, patch.new_path or patch.old_path, "absent", "a submodule, which has no content")
        elif patch.new_path is None or (patch.is_copy and self._side == "old"):
            self._mark_removed(name, patch)
            self.skip(name, patch.old_path, "absent", f"the diff's {self._side} side does not have it")
        elif not self._resolve(name, patch):
            outline = msgspec.structs.replace(patch, hunks=[], forward=None, backward=None)
            content = msgspec.msgpack.encode((patch.hunks, patch.forward, patch.backward))
            self._waiting.append(_Waiting(name, self._spool.put(content), outline))

    def _load(self, item: _Waiting) -> FilePatch:
        hunks, forward, backward = _PATCH_CONTENT.decode(self._spool.get(item.ticket))
        return msgspec.structs.replace(item.outline, hunks=hunks, forward=forward, backward=backward)

    def _may_resolve(self, item: _Waiting) -> bool:
        """The disk has been searched already, so only a file recovered since can help."""
        patch = item.outline
        by_id = any(self.pool.ids(stated) for stated in (patch.old_id, patch.new_id) if stated)
        paths = (path for path in (patch.old_path, patch.new_path) if path)
        return by_id or any(self.earlier(item.input, patch, path) for path in paths)

    def _resolve(self, name: str, patch: FilePatch, *, guess: bool = False) -> bool:
        sides = find_sides(patch, _BasesOf(self, self._disk, name, patch), self._bounds.file_size)
        if sides is None and guess:
            sides = guess_sides(patch)
        if sides is not None:
            self._add_sides(name, patch, sides)
        return sides is not None

    def _add_sides(self, name: str, patch: FilePatch, sides: Sides) -> None:
        mode = patch.new_mode or sides.mode
        found = Found(path=patch.new_path, content=sides.new, proof=sides.proof, mode=mode, note=sides.note)
        if patch.old_path != patch.new_path:
            self._mark_removed(name, patch)
        candidate = self._add(name, found)
        candidate.stated, candidate.commit = patch.new_id, patch.commit
        if sides.old is not None and patch.old_path is not None:
            # A diff that spells out its own base may be the only source of another diff's.
            is_spelled_out = len(patch.hunks) == 1 and patch.hunks[0].old_start == 0
            candidate.base = self.pool.add(sides.old) if is_spelled_out else blob_id(sides.old)

    def _mark_removed(self, name: str, patch: FilePatch) -> None:
        for candidate in self.earlier(name, patch, patch.old_path or "") if not patch.is_copy else ():
            if candidate.input == name and candidate.path == patch.old_path:
                candidate.removed = True

    def earlier(self, name: str, patch: FilePatch, path: str) -> list[Candidate]:
        """The versions of a path that may have been there before the patch, latest first."""
        versions = self._by_path.get(without_release_folder(path, self._folders), [])
        return [
            version
            for version in reversed(versions)
            if version.input != name or version.commit is None or version.commit < patch.commit
        ]

    def skip(self, name: str, path: str | None, why: Why, note: str) -> None:
        self.skipped.append(SkippedFile(input=name, path=path, why=why, note=note))


class _BasesOf(NamedTuple):
    """The files that one patch may use."""

    gathering: Gathering
    disk: DiskBases
    input: str
    patch: FilePatch

    def with_id(self, stated: str) -> Iterator[bytes]:
        pool = self.gathering.pool
        yield from map(pool.get, pool.ids(stated))
        yield from self.disk.with_id(stated)

    def at_path(self, path: str) -> Iterator[Stored]:
        for version in self.gathering.earlier(self.input, self.patch, path)[:_MOST_VERSIONS]:
            yield Stored(self.gathering.pool.get(version.blob), version.mode)
        yield from self.disk.at_path(path)
