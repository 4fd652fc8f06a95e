"""Applies each patch as it is read, or keeps it on disk until another input gives the file that it needs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import msgspec
from msgspec import structs

from scraper.formats.patches.filepatch import FilePatch, Hunk, Payload
from scraper.gitobjects import SUBMODULE, blob_id
from scraper.model.release import UNSOUND
from scraper.recover.candidates import Candidate, Collected
from scraper.recover.found import NO_CONTENT, NOT_ON_SIDE, Found, MissingFile
from scraper.recover.patches.apply import NO_PAYLOAD
from scraper.recover.patches.both_sides import Applied, Bases, Stored, find_sides, guess_sides
from scraper.recover.patches.series import CommitOrder, SeriesCommit
from scraper.recover.spool import Spool, Spooled, SpooledBlobs

_PATCH_CONTENT = msgspec.msgpack.Decoder(tuple[list[Hunk], Payload | None, Payload | None])
_MOST_VERSIONS = 4


class StoredBases(Bases, Protocol):
    """The files that patches may apply to and that were on disk before any input was read."""

    def within_release(self, path: str) -> str:
        """Return a repository path without the release's folder at its start."""


class _Job(NamedTuple):
    """A patch with the input and the commit that it came from.

    While it waits, its content is kept on disk.
    """

    input: str
    commit: SeriesCommit
    patch: FilePatch


@dataclass
class _Bases:
    """Finds the files that a patch may apply to, first among those recovered so far and then on disk."""

    most_bytes: int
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
    """Applies patches and adds the resulting files to `collected`.

    `side` is `old` to recover the files as they were before the patches, and `new` for after them.

    Call `take` for each patch and `offer` for each file that was found otherwise. Then call `finish` once.
    """

    def __init__(self, collected: Collected, spool: Spool, disk: StoredBases, side: str) -> None:
        self._collected, self._spool, self._disk, self._side = collected, spool, disk, side
        self._order = CommitOrder(backward=side == "old")
        self._commits: dict[Candidate, SeriesCommit] = {}
        self._by_path: defaultdict[str, list[Candidate]] = defaultdict(list)
        self._waiting: dict[Spooled, _Job] = {}
        self._pending: defaultdict[tuple[str, str | None], list[SeriesCommit]] = defaultdict(list)

    def offer(self, candidate: Candidate) -> None:
        """Let later patches find a recovered file by its path, as well as by its id."""
        if candidate.path and candidate.proof not in UNSOUND:
            self._by_path[self._disk.within_release(candidate.path)].append(candidate)

    def take(self, name: str, patch: FilePatch) -> None:
        """Apply a patch from the input `name` if that is possible yet, and otherwise keep it for `finish`."""
        if self._collected.given_path and "" in (patch.old_path, patch.new_path):
            patch.old_path = patch.new_path = self._collected.given_path
        if self._side == "old":
            patch = patch.reversed()
            if patch.is_copy:
                patch.new_path, patch.new_id, patch.is_copy = None, None, False
        job = _Job(name, self._order.place(name, patch), patch)
        if patch.old_path and patch.new_path and patch.is_rename:
            self._collected.skip(name, patch.old_path, "absent", f"it is {patch.new_path} on this side")
        if (patch.new_mode or patch.old_mode) == SUBMODULE:
            self._collected.skip(name, patch.new_path or patch.old_path, "absent", NO_CONTENT)
        elif patch.new_path is None:
            self._collected.skip(name, patch.old_path, "absent", NOT_ON_SIDE.format(self._side))
        elif (patch.commit and not patch.new_id) or not self._apply(job):
            # The patch must wait. If it has no ids, only its series' order tells which version it applies to.
            spooled = self._spool.put([msgspec.msgpack.encode((patch.hunks, patch.forward, patch.backward))])
            outline = structs.replace(patch, hunks=[], forward=None, backward=None)
            self._waiting[spooled] = job._replace(patch=outline)
            self._pending[job.commit.series, patch.new_path].append(job.commit)

    def finish(self) -> None:
        """Retry the waiting patches for as long as that gives new files.

        Record the rest as partial or missing.
        """
        order = self._order
        order.find_directions()
        self._waiting = dict(sorted(self._waiting.items(), key=lambda item: order.time(item[1].commit)))
        for guess in (False, True):
            while self._retry(guess):
                pass
        for spooled, job in self._waiting.items():
            if not order.is_outdated(job.commit, job.patch.new_path):
                left = without_base(self._loaded(spooled, job).patch)
                if isinstance(left, Found):
                    self._collected.add(job.input, left)
                else:
                    self._collected.missing.append((job.input, left))
        for candidate, commit in self._commits.items():
            candidate.outdated = order.is_outdated(commit, candidate.path)

    def _retry(self, guess: bool) -> bool:
        """Try each waiting patch once, and return whether any of them could be applied."""
        before = len(self._waiting)
        for spooled, job in list(self._waiting.items()):
            if self._is_worth_trying(job) and self._apply(self._loaded(spooled, job), guess=guess):
                del self._waiting[spooled]
                self._pending[job.commit.series, job.patch.new_path].remove(job.commit)
        return len(self._waiting) < before

    def _is_worth_trying(self, job: _Job) -> bool:
        patch, time = job.patch, self._order.time
        if not patch.new_id:
            return not any(
                time(commit) < time(job.commit) for commit in self._pending[job.commit.series, patch.old_path]
            )
        # The disk has been searched already, so only a file recovered since can help.
        by_id = any(self._collected.blobs.ids(stated) for stated in (patch.old_id, patch.new_id) if stated)
        return by_id or any(self._versions(job, path) for path in (patch.old_path, patch.new_path) if path)

    def _loaded(self, spooled: Spooled, job: _Job) -> _Job:
        """Return a postponed patch, with the hunks or binary data that were kept on disk read back in."""
        hunks, forward, backward = _PATCH_CONTENT.decode(self._spool.get(spooled))
        return job._replace(patch=structs.replace(job.patch, hunks=hunks, forward=forward, backward=backward))

    def _apply(self, job: _Job, *, guess: bool = False) -> bool:
        bases = _Bases(self._disk.most_bytes, self._collected.blobs, self._disk, partial(self._versions, job))
        sides = find_sides(job.patch, bases) or (guess_sides(job.patch) if guess else None)
        if sides is not None:
            self._record(job, sides)
        return sides is not None

    def _record(self, job: _Job, sides: Applied) -> None:
        patch = job.patch
        found = Found(path=patch.new_path, content=sides.new, proof=sides.proof, note=sides.note)
        found.mode, found.stated = patch.new_mode or sides.mode, patch.new_id
        candidate = self._collected.add(job.input, found)
        self._commits[candidate] = job.commit
        self.offer(candidate)
        if sides.old is not None and patch.old_path is not None:
            # A diff that holds its whole old file may be the only source of the file that another diff needs.
            is_spelled_out = len(patch.hunks) == 1 and patch.hunks[0].old_start == 0
            candidate.base = self._collected.blobs.add(sides.old) if is_spelled_out else blob_id(sides.old)

    def _versions(self, job: _Job, path: str) -> list[Candidate]:
        """Return the recovered versions of a path that the patch in `job` may apply to.

        The earlier versions from the same log or series of mails come first, newest first, and then all from
        elsewhere.
        """
        time = self._order.time
        own, others = [], []
        for version in reversed(self._by_path.get(self._disk.within_release(path), ())):
            commit = self._commits.get(version)
            if commit is None or commit.series != job.commit.series:
                others.append(version)
            elif version.path == path and time(commit) < time(job.commit):
                own.append(version)
        return sorted(own, key=lambda version: -time(self._commits[version])) + others


def known_lines(patch: FilePatch) -> bytes:
    """Return the lines of the new file that a patch's hunks show, with a note wherever lines are missing."""
    pieces: list[bytes] = []
    done = 0
    for hunk in patch.hunks:
        if hunk.new_start > done:
            pieces.append(b"[... lines %d to %d are not known ...]\n" % (done + 1, hunk.new_start))
        lines = hunk.new
        del lines[len(lines) - hunk.guessed :]
        pieces += lines
        done = hunk.new_start + len(lines)
    if not pieces or pieces[-1].endswith(b"\n"):
        pieces.append(b"[... any lines from %d on are not known ...]\n" % (done + 1))
    return b"".join(pieces)


def without_base(patch: FilePatch) -> Found | MissingFile:
    """Return what a patch that could not be applied still gives: a partial file, or the reason for none."""
    if patch.is_binary and patch.forward is None:
        wanted = f"; it is blob {patch.new_id}" if patch.new_id else ""
        return MissingFile(patch.new_path, patch.problem or NO_PAYLOAD + wanted, patch.new_id)
    if patch.problem:
        reason = patch.problem
    elif patch.old_path is None or (patch.forward and not patch.forward.is_delta):
        reason = f"the diff is damaged or too large: what it holds is not blob {patch.new_id}"
    elif patch.old_id:
        reason = f"needs blob {patch.old_id} of {patch.old_path} as its base, and none at hand fits"
    else:
        reason = f"needs {patch.old_path or 'the file'} as its base, and none at hand fits"
    if not patch.hunks:
        return MissingFile(patch.new_path, reason, patch.new_id)
    content = known_lines(patch)
    return Found(path=patch.new_path, content=content, proof="partial", stated=patch.new_id, note=reason)
