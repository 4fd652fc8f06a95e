"""The answer of `history` as GitHub's Markdown."""

from urllib.parse import quote

from scraper.model.history import HistoryResult, Timeline
from scraper.model.markdown import code_span, escaped, link, paragraph, table
from scraper.render.history.wording import RELEASE_HEADS, chosen, entries, headline, notes, release_rows
from scraper.text import printable


def as_markdown(result: HistoryResult, *, full: bool) -> str:
    blocks = [f"# {_text(headline(result))}"]
    if result.name is None:
        rows = [
            [f"{c:,}" if isinstance(c, int) else _text(c or "") for c in row] for row in release_rows(result)
        ]
        blocks.append(table([list(RELEASE_HEADS), *rows]))
    timelines, rest = chosen(result, full=full)
    urls = {row.release: row.url for row in result.releases}
    for timeline in timelines:
        blocks += _timeline(timeline, urls)
    blocks += [paragraph(_text(sentence)) for sentence in (rest, *notes(result)) if sentence]
    return printable("\n\n".join(blocks)) + "\n"


def _timeline(timeline: Timeline, urls: dict[str, str]) -> list[str]:
    rows = [["release", "event", "level", "what"]]
    for entry in entries(timeline, list(urls)):
        declarations = " → ".join(code_span(text, in_table=True) for text in (entry.old, entry.new) if text)
        what = "<br>".join(filter(None, [_text(entry.remark), declarations]))
        rows.append([_text(entry.release), entry.what, entry.level, what])
    title = link(code_span(timeline.name), urls[timeline.last] + quote(timeline.page, safe="/#"))
    return list(filter(None, [f"## {title}", code_span(timeline.signature), table(rows)]))


def _text(text: str) -> str:
    return escaped(" ".join(printable(text).split()))
