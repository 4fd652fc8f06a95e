"""Brings the database of `export sqlite` up to date, reading and comparing only the releases that changed."""

import logging
from functools import lru_cache
from pathlib import Path

from scraper.changes.reports import report_on
from scraper.commands.export.database.file import Contents, Exported, transaction
from scraper.commands.export.database.schema import ReleaseRow
from scraper.commands.export.database.tables import Tables
from scraper.commands.export.own_files import check_outside
from scraper.config import PathLike, Project
from scraper.errors import UsageError
from scraper.sites.fingerprints import Inputs
from scraper.sites.opener import SiteOpener
from scraper.sites.site import Site
from scraper.store.published import Release, Summary
from scraper.store.state import read_state

log = logging.getLogger(__name__)


def write_releases(
    wanted: Contents, folders: list[Path], into: Path, project: Project, jobs: int | None
) -> Exported:
    """Make the database hold the wanted releases, whose `folders` are in the same order."""
    releases = wanted.inputs
    names = [inputs.release for inputs in releases]
    summaries = [Release(folder).summary() for folder in folders]
    added = []
    with SiteOpener(project.noise, jobs) as opener:
        opener.executor  # noqa: B018 - The workers start first, so that none inherits the database's lock.

        @lru_cache(maxsize=2)
        def opened(index: int) -> Site:
            return opener.release(Release(folders[index]))

        with transaction(into) as database:
            tables = Tables(database)
            stored = {inputs.release: inputs for inputs in tables.inputs()}
            gone = stored.keys() - set(names)
            for index, inputs in enumerate(releases):
                was = stored.get(inputs.release, Inputs("", "", ""))
                if was != inputs:
                    log.info("adding %s to %s", inputs.release, into)
                    report = report_on(opened(index - 1), opened(index), project, opener) if index else None
                    if was.rows != inputs.rows:
                        tables.set_site(inputs.release, opened(index))
                        added.append(inputs.release)
                    tables.set_changes(inputs.release, report.changes if report else [])
            tables.finish(
                [
                    _row(inputs, names[:at], summaries[at], project, inputs.release in wanted.withdrawn)
                    for at, inputs in enumerate(releases)
                ]
            )
            _check_has_content(tables, project.name)
    return Exported(names, added, len(gone))


def write_site(given: PathLike, into: Path, project: Project, jobs: int | None) -> Exported:
    """Make the database hold a single release or folder, with no changes listed."""
    with SiteOpener(project.noise, jobs) as opener:
        found = opener.find(given, project)
        summary = found.summary() if isinstance(found, Release) else None
        is_withdrawn = isinstance(found, Release) and _is_withdrawn(found.folder.resolve())
        check_outside(into, found if isinstance(found, Path) else found.folder)
        site = opener.open(given, project, found)
        with transaction(into) as database:
            tables = Tables(database)
            stored = {inputs.release for inputs in tables.inputs()}
            tables.set_site(site.name, site)
            tables.set_changes(site.name, [])
            tables.finish([_row(Inputs(site.name, "", ""), [], summary, project, is_withdrawn)])
            _check_has_content(tables, site.name)
    return Exported([site.name], [site.name], len(stored - {site.name}))


def _is_withdrawn(release_folder: Path) -> bool:
    return read_state(release_folder.parent).is_withdrawn(release_folder.name)


def _row(
    inputs: Inputs, earlier: list[str], summary: Summary | None, project: Project, is_withdrawn: bool
) -> ReleaseRow:
    """Return a site's row for the table `releases`.

    `summary` is None if the site is a folder and no release.
    """
    return ReleaseRow(
        release=inputs.release,
        position=len(earlier) + 1,
        previous=earlier[-1] if earlier else None,
        project=project.name if summary else None,
        date=summary.date if summary else None,
        commit_id=summary.commit if summary else None,
        tree=summary.tree if summary else None,
        rows_digest=inputs.rows,
        changes_digest=inputs.changes,
        withdrawn=is_withdrawn,
    )


def _check_has_content(tables: Tables, name: str) -> None:
    if not tables.has_content():
        raise UsageError(f"{name} has no pages of Doxygen's and no declarations to export")
