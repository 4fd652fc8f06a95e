"""The `diff` function of the Python API: it opens what the user named as two sites, and compares them."""

import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scraper.changes.gaps import knows_all_files
from scraper.changes.public_files import PublicFiles, files_shown
from scraper.changes.records import Report, Unknown
from scraper.changes.reports import report_on
from scraper.config import HttpSettings, Limits, PathLike, Project, is_another_programs, load_project
from scraper.config.settings import ProjectSettings
from scraper.errors import UsageError, local_faults
from scraper.formats.addresses import is_url
from scraper.sites.client_code import ClientCode
from scraper.sites.downloads import download, download_diff
from scraper.sites.opener import Found, SiteOpener, is_one_file
from scraper.sites.page_urls import pages_url
from scraper.sites.scratch import ScratchFiles
from scraper.sites.site import Site
from scraper.store.published import Release
from scraper.text import as_tuple, printable

log = logging.getLogger(__name__)


class _Input(NamedTuple):
    """The old or new argument of `diff`: its text, what it names, and its project."""

    given: str
    found: Found
    project: Project


@local_faults()
def diff(
    old: PathLike,
    new: PathLike | None = None,
    *,
    base: PathLike | None = None,
    public: str | Iterable[str] = (),
    uses: PathLike | Iterable[PathLike] = (),
    compile: bool | None = None,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> Report:
    """Compare two fetched releases, two folders or two files, and return a `Report` of what really changed.

    A `str` is tried as the name of a release, as a path, and as `REV:PATH` in the current git repository.
    Without `new`, `old` is a raw diff (`-` is standard input), and the folder `base` may hold the files that
    it applies to. A file, a folder or the diff may be a Gitiles URL, and so may a commit in place of the
    diff. `public` has globs of the files that are the API. `uses` names your own sources, to report only what
    they could notice. With `compile`, a compiler proves the verdicts. By default it does if the project's
    settings have that key.

    Pages that can't be read raise nothing, so check `summary.complete` before you trust a report without
    breaks. Raises `UsageError` for an input that does not exist or a `public` glob that matches no file,
    or for a compiler that is missing, and `SourceError` if a URL can't be reached.

    >>> report = scraper.diff("23.11", "24.02", project="demo")
    >>> report.summary.complete, [change.name for change in report.changes if change.breaking]
    (True, ['brook::Chain::Print'])
    """
    if is_another_programs(config) and project is None:
        log.info("config.yaml is not this program's configuration, and is not used")
        chosen = Project("this folder", Path(os.devnull), ProjectSettings(), HttpSettings(), Limits())
    else:
        chosen = load_project(config, project, output)
    if new is not None and base is not None:
        raise UsageError("--base goes with a raw diff, not with OLD and NEW")
    sources = [uses] if isinstance(uses, str | os.PathLike) else list(uses)
    client = ClientCode(sources) if sources else None
    with SiteOpener(chosen.noise, jobs) as opener:
        inputs = (
            [] if new is None else [_input(given, chosen, config, output, opener) for given in (old, new)]
        )
        releases = [each for each in inputs if isinstance(each.found, Release)]
        settings = (chosen := releases[-1].project if releases else chosen).settings
        opener.settings = chosen.noise
        if not releases and config is None and not chosen.is_named:
            # These pages may be anyone's, and the default project's `public` would hide their breaks.
            settings.public, settings.lost_pages, settings.accept, settings.compile = [], [], [], None
        given_globs = list(as_tuple(public))
        settings.public = given_globs or settings.public
        if not inputs:
            was, now = _sides_of_raw_diff(old, base, chosen, opener)
            _mark_pages_that_became_other_files(was, now)
            return report_on(was, now, chosen, opener, client, compile_with=[] if compile else None)
        are_files = is_one_file(inputs[0].found)
        if are_files != is_one_file(inputs[1].found):
            names = " with ".join(each.given for each in inputs)
            raise UsageError(f"can't compare {names}: only one of them is a file")
        (was, old_url), (now, new_url) = (_opened(each, inputs[1], opener) for each in inputs)
        if are_files:
            _mark_pages_that_became_other_files(was, now)
        _check_globs(chosen.settings.public, was, now, must_each_match=bool(given_globs))
        flags = chosen.settings.compile
        is_compiled = flags is not None and knows_all_files(was, now) if compile is None else compile
        report = report_on(
            was, now, chosen, opener, client, compile_with=(flags or []) if is_compiled else None
        )
        if are_files and report.summary.complete and not (was.symbols or now.symbols):
            report.summary.complete = False
            report.summary.unread.append(Unknown("neither file shows a declaration", []))
    report.old_url, report.new_url = old_url, new_url
    return report


def _sides_of_raw_diff(
    given: PathLike, base: PathLike | None, project: Project, opener: SiteOpener
) -> list[Site]:
    """Open the files that a raw diff, or a commit's URL, changes: before and after."""
    from scraper.sites.patches import patch_sides

    name, scratch = os.fspath(given), opener.scratch
    sides = (
        download_diff(name, project, scratch) if is_url(given) else patch_sides(name, base, project, scratch)
    )
    return [opener.collected(side, excerpt=True) for side in sides]


def _mark_pages_that_became_other_files(old: Site, new: Site) -> None:
    """Mark a file as unreadable if it is a Doxygen page only on the other side.

    In a whole site the links of other pages reveal such a file. Raw diffs and single files lack them.
    """
    for site, other in ((old, new), (new, old)):
        for path in (other.pages.keys() & other.raw_files.keys() & site.raw_files.keys()) - site.pages.keys():
            site.unreadable.setdefault(path, "it is empty, cut short or no page of Doxygen's")


def _check_globs(globs: list[str], old: Site, new: Site, *, must_each_match: bool) -> None:
    """Raise an error if the globs that select the public API's files match no file.

    Some of a project's globs may be for its other releases.
    """
    if globs and knows_all_files(old, new):
        PublicFiles(globs).check(files_shown(old, new), must_each_match=must_each_match)


def _input(
    given: PathLike, chosen: Project, config: PathLike | None, output: PathLike | None, opener: SiteOpener
) -> _Input:
    """Find or download what an argument of `diff` names. `PROJECT/RELEASE` is another project's release."""
    name = os.fspath(given)
    if is_url(given):
        return _Input(name, download(name, chosen, opener.scratch), chosen)
    other, slash, release = name.partition("/")
    if isinstance(given, str) and slash and other and ":" not in name and not os.path.lexists(given):
        with suppress(UsageError):  # No project has that name.
            chosen, given = load_project(config, other, output), release
    return _Input(name, opener.find(given, chosen), chosen)


def _opened(source: _Input, new: _Input, opener: SiteOpener) -> tuple[Site, str | None]:
    """Open the old or the new input as a Doxygen site, and return it with its pages' base URL, if any."""
    found = source.found
    if isinstance(found, Release):
        site = opener.release(found)
        if source.given.startswith(f"{source.project.name}/"):
            site.name = f"{source.project.name}/{site.name}"
        return site, pages_url(site.root, found.manifest.release, source.project)
    if not is_one_file(found):
        site = opener.open(source.given, source.project, found)
        return site, pages_url(site.root, None, source.project) if isinstance(found, Path) else None
    # Two files are compared as one file of a site, under the new one's name.
    name = Path((isinstance(new.found, ScratchFiles) and new.found.file) or new.given).name
    files = ScratchFiles(printable(source.given), opener.scratch)
    files.add(name, found.read_bytes() if isinstance(found, Path) else found.content())
    return opener.collected(files, excerpt=True), None
