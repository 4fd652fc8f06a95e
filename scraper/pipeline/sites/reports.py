"""A comparison as a project's reader wants it: the public API marked, the ignored left out, pages linked."""

from collections.abc import Container

from scraper.analysis.changes.compare import compare
from scraper.analysis.changes.completeness import check_completeness
from scraper.analysis.changes.public_files import PublicFiles, describe_unmatched, files_shown
from scraper.analysis.changes.relevance import is_ignored, is_used, mark_public
from scraper.analysis.changes.rules.table import RULES
from scraper.analysis.changes.whole_folders import mark_folders
from scraper.config import Project
from scraper.doxygen.noise.responsible import responsible_rule
from scraper.errors import UsageError
from scraper.model.changes import Report, Unknown
from scraper.model.links import site_of
from scraper.model.site import Site
from scraper.pipeline.sites.opener import SiteOpener
from scraper.pipeline.sites.page_reading import read_pages
from scraper.pipeline.sites.page_urls import pages_url
from scraper.text import counted, some_of, suggestion
from scraper.writers.published import Release

_STAMP_RULES = ("project-version", "build-date", "generator-version")


def diff_releases(old: Release, new: Release, project: Project, jobs: int | None = None) -> Report:
    """Takes no lock and writes in neither."""
    with SiteOpener(project.noise, jobs) as opener:
        was, now = opener.release(old), opener.release(new)
        report = report_on(was, now, project, opener)
    report.old_url = pages_url(was.root, old.manifest.release, project)
    report.new_url = pages_url(now.root, new.manifest.release, project)
    return report


def report_on(
    old: Site, new: Site, project: Project, opener: SiteOpener, mentioned: Container[str] | None = None
) -> Report:
    """With `mentioned`, only the changes that sources with these names could notice."""
    settings = project.settings
    check_ignored_rules(project)
    report = compare_sites(old, new, opener)
    summary = report.summary
    mark_folders(report.changes, old, new)
    public = PublicFiles(settings.public)
    for change in report.changes:
        mark_public(change, public)
    kept = [change for change in report.changes if not is_ignored(change, settings.ignore)]
    if ignored := len(report.changes) - len(kept):
        summary.notes.append(f"The configuration's ignore leaves out {counted(ignored, 'change')}.")
    used = kept if mentioned is None else [change for change in kept if is_used(change, mentioned)]
    if unused := len(kept) - len(used):
        summary.notes.append(f"--uses leaves out {counted(unused, 'change')} to what is not mentioned.")
    report.changes, summary.left_out = used, ignored + unused
    summary.breaking = sum(change.breaking for change in used)
    summary.risky = sum(change.public and change.level == "risky" for change in used)
    summary.unread, excused = check_completeness(old, new, public, settings.lost_pages)
    if excused:
        summary.notes.append(f"The configuration's lost_pages leaves out {some_of(excused, 3)}.")
    _note_unmatched_globs(report, public, old, new)
    summary.complete = not summary.unread
    return report


def _note_unmatched_globs(report: Report, public: PublicFiles, old: Site, new: Site) -> None:
    """Add to a report what it means that some of the public globs match no file."""
    files = files_shown(old, new) if public.globs else set()
    if not (unmatched := public.unmatched(files)):
        return
    problem = describe_unmatched(unmatched, files)
    # A raw diff may well touch no public file. The globs are in doubt only if they hide a change.
    hides_a_change = any(change.level != "safe" and not change.public for change in report.changes)
    if unmatched == public.globs and (hides_a_change or not old.excerpt):
        report.summary.unread.append(Unknown(problem, []))
    elif not old.excerpt:
        report.summary.notes.append(f"{problem[0].upper()}{problem[1:]}.")


def compare_sites(old: Site, new: Site, opener: SiteOpener) -> Report:
    stamps: dict[str, str] = {}

    def noise_rule(was: str, now: str) -> str:
        """A stamp that differs on one page of a site does so on all, so the others need not be read."""
        is_page = now in new.pages
        if is_page and site_of(now) in stamps:
            return stamps[site_of(now)]
        if now.endswith(".map") and not opener.settings.patterns:
            return "maps"
        rule = responsible_rule(now, old.read_raw(was), new.read_raw(now), opener.settings)
        if is_page and rule in _STAMP_RULES:
            stamps[site_of(now)] = rule
        return rule

    return compare(old, new, opener.executor, read_pages, noise_rule)


def check_ignored_rules(project: Project) -> None:
    for rule in project.settings.ignore.rules:
        if rule not in RULES:
            raise UsageError(
                f"{project.name}'s ignore names no rule {rule!r}; {suggestion(rule, list(RULES))}"
            )
