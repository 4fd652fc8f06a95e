"""Shortens a report to a couple of screens, giving up the least important first."""

from collections.abc import Callable
from typing import NamedTuple

from scraper.model.changes import Change
from scraper.render.report.chapters import Chapter

MOST_LINES = 200
_FEWEST_ENTRIES = 3

# An entry's lines, with or without its members and its text diff.
Layout = Callable[[list[Change], bool], list[str]]


class Printed(NamedTuple):
    chapter: Chapter
    entries: list[list[str]]

    @property
    def hidden(self) -> int:
        return sum(map(len, self.chapter.entries[len(self.entries) :]))


def fitted(chapters: list[Chapter], layout: Layout, room: int | None) -> tuple[list[Printed], bool]:
    """Each chapter's lines in at most `room` lines for all, and whether anything is left out."""
    whole = [Printed(chapter, [layout(entry, True) for entry in chapter.entries]) for chapter in chapters]
    if room is None or _size(whole) <= room:
        return whole, False
    brief = [Printed(chapter, [layout(entry, False) for entry in chapter.entries]) for chapter in chapters]
    excess = _size(brief) - room
    for printed in reversed(brief):
        while excess > 0 and len(printed.entries) > _FEWEST_ENTRIES:
            excess -= len(printed.entries.pop())
    return brief, True


def _size(chapters: list[Printed]) -> int:
    return sum(len(lines) for printed in chapters for lines in printed.entries)
