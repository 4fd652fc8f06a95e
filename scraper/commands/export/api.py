"""Implements `export`, which writes a site in a form that other tools read."""

import logging
from pathlib import Path
from typing import get_args

from scraper.commands.export.database.export import export_database
from scraper.commands.export.own_files import check_outside
from scraper.commands.export.records import ExportKind, ExportResult
from scraper.config import PathLike, load_project
from scraper.errors import UsageError, local_faults
from scraper.model.release import FileProblem
from scraper.release_names import LATEST
from scraper.store.layout import slots
from scraper.text import printable

log = logging.getLogger(__name__)


@local_faults()
def export(
    kind: ExportKind,
    site: PathLike | None = None,
    *,
    into: PathLike,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> ExportResult:
    """Write a fetched release, or a folder of Doxygen's output, to `into` in a form that other tools read.

    `kind` is `sqlite` for a database, `tags` for a Doxygen tag file, or `markdown` or `sources` for a folder
    of files. By default `site` is the latest release, and for `sqlite` every complete release.

    Returns an `ExportResult`, which counts the files and lists any pages that had to be left out.

    Raises `UsageError` for an unknown kind or site, for a site with nothing to export, or if the export would
    replace a file that no export wrote. Raises `LocalError` for a fault on this machine.

    >>> result = scraper.export("markdown", "24.02", into="reference", project="demo")
    >>> result.sites, result.files
    (['24.02'], 14)
    """
    if kind not in get_args(ExportKind):
        raise UsageError(f"{kind} is no kind of export; there are {', '.join(get_args(ExportKind))}")
    if into == "":  # An unset shell variable gives this, and it would mean the current folder.
        raise UsageError("--into is empty")
    settings = load_project(config, project, output)
    path, shown = Path(into), printable(str(into))
    check_outside(path, *(slot.folder for slot in slots(settings.folder)))
    if kind == "sqlite":
        releases, added, removed = export_database(site, path, settings, jobs)
        return ExportResult(
            kind=kind, into=shown, sites=releases, files=1, removed=removed, left_out=[], added=added
        )
    from scraper.commands.export.from_pages import export_pages

    name, written = export_pages(kind, LATEST if site is None else site, path, settings, jobs)
    left_out = sorted(FileProblem(*problem) for problem in written.refused.items())
    for problem in left_out:
        log.warning("%s is left out: %s", problem.path, problem.reason)
    return ExportResult(
        kind=kind, into=shown, sites=[name], files=written.files, removed=written.removed, left_out=left_out
    )
