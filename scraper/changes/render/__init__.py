"""A report as text in one of the formats."""

from scraper.changes.records import Report
from scraper.changes.render.as_html import as_html
from scraper.changes.render.as_markdown import as_markdown
from scraper.changes.render.as_text import as_text


def render(report: Report, format: str, *, full: bool = False, colour: bool = False) -> str:
    """`format` is `text`, `markdown` or `html`. The first two keep to about 200 lines unless `full`."""
    if format == "text":
        return as_text(report, full=full, colour=colour)
    return as_markdown(report, full=full) if format == "markdown" else as_html(report)
