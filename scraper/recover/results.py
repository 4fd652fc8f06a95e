"""The result that `recover` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.model.release import BlameRegion, Proof

Why = Literal["unusable", "incomplete", "outranked", "replaced", "absent", "unreachable"]


class RecoveredFile(Struct, kw_only=True):
    """`blob` is the id of the bytes that were recovered; a `partial` file has none."""

    input: str
    path: str | None
    blob: str | None
    proof: Proof
    inferred: bool = False
    note: str | None = None
    regions: list[BlameRegion] = []


class SkippedFile(Struct, kw_only=True):
    """An input, or one file in it, that gave nothing. `why` tells whether that is a failure."""

    input: str
    path: str | None
    why: Why
    note: str


class RecoverResult(Struct, kw_only=True):
    format: Literal[1] = 1
    files: list[RecoveredFile]
    skipped: list[SkippedFile]
