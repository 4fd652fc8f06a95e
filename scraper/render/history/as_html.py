"""The answer of `history` as one page. Its script searches the symbols and draws their timelines."""

from urllib.parse import quote

from scraper.model.history import HistoryResult
from scraper.render.history.wording import RELEASE_HEADS, entries, notes, release_rows
from scraper.render.html import html_page
from scraper.text import printable

_STACKED = ("added", "changed", "deprecated", "removed")


def as_html(result: HistoryResult) -> str:
    releases = [row.release for row in result.releases]
    number = {release: at for at, release in enumerate(releases)}
    # Most lines of most timelines are alike, so each is listed once and referred to by its position.
    lines: dict[tuple[int | str, ...], int] = {}
    symbols = [
        (
            *map(printable, (timeline.name, timeline.signature)),
            quote(timeline.page, safe="/#"),
            number[timeline.last],
            [
                lines.setdefault((number[entry.release], *map(printable, entry[1:-1]), entry[-1]), len(lines))
                for entry in entries(timeline, releases)
            ],
        )
        for timeline in result.symbols
    ]
    data = {
        "releases": [(printable(row.release), row.url) for row in result.releases],
        "lines": list(lines),
        "symbols": symbols,
    }
    return html_page(
        "history",
        result=result,
        data=data,
        notes=notes(result),
        heads=RELEASE_HEADS,
        rows=release_rows(result),
        stacked=_STACKED,
        tallest=max(sum(getattr(row, key) or 0 for key in _STACKED) for row in result.releases) or 1,
    )
