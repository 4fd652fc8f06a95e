"""The records that a release folder stores about itself."""

from typing import Any, Literal

from msgspec import Struct

from scraper.gitobjects import Entry

Proof = Literal["verified", "prefix", "unverified", "partial", "mismatch"]
PROOFS_BEST_FIRST: tuple[Proof, ...] = ("verified", "prefix", "unverified", "partial", "mismatch")
PROOF_RANK = {proof: rank for rank, proof in enumerate(PROOFS_BEST_FIRST)}
UNSOUND: tuple[Proof, ...] = ("partial", "mismatch")


class FileRecord(Struct, frozen=True, omit_defaults=True, gc=False):
    """One file of a release. For a submodule, `blob` is its commit and `size` is 0."""

    path: str
    blob: str
    size: int
    mode: str
    proof: Proof
    target: str | None = None

    @property
    def entry(self) -> Entry:
        return Entry(self.path, self.mode, self.blob)


class Derivation(Struct, frozen=True):
    """The rules and settings that made `normalized/` and `data/`."""

    version: int
    settings: dict[str, Any]


class Origin(Struct, frozen=True, omit_defaults=True):
    """Where a release came from, as in its manifest; all None for captures."""

    source: str | None = None
    commit: str | None = None
    path: str | None = None
    tree: str | None = None
    date: str | None = None
    odd_modes: dict[str, str] | None = None


class Manifest(Struct, frozen=True, kw_only=True):
    """`manifest.json`."""

    format: Literal[1]
    project: str
    release: str
    source: str | None
    commit: str | None
    # When `commit` was committed, in ISO 8601; null in manifests that version 0.1 wrote.
    date: str | None = None
    path: str | None
    tree: str | None
    # What `tree` holds beyond the files: folders with no files, and modes such as 040000 or 100664, by path.
    odd_modes: dict[str, str] | None = None
    complete: bool
    derived: Derivation | None
    # The bytes in `normalized/` and `data/`; null in manifests that version 0.1 wrote.
    derived_size: int | None = None
    # False once the rules found nothing of Doxygen's to derive from; null if they have not looked.
    doxygen: bool | None = None
    # The globs whose files have rows in blame.jsonl.
    blame: list[str] = []
    # For a partial release, the globs of which it has every file in `tree`.
    only: list[str] = []
    files: list[FileRecord]

    @property
    def origin(self) -> Origin:
        return Origin(self.source, self.commit, self.path, self.tree, self.date, self.odd_modes)


class IndexedRelease(Struct, frozen=True, omit_defaults=True):
    release: str
    tree: str
    withdrawn: bool = False


class Index(Struct, frozen=True):
    """`index.json`: the complete releases, oldest first."""

    format: Literal[1]
    project: str
    latest: str | None
    releases: list[IndexedRelease]


class BlameRegion(Struct, frozen=True, order=True):
    """A row of `blame.jsonl`: `count` lines from line `start` were last changed by `commit`."""

    path: str
    start: int
    count: int
    commit: str
    author: str
    time: str


class FileProblem(Struct, frozen=True, order=True):
    path: str
    reason: str
