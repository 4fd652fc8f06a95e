"""`diff`: what really changed between two releases, two folders or two files, or in a raw diff."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scraper.changes.public_files import PublicFiles, describe_unmatched, files_shown
from scraper.changes.records import Report
from scraper.changes.reports import report_on
from scraper.commands.diff.uses import mentioned_names
from scraper.config import PathLike, Project, load_project
from scraper.errors import UsageError, local_faults
from scraper.formats.addresses import is_url
from scraper.sites.downloads import Downloaded, download, download_diff
from scraper.sites.opener import SiteOpener, find_site
from scraper.sites.page_urls import pages_url
from scraper.sites.site import Site
from scraper.store.published import Release
from scraper.text import as_tuple, printable, without_credentials


class _Input(NamedTuple):
    """OLD or NEW as it was given, what that stands for, and the project that it belongs to."""

    given: str
    found: Release | Path | Downloaded | None  # None for a URL, until it is downloaded
    project: Project

    @property
    def is_file(self) -> bool:
        if isinstance(self.found, Downloaded):
            return self.found.file is not None
        return isinstance(self.found, Path) and not self.found.is_dir()


@local_faults()
def diff(
    old: PathLike,
    new: PathLike | None = None,
    *,
    base: PathLike | None = None,
    public: str | Iterable[str] = (),
    uses: PathLike | Iterable[PathLike] = (),
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> Report:
    """Compare two fetched releases, two folders or two files. A `str` is tried as a release first.

    Without `new`, `old` is a raw diff (`-` is standard input), and `base` may hold the files it applies to.
    A file, a folder or the diff may be a Gitiles URL, and so may a commit in place of the diff.
    `public` has globs of the files that are the API, and `uses` the sources to narrow the report to.
    """
    chosen = load_project(config, project, output)
    if new is not None and base is not None:
        raise UsageError("--base goes with a raw diff, not with OLD and NEW")
    inputs = [] if new is None else [_input(given, chosen, config, output) for given in (old, new)]
    releases = [each for each in inputs if isinstance(each.found, Release)]
    if releases:
        chosen = releases[-1].project
    elif config is None and not chosen.is_named:
        # These pages may be anyone's, and the default project's `public` would hide their breaks.
        chosen.settings.public, chosen.settings.lost_pages = [], []
    given_globs = list(as_tuple(public))
    chosen.settings.public = given_globs or chosen.settings.public
    sources = [uses] if isinstance(uses, str | os.PathLike) else list(uses)
    mentioned = mentioned_names(sources) if sources else None

    with SiteOpener(chosen.noise, jobs) as opener:
        if not inputs and is_url(old):
            before, after = map(opener.downloaded, download_diff(os.fspath(old), chosen, opener.scratch))
            before.excerpt = after.excerpt = True
            return report_on(before, after, chosen, opener, mentioned)
        if not inputs:
            from scraper.sites.patches import patch_sides

            return report_on(*patch_sides(os.fspath(old), base, chosen), chosen, opener, mentioned)
        inputs = [_downloaded(each, opener) for each in inputs]
        if inputs[0].is_file != inputs[1].is_file:
            names = " with ".join(each.given for each in inputs)
            raise UsageError(f"can't compare {without_credentials(names)}: only one of them is a file")
        (was, old_url), (now, new_url) = (_opened(each, inputs[1], opener) for each in inputs)
        _check_globs(chosen.settings.public, was, now, must_each_match=bool(given_globs))
        report = report_on(was, now, chosen, opener, mentioned)
    report.old_url, report.new_url = old_url, new_url
    return report


def _check_globs(globs: list[str], old: Site, new: Site, *, must_each_match: bool) -> None:
    """Refuse public globs that match nothing. One of a project's may be meant for its other releases."""
    if not globs or not all(site.complete and not site.excerpt for site in (old, new)):
        return
    public, files = PublicFiles(globs), files_shown(old, new)
    unmatched = public.unmatched(files)
    if unmatched and (must_each_match or unmatched == public.globs):
        raise UsageError(describe_unmatched(unmatched, files))


def _input(given: PathLike, chosen: Project, config: PathLike | None, output: PathLike | None) -> _Input:
    name = os.fspath(given)
    if is_url(given):
        return _Input(name, None, chosen)
    other, slash, release = name.partition("/")
    if isinstance(given, str) and slash and other and not os.path.lexists(given):
        with suppress(UsageError):  # It names no project.
            chosen, given = load_project(config, other, output), release
    return _Input(name, find_site(given, chosen), chosen)


def _downloaded(source: _Input, opener: SiteOpener) -> _Input:
    found = source.found or download(source.given, source.project, opener.scratch)
    return source._replace(found=found)


def _opened(source: _Input, new: _Input, opener: SiteOpener) -> tuple[Site, str | None]:
    """The site, and where its pages can be linked to."""
    if isinstance(source.found, Release):
        site = opener.release(source.found)
        if source.given.startswith(f"{source.project.name}/"):
            site.name = f"{source.project.name}/{site.name}"
        return site, pages_url(site.root, source.found.manifest.release, source.project)
    found = source.found
    assert found
    if not source.is_file:
        if isinstance(found, Downloaded):
            return opener.downloaded(found), None
        site = opener.folder(printable(source.given), found)
        return site, pages_url(site.root, None, source.project)
    from scraper.sites.memory_site import MemoryFile, MemorySite

    # Two files are compared as one file of a site, under the new one's name.
    name = Path((isinstance(new.found, Downloaded) and new.found.file) or new.given).name
    file = MemoryFile(found.content() if isinstance(found, Downloaded) else found.read_bytes())
    return MemorySite(printable(without_credentials(source.given)), {name: file}, opener.settings), None
