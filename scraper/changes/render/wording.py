"""Chooses the words for a report and for each of its entries, which all formats share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from scraper.changes.records import Change, Level, Place, Report, Verb
from scraper.changes.render.chapters import Entry
from scraper.changes.version_step import is_to_api
from scraper.cxx.qualified_names import split_scope
from scraper.grouping import grouped
from scraper.text import counted, some_of

MARKS = {"added": "+", "removed": "-", "changed": "~", "renamed": ">"}
_PLURALS = {"class": "classes"}
_MOST_OVERLOADS = 8
_SPREAD_OVER_FILES = ("index-changed", "links-changed", "frame-changed")


class Caption(NamedTuple):
    """The words that describe one item of a report, in any output format.

    They are printed in the order `lead`, `name` in emphasis, `rest`, `parts` and `remark`. `parts` are short
    texts, each with the change that it stands for. Only an entry that is about one change has the last four
    fields: the `others` that had the same edit, its `rule` unless that is safe, the old and the new
    `declarations`, and its `location` as `file:line`.
    """

    verb: Verb
    lead: str
    name: str
    rest: str = ""
    remark: str = ""
    parts: Sequence[tuple[str, Change]] = ()
    others: Sequence[str] = ()
    rule: str = ""
    declarations: tuple[str, str] | None = None
    location: str = ""


def caption(entry: Entry) -> Caption:
    """Return the words that describe one item of a report, in any output format."""
    changes = entry.changes
    first = changes[0]
    match entry.shape:
        case "includes of a file":
            parts = [(f"{MARKS[change.change]}{change.new or change.old}", change) for change in changes]
            return Caption("changed", "", first.name, "", _reach(changes), parts)
        case "include in files":
            parts = [(change.name.rpartition("/")[2], change) for change in changes]
            include, where = first.new or first.old or "", f" in {counted(len(changes), 'file')}:"
            return Caption(first.change, "#include ", include, where, _reach(changes), parts)
        case "folder":
            return Caption(first.change, "", f"{first.folder}/", remark=_contents(changes))
        case "header":
            symbols = grouped(
                (change for change in changes if change.is_to_symbol), lambda change: change.name
            )
            parts = [
                (name + (f" ({len(same)})" if same[1:] else ""), same[0]) for name, same in symbols.items()
            ]
            remark = f"{_remark(first)}; with {', '.join(_subject_counts(changes))}"
            return Caption(first.change, "", first.name, ":" if parts else "", remark, parts, rule=first.rule)
        case "scope":
            scope = split_scope(first.name)[0]
            overloads = grouped(changes, lambda change: split_scope(change.name)[1]).items()
            parts = [(name + (f" ({len(same)})" if same[1:] else ""), same[0]) for name, same in overloads]
            return Caption(first.change, "", f"{scope}::" if scope else "(global)", parts=parts)
    is_redeclared = first.is_to_symbol and first.change == "changed" and first.old != first.new
    return Caption(
        first.change,
        *named_declaration(first),
        _remark(first),
        others=[name for change in changes for name in (change.name, *change.also)][1:],
        rule=first.rule if first.level != "safe" else "",
        declarations=(first.old or "", first.new or "") if is_redeclared else None,
        location=location(first),
    )


def sentence(change: Change) -> str:
    """Describe one change in a line, such as `Removed void a::f(): was not deprecated`."""
    name = "".join(named_declaration(change))
    if change.subject == "include":
        name = f"#include {change.new or change.old} in {name}"
    return ": ".join(filter(None, [f"{change.change.title()} {name}", _remark(change)]))


def advice(change: Change) -> Iterator[tuple[str, str]]:
    """Yield a label and a text for each thing that helps to deal with a change, beyond its `detail`."""
    if change.error:
        yield "error:", change.error
    if change.deprecation and change.level != "safe" and change.deprecation not in (change.detail or ""):
        yield "deprecated:", change.deprecation
    if change.level != "safe":
        yield from (("remains:", signature) for signature in change.overloads[:_MOST_OVERLOADS])
    if change.accepted is not None:
        yield "accepted:", change.accepted


def places(entry: Entry) -> dict[Place, str]:
    """Return each place in the user's code that could notice an entry, with the name that changed."""
    changes = filter(is_to_api, reversed(entry.changes))
    return dict(sorted({place: change.name for change in changes for place in change.used_at}.items()))


def location(change: Change) -> str:
    """Return where in the source code a change is, as `file:line`, or nothing if its line is not known."""
    return f"{change.file}:{change.line}" if change.file and change.line else ""


def contents(entry: Entry) -> Iterator[tuple[Change, str, str]]:
    """Yield each change that an entry stands for, but for a header itself, with a name and a remark.

    The remark is only the change's location, unless the change went with a header.
    """
    for change in entry.changes[1:] if entry.shape == "header" else entry.changes:
        include = f" includes {change.new or change.old}" if change.subject == "include" else ""
        remarks = [_remark(change) if entry.shape == "header" else "", location(change)]
        yield change, "".join(named_declaration(change)) + include, ", ".join(filter(None, remarks))


def named_declaration(change: Change) -> tuple[str, str, str]:
    """Split the declaration of a new or removed symbol around its name, and qualify the name.

    Return the text before the name, the name, and the text after it. A changed function whose declaration
    reads as before has its parameters, which tell overloads apart. Any other change has only its name.
    """
    signature = change.new or change.old
    is_as_before = change.kind in ("function", "friend") and change.old == change.new
    if not change.is_to_symbol or not signature or (change.change == "changed" and not is_as_before):
        return "", change.name, ""
    own_name = re.escape(split_scope(change.name)[1])
    # A constructor's name stands again among its parameters, and `struct node node` has it twice.
    for follows in (r"\(", r"\s*(?:[=\[{)]|: |$)", r"(?!\w)"):
        if found := re.search(rf"(?<![\w:~]){own_name}(?={follows})", signature):
            return signature[: found.start()] * (not is_as_before), change.name, signature[found.end() :]
    return "", change.name, ""


def address(report: Report, change: Change) -> str | None:
    """Return the URL of the page on which to read about a change, or None if it is not known."""
    base = report.old_url if change.change == "removed" else report.new_url
    return base + quote(change.page, safe="/#") if base and change.page else None


def _remark(change: Change) -> str:
    words = []
    if change.change == "renamed" and not change.is_to_symbol:
        ends = {"from": change.old, "to": change.new}
        told = [f"{word} {path}" for word, path in ends.items() if path != change.name]
        words.append(" ".join(told) or f"from {change.old}")
    if change.members:
        words.append(counted(len(change.members), "value" if change.kind == "enum" else "member"))
    words += filter(None, [change.detail])
    if change.subject == "graph" or change.rule in _SPREAD_OVER_FILES:
        words.append(f"in {counted(len(change.files), 'file')}")
    return ", ".join(words)


def _reach(changes: list[Change]) -> str:
    """Say how many files the widest of these `#include` changes affects, and name any new cycle."""
    sources = max(change.reach or 0 for change in changes)
    files = max(change.dependants or 0 for change in changes)
    reach = f"reaches {counted(sources, 'source') if sources else counted(files, 'file')}"
    # The reach is left out if no other file includes the changed one.
    return ", ".join([reach] * bool(files) + [c.detail for c in changes if c.cycle and c.detail])


def _contents(changes: list[Change]) -> str:
    """Count in words the files, classes, members and includes that came or went with a folder."""
    files = {change.file or change.name for change in changes}
    return ", ".join([counted(len(files), "file"), *_subject_counts(changes)])


def _subject_counts(changes: list[Change]) -> list[str]:
    """Count in words the classes, the members and the includes among these changes."""
    subjects = Counter[str](change.subject for change in changes)
    listed = (subject for subject in ("class", "member", "include") if subjects[subject])
    return [counted(subjects[subject], subject, _PLURALS.get(subject, "")) for subject in listed]


def files_sentence(report: Report) -> str:
    """Say how many files differ only in noise such as dates, really changed, or could not be compared."""
    files = report.summary.files
    total = files.noise + files.changed + files.unknown
    if not total:
        return "No file differs."
    return (
        f"{counted(total, 'file')} {'differs' if total == 1 else 'differ'}: {files.noise:,} only in noise, "
        f"{files.changed:,} really changed, {files.unknown:,} unknown."
    )


def step_sentence(report: Report) -> str:
    """Say which step in the version number the changes call for."""
    summary = report.summary
    if summary.bump == "none":
        return "Version step: none." if summary.complete else "The version step is not known."
    return f"Version step: {'at least ' * (not summary.complete and summary.bump != 'major')}{summary.bump}."


def unread_sentences(report: Report) -> list[str]:
    """Say what was not read and why, in a sentence for each reason. A complete report has none."""
    return [
        f"Not compared: {unread.reason}{f' ({some_of(unread.files, 3)})' if unread.files else ''}."
        for unread in report.summary.unread
    ]


def verdict(report: Report, nothing: str = "") -> str:
    """Sum a report up in a few words, for its title. `nothing` replaces the words for having no change."""
    words = nothing if nothing and not report.changes else _findings(report)
    return words + ("" if report.summary.complete else "; API check incomplete")


def answer(report: Report) -> tuple[Level, str]:
    """Return the worst level that a report leaves possible, and a sentence on whether callers can break."""
    summary = report.summary
    counts = {"risky": summary.risky, "accepted": summary.accepted}
    rest = "".join(f", {count:,} {word}" for word, count in counts.items() if count)
    if summary.breaking:
        return "breaking", counted(summary.breaking, "breaking change") + rest
    if not summary.complete:
        return "risky", f"No break found{rest}, but the API check is incomplete"
    if not report.changes:
        return "risky" if report.unknown else "safe", _findings(report).capitalize()
    return "risky" if summary.risky else "safe", f"Nothing {'else ' * bool(summary.accepted)}breaking{rest}"


def _findings(report: Report) -> str:
    summary = report.summary
    if report.changes:
        levels = {"breaking": summary.breaking, "risky": summary.risky, "accepted": summary.accepted}
        counts = (f"{count:,} {level}" for level, count in levels.items() if count)
        return ", ".join([counted(len(report.changes), "change"), *counts])
    if report.unknown:
        return "no change found, but some files are unknown"
    return "no change but those left out" if summary.left_out else "nothing really changed"


def tallies(report: Report) -> Iterator[tuple[str, int, str]]:
    """Yield the noun and the number of changes of each subject, and a text like "2 added, 1 removed"."""
    for subject, changes in grouped(report.changes, lambda change: change.subject).items():
        verbs = Counter[str](change.change for change in changes)
        parts = ", ".join(f"{verbs[verb]:,} {verb}" for verb in MARKS if verbs[verb])
        yield subject if len(changes) == 1 else _PLURALS.get(subject, f"{subject}s"), len(changes), parts
