"""For release notes and mail. All that came from a source is in code spans, where no markup applies."""

import re

from scraper.model.changes import Change, Report
from scraper.render.report.budget import MOST_LINES, fitted
from scraper.render.report.chapters import (
    caption,
    chapters,
    files_sentence,
    is_redeclared,
    remark,
    tallies,
    verdict,
)
from scraper.text import counted, printable

_BACKTICKS = re.compile(r"`++")
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#!@$]|(?<=\w):(?=//)|(?<=www)\.")
_LINES_A_CHAPTER = 4


def as_markdown(report: Report, *, full: bool) -> str:
    head = [f"# {_prose(report.old)} to {_prose(report.new)}: {verdict(report)}", "", files_sentence(report)]
    if report.changes:
        head += ["", *(f"- **{subject.title()}**: {parts}" for subject, _, parts in tallies(report))]
    for note in report.summary.notes:
        head += ["", f"> {_prose(note)}"]
    tail = ["", "## Unknown", ""] if report.unknown else []
    for unknown in report.unknown:
        shown = unknown.files if full else unknown.files[:2]
        names = ", ".join(map(_code, shown)) + (", ..." if len(shown) < len(unknown.files) else "")
        tail.append(f"- {counted(len(unknown.files), 'file')}: {_prose(unknown.reason)} ({names})")
    found = chapters(report)
    room = MOST_LINES - len(head) - len(tail) - _LINES_A_CHAPTER * len(found)
    body = []
    for part in fitted(found, _entry, None if full else room)[0]:
        body += ["", f"## {part.chapter.title} ({part.chapter.size:,})", ""]
        body += [line for lines in part.entries for line in lines]
        body += [f"- and {part.hidden:,} more"] if part.hidden else []
    return "\n".join([*head, *body, *tail, ""])


def _entry(changes: list[Change], whole: bool) -> list[str]:
    change = changes[0]
    if change.subject == "include":
        edits = (f"{'gains' if c.new else 'loses'} {_code(c.new or c.old or '')}" for c in changes)
        return [f"- {_code(change.name)} {', '.join(edits)}"]
    names = [_code("".join(caption(each))) for each in (changes if whole else changes[:1])]
    alike = f" and {len(changes) - len(names):,} more alike" if len(names) < len(changes) else ""
    note = remark(change)
    lines = [f"- {change.change.title()} {', '.join(names)}{alike}" + (f": {_prose(note)}" if note else "")]
    if is_redeclared(change) and change.old != change.new:
        lines += [f"  - was {_code(change.old or '')}", f"  - now {_code(change.new or '')}"]
    if whole:
        lines += [f"  - {_code(member)}" for member in change.members]
    if whole and change.diff:
        fence = _fence(change.diff, 3)
        lines += [f"  {line}" for line in (f"{fence}diff", *printable(change.diff).split("\n"), fence)]
    return lines


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def _code(text: str) -> str:
    fence = _fence(text, 1)
    padding = " " if "`" in text or text != text.strip() or not text else ""
    return f"{fence}{padding}{_one_line(text)}{padding}{fence}"


def _prose(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _one_line(text))
