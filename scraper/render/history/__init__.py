"""The answer of `history` in one of the formats."""

from scraper.model.history import HistoryResult


def render(result: HistoryResult, format: str, *, full: bool = False, colour: bool = False) -> str:
    """`format` is `text`, `markdown` or `html`. The first two keep a long answer short unless `full`."""
    if format == "text":
        from scraper.render.history.as_text import as_text

        return as_text(result, full=full, colour=colour)
    if format == "markdown":
        from scraper.render.history.as_markdown import as_markdown

        return as_markdown(result, full=full)
    from scraper.render.history.as_html import as_html

    return as_html(result)
