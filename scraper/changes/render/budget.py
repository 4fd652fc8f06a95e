"""Lays out a report's chapters in a couple of screens, giving up the least important first."""

from collections.abc import Callable
from typing import NamedTuple

from scraper.changes.records import Report
from scraper.changes.render.chapters import URGENT, Chapter, Entry, by_scope, chapters

MOST_LINES = 200
_FEW_ENTRIES = 3


class Layout(NamedTuple):
    """A format's lines for a chapter's title, for an entry, and for the words on those that are left out.

    `entry` is told whether to give the entry whole, with its members and its text diff.
    """

    title: Callable[[str], list[str]]
    entry: Callable[[Entry, bool], list[str]]
    more: Callable[[str], str]


class _Printed(NamedTuple):
    """The lines of a chapter's first entries."""

    chapter: Chapter
    entries: list[list[str]]


def fitted(report: Report, layout: Layout, room: int | None) -> tuple[list[str], bool]:
    """The chapters in at most `room` lines and two more, and whether anything is left out."""
    own_lines = len(layout.title("")) + 1

    def printed(chapter: Chapter, whole: bool = False) -> _Printed:
        return _Printed(chapter, [layout.entry(entry, whole) for entry in chapter.entries])

    def excess() -> int:
        return sum(own_lines + sum(map(len, part.entries)) for part in parts if part.entries) - (room or 0)

    def trim(places: list[int], fewest: int, keep_public: bool = False) -> None:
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
        title = f"{chapter.title} ({chapter.size:,})"
        if not entries:
            without_room.append(title)
            continue
        lines += layout.title(title) + [line for entry in entries for line in entry]
        if hidden := sum(len(entry.changes) for entry in chapter.entries[len(entries) :]):
            lines.append(layout.more(f"and {hidden:,} more"))
    return [*lines, "", f"Also: {', '.join(without_room)}."] if without_room else lines
