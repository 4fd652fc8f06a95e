"""Writes a report as Markdown, for release notes and mail.

Names and code from a source stand in code spans, where no markup applies. Only a published page is linked,
since the reader may be on another machine.
"""

import re
from functools import partial

from msgspec.structs import replace

from scraper.changes.records import Change, Report, Upgrade
from scraper.changes.render.budget import MOST_LINES, MOST_PLACES, Layout, fitted
from scraper.changes.render.chapters import Entry
from scraper.changes.render.upgrade_wording import answer, sections
from scraper.changes.render.wording import (
    address,
    advice,
    caption,
    contents,
    files_sentence,
    places,
    step_sentence,
    tallies,
    unread_sentences,
    verdict,
)
from scraper.changes.version_step import is_to_api
from scraper.formats.addresses import is_url
from scraper.formats.markdown import code_block, code_span, escaped, link
from scraper.formats.terminal import spelt_out
from scraper.text import counted, printable, some_of

# In release notes, GitHub would turn these characters into links to issues, people or sites.
_AUTOMATIC_LINK = re.compile(r"[#@]|(?<=\w):(?=//)|(?<=www)\.")
_MOST_PARTS = 40


def as_markdown(report: Report, *, full: bool, only_api: bool) -> str:
    """Return the report. With `only_api`, changes to text, pictures and internal code are only counted."""
    others = 0
    if only_api:
        changes = [change for change in report.changes if is_to_api(change)]
        others, report = len(report.changes) - len(changes), replace(report, changes=changes)
    title = verdict(report, nothing="no change to the API" if others else "")
    head = [f"# {_prose(report.old)} to {_prose(report.new)}: {title}", ""]
    for sentence in unread_sentences(report):
        head += [f"> {_prose(sentence)}", ""]
    head.append(" ".join([files_sentence(report)] * (not only_api) + [step_sentence(report)]))
    if others:
        head[-1] += f" Not shown: {counted(others, 'change')} outside the API."
    if report.changes:
        head += ["", *(f"- **{subject.title()}**: {parts}" for subject, _, parts in tallies(report))]
    for note in report.summary.notes:
        head += ["", f"> {_prose(note)}"]
    is_unknown_shown = bool(report.unknown) and not (only_api and report.summary.complete)
    tail = ["", "## Unknown", ""] if is_unknown_shown else []
    for unknown in report.unknown if is_unknown_shown else ():
        shown = unknown.files if full else unknown.files[:2]
        names = ", ".join(map(_code, shown)) + (", ..." if len(shown) < len(unknown.files) else "")
        tail.append(f"- {counted(len(unknown.files), 'file')}: {_prose(unknown.reason)} ({names})")
    room = None if full else MOST_LINES - len(head) - len(tail) - 2
    layout = Layout(lambda title: ["", f"## {title}", ""], partial(_entry, report), "- {}".format)
    body, _ = fitted(report, layout, room)
    return "\n".join([*head, *body, *tail, ""])


def upgrade_as_markdown(upgrade: Upgrade) -> str:
    """Return how far the user's code can upgrade, with the first of the places to look at."""
    lines = [f"**{_prose(answer(upgrade))}**", ""]
    for title, rows in sections(upgrade):
        lines += [f"{_prose(title)}:", ""]
        for place, text, advice_lines in rows[:_MOST_PARTS]:
            lines += [
                f"- {_code(str(place))}: {_prose(text)}",
                *(f"  - {_prose(each)}" for each in advice_lines),
            ]
        lines += [f"- and {len(rows) - _MOST_PARTS:,} more"] * (len(rows) > _MOST_PARTS) + [""]
    return "\n".join([*lines, ""])


def _entry(report: Report, entry: Entry, whole: bool) -> list[str]:
    """Return the lines of one entry. If it is to be `whole`, they include its members and its diff."""

    def linked(text: str, change: Change | None) -> str:
        target = change and address(report, change)
        return link(_code(text), target) if target and is_url(target) else _code(text)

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
    for label, text in advice(change) if entry.shape in ("edit", "header") else ():
        lines.append(f"  - {label} {_code(text) if label in ('error:', 'remains:') else _prose(text)}")
    if used_at := [_code(str(place)) for place in places(entry)]:
        lines.append(f"  - used at {some_of(used_at, len(used_at) if whole else MOST_PLACES)}")
    if change.use and whole and entry.shape == "edit":
        lines += [f"  {line}" for line in code_block(printable(change.use), "cpp").split("\n")]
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
