"""For a terminal: the summary first, then a line or three a change."""

from scraper.analysis.changes.textdiff import Marked, marked_words
from scraper.model.changes import Change, Report
from scraper.render.report.budget import MOST_LINES, fitted
from scraper.render.report.chapters import (
    MARKS,
    caption,
    chapters,
    files_sentence,
    is_redeclared,
    remark,
    tallies,
    verdict,
)
from scraper.render.terminal import BOLD, CYAN, DIM, GREEN, RED, REVERSE, YELLOW, Pen
from scraper.text import counted, some_of

_WIDTH = 118
_COLOURS = {"+": GREEN, "-": RED, "~": YELLOW, ">": CYAN, "@": DIM, "\\": DIM}
_LINES_A_CHAPTER = 3
_MOST_NOTES = 10


def as_text(report: Report, *, full: bool, colour: bool) -> str:
    pen = _Pen(colour)
    head = [pen.paint(f"{report.old} -> {report.new}: {verdict(report)}", BOLD), files_sentence(report)]
    head += [f"  {subject:<9} {parts}" for subject, _, parts in tallies(report)]
    head += [
        pen.paint(f"Note: {note}", YELLOW) for note in report.summary.notes[: None if full else _MOST_NOTES]
    ]
    tail = ["", pen.paint("Unknown", BOLD)] if report.unknown else []
    for unknown in report.unknown[: None if full else _MOST_NOTES]:
        tail.append(pen.paint(f"  ? {counted(len(unknown.files), 'file')}: {unknown.reason}"))
        names = unknown.files if full else [some_of(unknown.files, 2)]
        tail += [pen.paint(f"      {name}", DIM) for name in names]
    found = chapters(report)
    room = MOST_LINES - len(head) - len(tail) - _LINES_A_CHAPTER * len(found) - 2
    printed, is_shortened = fitted(found, pen.entry, None if full else room)
    body = []
    for part in printed:
        body += ["", pen.paint(f"{part.chapter.title} ({part.chapter.size:,})", BOLD)]
        body += [line for lines in part.entries for line in lines]
        body += [pen.paint(f"    and {part.hidden:,} more", DIM)] if part.hidden else []
    if is_shortened:
        tail += ["", pen.paint("--full or --format html shows every change, with its text diff.", DIM)]
    return "\n".join([*head, *body, *tail, ""])


class _Pen(Pen):
    def entry(self, changes: list[Change], whole: bool) -> list[str]:
        change = changes[0]
        if change.subject == "include":
            return [self._includes(changes, whole)]
        mark = MARKS[change.change]
        lead, name, rest = caption(change)
        note = remark(change)
        if len(changes) > 1 and not whole:
            rest = f" and {len(changes) - 1:,} more alike"
        elif not whole:
            rest = _cut(rest, max(_WIDTH - len(lead + name + note) - 6, 12))
        parts = [
            self.paint(mark, _COLOURS[mark]),
            " ",
            self.paint(lead),
            self.paint(name, BOLD),
            self.paint(rest),
        ]
        lines = ["  " + "".join(parts) + (self.paint(f"  ({note})", DIM) if note else "")]
        if whole:
            lines += [f"    {self.paint(other.name, BOLD)}" for other in changes[1:]]
        if is_redeclared(change) and change.old != change.new:
            before, after = marked_words(change.old or "", change.new or "")
            lines += [self._signature("-", before), self._signature("+", after)]
        if whole:
            lines += [f"      {self.paint(member)}" for member in change.members]
            shown = change.diff.split("\n") if change.diff else []
            lines += [f"      {self.paint(line, _COLOURS.get(line[:1], ''))}" for line in shown]
        return lines

    def _signature(self, mark: str, pieces: Marked) -> str:
        colour = _COLOURS[mark]
        words = (self.paint(text, colour, REVERSE if differs else "") for text, differs in pieces)
        return f"      {self.paint(mark, colour)} {''.join(words)}"

    def _includes(self, changes: list[Change], whole: bool) -> str:
        shown = changes if whole else changes[:4]
        words = [self.paint(f"{MARKS[c.change]}{c.new or c.old}", _COLOURS[MARKS[c.change]]) for c in shown]
        more = [f"and {len(changes) - len(shown):,} more"] if len(shown) < len(changes) else []
        return f"    {self.paint(changes[0].name, BOLD)}  {' '.join([*words, *more])}"


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."
