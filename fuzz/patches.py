"""Diffs and binary patches, read and applied. An input is a diff, then NUL, then a base."""

import io
import zlib
from contextlib import suppress

from harness import LIMITS, apply, both_sides, diffs, fuzz, queue

from scraper.errors import ScraperError
from scraper.formats.patches import binary
from scraper.formats.patches.filepatch import Payload
from scraper.gitobjects import blob_id


class AnyBase:
    most_bytes = LIMITS.file_size

    def __init__(self, content: bytes) -> None:
        self._content = content

    def with_id(self, stated: str) -> list[bytes]:
        return [self._content]

    def at_path(self, path: str) -> list[both_sides.Stored]:
        return [both_sides.Stored(self._content)]


def read(data: bytes) -> None:
    diff, _, base = data.partition(b"\0")
    for forward in diffs.read_patches(io.BytesIO(diff)):
        for patch in (forward, forward.reversed()):
            found = both_sides.find_sides(patch, AnyBase(base)) or both_sides.guess_sides(patch)
            if found and found.proof == "prefix" and patch.new_id and found.new != base:
                assert blob_id(found.new).startswith(patch.new_id)
            queue.without_base(patch)
            with suppress(ScraperError):
                apply.apply_patch(patch, base, LIMITS.file_size)
    # Mutations hardly ever get past zlib's checksum, so the delta reader gets its input directly.
    binary.apply_payload(Payload(True, len(base), zlib.compress(base)), diff[:20], LIMITS.file_size)


if __name__ == "__main__":
    fuzz(read)
