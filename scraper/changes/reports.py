"""Compares two sites under a project's settings: marks the public API, drops what is ignored, adds links."""

from collections import Counter
from collections.abc import Collection, Sequence

from scraper.changes.accepted import mark_accepted
from scraper.changes.compare import compare
from scraper.changes.completeness import check_completeness
from scraper.changes.crawled import NOT_CRAWLED, as_far_as_crawled
from scraper.changes.gaps import knows_all_files, knows_unchanged_files
from scraper.changes.public_files import PublicFiles, describe_unmatched, files_shown
from scraper.changes.records import Change, Report, Unknown
from scraper.changes.relevance import Relevance
from scraper.changes.rules.table import RULES
from scraper.changes.topics import folders_above
from scraper.changes.version_step import version_step
from scraper.config import Project
from scraper.doxygen.noise.responsible import responsible_rule
from scraper.errors import UsageError
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.sites.client_code import ClientCode
from scraper.sites.opener import SiteOpener
from scraper.sites.page_reading import read_pages
from scraper.sites.page_urls import pages_url
from scraper.sites.site import Site
from scraper.store.published import Release
from scraper.text import counted, some_of, suggestion

_STAMP_RULES = ("project-version", "build-date", "generator-version")


def diff_releases(old: Release, new: Release, project: Project, jobs: int | None = None) -> Report:
    """Return the report on two releases on disk. This takes no lock, and writes in neither release."""
    with SiteOpener(project.noise, jobs) as opener:
        was, now = opener.release(old), opener.release(new)
        report = report_on(was, now, project, opener)
    report.old_url = pages_url(was.root, old.manifest.release, project)
    report.new_url = pages_url(now.root, new.manifest.release, project)
    return report


def report_on(
    old: Site,
    new: Site,
    project: Project,
    opener: SiteOpener,
    client: ClientCode | None = None,
    *,
    compile_with: Sequence[str] | None = None,
) -> Report:
    """Compare two sites, and apply a project's `public`, `ignore`, `accept` and `lost_pages` to the report.

    If a `client` is given, only the changes that its code could notice are kept. If `compile_with` is given,
    a compiler with these flags checks the client, or without one the whole API.
    """
    settings = project.settings
    check_rule_names(project)
    if compile_with is not None and not knows_all_files(old, new):
        raise UsageError(
            "--compile needs two whole sites or folders of headers, not a diff, a file or a partial release"
        )
    old, new, uncrawlable = as_far_as_crawled(old, new, opener)
    report = compare_sites(old, new, opener)
    summary = report.summary
    if uncrawlable:
        summary.noise[NOT_CRAWLED] = uncrawlable
        summary.files.noise += uncrawlable
    mark_folders(report.changes, old, new)
    public = PublicFiles(settings.public)
    relevance = Relevance(old, new, public, settings.ignore)
    if compile_with is not None and client is None:
        from scraper.changes.compiling.check import check_with_compiler

        check_with_compiler(
            report, old, new, public, relevance, compile_with, str(opener.scratch), opener.jobs
        )
    for change in report.changes:
        relevance.mark_public(change)
    ignored = {id(change) for change in report.changes if relevance.is_ignored(change)}
    if ignored:
        summary.notes.append(f"The configuration's ignore leaves out {counted(len(ignored), 'change')}.")
    used = kept = [change for change in report.changes if id(change) not in ignored]
    summary.bump = version_step(kept)
    if client:
        from scraper.changes.client.narrowing import narrowed

        noticed, summary.notes_on_uses = narrowed(report.changes, client, old, new, opener, compile_with)
        used = [change for change in noticed if id(change) not in ignored]
        summary.notes += summary.notes_on_uses
    if unused := len(set(map(id, kept)) - set(map(id, used))):
        summary.notes.append(f"--uses leaves out {counted(unused, 'change')} that your code can't notice.")
    summary.unmatched = mark_accepted(report.changes, settings.accept, old, new)
    summary.notes += (
        f"The configuration accepts {entry}, which matches no change." for entry in summary.unmatched
    )
    report.changes, summary.left_out = used, len(ignored) + unused
    summary.breaking = sum(change.breaking for change in used)
    summary.risky = sum(change.is_unsafe and change.level == "risky" for change in used)
    summary.accepted = sum(change.accepted is not None for change in used)
    summary.unread, excused = check_completeness(old, new, public, settings.lost_pages)
    if excused:
        summary.notes.append(f"The configuration's lost_pages leaves out {some_of(excused, 3)}.")
    _note_unmatched_globs(report, public, old, new)
    summary.complete = not summary.unread
    _tell_overloads_apart(used, new)
    for change in used:
        side = old if change.change == "removed" else new
        change.page = change.page and side.address_for(change.page, change.file, change.line)
    report.project = project.name if old.release or new.release else None
    return report


def _tell_overloads_apart(changes: list[Change], new: Site) -> None:
    """Give a change to the description or the body of an overloaded function that overload's declaration."""
    unnamed = [c for c in changes if c.subject == "page" and not c.detail and "#" in (c.page or "")]
    functions = grouped((s for s in new.symbols if s.kind == "function") if unnamed else (), lambda s: s.name)
    for change in (change for change in unnamed if len(functions[change.name]) > 1):
        change.detail = next(
            (s.signature for s in functions[change.name] if s.link.address == change.page), None
        )


def _note_unmatched_globs(report: Report, public: PublicFiles, old: Site, new: Site) -> None:
    """Add a warning to a report if some of the globs that define the public API match no source file."""
    files = files_shown(old, new) if public.globs else set()
    if not (unmatched := public.unmatched(files)):
        return
    problem = describe_unmatched(unmatched, files)
    # A glob may be for other releases, or for files that a raw diff does not touch. But it may also be a
    # typing mistake, so it matters whenever the globs leave out a change that is not safe.
    hides_a_change = any(change.level != "safe" and not change.public for change in report.changes)
    if hides_a_change or (unmatched == public.globs and knows_unchanged_files(old)):
        report.summary.unread.append(Unknown(problem, []))
    elif knows_unchanged_files(old):
        report.summary.notes.append(f"{problem[0].upper()}{problem[1:]}.")


def compare_sites(old: Site, new: Site, opener: SiteOpener) -> Report:
    """Compare two sites without a project's `public`, `ignore` or `lost_pages`."""
    stamps: dict[str, str] = {}

    def noise_rule(was: str, now: str) -> str:
        """Name the rule, such as `build-date`, that removes all that differs between two files.

        A version or date that differs on one page of a site differs on all, so the other pages are not read.
        """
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


def check_rule_names(project: Project) -> None:
    """Raise `UsageError` if a project's `ignore` or `accept` names a rule that does not exist."""
    settings = project.settings
    for key, rules in (
        ("ignore", settings.ignore.rules),
        ("accept", [each.rule for each in settings.accept]),
    ):
        for rule in (rule for rule in rules if rule not in RULES):
            raise UsageError(
                f"{project.name}'s {key} names no rule {rule!r}; {suggestion(rule, list(RULES))}"
            )


def mark_folders(changes: list[Change], old: Site, new: Site) -> None:
    """Set `folder` on the changes that were added with a new folder, or removed with an old one."""
    if not knows_all_files(old, new):
        return
    sources = [{row.file for row in site.source_files} for site in (old, new)]
    for is_raw, (was, now) in enumerate([sources, (old.raw_files, new.raw_files)]):
        folders = {"removed": _only_in(was, now), "added": _only_in(now, was)}
        for change in changes:
            if (change.subject == "file") == is_raw and change.change in folders:
                change.folder = folders[change.change].get(change.name if is_raw else change.file or "")


def _only_in(paths: Collection[str], others: Collection[str]) -> dict[str, str]:
    """Map each path to the outermost folder above it that `others` lack, if that holds several paths."""
    shared = {folder for path in others if "/" in path for folder in folders_above(path)}
    outermost = {
        path: folder
        for path in paths
        if path not in others and (folder := next((f for f in folders_above(path) if f not in shared), ""))
    }
    sizes = Counter(outermost.values())
    # A folder that holds everything is only where the site was built.
    return {path: folder for path, folder in outermost.items() if 1 < sizes[folder] < len(paths)}
