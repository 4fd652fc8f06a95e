"""The include graph in the formats of graph tools: DOT and GraphML."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec import structs

from scraper.doxygen.graphs.dot import quoted
from scraper.model.includes import FileCost, IncludesResult
from scraper.text import printable

_FIGURES = FileCost.__struct_fields__[1:]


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
    return {key: value for key, value in structs.asdict(cost).items() if isinstance(value, int)}


def _outside(result: IncludesResult) -> dict[str, list[str]]:
    """An outside header is drawn only when it was asked about."""
    files = {cost.file for cost in result.files}
    return {h.name: h.included_by for h in result.outside if h.name in result.about and h.name not in files}


def _edges(result: IncludesResult) -> list[tuple[str, str]]:
    leaving = [(file, name) for name, files in _outside(result).items() for file in files]
    return [(edge.source, edge.target) for edge in result.edges] + leaving
