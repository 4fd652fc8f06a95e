"""The answer of `includes` in one of the formats."""

from scraper.model.includes import IncludesResult
from scraper.render.includes.as_html import as_html
from scraper.render.includes.as_text import as_text
from scraper.render.includes.graph_files import as_dot, as_graphml


def render(result: IncludesResult, format: str, *, full: bool = False, colour: bool = False) -> str:
    """`format` is `text`, `dot`, `graphml` or `html`. `full` and `colour` are for `text`."""
    if format == "text":
        return as_text(result, full=full, colour=colour)
    return {"dot": as_dot, "graphml": as_graphml, "html": as_html}[format](result)
