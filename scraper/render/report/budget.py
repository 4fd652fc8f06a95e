"""Shortens a report to a couple of screens, giving up the least important first."""

from collections.abc import Callable
from typing import NamedTuple

from scraper.render.report.chapters import URGENT, Chapter, Entry, by_scope

MOST_LINES = 200
_FEW_ENTRIES = 3

# An entry's lines, with or without its members and its text diff.
Layout = Callable[[Entry, bool], list[str]]


class Printed(NamedTuple):
    """The lines of a chapter's first entries."""

    chapter: Chapter
    entries: list[list[str]]

    @property
    def hidden(self) -> int:
        return sum(len(entry.changes) for entry in self.chapter.entries[len(self.entries) :])


def fitted(
    chapters: list[Chapter], layout: Layout, room: int | None, heading: int
) -> tuple[list[Printed], bool]:
    """The chapters in at most `room` lines, and whether anything is left out.

    A chapter that shows any entry takes `heading` lines of its own.
    """

    def printed(chapter: Chapter, whole: bool = False) -> Printed:
        return Printed(chapter, [layout(entry, whole) for entry in chapter.entries])

    def excess() -> int:
        return sum(heading + sum(map(len, part.entries)) for part in parts if part.entries) - (room or 0)

    def trim(places: list[int], fewest: int, keep_public: bool = False) -> None:
        for place in places:
            over, (chapter, entries) = excess(), parts[place]
            public = sum(entry.changes[0].public for entry in chapter.entries) if keep_public else 0
            while over > 0 and len(entries) > max(fewest, public):
                over -= len(entries.pop())

    parts = [printed(chapter, whole=True) for chapter in chapters]
    if room is None or excess() <= 0:
        return parts, False
    parts = [printed(chapter) for chapter in chapters]
    last_first = list(enumerate(chapters))[::-1]
    urgent = [place for place, chapter in last_first if chapter.title in URGENT]
    others = [place for place, chapter in last_first if chapter.title not in URGENT]
    trim(others, _FEW_ENTRIES)
    trim(urgent, _FEW_ENTRIES, keep_public=True)
    for place in urgent:
        if excess() > 0:
            parts[place] = printed(by_scope(chapters[place]))
            trim([place], _FEW_ENTRIES, keep_public=True)
    trim(others, 0)
    trim(urgent, _FEW_ENTRIES)
    trim(urgent, 1)
    return parts, True


def unlisted(parts: list[Printed]) -> str:
    """Names the chapters for which there was no room at all."""
    titles = [f"{part.chapter.title} ({part.chapter.size:,})" for part in parts if not part.entries]
    return f"Also: {', '.join(titles)}." if titles else ""
