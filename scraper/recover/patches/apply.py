"""Applies a patch to the old content of a file to get the new content."""

from collections.abc import Iterator
from contextlib import suppress

from scraper.errors import UnreadableError
from scraper.formats.patches.binary import apply_payload
from scraper.formats.patches.filepatch import FilePatch
from scraper.recover.proof import originals, respellings, split_lines

NO_PAYLOAD = "it is not recoverable from this diff, which only says that a binary file differs"


def apply_patch(patch: FilePatch, base: bytes, most_bytes: int) -> bytes:
    """Return the result of applying a patch to `base`. The caller checks it against the expected id.

    Every hunk must fit exactly at its stated line. `most_bytes` limits what a binary patch may unpack to.
    """
    if patch.problem:
        raise UnreadableError(patch.problem)
    if patch.is_binary:
        if patch.forward is None:
            raise UnreadableError(NO_PAYLOAD)
        return apply_payload(patch.forward, base, most_bytes)
    lines = split_lines(base)
    result: list[bytes] = []
    done = 0
    for hunk in patch.hunks:
        old = hunk.old
        end = hunk.old_start + len(old)
        if hunk.old_start < done or end > len(lines) or lines[hunk.old_start : end] != old:
            raise UnreadableError(f"the hunk at line {hunk.old_start + 1} does not fit its base")
        result += lines[done : hunk.old_start]
        result += hunk.new
        done = end
    return b"".join(result + lines[done:])


def possible_results(patch: FilePatch, base: bytes, most_bytes: int) -> Iterator[bytes]:
    """Yield what a patch may give if saving has altered the diff's text, the likeliest result first.

    Only a blob id can tell which result is right.
    """
    with suppress(UnreadableError):
        yield apply_patch(patch, base, most_bytes)
    if patch.is_binary:
        return
    # The base is proved and the diff is not, so only the added lines are taken from the diff.
    lines = split_lines(base)
    kept: list[list[bytes]] = [[]]
    added: list[bytes] = []
    done = 0
    for hunk in patch.hunks:
        kept[-1] += lines[done : hunk.old_start]
        done = max(done, hunk.old_start)
        for mark, line in zip(hunk.marks, hunk.lines, strict=True):
            if mark == "+":
                added.append(line)
                kept.append([])
                continue
            if mark == " ":
                kept[-1] += lines[done : done + 1]
            done += 1
    kept[-1] += lines[done:]
    between = [b"".join(run) for run in kept]
    for spelled in (respellings if base else originals)(b"".join(added)):
        if not base:
            yield spelled
        elif len(respelled := split_lines(spelled)) == len(added):
            yield b"".join(run + line for run, line in zip(between, [*respelled, b""], strict=True))
