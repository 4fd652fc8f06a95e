"""Fits a report's chapters into a limited number of lines, leaving out the least important first."""

from collections.abc import Callable
from typing import NamedTuple

from scraper.changes.records import Report
from scraper.changes.render.chapters import URGENT, Chapter, Entry, by_scope, chapters

MOST_LINES = 200
MOST_PLACES = 5  # A shortened entry shows so many of the places in the user's code.
_FEW_ENTRIES = 3


class Layout(NamedTuple):
    """The functions with which one format writes a chapter's title, an entry, and "and 3 more".

    `entry` is told whether to write the entry whole, with its members and its text diff.
    """

    title: Callable[[str], list[str]]
    entry: Callable[[Entry, bool], list[str]]
    more: Callable[[str], str]


class _Printed(NamedTuple):
    """A chapter, with the lines of each of its entries that still has room."""

    chapter: Chapter
    entries: list[list[str]]


def fitted(report: Report, layout: Layout, room: int | None) -> tuple[list[str], bool]:
    """Return the lines of a report's chapters, and whether anything was left out.

    The chapters take at most `room` lines, and two more may name the chapters that had no room. If `room` is
    None, there is no limit.
    """
    own_lines = len(layout.title("")) + 1

    def printed(chapter: Chapter, whole: bool = False) -> _Printed:
        return _Printed(chapter, [layout.entry(entry, whole) for entry in chapter.entries])

    def excess() -> int:
        return sum(own_lines + sum(map(len, part.entries)) for part in parts if part.entries) - (room or 0)

    def trim(places: list[int], fewest: int, keep_public: bool = False) -> None:
        """Drop the last entries of these chapters until the report fits, but keep `fewest` in each."""
        for place in places:
            over, (chapter, entries) = excess(), parts[place]
            public = sum(entry.changes[0].public for entry in chapter.entries) if keep_public else 0
            while over > 0 and len(entries) > max(fewest, public):
                over -= len(entries.pop())

    parts = [printed(chapter, whole=True) for chapter in chapters(report)]
    if room is None or excess() <= 0:
        return _lines(parts, layout), False
    parts = [printed(part.chapter) for part in parts]
    last_first = range(len(parts))[::-1]
    urgent = [place for place in last_first if parts[place].chapter.title in URGENT]
    others = [place for place in last_first if place not in urgent]
    trim(others, _FEW_ENTRIES)
    trim(urgent, _FEW_ENTRIES, keep_public=True)
    for place in urgent:
        if excess() > 0:
            parts[place] = printed(by_scope(parts[place].chapter))
            trim([place], _FEW_ENTRIES, keep_public=True)
    trim(others, 0)
    trim(urgent, _FEW_ENTRIES)
    trim(urgent, 1)
    return _lines(parts, layout), True


def _lines(parts: list[_Printed], layout: Layout) -> list[str]:
    lines, without_room = [], []
    for chapter, entries in parts:
        title = f"{chapter.title} ({chapter.size})"
        if not entries:
            without_room.append(title)
            continue
        lines += layout.title(title) + [line for entry in entries for line in entry]
        if hidden := sum(len(entry.changes) for entry in chapter.entries[len(entries) :]):
            lines.append(layout.more(f"and {hidden:,} more"))
    return [*lines, "", f"Also: {', '.join(without_room)}."] if without_room else lines
