"""Sorts a report's changes into chapters, in the order in which a person wants to read them."""

from collections import Counter
from collections.abc import Hashable
from typing import Literal, NamedTuple

from scraper.changes.records import Change, Report
from scraper.cxx.qualified_names import split_scope
from scraper.grouping import grouped

Shape = Literal["edit", "includes of a file", "include in files", "folder", "scope"]

# These chapters are the last to be shortened.
URGENT = ("Breaking changes", "Deprecations", "Removals", "Risky changes", "Removed includes")
_TITLES = (
    *URGENT,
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
# An include that at least this many files gain or lose is shown as one entry.
_MANY_FILES = 4


class Entry(NamedTuple):
    """One item of a printed report: a change, or several shown together. `shape` says what they share."""

    shape: Shape
    changes: list[Change]


class Chapter(NamedTuple):
    """The entries of a report that stand under one title."""

    title: str
    entries: list[Entry]

    @property
    def size(self) -> int:
        """The number of changes in the chapter."""
        return sum(len(entry.changes) for entry in self.entries)


def chapters(report: Report) -> list[Chapter]:
    """Return the chapters of a report, the most urgent first. Within each, public changes come first."""
    includes = [c for c in report.changes if c.subject == "include" and not _goes_with_its_folder(c)]
    alike = Counter((change.old, change.new, change.level, change.public) for change in includes)

    def entry_key(change: Change) -> tuple[Shape, Hashable]:
        if _goes_with_its_folder(change):
            return "folder", change.folder
        edit = change.old, change.new, change.level, change.public
        if change.subject == "include" and alike[edit] >= _MANY_FILES:
            return "include in files", edit
        if change.subject == "include":
            return "includes of a file", (change.name, change.level, change.public)
        if change.subject == "member" and change.change == "changed":
            return "edit", (split_scope(change.name)[1], change.detail, edit)
        return "edit", id(change)

    by_title = grouped(sorted(report.changes, key=lambda change: not change.public), _title)
    return [
        Chapter(
            title, [Entry(shape, same) for (shape, _), same in grouped(by_title[title], entry_key).items()]
        )
        for title in _TITLES
        if by_title[title]
    ]


def by_scope(chapter: Chapter) -> Chapter:
    """Shorten a chapter by joining the symbols of one scope that were removed, added or changed alike."""
    entries: dict[Hashable, Entry] = {}
    for entry in chapter.entries:
        for change in entry.changes:
            if change.is_to_symbol:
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
    if change.rule == "deprecated" and change.public:
        return "Deprecations"
    if change.subject == "include" and change.change == "removed":
        return "Removed includes"
    if change.level != "safe":
        return "Risky changes" if change.public else "Breaking or risky outside the public API"
    if change.change == "removed" and change.subject != "graph":
        return "Removals"
    if change.subject == "member":
        return "New members" if change.change == "added" else "Changed members"
    return _TITLE_BY_RULE.get(change.rule) or _TITLE_BY_SUBJECT[change.subject]
