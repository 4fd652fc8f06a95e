"""Makes the SVG files that show the graphs of a normalized site.

Such a file has no layout, which would be noise. It holds its graph as DOT text, and a script draws that.
"""

import posixpath
from collections.abc import Mapping
from functools import lru_cache
from html import escape
from operator import attrgetter
from urllib.parse import quote

from scraper.cxx.qualified_names import bare_name, qualified, split_scope
from scraper.doxygen.graphs.dot import DRAWN_BACKWARDS, quoted
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.model.graphs import Edge, Graph, Node
from scraper.model.links import way_to_top
from scraper.model.members import BaseClass
from scraper.text import printable

SCRIPT = "draw_graph.js"
_OPENING = '<svg xmlns="http://www.w3.org/2000/svg" class="gitiles-scraper"'
_INCOMPLETE = "This is drawn from an image map, which does not tell every name and arrow."


def is_drawing_file(content: bytes) -> bool:
    return content.startswith(_OPENING.encode())


def drawing_of_dot(path: str, dot: str) -> bytes:
    """Return the SVG file for `path` that draws this DOT text. Where no script runs, it shows the text."""
    text = printable(dot).replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;")
    pre = f'<pre xmlns="http://www.w3.org/1999/xhtml">\n{text}</pre>'
    return _file(path, f'<foreignObject width="100%" height="100%">{pre}</foreignObject>')


def drawing_of_picture(path: str, picture: str) -> bytes:
    """Return the SVG file for `path` that shows the picture beside it, for a graph that is only a picture."""
    return _file(path, f'<image href="{escape(quote(posixpath.basename(picture)))}"/>')


def dot_of_map(graph: Graph, bases: Mapping[str, tuple[BaseClass, ...]]) -> str:
    """Return DOT text for a graph that was read from an image map. `bases` has those of each class."""
    nodes, edges = graph.nodes, graph.edges
    if graph.kind in ("inheritance", "hierarchy") and any(node.name in bases for node in nodes):
        nodes, edges = _with_base_classes(nodes, bases)
    top = way_to_top(graph.path)
    lines = [_node_line(node, top, node.name == graph.root and not node.href) for node in nodes]
    ends = attrgetter("target", "source") if graph.kind in DRAWN_BACKWARDS else attrgetter("source", "target")
    arrows = [f"  {quoted(tail)} -> {quoted(head)};\n" for tail, head in set(map(ends, edges or ()))]
    is_whole = all(node.name for node in nodes) and (edges is not None or len(nodes) == 1)
    caption = "" if is_whole else f"  label={quoted(_INCOMPLETE)};\n"
    return "".join(["digraph {\n", caption, *sorted(lines), *sorted(arrows), "}\n"])


@lru_cache(maxsize=8192)
def _node_line(node: Node, top: str, is_root: bool) -> str:
    values = {
        "label": "" if node.name == node.id else node.name or "…",
        "URL": top + node.href if node.href and "$" not in node.href else "",
        "fillcolor": "grey" if is_root else "",
    }
    attributes = ", ".join(f"{key}={quoted(value)}" for key, value in values.items() if value)
    return f"  {quoted(node.id)} [{attributes}];\n"


def _with_base_classes(
    nodes: list[Node], bases: Mapping[str, tuple[BaseClass, ...]]
) -> tuple[list[Node], list[Edge]]:
    """Return the named classes of a graph with their direct bases, and the edges between them.

    A map does not name a class that has no page, and before Doxygen 1.9.7 it has no edges.
    """
    named = {node.name: Node(node.name, None, node.href, node.name) for node in nodes if node.name}
    edges = []
    for name in list(named):
        for base in bases.get(name, ()):
            template = qualified(split_scope(base.name)[0], bare_name(base.name))
            target = template if template in named and base.name not in named else base.name
            named.setdefault(target, Node(target, None, None, target))
            edges.append(Edge(name, target))
    return list(named.values()), edges


def _file(path: str, content: str) -> bytes:
    arrows = "back" if graph_kind(path) in DRAWN_BACKWARDS else "forward"
    script = f'<script href="{way_to_top(path)}{SCRIPT}"/>'
    return (
        f'{_OPENING} data-arrows="{arrows}" width="640" height="320">\n{content}\n{script}\n</svg>\n'.encode()
    )
