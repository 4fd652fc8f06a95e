"""Defines the result that `export` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.model.release import FileProblem

ExportKind = Literal["files", "site", "sqlite", "markdown", "tags", "sources"]


class ChangedPaths(Struct, frozen=True):
    """The sorted paths in the folder of `export files` that differ since they were last reported."""

    added: list[str]
    changed: list[str]
    removed: list[str]


class ExportResult(Struct, frozen=True, kw_only=True):
    """The result of writing the releases or the folder named in `sites` to the path `into`, as `kind`.

    `files` counts the files that the export holds, and `removed` those that only the previous export had.
    `left_out` lists the pages that could not be read and the files that could not be written. For `sqlite`,
    `removed` counts releases, and `added` names the releases that this run wrote. `paths` is null unless
    `kind` is `files`.
    """

    format: Literal[1] = 1
    kind: ExportKind
    into: str
    sites: list[str]
    files: int
    removed: int
    left_out: list[FileProblem]
    added: list[str] = []
    paths: ChangedPaths | None = None
