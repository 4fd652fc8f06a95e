"""The answer of `includes` as one page. Its script draws the table, the neighbours and the chains."""

from msgspec import structs

from scraper.model.includes import IncludesResult
from scraper.model.sourcefiles import is_translation_unit
from scraper.render.html import html_page
from scraper.render.includes.wording import headline
from scraper.text import printable

_BARS = 10
_MEASURES = {
    "added_lines": "the lines they add",
    "sources": "the sources they rebuild",
    "dependants": "dependants",
}


def as_html(result: IncludesResult) -> str:
    numbers = {cost.file: number for number, cost in enumerate(result.files)}
    measure = next((key for key in _MEASURES if any(getattr(cost, key) for cost in result.files)), None)
    about = [*result.about, *([result.map.root] if result.map else [])]
    graph = {
        "files": [(printable(cost.file), *structs.astuple(cost)[1:]) for cost in result.files],
        "edges": [(numbers[edge.source], numbers[edge.target]) for edge in result.edges],
        "outside": [(printable(h.name), [numbers[file] for file in h.included_by]) for h in result.outside],
        "about": [numbers[file] for file in about if file in numbers],
    }
    return html_page(
        "includes",
        result=result,
        headline=headline(result),
        graph=graph,
        numbers=numbers,
        measure=measure,
        measure_words=_MEASURES.get(measure or ""),
        bars=[cost for cost in result.files[:_BARS] if measure and getattr(cost, measure)],
        sources=sum(is_translation_unit(cost.file) for cost in result.files),
        lines=sum(cost.lines or 0 for cost in result.files),
    )
