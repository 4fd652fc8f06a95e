"""Writes a report as text, Markdown or HTML.

Start at `render`. `chapters.py` orders the changes, `wording.py` has the words that all formats share, and
`budget.py` shortens a long report. `for_ci.py` has the formats of CI services.
"""

from scraper.changes.records import Report
from scraper.changes.render.as_html import as_html
from scraper.changes.render.as_markdown import as_markdown
from scraper.changes.render.as_text import as_text


def render(report: Report, format: str, *, full: bool = False, colour: bool = False) -> str:
    """Return a report in the format `text`, `markdown` or `html`.

    Text and Markdown are shortened to about 200 lines unless `full` is set, and Markdown then has only
    the changes to the API.
    """
    if format == "text":
        return as_text(report, full=full, colour=colour)
    return as_markdown(report, full=full, only_api=not full) if format == "markdown" else as_html(report)
