"""Writes the result of `history` as one HTML page. Its script draws the chart, the counts and the list."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from scraper.commands.history.records import HistoryResult, Timeline
from scraper.commands.history.wording import RELEASE_HEADS, Entry, entries, notes, release_rows
from scraper.formats.html_page import PageLink, html_page, key_endings
from scraper.model.links import site_of
from scraper.text import printable

_FIGURES = ("breaking", "added", "changed", "deprecated", "removed")
_FACTS = RELEASE_HEADS.index("added")


def as_html(result: HistoryResult, links: Sequence[PageLink] = (), reports: Mapping[str, str] = {}) -> str:
    """Return the page. In an exported site it has `links` at its top, and `reports` by release."""
    releases = [row.release for row in result.releases]
    number = {release: at for at, release in enumerate(releases)}
    # Most lines of most timelines are alike, so each is listed once and referred to by its position.
    lines: dict[tuple[object, ...], int] = {}
    counted: set[tuple[object, ...]] = set()

    def line_of(entry: Entry, timeline: Timeline) -> int:
        figures, event = _figures(entry), entry.event
        # As in `diff`, the same change to namesakes in several files counts once.
        change = event and (event.release, event.rule, event.old, event.new, event.detail)
        identity = change, timeline.name, site_of(timeline.page)
        counts = bool(event and not event.within and identity not in counted)
        if counts:
            counted.add(identity)
        is_main = counts and timeline.kind not in ("file", "include")
        main = tuple(each for each in figures if is_main or (counts and each in ("breaking", "risky")))
        line = number[entry.release], *map(printable, entry[1:-1]), figures, main
        return lines.setdefault(line, len(lines))

    endings = key_endings([(each.name, (each.signature, each.file)) for each in result.symbols])
    symbols = [
        (
            *map(printable, (timeline.name, ending, timeline.signature, timeline.file or "")),
            timeline.link and quote(timeline.link, safe="/#"),
            number[timeline.last],
            [line_of(entry, timeline) for entry in entries(timeline, releases)],
        )
        for timeline, ending in zip(result.symbols, endings, strict=True)
    ]
    data = {
        "releases": [
            (printable(row.release), row.url, reports.get(row.release), row.added is not None)
            for row in result.releases
        ],
        "figures": _FIGURES,
        "lines": list(lines),
        "symbols": symbols,
    }
    return html_page(
        __package__,
        "history",
        links,
        result=result,
        data=data,
        notes=notes(result),
        heads=RELEASE_HEADS[:_FACTS],
        rows=[row[:_FACTS] for row in release_rows(result)],
    )


def _figures(entry: Entry) -> tuple[str, ...]:
    """Return the figures of a release that a line is an instance of, such as `removed` and `breaking`."""
    event = entry.event
    if event is None:
        return (entry.what,) if entry.what in _FIGURES else ()
    level = ("breaking",) if event.breaking else ("risky",) if event.public and event.level == "risky" else ()
    return {"back": "added", "renamed": "changed"}.get(entry.what, entry.what), *level
