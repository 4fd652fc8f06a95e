"""A report in the order in which a person wants to read it."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Literal, NamedTuple

from scraper.model.changes import Change, Report
from scraper.model.qualified import split_scope

# An entry is one change, or several that read as one. The shape says what they have in common.
Shape = Literal["edit", "includes of a file", "include in files", "folder", "scope"]

# These keep their room when a report is shortened.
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
# An include that so many files gain or lose is one edit.
_MANY_FILES = 4


class Entry(NamedTuple):
    shape: Shape
    changes: list[Change]


class Chapter(NamedTuple):
    title: str
    entries: list[Entry]

    @property
    def size(self) -> int:
        return sum(len(entry.changes) for entry in self.entries)


def chapters(report: Report) -> list[Chapter]:
    """Within a chapter, what is public comes first."""
    includes = [c for c in report.changes if c.subject == "include" and not _goes_with_its_folder(c)]
    alike = Counter((change.old, change.new, change.level, change.public) for change in includes)
    grouped: dict[str, dict[tuple[Shape, Hashable], list[Change]]] = {t: defaultdict(list) for t in _TITLES}
    for change in sorted(report.changes, key=lambda change: not change.public):
        if _goes_with_its_folder(change):
            grouped["Folders"]["folder", change.folder].append(change)
        else:
            files = alike[change.old, change.new, change.level, change.public]
            shape, key = _entry_key(change, files >= _MANY_FILES)
            grouped[_title(change)][shape, (key, change.level, change.public)].append(change)
    return [
        Chapter(title, [Entry(shape, changes) for (shape, _), changes in entries.items()])
        for title, entries in grouped.items()
        if entries
    ]


def by_scope(chapter: Chapter) -> Chapter:
    """The chapter in fewer entries: one for all the symbols of a scope that went, came or changed."""
    entries: list[Entry] = []
    scopes: dict[tuple[str, str, bool], Entry] = {}
    for entry in chapter.entries:
        if not is_symbol(entry.changes[0]):
            entries.append(entry)
            continue
        for change in entry.changes:
            key = split_scope(change.name)[0], change.change, change.public
            if key not in scopes:
                scopes[key] = Entry("scope", [])
                entries.append(scopes[key])
            scopes[key].changes.append(change)
    return Chapter(chapter.title, entries)


def is_symbol(change: Change) -> bool:
    return change.subject in ("member", "class")


def _goes_with_its_folder(change: Change) -> bool:
    return change.folder is not None and not (change.public and change.level != "safe")


def _title(change: Change) -> str:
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


def _entry_key(change: Change, is_in_many_files: bool) -> tuple[Shape, Hashable]:
    if change.subject == "include":
        if is_in_many_files:
            return "include in files", (change.old, change.new)
        return "includes of a file", change.name
    if change.subject == "member" and change.change == "changed":
        return "edit", (split_scope(change.name)[1], change.old, change.new, change.detail)
    return "edit", id(change)
