"""Implements `export`, which writes a site in a form that other tools read."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace

from scraper.commands.export.database.export import export_database
from scraper.commands.export.own_files import Written, check_outside, exported_paths, write_folder
from scraper.commands.export.records import ChangedPaths, ExportKind, ExportResult
from scraper.config import PathLike, load_project
from scraper.errors import UsageError, local_faults
from scraper.model.release import FileProblem
from scraper.release_names import LATEST
from scraper.sites.fingerprints import complete_slots
from scraper.store.layout import slots
from scraper.store.published import Release
from scraper.text import as_tuple, matches_any, printable

if TYPE_CHECKING:
    from scraper.sites.site import Site

log = logging.getLogger(__name__)


@local_faults()
def export(
    kind: ExportKind,
    site: PathLike | None = None,
    *,
    into: PathLike,
    only: str | Iterable[str] = (),
    normalized: bool = False,
    consume: Callable[[ExportResult], object] | None = None,
    public_only: bool = False,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> ExportResult:
    """Write a fetched release, or a folder of Doxygen's output, to `into` in a form that other tools read.

    `kind` is `sqlite` for a database, `tags` for a Doxygen tag file, or `files`, `site`, `markdown` or
    `sources` for a folder. By default `site` is the latest release, and for `sqlite` every complete release.
    The kind `site` always has them all.

    For `files`, the globs `only` choose the files, and `normalized` takes their copies without noise. The
    function `consume` is called with the result. Until it returns, the result's `paths` don't count as
    reported, so the next run has them again if it raises. For `markdown`, `public_only` leaves out all but
    the public API.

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
    globs = as_tuple(only)
    for option, is_given, of_kind in (
        ("--only", globs, "files"),
        ("--normalized", normalized, "files"),
        ("consume", consume, "files"),
        ("--public-only", public_only, "markdown"),
    ):
        if is_given and kind != of_kind:
            raise UsageError(f"{option} goes with `export {of_kind}`, not with `export {kind}`")
    if kind == "site" and site is not None:
        raise UsageError("`export site` takes no SITE: it holds every complete release")
    chosen, path = load_project(config, project, output), Path(into)
    check_outside(path, *(slot.folder for slot in slots(chosen.folder)))
    result = ExportResult(kind=kind, into=printable(str(into)), sites=[], files=1, removed=0, left_out=[])
    if kind == "sqlite":
        releases, added, removed = export_database(site, path, chosen, jobs)
        return replace(result, sites=releases, removed=removed, added=added)
    from scraper.commands.export.from_pages import export_pages
    from scraper.sites.opener import SiteOpener, exact_site

    with SiteOpener(chosen.noise, jobs) as opener:
        if kind == "site":
            from scraper.commands.export.website.files import website_files

            complete = complete_slots(chosen)
            written = write_folder(path, kind, website_files(complete, chosen, opener))
            return _with_counts(replace(result, sites=[slot.release for slot in complete]), written)
        given = LATEST if site is None else site
        found = opener.find(given, chosen)
        if not isinstance(found, Release) and config is None and not chosen.is_named:
            chosen.settings.public = []  # These pages may be anyone's, and not the default project's.
        if isinstance(found, Release) and kind == "files" and not normalized:
            opened = exact_site(found)
        else:
            opened = opener.open(given, chosen, found)
        check_outside(path, opened.root)
        result = replace(result, sites=[opened.name])
        if kind == "files":
            fetched = found.manifest.only if isinstance(found, Release) and not opened.complete else ["*"]
            return _export_files(opened, fetched, path, globs, normalized, result, consume)
        return _with_counts(result, export_pages(kind, opened, path, chosen, opener, public_only))


def _export_files(
    site: "Site",
    fetched: list[str],
    into: Path,
    only: tuple[str, ...],
    normalized: bool,
    result: ExportResult,
    consume: Callable[[ExportResult], object] | None,
) -> ExportResult:
    """Run `export files`. The site has every file of its release that the globs `fetched` match."""
    from scraper.commands.export.chosen_files import chosen_files

    files, unsound = chosen_files(site, only, normalized=normalized)
    for path in exported_paths(into, "files") if not site.complete else ():
        if path not in files and matches_any(path, only or ["*"]) and not matches_any(path, fetched):
            unsound.setdefault(path, f"{site.name} does not tell whether it is gone, so the old copy stays")

    def report(written: Written, paths: ChangedPaths) -> None:
        nonlocal result
        result = _with_counts(
            replace(result, paths=paths), written._replace(refused=unsound | written.refused)
        )
        if consume:
            consume(result)

    write_folder(into, "files", files, kept=unsound, report=report)
    return result


def _with_counts(result: ExportResult, written: Written) -> ExportResult:
    """Return the result with the counts of what was written, and warn of each file that was left out."""
    left_out = sorted(FileProblem(*problem) for problem in written.refused.items())
    for problem in left_out:
        log.warning("%s is left out: %s", problem.path, problem.reason)
    return replace(result, files=written.files, removed=written.removed, left_out=left_out)
