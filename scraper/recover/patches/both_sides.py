"""Works out a file's content before and after a patch, and checks it against the git hashes in the patch.

The content after the patch is what gets recovered. To recover the content before, reverse the patch first.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, Protocol

from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.gitobjects import EMPTY_BLOB
from scraper.model.release import Proof
from scraper.recover.patches.apply import apply_patch, possible_results
from scraper.recover.proof import first_match, originals, proof_by

_USUAL_CONTEXT = 3


class Stored(NamedTuple):
    """The content of a file that is available locally, and its git mode if that is known."""

    content: bytes
    mode: str | None = None


class Bases(Protocol):
    """A collection of files in which to look for a patched file's old or new content.

    `most_bytes` is the largest size that a binary patch may unpack to.
    """

    most_bytes: int

    def with_id(self, stated: str) -> Iterable[bytes]:
        """Return the contents of the files whose blob id starts with `stated`."""

    def at_path(self, path: str) -> Iterable[Stored]:
        """Return the files that are known under this path, the likeliest first."""


class Applied(NamedTuple):
    """A file's content before and after a patch.

    `proof` says how well the new content matches git's hash, and `mode` is its git file mode. `old` is None
    if the new content was found without it.
    """

    old: bytes | None
    new: bytes
    proof: Proof
    mode: str | None = None
    note: str | None = None


def find_sides(patch: FilePatch, bases: Bases) -> Applied | None:
    """Return a file's content before and after a patch, or None if it can't be worked out.

    This works if the patch holds all of the old or the new content, or if either is among the files in
    `bases`.
    """
    if not patch.new_id and not patch.old_id:
        return None if patch.problem else _by_path(patch, bases)
    doubtful = None
    for old in _old_sides(patch, bases):
        if not patch.new_id:
            if patch.new_path is None:
                return Applied(old, b"", proof_by(patch.old_id or ""))
            continue
        if (new := _proved_result(patch, old, bases)) is not None:
            return Applied(old, new, proof_by(patch.new_id))
        with suppress(UnreadableError):
            note = f"the diff fits its base, but the result does not hash to {patch.new_id}"
            doubtful = Applied(old, apply_patch(patch, old, bases.most_bytes), "mismatch", note=note)
    return _without_old_side(patch, bases) or doubtful


def guess_sides(patch: FilePatch) -> Applied | None:
    """Take the single hunk of a patch without git hashes to be the whole file, or return None if unlikely.

    The hunk must start at line 1, and end with less context than usual or without a final newline.
    """
    if patch.old_id or patch.new_id or patch.problem or len(patch.hunks) != 1:
        return None
    hunk = patch.hunks[0]
    trailing = len(hunk.marks) - len(hunk.marks.rstrip(" "))
    if hunk.old_start or hunk.new_start or (trailing >= _USUAL_CONTEXT and hunk.lines[-1].endswith(b"\n")):
        return None
    note = "the diff has no ids; its one hunk is taken to be the whole file"
    return Applied(b"".join(hunk.old), b"".join(hunk.new), "unverified", note=note)


def _proved_result(patch: FilePatch, old: bytes, bases: Bases) -> bytes | None:
    """Return the result of applying a patch to `old` if it hashes to the patch's new id, or else None."""
    return first_match(possible_results(patch, old, bases.most_bytes), patch.new_id or EMPTY_BLOB)


def _whole_new_side(patch: FilePatch, bases: Bases) -> bytes | None:
    """Return the file's new content if the patch holds all of it, or else None."""
    if not patch.new_id:
        return None
    if EMPTY_BLOB.startswith(patch.new_id):
        return b""
    if patch.forward and not patch.forward.is_delta:
        return _proved_result(patch, b"", bases)
    if len(patch.hunks) == 1 and patch.hunks[0].new_start == 0:
        return first_match(originals(b"".join(patch.hunks[0].new)), patch.new_id)
    return None


def _at_its_path(bases: Bases, path: str | None, stated: str) -> Iterator[bytes]:
    """Yield the files at a path that hash to the id `stated`, once changes from saving them are undone."""
    for stored in bases.at_path(path) if path is not None else ():
        # A checkout or a capture may have other line ends than the blob.
        if (content := first_match(originals(stored.content), stated)) is not None:
            yield content


def _old_sides(patch: FilePatch, bases: Bases) -> Iterator[bytes]:
    """Yield what the file may have held before the patch, going by the old git hash that the patch states.

    The content comes from the patch itself or from the files in `bases`.
    """
    if patch.old_id is None:
        yield b""
    elif not patch.is_binary and (own := _whole_new_side(patch.reversed(), bases)) is not None:
        yield own
    else:
        yield from _at_its_path(bases, patch.old_path, patch.old_id)
        yield from bases.with_id(patch.old_id)


def _without_old_side(patch: FilePatch, bases: Bases) -> Applied | None:
    """Look for a file's content after a patch, in the patch itself or among the files in `bases`.

    This is the fallback for when applying the patch to the old content did not give it.
    """
    if not patch.new_id:
        return None
    proof, backward = proof_by(patch.new_id), patch.reversed()
    new = _whole_new_side(patch, bases)
    if new is None:
        new = next(_at_its_path(bases, patch.new_path, patch.new_id), None)
    if new is not None:
        return Applied(_proved_result(backward, new, bases), new, proof)
    # Among many thousand files, seven digits alone would now and then pick an unrelated one.
    for new in bases.with_id(patch.new_id):
        old = _proved_result(backward, new, bases)
        if old is not None or proof == "verified":
            return Applied(old, new, proof)
    return None


def _by_path(patch: FilePatch, bases: Bases) -> Applied | None:
    """Apply a patch that has no blob ids to a file that is found by its path.

    No id says whether that file is from before or after the patch, so the case in which more lines have to
    match is tried first.
    """
    if patch.is_binary:
        return None
    if patch.old_path is None or patch.new_path is None:
        whole = b"".join(line for hunk in patch.hunks for line in hunk.lines)
        return (
            Applied(b"", whole, "unverified") if patch.old_path is None else Applied(whole, b"", "unverified")
        )
    grows = sum(hunk.marks.count("+") - hunk.marks.count("-") for hunk in patch.hunks) > 0
    paths = [patch.old_path, patch.new_path]
    for path in reversed(paths) if patch.is_copy else paths:
        for content, mode in bases.at_path(path):
            for reverse in (grows, not grows):
                with suppress(UnreadableError):
                    other = apply_patch(patch.reversed() if reverse else patch, content, bases.most_bytes)
                    old, new = (other, content) if reverse else (content, other)
                    return Applied(old, new, "unverified", mode)
    return None
