"""Renders the result of `includes` as text, DOT, GraphML or HTML."""

import textwrap
from collections.abc import Sequence
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec import structs

from scraper.commands.includes.records import IncludesResult, WholeGraph
from scraper.doxygen.graphs.dot import quoted
from scraper.formats.html_page import PageLink, html_page
from scraper.formats.terminal import BOLD, DIM, Styler, table, with_notes
from scraper.model.sourcefiles import FileCost, is_translation_unit
from scraper.text import counted, printable

_MOST_FILES = 20
_MOST_CYCLES = 10
_WIDTH = 110
_BARS = 10
_MEASURES = {
    "added_lines": "the lines they add",
    "sources": "the sources they rebuild",
    "dependants": "dependants",
}
_FIGURES = FileCost.__struct_fields__[1:]


def render(result: IncludesResult, format: str, *, full: bool = False, colour: bool = False) -> str:
    """Return the result in the format `text`, `dot`, `graphml` or `html`.

    Only text uses `full` and `colour`.
    """
    if format == "text":
        return as_text(result, full=full, colour=colour)
    return {"dot": as_dot, "graphml": as_graphml, "html": as_html}[format](result)


def as_text(result: IncludesResult, *, full: bool, colour: bool) -> str:
    styler = Styler(colour)
    lines = [styler.style(f"{result.site}: {headline(result)}", BOLD)]
    if result.chain:
        lines += [styler.style(f"  {'-> ' if at else '   '}{file}") for at, file in enumerate(result.chain)]
    elif result.chain is None:
        is_whole = full or bool(result.question or result.map)
        lines += _files(result, styler, None if is_whole else _MOST_FILES)
        lines += _cycles(result.cycles, styler, None if full else _MOST_CYCLES)
        if result.outside and (result.question == "of" or result.map):
            lines += ["", styler.style(f"Outside the site ({len(result.outside):,})", BOLD)]
            names = ", ".join(header.name for header in result.outside)
            lines += [
                styler.style(f"  {line}") for line in textwrap.wrap(names, _WIDTH, break_on_hyphens=False)
            ]
    return with_notes(lines, result.notes, styler)


def _files(result: IncludesResult, styler: Styler, most: int | None) -> list[str]:
    """Return a table of up to `most` files, with how many lines each adds to a build and how many include it.

    The files that the user asked about are left out.
    """
    costs = [cost for cost in result.files if cost.file not in result.about]
    if not result.edges_from:
        return ["", *(styler.style(f"  {cost.file}") for cost in costs)]
    if not costs:
        return []
    heads = ("adds lines", "sources", "dependants", "direct", "lines", "file")
    lines = ["", *table(heads, [_cells(cost) for cost in costs[:most]], styler)]
    if most and len(costs) > most:
        lines.append(
            styler.style(f"  and {len(costs) - most:,} more; --full or --format html shows all", DIM)
        )
    return lines


def _cells(cost: FileCost) -> tuple[int | str | None, ...]:
    return cost.added_lines, cost.sources, cost.dependants, cost.direct, cost.lines, cost.file


def _cycles(cycles: list[list[str]], styler: Styler, most: int | None) -> list[str]:
    if not cycles:
        return []
    lines = ["", styler.style(f"Cycles ({len(cycles):,})", BOLD)]
    for cycle in cycles[:most]:
        chain = " -> ".join([*cycle, cycle[0]]) if len(cycle) > 1 else f"{cycle[0]} includes itself"
        lines.append(styler.style(f"  {chain}"))
    if most and len(cycles) > most:
        lines.append(styler.style(f"  and {len(cycles) - most:,} more", DIM))
    return lines


def as_html(result: IncludesResult, links: Sequence[PageLink] = ()) -> str:
    """Return the page. In an exported site it has `links` at its top."""
    whole = result.whole or WholeGraph(
        files=result.files, edges=result.edges, outside=result.outside, pages={}
    )
    numbers = {cost.file: number for number, cost in enumerate(whole.files)}
    measure = next((key for key in _MEASURES if any(getattr(cost, key) for cost in result.files)), None)
    about = [*result.about, *([result.map.root] if result.map else [])]
    graph = {
        "files": [(printable(cost.file), *structs.astuple(cost)[1:]) for cost in whole.files],
        "pages": [quote(whole.pages.get(cost.file, "")) if whole.url else "" for cost in whole.files],
        "url": whole.url,
        "edges": [(numbers[edge.source], numbers[edge.target]) for edge in whole.edges],
        "outside": [(printable(h.name), [numbers[file] for file in h.included_by]) for h in whole.outside],
        "about": [printable(file if file in numbers else f"<{file}>") for file in about],
        "answer": [numbers[cost.file] for cost in result.files] if result.question else None,
        "within": "" if result.whole or not (result.question or result.map) else " shown here",
    }
    return html_page(
        __package__,
        "includes",
        links,
        result=result,
        headline=headline(result),
        graph=graph,
        measure=measure,
        measure_words=_MEASURES.get(measure or ""),
        bars=[cost for cost in result.files[:_BARS] if measure and getattr(cost, measure)],
        sources=sum(is_translation_unit(cost.file) for cost in result.files),
        lines=sum(cost.lines or 0 for cost in result.files),
    )


def as_dot(result: IncludesResult) -> str:
    lines = [f"digraph {_id(result.site)} {{", "  rankdir=LR;", "  node [shape=box];"]
    for cost in result.files:
        figures = ", ".join(f"{key}={value}" for key, value in _figures(cost).items())
        lines.append(f"  {_id(cost.file)} [{figures}];" if figures else f"  {_id(cost.file)};")
    lines += [f"  {_id(name)} [style=dashed];" for name in _outside(result)]
    lines += [f"  {_id(source)} -> {_id(target)};" for source, target in _edges(result)]
    return "\n".join([*lines, "}\n"])


def as_graphml(result: IncludesResult) -> str:
    document = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for key in _FIGURES:
        SubElement(document, "key", {"id": key, "for": "node", "attr.name": key, "attr.type": "long"})
    graph = SubElement(document, "graph", edgedefault="directed")
    for cost in [*result.files, *map(FileCost, _outside(result))]:
        node = SubElement(graph, "node", id=printable(cost.file))
        for key, value in _figures(cost).items():
            SubElement(node, "data", key=key).text = str(value)
    for source, target in _edges(result):
        SubElement(graph, "edge", source=printable(source), target=printable(target))
    indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(document, encoding="unicode")}\n'


def _id(name: str) -> str:
    return quoted(printable(name))


def _figures(cost: FileCost) -> dict[str, int]:
    """Return a file's numbers, such as its lines and the files that include it, by name and only if known."""
    return {key: value for key, value in structs.asdict(cost).items() if isinstance(value, int)}


def _outside(result: IncludesResult) -> dict[str, list[str]]:
    """Return the headers outside the site that the question names, each with the files that include it.

    No other header from outside the site is drawn.
    """
    files = {cost.file for cost in result.files}
    return {h.name: h.included_by for h in result.outside if h.name in result.about and h.name not in files}


def _edges(result: IncludesResult) -> list[tuple[str, str]]:
    leaving = [(file, name) for name, files in _outside(result).items() for file in files]
    return [(edge.source, edge.target) for edge in result.edges] + leaving


def headline(result: IncludesResult) -> str:
    """Return the answer in one sentence, without a full stop."""
    others = [cost for cost in result.files if cost.file not in result.about]
    files = counted(len(others), "file")
    sources = counted(sum(is_translation_unit(cost.file) for cost in others), "source")
    if result.question == "why":
        source, target = result.about
        if not result.chain:
            return f"{source} does not reach {target}"
        return f"{source} reaches {target} by {counted(len(result.chain) - 1, 'include')}"
    if result.question == "of":
        lines = sum(cost.lines or 0 for cost in others)
        return f"{result.about[0]} pulls in {files}" + (f" with {counted(lines, 'line')}" if lines else "")
    if result.question == "dependants":
        return f"{result.about[0]} is pulled in by {files}, {sources} among them"
    includes = counted(len(result.edges), "include")
    if result.map:
        nodes = (
            f"The map of {result.map.root} has {files} and {counted(result.map.unlinked, 'unlinked node')}"
        )
        return f"{nodes}, with {includes} among the files" if result.edges_from else nodes
    return f"{files}, {sources} among them, with {includes} of one another"
