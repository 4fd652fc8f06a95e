"""`export`: a site in a form that other tools read."""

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
    """Write a fetched release or a folder of Doxygen's output as `kind`.

    By default it is the latest release, and for `sqlite` every release.
    """
    if kind not in get_args(ExportKind):
        raise UsageError(f"{kind} is no kind of export; there are {', '.join(get_args(ExportKind))}")
    if into == "":  # As an unset shell variable gives. It would mean the current folder.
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
