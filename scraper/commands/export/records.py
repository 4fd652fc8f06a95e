"""The result that `export` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.model.release import FileProblem

ExportKind = Literal["sqlite", "markdown", "tags", "sources"]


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
