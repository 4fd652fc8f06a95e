"""Finds the includes that were added or removed between two sites, and how many files each affects."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from scraper.changes.draft import Draft
from scraper.changes.gaps import knows_unchanged_files
from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.source_files import SourceVersions
from scraper.changes.topics import folders_above, topic
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.model.sourcefiles import Include, SourceFile, is_translation_unit
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site

HEADER_INCLUDE_REMOVED = Rule(
    "header-include-removed", "risky", "A header dropped an include, on which its users may have relied."
)
CYCLE_ADDED = Rule(
    "cycle-added", "risky", "A new include closes a cycle, so the order of includes may matter."
)
INCLUDE_ADDED = Rule("include-added", "safe", "A file has a new include.")
INCLUDE_REMOVED = Rule(
    "include-removed",
    "safe",
    "An include is gone, but its file is not a header, is gone too, "
    "or still gets the same header through another include.",
)


class _Side:
    """The source files and includes of one version of the Doxygen site that lies in `folder`."""

    def __init__(self, site: Site, folder: str) -> None:
        self.files = {file.file: file for file in site.source_files if site_of(file.home) == folder}
        self.includes: dict[str, dict[str, Include]] = {path: {} for path in self.files}
        for row in site.includes:
            if site_of(row.page) == folder:
                self.includes.setdefault(row.file, {})[row.include] = row
        self.site = site

    @cached_property
    def graph(self) -> IncludeGraph:
        rows = (row for rows in self.includes.values() for row in rows.values())
        return IncludeGraph(rows, dict.fromkeys(self.files))


def record_includes(draft: Draft, files: list[SourceVersions]) -> None:
    """Add the changed `#include`s to the report, and remember which graphs each one explains."""
    pages = defaultdict(set)
    for site in (draft.old, draft.new):
        for file in site.source_files:
            pages[site_of(file.home), file.file].add(topic(file.home))
        for page in site.pages.values():
            if page.kind == "folder":
                pages[site_of(page.page), page.name].add(topic(page.page))
    for change, row in include_changes(draft.old, draft.new, files):
        graphs = [(row.file, "includes"), (row.target or "", "included-by")]
        graphs += [(folder, "folders") for folder in folders_above(row.file)]
        places = [(page, kind) for path, kind in graphs for page in pages[site_of(row.page), path]]
        draft.index.add(draft.record(change, [row.page]), places)


def include_changes(old: Site, new: Site, files: list[SourceVersions]) -> Iterator[tuple[Change, Include]]:
    """Yield a change for each `#include` that these source files gained or lost, with its record."""
    for folder, versions in grouped(files, lambda file: site_of(file.pages[0])).items():
        before, after = _Side(old, folder), _Side(new, folder)
        new_paths = {was.file: now.file for was, now, _ in versions if was and now}
        for was, now, file_change in versions:
            # Nothing is known of the includes of a file that only one site shows, unless it is new or gone.
            if not (file_change or (was and now)):
                continue
            for change, row in _changes_in_file(was, now, before, after, new_paths):
                if all(file.listing for file in (was, now) if file):
                    change.evidence = "source"
                yield change, row


def _changes_in_file(
    was: SourceFile | None, now: SourceFile | None, before: _Side, after: _Side, new_paths: dict[str, str]
) -> Iterator[tuple[Change, Include]]:
    """Yield a change for each `#include` that one file gained or lost, with the record of that `#include`."""
    old, new = before.includes[was.file] if was else {}, after.includes[now.file] if now else {}
    if old.keys() == new.keys():
        return
    if was and now and was.code and was.code == now.code and before.site.is_doxygen:
        # Versions of Doxygen judge an `#if` differently, and a listing shows what a page leaves out.
        ways = {
            (side.site.pages[f.home].generator, bool(f.page)) for side, f in ((before, was), (after, now))
        }
        if len(ways) > 1:
            return
    for name in sorted(old.keys() - new.keys()):
        row = old[name]
        target = row.target and new_paths.get(row.target, row.target)
        is_lost = (
            now and not is_translation_unit(row.file) and not _still_reaches(now.file, name, target, after)
        )
        yield _change(row, HEADER_INCLUDE_REMOVED if is_lost else INCLUDE_REMOVED, before, old=name), row
    for name in sorted(new.keys() - old.keys()):
        row = new[name]
        cycle = after.graph.cycle_through(row.file, row.target) if row.target else []
        change = _change(row, CYCLE_ADDED if cycle else INCLUDE_ADDED, after, new=name)
        if cycle:
            change.cycle, change.detail = cycle, "closes the cycle " + " -> ".join([*cycle, row.file])
        yield change, row


def _still_reaches(file: str, include: str, target: str | None, side: _Side) -> bool:
    """Tell whether a file still brings in the header of a removed include, through another include.

    `target` is the new path of that header, or None if it is not among the site's files.
    """
    reached = side.graph.brought_by(file)
    includers = side.graph.outside.get(include, ())
    return target in reached if target else not reached.isdisjoint(includers)


def _change(row: Include, rule: Rule, side: _Side, old: str | None = None, new: str | None = None) -> Change:
    """Make the change for an include. Count the files that it affects, if the site holds them all."""
    change = rule.change("include", row.file, old=old, new=new, file=row.file, page=row.page)
    if knows_unchanged_files(side.site):
        dependants = side.graph.dependants(row.file)
        change.dependants = len(dependants)
        change.reach = sum(map(is_translation_unit, [row.file, *dependants]))
    return change
