"""What the commands return, and print with `--json`. Those that analyse a site have theirs in `model/`."""

from typing import Literal

from msgspec import Struct

from scraper.errors import Cause
from scraper.records import BlameRegion, Proof

Status = Literal["published", "unchanged", "rederived", "failed"]
Why = Literal["unusable", "incomplete", "outranked", "replaced", "absent", "unreachable"]
ExportKind = Literal["sqlite", "markdown", "tags", "sources"]


class Failure(Struct, frozen=True):
    """The document of any command that failed before it had a result."""

    format: Literal[1]
    error: str
    exit_code: int


class FileProblem(Struct, frozen=True, order=True):
    path: str
    reason: str


class FetchedRelease(Struct, kw_only=True):
    """What became of one release. `routes` counts files by the way they came.

    `unproved` counts the captures in a partial release that no full blob id vouches for.
    """

    release: str
    status: Status
    files: int = 0
    unproved: int = 0
    routes: dict[str, int] = {}
    source: str | None = None
    folder: str | None = None
    error: str | None = None
    cause: Cause | None = None
    missing: list[FileProblem] = []
    changes: str | None = None


class FetchResult(Struct, kw_only=True):
    """`removed`: the releases that `keep` removed. `notices`: what needs a person, each given once."""

    format: Literal[1] = 1
    project: str
    releases: list[FetchedRelease]
    requests: int
    bytes: int
    removed: list[str] = []
    notices: list[str] = []


class ProjectsResult(Struct, kw_only=True):
    format: Literal[1] = 1
    projects: list[FetchResult]


class KnownRelease(Struct, frozen=True):
    release: str
    sources: list[str]
    on_disk: Literal["complete", "partial"] | None
    date: str | None = None
    withdrawn: bool = False


class SourceStatus(Struct, frozen=True):
    source: str
    error: str | None
    last_answered: str | None = None
    # What is missing from the list because the source refuses to show its history.
    left_out: str | None = None
    # With an `error`: `usage` if the source is wrongly configured, and else `source`.
    cause: Cause | None = None


class ReleasesResult(Struct, kw_only=True):
    format: Literal[1] = 1
    project: str
    releases: list[KnownRelease]
    sources: list[SourceStatus]


class VerifiedRelease(Struct, kw_only=True):
    """`damage` names paths within the release's folder, as found before any repair."""

    release: str
    complete: bool
    status: Literal["sound", "damaged", "repaired"]
    files: int
    damage: list[FileProblem]
    error: str | None = None
    cause: Cause | None = None


class VerifyResult(Struct, kw_only=True):
    format: Literal[1] = 1
    project: str
    releases: list[VerifiedRelease]


class InitResult(Struct, kw_only=True):
    format: Literal[1] = 1
    config: str
    project: str
    # True if the file was there already, and the project was added to it.
    added: bool = False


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


class NormalizeResult(Struct, frozen=True, kw_only=True):
    """`files` were written and `left_out` were not. `failures` says why a file was passed through unread.

    `unrecovered` says why a file that a capture or a URL is about could not be had.
    """

    format: Literal[1]
    files: int
    left_out: int
    failures: dict[str, str]
    unrecovered: dict[str, str] = {}


class ExportResult(Struct, frozen=True, kw_only=True):
    """`files` counts what the export at `into` has now, and `removed` what only the one before it had.

    `left_out` has the pages that could not be read, and the files that could not be written.
    For `sqlite`, `removed` counts releases, and `added` names those that this run wrote.
    """

    format: Literal[1] = 1
    kind: ExportKind
    into: str
    sites: list[str]
    files: int
    removed: int
    left_out: list[FileProblem]
    added: list[str] = []
