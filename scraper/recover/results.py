"""Defines the result that `recover` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.model.release import BlameRegion, Proof

Why = Literal["unusable", "incomplete", "outranked", "replaced", "absent", "unreachable"]


class RecoveredFile(Struct, kw_only=True):
    """A file that was recovered from the input named `input`.

    `path` is null if the input names none, and `inferred` is true if the path was worked out from the
    content. `blob` is git's id of the recovered bytes, and is null for a `partial` file. `regions` holds the
    file's blame, if the input has it, and `note` a remark for the user.

    `proof` is `verified` if the bytes hash to a full id that the input states, `prefix` if they match an
    abbreviated id, and `unverified` if there is no id. It is `partial` if some of the file is not known, and
    `mismatch` if the bytes do not hash to the stated id.
    """

    input: str
    path: str | None
    blob: str | None
    proof: Proof
    inferred: bool = False
    note: str | None = None
    regions: list[BlameRegion] = []


class SkippedFile(Struct, kw_only=True):
    """An input, or the file at `path` within it, that was not recovered. `note` gives the reason in words.

    `why` is `unusable`, `incomplete` or `unreachable` for a failure. The other values are no failure:
    `outranked` means that another version of the path was kept, `replaced` that a diff or a later commit
    changes the file, and `absent` that there is no content to recover.
    """

    input: str
    path: str | None
    why: Why
    note: str


class RecoverResult(Struct, kw_only=True):
    """The result of `recover`: the recovered `files`, and the inputs and files that were `skipped`."""

    format: Literal[1] = 1
    files: list[RecoveredFile]
    skipped: list[SkippedFile]
