"""The answer of `history` in one of the formats."""

from scraper.model.history import HistoryResult
from scraper.render.history.as_html import as_html
from scraper.render.history.as_markdown import as_markdown
from scraper.render.history.as_text import as_text


def render(result: HistoryResult, format: str, *, full: bool = False, colour: bool = False) -> str:
    """`format` is `text`, `markdown` or `html`. The first two keep a long answer short unless `full`."""
    if format == "text":
        return as_text(result, full=full, colour=colour)
    return as_markdown(result, full=full) if format == "markdown" else as_html(result)
