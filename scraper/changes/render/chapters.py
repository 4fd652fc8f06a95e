"""Sorts a report's changes into chapters, in the order in which a person wants to read them."""

from collections import Counter
from collections.abc import Hashable
from typing import Literal, NamedTuple

from scraper.changes.records import Change, Level, Report
from scraper.changes.rule import LEVELS_WORST_FIRST
from scraper.changes.source_files import HEADER_LEFT_SITE, HEADER_REMOVED
from scraper.cxx.qualified_names import split_scope
from scraper.grouping import grouped
from scraper.model.links import site_of

Shape = Literal["edit", "includes of a file", "include in files", "folder", "header", "scope"]

# These chapters are the last to be shortened.
URGENT = ("Breaking changes", "Deprecations", "Removals", "Risky changes", "Accepted changes")
_TITLES = (
    *URGENT,
    "Removed includes",
    "Folders",
    "Classes",
    "Changed members",
    "New members",
    "Breaking or risky outside the public API",
    "Text",
    "Includes",
    "Files",
    "Graphs",
    "Function bodies",
    "Source listings",
    "Cross-references",
)
_TITLE_BY_RULE = {
    "listing-changed": "Source listings",
    "source-file-added": "Files",
    "body-changed": "Function bodies",
    "cross-references-changed": "Cross-references",
    "index-changed": "Cross-references",
    "links-changed": "Cross-references",
}
_TITLE_BY_SUBJECT = {
    "class": "Classes",
    "include": "Includes",
    "graph": "Graphs",
    "page": "Text",
    "file": "Files",
}
_HEADER_RULES = (HEADER_REMOVED.id, HEADER_LEFT_SITE.id)
# An include that at least this many files gain or lose is shown as one entry.
_MANY_FILES = 4


class Entry(NamedTuple):
    """One item of a printed report: a change, or several shown together. `shape` says what they share.

    The shape `header` has a header that is gone, and then the symbols and includes that went with it.
    """

    shape: Shape
    changes: list[Change]

    @property
    def level(self) -> Level:
        """The worst level among its public changes, or among all if none is public."""
        counted = [change for change in self.changes if change.public] or self.changes
        return min((change.level for change in counted), key=LEVELS_WORST_FIRST.index)

    @property
    def is_public(self) -> bool:
        return any(change.public for change in self.changes)


class Chapter(NamedTuple):
    """The entries of a report that stand under one title."""

    title: str
    entries: list[Entry]

    @property
    def size(self) -> str:
        """The number of changes in the chapter, as text. A folder counts as one.

        The changes that are only here because they went with a header are counted apart, as in `3 + 2`. So
        the first number of the breaking or the risky chapter is that of the report's summary.
        """
        own = sum(map(self.count_in, self.entries))
        others = sum(len(entry.changes) for entry in self.entries if entry.shape != "folder") - own
        return f"{own:,}" + (f" + {others:,}" if others > 0 else "")

    def count_in(self, entry: Entry) -> int:
        """Return how many changes one of its entries counts for."""
        return 1 if entry.shape == "folder" else sum(_title(change) == self.title for change in entry.changes)


def chapters(report: Report) -> list[Chapter]:
    """Return the chapters of a report, the most urgent first. Within each, public changes come first."""
    contents = _contents_of_headers(report.changes)
    with_header = {id(change) for changes in contents.values() for change in changes}
    changes = [change for change in report.changes if id(change) not in with_header]
    includes = [c for c in changes if c.subject == "include" and not _goes_with_its_folder(c)]
    alike = Counter((change.old, change.new, change.level, change.public) for change in includes)

    def entry_key(change: Change) -> tuple[Shape, Hashable]:
        if _goes_with_its_folder(change):
            return "folder", change.folder
        if id(change) in contents:
            return "header", id(change)
        edit = change.old, change.new, change.level, change.public
        if change.subject == "include" and alike[edit] >= _MANY_FILES:
            return "include in files", edit
        if change.subject == "include":
            return "includes of a file", (change.name, change.level, change.public)
        if change.subject == "member" and change.change == "changed":
            return "edit", (split_scope(change.name)[1], change.detail, change.accepted, edit)
        return "edit", id(change)

    def entries(changes: list[Change]) -> list[Entry]:
        groups = grouped(changes, entry_key).items()
        return [Entry(shape, same + contents.get(id(same[0]), [])) for (shape, _), same in groups]

    by_title = grouped(sorted(changes, key=lambda change: not change.public), _title)
    return [Chapter(title, entries(by_title[title])) for title in _TITLES if by_title[title]]


def _contents_of_headers(changes: list[Change]) -> dict[int, list[Change]]:
    """Return the symbols and includes that went with each removed header, by its change's `id`.

    A public change that is breaking or risky stays apart if its header belongs in another chapter.
    """
    headers = {
        (site_of(change.page or ""), change.file): change
        for change in changes
        if change.rule in _HEADER_RULES and not _goes_with_its_folder(change)
    }
    contents: dict[int, list[Change]] = {}
    for change in changes if headers else ():
        header = headers.get((site_of(change.page or ""), change.file))
        if (
            not header
            or change.change != "removed"
            or not (change.is_to_symbol or change.subject == "include")
        ):
            continue
        if _title(change) == _title(header) or change.level == "safe" or not change.public:
            contents.setdefault(id(header), []).append(change)
    return contents


def by_scope(chapter: Chapter) -> Chapter:
    """Shorten a chapter by joining the symbols of one scope that were removed, added or changed alike."""
    entries: dict[Hashable, Entry] = {}
    for entry in chapter.entries:
        for change in entry.changes:
            if change.is_to_symbol and entry.shape != "header":
                key = split_scope(change.name)[0], change.change, change.public
                entries.setdefault(key, Entry("scope", [])).changes.append(change)
            else:
                entries[id(entry)] = entry
    return Chapter(chapter.title, list(entries.values()))


def _goes_with_its_folder(change: Change) -> bool:
    """Tell whether a change is shown only as part of the folder that came or went with it."""
    return change.folder is not None and not (change.public and change.level != "safe")


def _title(change: Change) -> str:
    """Return the title of the chapter that a change belongs in."""
    if _goes_with_its_folder(change):
        return "Folders"
    if change.breaking:
        return "Breaking changes"
    if change.public and change.level != "safe":
        return "Risky changes" if change.accepted is None else "Accepted changes"
    if change.rule == "deprecated" and change.public:
        return "Deprecations"
    if change.subject == "include" and change.change == "removed":
        return "Removed includes"
    if change.level != "safe":
        return "Breaking or risky outside the public API"
    if change.change == "removed" and change.subject != "graph":
        return "Removals"
    if change.subject == "member":
        return "New members" if change.change == "added" else "Changed members"
    return _TITLE_BY_RULE.get(change.rule) or _TITLE_BY_SUBJECT[change.subject]
