"""The result that `fetch` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.errors import Cause
from scraper.model.release import FileProblem

Status = Literal["published", "unchanged", "rederived", "failed"]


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
