"""Builds the rows and sentences that all the output formats of `history` share."""

from typing import NamedTuple

from scraper.commands.history.records import Event, HistoryResult, Timeline
from scraper.grouping import grouped
from scraper.text import counted, some_of

RELEASE_HEADS = (
    *("release", "date", "Doxygen", "files", "MB", "symbols"),
    *("added", "changed", "deprecated", "removed", "breaking"),
)
_MOST_TIMELINES = 40


class Entry(NamedTuple):
    """One printed line of a symbol's or file's history.

    `old` and `new` are declarations, set only if the line should show them. `event` is null for a line that
    only tells a state.
    """

    release: str
    what: str
    level: str = ""
    remark: str = ""
    old: str = ""
    new: str = ""
    event: Event | None = None


def release_rows(result: HistoryResult) -> list[tuple[int | str | None, ...]]:
    """Return a table row for each release, with the columns that `RELEASE_HEADS` names."""
    return [
        (
            *(
                row.release + " (withdrawn)" * row.withdrawn,
                row.built or (row.date and row.date[:10]),
                row.generator,
                row.files,
                -(-row.size // 10**6),
            ),
            *(row.symbols, row.added, row.changed, row.deprecated, row.removed, row.breaking),
        )
        for row in result.releases
    ]


def entries(timeline: Timeline, releases: list[str]) -> list[Entry]:
    """Return the lines to print for one symbol's or file's history, in release order.

    They show its changes, and states such as `unknown` for a release in which its page can't be read.
    """
    found = [_entry(event, timeline) for event in timeline.events]
    if timeline.may_be_older:
        found.insert(0, Entry(timeline.since, "present", remark="since this release or earlier"))
    if timeline.deprecated and not any(entry[:2] == (timeline.deprecated, "deprecated") for entry in found):
        found.append(Entry(timeline.deprecated, "deprecated", remark=timeline.advice or ""))
    if timeline.removed and not any(entry[:2] == (timeline.removed, "removed") for entry in found):
        found.append(Entry(timeline.removed, "removed"))
    found += [
        Entry(release, "unknown", remark="its page is missing or can't be read") for release in timeline.gaps
    ]
    if not timeline.removed and releases[-1] not in (timeline.last, *timeline.gaps):
        remark = f"last shown in {timeline.last}, but not known to be gone"
        found.append(Entry(releases[-1], "unlisted", remark=remark))
    return sorted(found, key=lambda entry: releases.index(entry.release))


def _entry(event: Event, timeline: Timeline) -> Entry:
    what: str = "deprecated" if event.rule == "deprecated" else event.change
    if what == "added" and event.release != timeline.since:
        what = "back"
    is_current = what == "deprecated" and event.release == timeline.deprecated
    detail = timeline.advice if is_current else event.detail
    remarks = [
        f"with {event.within}" if event.within else detail,
        event.after and f"since {event.after}",
    ]
    level = (
        "breaking" if event.breaking else {"safe": "", "breaking": "not public"}.get(event.level, event.level)
    )
    old, new = event.old or "", event.new or ""
    if old == new or timeline.kind == "include" or (not (old and new) and timeline.signature in (old, new)):
        old = new = ""
    return Entry(event.release, what, level, ", ".join(filter(None, remarks)), old, new, event)


def chosen(result: HistoryResult, *, full: bool) -> tuple[list[Timeline], str]:
    """Return the histories of symbols and files to print, and a sentence about those that are left out.

    If there are many and `full` is false, only the first is printed, and some that were deprecated or changed
    by themselves rather than with their class, enum or file.
    """
    timelines = result.symbols
    if full or len(timelines) <= _MOST_TIMELINES:
        return timelines, ""
    first, *others = timelines
    eventful = [each for each in others if each.deprecated or any(not event.within for event in each.events)]
    shown = [first, *eventful[: _MOST_TIMELINES - 1]]
    rest = [f"{len(eventful) + 1 - len(shown):,} more with events"] if len(eventful) >= len(shown) else []
    rest += (
        [f"{len(others) - len(eventful):,} without events of their own"]
        if len(others) > len(eventful)
        else []
    )
    return shown, f"Not shown: {' and '.join(rest)}. --full or --format html shows all."


def headline(result: HistoryResult) -> str:
    first, last = result.releases[0].release, result.releases[-1].release
    span = f"{counted(len(result.releases), 'release')}, " + (
        f"{first} to {last}" if first != last else first
    )
    return f"{result.name} in {result.project}: {span}" if result.name else f"{result.project}: {span}"


def notes(result: HistoryResult) -> list[str]:
    """Return notes on unreadable pages, and on releases that show no code or that their source dropped."""
    marked = {
        "Withdrawn by the source": [row.release for row in result.releases if row.withdrawn],
        "No page shows any code, so nothing is known of": [
            row.release for row in result.releases if row.is_gap
        ],
    }
    sentences = [f"{words}: {some_of(releases)}." for words, releases in marked.items() if releases]
    return sentences + _notes_on_pages(result)


def _notes_on_pages(result: HistoryResult) -> list[str]:
    """Return sentences that name the missing or unreadable pages.

    There are none if those pages affect no symbol or file that the user asked about.
    """
    first = result.releases[0].release
    if result.symbols and not any(t.gaps or (t.may_be_older and t.since != first) for t in result.symbols):
        return []
    by_pages = grouped(result.releases, lambda row: some_of(row.unreadable, 3))
    names = {pages: some_of([row.release for row in rows]) for pages, rows in by_pages.items() if pages}
    return [f"Missing or unreadable in {releases}: {pages}." for pages, releases in names.items()]
