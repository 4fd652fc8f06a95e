"""Apply each patch as it streams by, or keep it on disk until another input has brought its base."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

import msgspec
from msgspec import structs

from scraper.formats.patches.filepatch import FilePatch, Hunk, Payload
from scraper.gitobjects import SUBMODULE, blob_id
from scraper.records import UNSOUND
from scraper.recover.both_sides import Bases, Sides, Stored, find_sides, guess_sides
from scraper.recover.candidates import Candidate, Collected
from scraper.recover.found import NO_CONTENT, Found
from scraper.recover.known_lines import without_base
from scraper.recover.series import Step, Timeline
from scraper.recover.spool import Extent, Spool, SpooledBlobs

_PATCH_CONTENT = msgspec.msgpack.Decoder(tuple[list[Hunk], Payload | None, Payload | None])
_MOST_VERSIONS = 4


class StoredBases(Bases, Protocol):
    """The files that were on disk before any input was read."""

    most_bytes: int

    def within_release(self, path: str) -> str:
        """The path without the folder of its release."""


class _Job(NamedTuple):
    input: str
    step: Step
    patch: FilePatch  # without its content, while it waits


class _Bases(NamedTuple):
    blobs: SpooledBlobs
    disk: StoredBases
    versions: Callable[[str], list[Candidate]]

    def with_id(self, stated: str) -> Iterator[bytes]:
        yield from map(self.blobs.get, self.blobs.ids(stated))
        yield from self.disk.with_id(stated)

    def at_path(self, path: str) -> Iterator[Stored]:
        for version in self.versions(path)[:_MOST_VERSIONS]:
            yield Stored(self.blobs.get(version.blob), version.mode)
        yield from self.disk.at_path(path)


class PatchQueue:
    def __init__(self, collected: Collected, spool: Spool, disk: StoredBases, side: str) -> None:
        self._collected, self._spool, self._disk, self._side = collected, spool, disk, side
        self._timeline = Timeline(backward=side == "old")
        self._steps: dict[Candidate, Step] = {}
        self._by_path: defaultdict[str, list[Candidate]] = defaultdict(list)
        self._waiting: dict[Extent, _Job] = {}
        self._pending: defaultdict[tuple[str, str | None], list[Step]] = defaultdict(list)

    def offer(self, candidate: Candidate) -> None:
        """Let a recovered file be found by its path, as well as by its id."""
        if candidate.path and candidate.proof not in UNSOUND:
            self._by_path[self._disk.within_release(candidate.path)].append(candidate)

    def take(self, name: str, patch: FilePatch) -> None:
        if self._collected.given_path and "" in (patch.old_path, patch.new_path):
            patch.old_path = patch.new_path = self._collected.given_path
        if self._side == "old":
            patch = patch.reversed()
            if patch.is_copy:
                patch.new_path, patch.new_id, patch.is_copy = None, None, False
        job = _Job(name, self._timeline.place(name, patch), patch)
        if patch.old_path and patch.new_path and patch.is_rename:
            self._collected.skip(name, patch.old_path, "absent", f"it is {patch.new_path} on this side")
        if (patch.new_mode or patch.old_mode) == SUBMODULE:
            self._collected.skip(name, patch.new_path or patch.old_path, "absent", NO_CONTENT)
        elif patch.new_path is None:
            self._collected.skip(
                name, patch.old_path, "absent", f"the diff's {self._side} side does not have it"
            )
        elif (patch.commit and not patch.new_id) or not self._apply(job):
            # Without ids, only the order of its series can tell which version it applies to.
            extent = self._spool.put([msgspec.msgpack.encode((patch.hunks, patch.forward, patch.backward))])
            outline = structs.replace(patch, hunks=[], forward=None, backward=None)
            self._waiting[extent] = job._replace(patch=outline)
            self._pending[job.step.series, patch.new_path].append(job.step)

    def finish(self) -> None:
        """Try the waiting patches again for as long as that brings new files, then say what is left."""
        timeline = self._timeline
        timeline.settle()
        self._waiting = dict(sorted(self._waiting.items(), key=lambda item: timeline.time(item[1].step)))
        for guess in (False, True):
            while self._retry(guess):
                pass
        for extent, job in self._waiting.items():
            if not timeline.is_outdated(job.step, job.patch.new_path):
                left = without_base(self._loaded(extent, job).patch)
                if isinstance(left, Found):
                    self._collected.add(job.input, left)
                else:
                    self._collected.missed.append((job.input, left))
        for candidate, step in self._steps.items():
            candidate.outdated = timeline.is_outdated(step, candidate.path)

    def _retry(self, guess: bool) -> bool:
        before = len(self._waiting)
        for extent, job in list(self._waiting.items()):
            if self._is_worth_trying(job) and self._apply(self._loaded(extent, job), guess=guess):
                del self._waiting[extent]
                self._pending[job.step.series, job.patch.new_path].remove(job.step)
        return len(self._waiting) < before

    def _is_worth_trying(self, job: _Job) -> bool:
        patch, time = job.patch, self._timeline.time
        if not patch.new_id:
            return not any(
                time(step) < time(job.step) for step in self._pending[job.step.series, patch.old_path]
            )
        # The disk has been searched already, so only a file recovered since can help.
        by_id = any(self._collected.blobs.ids(stated) for stated in (patch.old_id, patch.new_id) if stated)
        return by_id or any(self._versions(job, path) for path in (patch.old_path, patch.new_path) if path)

    def _loaded(self, extent: Extent, job: _Job) -> _Job:
        hunks, forward, backward = _PATCH_CONTENT.decode(self._spool.get(extent))
        return job._replace(patch=structs.replace(job.patch, hunks=hunks, forward=forward, backward=backward))

    def _apply(self, job: _Job, *, guess: bool = False) -> bool:
        bases = _Bases(self._collected.blobs, self._disk, partial(self._versions, job))
        sides = find_sides(job.patch, bases, self._disk.most_bytes)
        if sides is None and guess:
            sides = guess_sides(job.patch)
        if sides is not None:
            self._record(job, sides)
        return sides is not None

    def _record(self, job: _Job, sides: Sides) -> None:
        patch = job.patch
        found = Found(path=patch.new_path, content=sides.new, proof=sides.proof, note=sides.note)
        found.mode, found.stated = patch.new_mode or sides.mode, patch.new_id
        candidate = self._collected.add(job.input, found)
        self._steps[candidate] = job.step
        self.offer(candidate)
        if sides.old is not None and patch.old_path is not None:
            # A diff that spells out its own base may be the only source of another diff's.
            is_spelled_out = len(patch.hunks) == 1 and patch.hunks[0].old_start == 0
            candidate.base = self._collected.blobs.add(sides.old) if is_spelled_out else blob_id(sides.old)

    def _versions(self, job: _Job, path: str) -> list[Candidate]:
        """What may have been at a path before this patch: its own series' latest first, then the others."""
        time = self._timeline.time
        own, others = [], []
        for version in reversed(self._by_path.get(self._disk.within_release(path), ())):
            step = self._steps.get(version)
            if step is None or step.series != job.step.series:
                others.append(version)
            elif version.path == path and time(step) < time(job.step):
                own.append(version)
        return sorted(own, key=lambda version: -time(self._steps[version])) + others
