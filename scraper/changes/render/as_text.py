"""Writes a report for a terminal: the summary first, and then one to three lines for each change."""

from scraper.changes.records import Report
from scraper.changes.render.budget import MOST_LINES, MOST_PLACES, Layout, fitted
from scraper.changes.render.chapters import Entry
from scraper.changes.render.wording import (
    MARKS,
    Caption,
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
from scraper.changes.textdiff import Marked, marked_words
from scraper.formats.terminal import BOLD, CYAN, DIM, GREEN, RED, REVERSE, YELLOW, Styler
from scraper.text import counted, some_of

_WIDTH = 118
_COLOURS = {"+": GREEN, "-": RED, "~": YELLOW, ">": CYAN, "@": DIM, "\\": DIM}
_MOST_NOTES = 10
_FEWEST_PARTS = 2
_MOST_LINES_A_SCOPE = 8


def as_text(report: Report, *, full: bool, colour: bool) -> str:
    styler = _Styler(colour)
    head = [styler.style(f"{report.old} -> {report.new}: {verdict(report)}", BOLD)]
    head += [
        styler.style(sentence, RED) for sentence in unread_sentences(report)[: None if full else _MOST_NOTES]
    ]
    head.append(files_sentence(report))
    head += [f"  {subject:<9} {parts}" for subject, _, parts in tallies(report)]
    head += [step_sentence(report)] * (report.summary.bump != "none")
    head += [
        styler.style(f"Note: {note}", YELLOW)
        for note in report.summary.notes[: None if full else _MOST_NOTES]
    ]
    tail = ["", styler.style("Unknown", BOLD)] if report.unknown else []
    for unknown in report.unknown[: None if full else _MOST_NOTES]:
        tail.append(styler.style(f"  ? {counted(len(unknown.files), 'file')}: {unknown.reason}"))
        names = unknown.files if full else [some_of(unknown.files, 2)]
        tail += [styler.style(f"      {name}", DIM) for name in names]
    room = None if full else MOST_LINES - len(head) - len(tail) - 4
    layout = Layout(
        lambda title: ["", styler.style(title, BOLD)],
        styler.entry,
        lambda more: styler.style(f"    {more}", DIM),
    )
    body, is_shortened = fitted(report, layout, room)
    if is_shortened:
        tail += ["", styler.style("--full or --format html shows every change, with its text diff.", DIM)]
    return "\n".join([*head, *body, *tail, ""])


class _Styler(Styler):
    """Writes the entries of a report as lines, in colour if that is on."""

    def entry(self, entry: Entry, whole: bool) -> list[str]:
        """Return the lines of one entry. If it is to be `whole`, they include its members and its diff."""
        change, words = entry.changes[0], caption(entry)
        if whole and entry.shape == "header":  # Its symbols follow on lines of their own.
            words = words._replace(rest="", parts=())
        mark, rest, others = MARKS[words.verb], words.rest, words.others
        note = f"  ({words.remark})" if words.remark else ""
        note += f"  [{words.rule}]" if words.rule else ""
        note += f"  {words.location}" if words.location else ""
        if others and not whole:
            rest = f" and {len(others):,} more alike"
        elif entry.shape == "edit" and not whole:
            rest = _cut(rest, max(_WIDTH - len(words.lead + words.name + note) - 4, 12))
        line = f"  {self.style(mark, _COLOURS[mark])} {self.style(words.lead)}{self.style(words.name, BOLD)}"
        lines = self._with_parts(line + self.style(rest), words, entry, whole)
        lines[-1] += self.style(note, DIM)
        lines += [f"    {self.style(name, BOLD)}" for name in others if whole]
        if words.declarations:
            lines += map(self._signature, "-+", marked_words(*words.declarations))
        shown = change.use.split("\n") if change.use and whole and entry.shape == "edit" else []
        shown += (" ".join(each) for each in advice(change) if entry.shape in ("edit", "header"))
        lines += [f"      {self.style(line if whole else _cut(line, _WIDTH - 6), DIM)}" for line in shown]
        # An editor jumps to a place that begins its line.
        used_at = [f"{place}: uses {name}" for place, name in places(entry).items()]
        lines += map(self.style, used_at[: None if whole else MOST_PLACES])
        if len(used_at) > MOST_PLACES and not whole:
            lines.append(self.style(f"      and {len(used_at) - MOST_PLACES:,} more places", DIM))
        if whole and entry.shape in ("folder", "header"):
            for each, name, remark in contents(entry):
                lines.append(
                    f"      {self.style(name)}" + (self.style(f"  ({remark})", DIM) if remark else "")
                )
                lines += [
                    f"        {self.style(member)}" for member in each.members if entry.shape == "header"
                ]
        elif whole:
            lines += [f"      {self.style(member)}" for member in change.members]
            shown = change.diff.split("\n") if change.diff else []
            lines += [f"      {self.style(line, _COLOURS.get(line[:1], ''))}" for line in shown]
        return lines

    def _with_parts(self, line: str, words: Caption, entry: Entry, whole: bool) -> list[str]:
        """Append an entry's list of names to its line, and return the resulting lines.

        The symbols of a scope or a header may wrap onto more lines, and other lists are cut short.
        """
        is_scope = entry.shape in ("scope", "header")
        lines, width = [line], len(words.lead + words.name + words.rest) + 4
        for place, (text, _) in enumerate(words.parts):
            is_full = width + len(text) >= _WIDTH and not whole
            if is_full and is_scope and len(lines) < _MOST_LINES_A_SCOPE:
                lines, width = [*lines, "     "], 5
            elif is_full and place >= _FEWEST_PARTS:
                lines[-1] += f" and {len(words.parts) - place:,} more"
                break
            lines[-1] += f" {self.style(text, _COLOURS.get(text[:1], '') if not is_scope else '')}"
            width += len(text) + 1
        return lines

    def _signature(self, mark: str, pieces: Marked) -> str:
        colour = _COLOURS[mark]
        words = (self.style(text, colour, REVERSE if differs else "") for text, differs in pieces)
        return f"      {self.style(mark, colour)} {''.join(words)}"


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."
