"""A report as text in one of the formats."""

import msgspec

from scraper.errors import UsageError
from scraper.model.changes import Report


def render(report: Report, format: str, *, full: bool = False, colour: bool = False) -> str:
    """`text` and `markdown` keep to about 200 lines unless `full`. Only `text` has `colour`."""
    if format == "json":
        return msgspec.json.format(msgspec.json.encode(report)).decode() + "\n"
    if format == "text":
        from scraper.render.report.as_text import as_text

        return as_text(report, full=full, colour=colour)
    if format == "markdown":
        from scraper.render.report.as_markdown import as_markdown

        return as_markdown(report, full=full)
    if format == "html":
        from scraper.render.report.as_html import as_html

        return as_html(report)
    raise UsageError(f"no format is called {format!r}; the formats are text, json, markdown and html")
