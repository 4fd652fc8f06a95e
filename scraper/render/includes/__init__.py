"""The answer of `includes` in one of the formats."""

from scraper.model.includes import IncludesResult


def render(result: IncludesResult, format: str, *, full: bool = False, colour: bool = False) -> str:
    """`format` is `text`, `dot`, `graphml` or `html`. `full` and `colour` are for `text`."""
    if format == "text":
        from scraper.render.includes.as_text import as_text

        return as_text(result, full=full, colour=colour)
    if format == "html":
        from scraper.render.includes.as_html import as_html

        return as_html(result)
    from scraper.render.includes.graph_files import as_dot, as_graphml

    return as_dot(result) if format == "dot" else as_graphml(result)
