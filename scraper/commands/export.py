"""`export`: a site in a form that other tools read."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from scraper.config import PathLike, Project, load_project
from scraper.doxygen.parser import read_page
from scraper.errors import UsageError, local_faults
from scraper.model.pages import Page, PageKind
from scraper.names import LATEST
from scraper.pipeline.sites import SiteOpener, StoredSite
from scraper.render.export.markdown_files import markdown_files
from scraper.render.export.source_tree import source_files
from scraper.render.export.tag_file import MARK, tag_file
from scraper.results import FileProblem
from scraper.text import printable
from scraper.writers.exports import Written, write_file, write_folder
from scraper.writers.layout import slots

ExportKind = Literal["markdown", "tags", "sources"]

log = logging.getLogger(__name__)


class ExportResult(Struct, frozen=True, kw_only=True):
    """`files` counts what the export at `into` has now, and `removed` what only the one before it had.

    `left_out` has the pages that could not be read, and the files that could not be written.
    """

    format: Literal[1] = 1
    kind: ExportKind
    into: str
    sites: list[str]
    files: int
    removed: int
    left_out: list[FileProblem]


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
    """Write a fetched release, by default the latest, or a folder of Doxygen's output as `kind`."""
    if kind not in get_args(ExportKind):
        raise UsageError(f"{kind} is no kind of export; there are {', '.join(get_args(ExportKind))}")
    if into == "":  # As an unset shell variable gives. It would mean the current folder.
        raise UsageError("--into is empty")
    settings = load_project(config, project, output)
    with SiteOpener(settings.noise, jobs) as opener:
        opened = opener.open(LATEST if site is None else site, settings)
        _check(kind, opened, Path(into), settings)
        written = _write(kind, opened, Path(into))
        left_out = _unreadable(kind, opened) | written.refused
    for path, reason in sorted(left_out.items()):
        log.warning("%s is left out: %s", path, reason)
    return ExportResult(
        kind=kind,
        into=printable(str(into)),
        sites=[opened.name],
        files=written.files,
        removed=written.removed,
        left_out=sorted(FileProblem(*problem) for problem in left_out.items()),
    )


def _check(kind: ExportKind, site: StoredSite, into: Path, project: Project) -> None:
    if not site.pages:
        raise UsageError(f"{site.name} has no pages of Doxygen's to export")
    if kind == "sources" and not any(page.kind == "listing" for page in site.pages.values()):
        raise UsageError(f"{site.name} has no source listings: it was built without them")
    # Another file there would be damage to `verify`, or part of the site at the next run.
    for folder in (site.root, *(slot.folder for slot in slots(project.folder))):
        if into.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"--into {into} is inside {folder}, which must stay as it is")


def _write(kind: ExportKind, site: StoredSite, into: Path) -> Written:
    pages = _pages(site, _page_kinds(kind))
    if kind == "tags":
        return write_file(into, tag_file(site, pages), MARK.encode())
    return write_folder(into, kind, source_files(pages) if kind == "sources" else markdown_files(site, pages))


def _page_kinds(kind: ExportKind) -> set[PageKind]:
    """The pages that an export reads, beside the datasets."""
    return {"listing"} if kind == "sources" else set(get_args(PageKind)) - {"listing", "index"}


def _pages(site: StoredSite, kinds: set[PageKind]) -> Iterator[Page]:
    for path, summary in site.pages.items():
        is_wanted = summary.kind in kinds and not summary.unreadable and path not in site.unreadable
        if is_wanted and (page := read_page(path, site.read_raw(path), whole=False)):
            page.name = summary.name  # Without the folder that the site was built in.
            yield page


def _unreadable(kind: ExportKind, site: StoredSite) -> dict[str, str]:
    """The pages whose content this kind of export would have held."""
    used = {None, *_page_kinds(kind)}
    pages = (page for page in site.pages.values() if page.kind in used)
    return {
        page.page: reason for page in pages if (reason := page.unreadable or site.unreadable.get(page.page))
    }
