"""Defines the results that `fetch` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.errors import Cause
from scraper.model.release import FileProblem

Status = Literal["published", "unchanged", "rederived", "failed"]


class FetchedRelease(Struct, kw_only=True):
    """The outcome of fetching one release.

    `routes` counts its files by how they were obtained, such as `archive` or `local`. `unproved` counts the
    files that were not checked against a full git hash: those from a website, an archive or a folder, and
    some that were recovered from saved pages or diffs.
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
    """The outcome of fetching one project.

    `removed` lists the releases that were removed because of `keep`. `notices` has messages about problems
    that need a person, each of which is given only once.
    """

    format: Literal[1] = 1
    project: str
    releases: list[FetchedRelease]
    requests: int
    bytes: int
    removed: list[str] = []
    notices: list[str] = []


class ProjectsResult(Struct, kw_only=True):
    """The outcome of fetching every project in the configuration."""

    format: Literal[1] = 1
    projects: list[FetchResult]
