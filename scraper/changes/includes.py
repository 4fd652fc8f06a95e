"""Finds the includes that were added or removed between two sites, and how many files each affects."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from scraper.changes.draft import Draft
from scraper.changes.gaps import Gaps, knows_unchanged_files
from scraper.changes.pairing import pair_source_files
from scraper.changes.records import Change
from scraper.changes.rules.table import change_by
from scraper.changes.topics import folders_above, topic
from scraper.model.links import site_of
from scraper.model.sourcefiles import Include, SourceFile, is_translation_unit
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site


class IncludeComparison(NamedTuple):
    """The result of comparing the includes of two sites.

    `changes` has each change with the `#include` that it is about. `files` has the old and the new version of
    each source file, with None where a site has no such file. A file whose page either site lacks or can't
    read is in neither list.
    """

    changes: list[tuple[Change, Include]]
    files: list[tuple[SourceFile | None, SourceFile | None]]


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


def record_includes(draft: Draft) -> None:
    """Add the changed `#include`s to the report, and remember which graphs each one explains."""
    pages = defaultdict(set)
    for site in (draft.old, draft.new):
        for file in site.source_files:
            pages[site_of(file.home), file.file].add(topic(file.home))
        for page in site.pages.values():
            if page.kind == "folder":
                pages[site_of(page.page), page.name].add(topic(page.page))
    for change, row in include_changes(draft.old, draft.new).changes:
        graphs = [(row.file, "includes"), (row.target or "", "included-by")]
        graphs += [(folder, "folders") for folder in folders_above(row.file)]
        places = [(page, kind) for path, kind in graphs for page in pages[site_of(row.page), path]]
        draft.index.add(draft.record(change, [row.page]), places)


def include_changes(old: Site, new: Site) -> IncludeComparison:
    """Compare the includes of each source file of two sites."""
    result = IncludeComparison([], [])
    for folder in sorted({site_of(file.home) for file in (*old.source_files, *new.source_files)}):
        before, after = _Side(old, folder), _Side(new, folder)
        gaps = Gaps(old, new, folder), Gaps(new, old, folder)
        for was, now in _paired(before, after):
            if not any(side.is_lost(file.home) for side in gaps for file in (was, now) if file):
                result.files.append((was, now))
                result.changes.extend(_changes_in_file(was, now, before, after))
    return result


def _paired(before: _Side, after: _Side) -> Iterator[tuple[SourceFile | None, SourceFile | None]]:
    """Yield the old and the new version of each source file, with None where a release has no such file."""
    paths = pair_source_files(before.files, after.files)
    yield from ((file, after.files.get(paths.get(path, ""))) for path, file in before.files.items())
    yield from ((None, after.files[path]) for path in sorted(after.files.keys() - paths.values()))


def _changes_in_file(
    was: SourceFile | None, now: SourceFile | None, before: _Side, after: _Side
) -> Iterator[tuple[Change, Include]]:
    """Yield a change for each `#include` that one file gained or lost, with the record of that `#include`."""
    old, new = before.includes[was.file] if was else {}, after.includes[now.file] if now else {}
    if old.keys() == new.keys():
        return
    if was and now and was.code and was.code == now.code:
        # Versions of Doxygen judge an `#if` differently, and a listing shows what a page leaves out.
        ways = {
            (side.site.pages[f.home].generator, bool(f.page)) for side, f in ((before, was), (after, now))
        }
        if len(ways) > 1:
            return
    for name in sorted(old.keys() - new.keys()):
        row = old[name]
        is_lost = now and not is_translation_unit(row.file) and not _still_reaches(now.file, row, after)
        yield _change(row, "header-include-removed" if is_lost else "include-removed", before, old=name), row
    for name in sorted(new.keys() - old.keys()):
        row = new[name]
        cycle = after.graph.cycle_through(row.file, row.target) if row.target else []
        change = _change(row, "cycle-added" if cycle else "include-added", after, new=name)
        if cycle:
            change.cycle, change.detail = cycle, "closes the cycle " + " -> ".join([*cycle, row.file])
        yield change, row


def _still_reaches(file: str, row: Include, side: _Side) -> bool:
    """Tell whether a file still brings in the header of a removed include, through another include."""
    reached = {file, *side.graph.dependencies(file)}
    includers = side.graph.outside.get(row.include, ())
    return row.target in reached if row.target else not reached.isdisjoint(includers)


def _change(row: Include, rule: str, side: _Side, old: str | None = None, new: str | None = None) -> Change:
    """Make the change for an include. Count the files that it affects, if the site holds them all."""
    change = change_by(rule, "include", row.file, old=old, new=new, file=row.file, page=row.page)
    if knows_unchanged_files(side.site):
        dependants = side.graph.dependants(row.file)
        change.dependants = len(dependants)
        change.reach = sum(map(is_translation_unit, [row.file, *dependants]))
    return change
