"""A report in the order in which a person wants to read it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from scraper.model.changes import Change, Report
from scraper.model.qualified import split_scope
from scraper.text import counted

MARKS = {"added": "+", "removed": "-", "changed": "~", "renamed": ">"}
TITLES = (
    "Breaking changes",
    "Classes",
    "Changed members",
    "New and removed members",
    "Text",
    "Files",
    "Includes",
    "Graphs",
    "Function bodies",
    "Source listings",
    "Cross-references",
)
_BY_DETAIL = {
    "source": "Source listings",
    "source file": "Files",
    "body": "Function bodies",
    "cross-references": "Cross-references",
    "entries": "Cross-references",
    "same words": "Cross-references",
}


class Chapter(NamedTuple):
    """An entry is one change, or several that read as one: a file's includes, or one edit in many classes."""

    title: str
    entries: list[list[Change]]

    @property
    def size(self) -> int:
        return sum(map(len, self.entries))


def chapters(report: Report) -> list[Chapter]:
    grouped: dict[str, dict[Hashable, list[Change]]] = {title: defaultdict(list) for title in TITLES}
    for change in report.changes:
        grouped[_title(change)][_entry_key(change)].append(change)
    found = [Chapter(title, list(entries.values())) for title, entries in grouped.items() if entries]
    for chapter in found:
        if chapter.title == "Includes":
            chapter.entries.sort(key=lambda entry: entry[0].name)
    return found


def _title(change: Change) -> str:
    if change.breaking:
        return "Breaking changes"
    if change.subject == "member":
        return "Changed members" if change.change == "changed" else "New and removed members"
    if change.subject == "page":
        return _BY_DETAIL.get(change.detail or "", "Text")
    return {"class": "Classes", "include": "Includes", "graph": "Graphs", "file": "Files"}[change.subject]


def _entry_key(change: Change) -> Hashable:
    if change.subject == "include":
        return change.name
    if change.subject == "member" and change.change == "changed":
        return change.old, change.new, change.detail
    if change.subject == "page" and change.detail in ("description", "body"):
        # An override inherits its description.
        return split_scope(change.name)[1], change.detail, change.diff
    return id(change)


def is_redeclared(change: Change) -> bool:
    return change.subject in ("member", "class") and change.change == "changed"


def caption(change: Change) -> tuple[str, str, str]:
    """What to show of a change: the text before its qualified name, the name, and the text after it."""
    signature = change.new or change.old
    if change.subject not in ("member", "class") or change.change == "changed" or not signature:
        return "", change.name, ""
    own_name = split_scope(change.name)[1]
    padded = f" {signature}"
    start = (
        max(padded.find(f" {own_name}("), padded.find(f" {own_name} ")) if change.subject == "member" else -1
    )
    start = start if start >= 0 else padded.rfind(f" {own_name}")
    if start < 0:
        return "", change.name, ""
    return signature[:start], change.name, signature[start + len(own_name) :]


def remark(change: Change) -> str:
    """The few words after the caption."""
    words = []
    if change.change == "renamed":
        words.append(f"from {change.old}" + (f" to {change.new}" if change.new != change.name else ""))
    if change.subject not in ("member", "class") or change.change == "changed":
        words += filter(None, [change.detail])
    elif (change.detail or "").startswith(("protected", "private")):
        words.append((change.detail or "").partition(" ")[0])
    if change.members:
        words.append(counted(len(change.members), "value" if "enum" in (change.detail or "") else "member"))
    if change.subject == "graph" or (change.subject == "page" and change.detail in ("entries", "same words")):
        words.append(f"in {counted(len(change.files), 'file')}")
    return ", ".join(words)


def files_sentence(report: Report) -> str:
    files = report.summary.files
    total = files.noise + files.changed + files.unknown
    if not total:
        return "No file differs."
    return (
        f"{counted(total, 'file')} {'differs' if total == 1 else 'differ'}: {files.noise:,} only in noise, "
        f"{files.changed:,} really changed, {files.unknown:,} unknown."
    )


def verdict(report: Report) -> str:
    if not report.changes:
        return "no change found, but some files are unknown" if report.unknown else "nothing really changed"
    breaking = report.summary.breaking
    return counted(len(report.changes), "change") + (f", {breaking:,} breaking" if breaking else "")


def tallies(report: Report) -> Iterator[tuple[str, int, str]]:
    """For each subject that has changes: its noun, their number, and that by verb."""
    plurals = {"class": "classes"}
    by_subject: dict[str, Counter[str]] = defaultdict(Counter)
    for change in report.changes:
        by_subject[change.subject][change.change] += 1
    for subject, verbs in by_subject.items():
        parts = ", ".join(f"{verbs[verb]:,} {verb}" for verb in MARKS if verbs[verb])
        yield subject if verbs.total() == 1 else plurals.get(subject, f"{subject}s"), verbs.total(), parts
