"""Renders the result of `history` as text, Markdown or HTML."""

from urllib.parse import quote

from scraper.commands.history.as_html import as_html
from scraper.commands.history.records import HistoryResult, Timeline
from scraper.commands.history.wording import RELEASE_HEADS, chosen, entries, headline, notes, release_rows
from scraper.formats import markdown
from scraper.formats.markdown import code_span, escaped, link, paragraph
from scraper.formats.terminal import BOLD, DIM, GREEN, RED, YELLOW, Styler, table
from scraper.text import printable

_COLOURS = {"added": GREEN, "back": GREEN, "removed": RED, "deprecated": YELLOW, "present": DIM}


def render(result: HistoryResult, format: str, *, full: bool = False, colour: bool = False) -> str:
    """Return the result in the format `text`, `markdown` or `html`.

    The first two are shortened unless `full`.
    """
    if format == "text":
        return as_text(result, full=full, colour=colour)
    return as_markdown(result, full=full) if format == "markdown" else as_html(result)


def as_text(result: HistoryResult, *, full: bool, colour: bool) -> str:
    styler = Styler(colour)
    lines = [styler.style(headline(result), BOLD)]
    if result.name is None:
        lines += ["", *table(RELEASE_HEADS, release_rows(result), styler)]
    timelines, rest = chosen(result, full=full)
    releases = [row.release for row in result.releases]
    for timeline in timelines:
        lines += ["", *_text_timeline(timeline, releases, styler)]
    closing = [styler.style(rest, DIM)] if rest else []
    closing += [styler.style(f"Note: {note}", YELLOW) for note in notes(result)]
    return "\n".join([*lines, *([""] if closing else []), *closing, ""])


def _text_timeline(timeline: Timeline, releases: list[str], styler: Styler) -> list[str]:
    width = max(map(len, releases))
    lines = [f"{styler.style(timeline.name, BOLD)}  {styler.style(timeline.signature)}".rstrip()]
    for entry in entries(timeline, releases):
        level = entry.level and styler.style(
            f"[{entry.level}] ", RED if entry.level == "breaking" else YELLOW
        )
        what = styler.style(f"{entry.what:10}", _COLOURS.get(entry.what, ""))
        release, remark = styler.style(entry.release.ljust(width)), styler.style(entry.remark)
        lines.append(f"  {release}  {what}  {level}{remark}".rstrip())
        marks = ("- ", "+ ") if entry.old and entry.new else ("", "")
        for mark, text, code in zip(marks, (entry.old, entry.new), (RED, GREEN), strict=True):
            lines += [" " * (width + 6) + styler.style(mark + text, code)] if text else []
    return lines


def as_markdown(result: HistoryResult, *, full: bool) -> str:
    blocks = [f"# {_text(headline(result))}"]
    if result.name is None:
        rows = [
            [f"{c:,}" if isinstance(c, int) else _text(c or "") for c in row] for row in release_rows(result)
        ]
        blocks.append(markdown.table([list(RELEASE_HEADS), *rows]))
    timelines, rest = chosen(result, full=full)
    urls = {row.release: row.url for row in result.releases}
    for timeline in timelines:
        blocks += _markdown_timeline(timeline, urls)
    blocks += [paragraph(_text(sentence)) for sentence in (rest, *notes(result)) if sentence]
    return printable("\n\n".join(blocks)) + "\n"


def _markdown_timeline(timeline: Timeline, urls: dict[str, str]) -> list[str]:
    rows = [["release", "event", "level", "what"]]
    for entry in entries(timeline, list(urls)):
        declarations = " → ".join(code_span(text, in_table=True) for text in (entry.old, entry.new) if text)
        what = "<br>".join(filter(None, [_text(entry.remark), declarations]))
        rows.append([_text(entry.release), entry.what, entry.level, what])
    title = code_span(timeline.name)
    if timeline.link:
        title = link(title, urls[timeline.last] + quote(timeline.link, safe="/#"))
    return list(filter(None, [f"## {title}", code_span(timeline.signature), markdown.table(rows)]))


def _text(text: str) -> str:
    return escaped(" ".join(printable(text).split()))
