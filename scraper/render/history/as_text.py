"""The answer of `history` for a terminal."""

from scraper.model.history import HistoryResult, Timeline
from scraper.render.history.wording import RELEASE_HEADS, chosen, entries, headline, notes, release_rows
from scraper.render.terminal import BOLD, DIM, GREEN, RED, YELLOW, Pen, table

_COLOURS = {"added": GREEN, "back": GREEN, "removed": RED, "deprecated": YELLOW, "present": DIM}


def as_text(result: HistoryResult, *, full: bool, colour: bool) -> str:
    pen = Pen(colour)
    lines = [pen.paint(headline(result), BOLD)]
    if result.name is None:
        lines += ["", *table(RELEASE_HEADS, release_rows(result), pen)]
    timelines, rest = chosen(result, full=full)
    releases = [row.release for row in result.releases]
    for timeline in timelines:
        lines += ["", *_timeline(timeline, releases, pen)]
    closing = [pen.paint(rest, DIM)] if rest else []
    closing += [pen.paint(f"Note: {note}", YELLOW) for note in notes(result)]
    return "\n".join([*lines, *([""] if closing else []), *closing, ""])


def _timeline(timeline: Timeline, releases: list[str], pen: Pen) -> list[str]:
    width = max(map(len, releases))
    lines = [f"{pen.paint(timeline.name, BOLD)}  {pen.paint(timeline.signature)}".rstrip()]
    for entry in entries(timeline, releases):
        level = entry.level and pen.paint(f"[{entry.level}] ", RED if entry.level == "breaking" else YELLOW)
        what = pen.paint(f"{entry.what:10}", _COLOURS.get(entry.what, ""))
        lines.append(
            f"  {pen.paint(entry.release.ljust(width))}  {what}  {level}{pen.paint(entry.remark)}".rstrip()
        )
        marks = ("- ", "+ ") if entry.old and entry.new else ("", "")
        for mark, text, code in zip(marks, (entry.old, entry.new), (RED, GREEN), strict=True):
            lines += [" " * (width + 6) + pen.paint(mark + text, code)] if text else []
    return lines
