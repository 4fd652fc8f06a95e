"""Writes a report as Markdown, for release notes and mail.

Names and code from a source stand in code spans, where no markup applies.
"""

import re
from functools import partial

from scraper.changes.records import Change, Report
from scraper.changes.render.budget import MOST_LINES, Layout, fitted
from scraper.changes.render.chapters import Entry
from scraper.changes.render.wording import (
    address,
    caption,
    contents,
    files_sentence,
    tallies,
    unread_sentences,
    verdict,
)
from scraper.formats.markdown import code_block, code_span, escaped, link
from scraper.formats.terminal import spelt_out
from scraper.text import counted, printable, some_of

# In release notes, GitHub would turn these characters into links to issues, people or sites.
_AUTOMATIC_LINK = re.compile(r"[#@]|(?<=\w):(?=//)|(?<=www)\.")
_MOST_PARTS = 40


def as_markdown(report: Report, *, full: bool) -> str:
    head = [f"# {_prose(report.old)} to {_prose(report.new)}: {verdict(report)}", ""]
    for sentence in unread_sentences(report):
        head += [f"> {_prose(sentence)}", ""]
    head.append(files_sentence(report))
    if report.changes:
        head += ["", *(f"- **{subject.title()}**: {parts}" for subject, _, parts in tallies(report))]
    for note in report.summary.notes:
        head += ["", f"> {_prose(note)}"]
    tail = ["", "## Unknown", ""] if report.unknown else []
    for unknown in report.unknown:
        shown = unknown.files if full else unknown.files[:2]
        names = ", ".join(map(_code, shown)) + (", ..." if len(shown) < len(unknown.files) else "")
        tail.append(f"- {counted(len(unknown.files), 'file')}: {_prose(unknown.reason)} ({names})")
    room = None if full else MOST_LINES - len(head) - len(tail) - 2
    layout = Layout(lambda title: ["", f"## {title}", ""], partial(_entry, report), "- {}".format)
    body, _ = fitted(report, layout, room)
    return "\n".join([*head, *body, *tail, ""])


def _entry(report: Report, entry: Entry, whole: bool) -> list[str]:
    """Return the lines of one entry. If it is to be `whole`, they include its members and its diff."""

    def linked(text: str, change: Change | None) -> str:
        target = change and address(report, change)
        return link(_code(text), target) if target else _code(text)

    change, words = entry.changes[0], caption(entry)
    if whole and entry.shape == "header":  # Its symbols follow on lines of their own.
        words = words._replace(rest="", parts=())
    line = f"- {words.verb.title()} "
    line += linked(
        words.lead + words.name + words.rest, change if entry.shape in ("edit", "header") else None
    )
    if words.parts:
        parts = [linked(*part) for part in words.parts]
        line += f" {some_of(parts, len(parts) if whole else _MOST_PARTS)}"
    if whole:
        line += "".join(f", {_code(name)}" for name in words.others)
    elif words.others:
        line += f" and {len(words.others):,} more alike"
    line += f": {_prose(words.remark)}" if words.remark else ""
    line += f" ({words.rule})" if words.rule else ""
    lines = [f"{line} at {_code(words.location)}" if words.location else line]
    if words.declarations:
        lines += [f"  - was {_code(words.declarations[0])}", f"  - now {_code(words.declarations[1])}"]
    if change.use and entry.shape == "edit":
        lines.append(f"  - the compiler says {_code(change.error or '')}")
        lines += [f"  {line}" for line in code_block(printable(change.use), "cpp").split("\n") if whole]
    if whole and entry.shape in ("folder", "header"):
        for each, name, remark in contents(entry):
            lines.append(f"  - {linked(name, each)}" + (f": {_prose(remark)}" if remark else ""))
            lines += [f"    - {_code(member)}" for member in each.members if entry.shape == "header"]
    elif whole:
        lines += [f"  - {_code(member)}" for member in change.members]
        if change.diff:
            lines += [f"  {line}" for line in code_block(printable(change.diff), "diff").split("\n")]
    return lines


def _code(text: str) -> str:
    return code_span(spelt_out(text))


def _prose(text: str) -> str:
    """Escape text so that neither Markdown nor GitHub makes markup or links of it."""
    return _AUTOMATIC_LINK.sub(r"\\\g<0>", escaped(spelt_out(text)))
