"""Turns a drawing from an SVG into sorted text in Graphviz's DOT language, or into a `Graph`."""

from functools import lru_cache
from operator import attrgetter

from msgspec import structs

from scraper.doxygen.graphs.kinds import graph_kind, has_root_node, hierarchy_root, site_link
from scraper.doxygen.graphs.node_ids import unique_ids
from scraper.doxygen.graphs.svg import Appearance, Drawing
from scraper.model.graphs import Edge, Graph, Node

# Doxygen lays these out from the base class or the callee, and turns the arrowheads round.
DRAWN_BACKWARDS = ("included-by", "inheritance", "hierarchy", "collaboration", "callers")
_LONGEST_ID = 200
# dot refuses a longer quoted string, but joins strings with `+`.
_LONGEST_STRING = 2000


def node_ids(drawing: Drawing) -> list[str]:
    """Return a unique id for each node of a graph, made from the text in its box."""
    return unique_ids([_id(appearance) for appearance in drawing.nodes], drawing.nodes, drawing.edges)


def to_dot(drawing: Drawing, ids: list[str]) -> bytes:
    """Return a drawing as DOT text, with a line for each node and edge so that it diffs well."""
    texts = [quoted(node_id) for node_id in ids]
    nodes = [
        f"  {text}{_node_attributes(appearance, node_id)};\n"
        for node_id, text, appearance in zip(ids, texts, drawing.nodes, strict=True)
    ]
    edges = [
        f"  {texts[tail]} -> {texts[head]}{_edge_attributes(appearance)};\n"
        for tail, head, appearance in drawing.edges
    ]
    # The SVG does not say which nodes a cluster holds, so a cluster is only its label and link.
    clusters = [
        f"  subgraph {{ graph{_node_attributes(appearance, '')}; }}\n" for appearance in drawing.clusters
    ]
    caption = f"  label={quoted(chr(10).join(drawing.caption))};\n" if drawing.caption else ""
    head = (
        f"digraph {quoted(drawing.title)} {{\n{caption}  node [shape=box, style=filled, fillcolor=white];\n"
    )
    return "".join([head, *sorted(clusters), *sorted(nodes), *sorted(edges), "}\n"]).encode()


def to_graph(drawing: Drawing, ids: list[str], path: str) -> Graph:
    """Return a drawing as a `Graph`. `ids` come from `node_ids`, and `path` tells the kind of graph."""
    kind = graph_kind(path)
    nodes = list(map(_node, ids, drawing.nodes))
    if nodes and has_root_node(kind) and not nodes[0].href:
        nodes[0] = structs.replace(nodes[0], name=drawing.title or nodes[0].label)
    nodes.sort(key=attrgetter("id"))
    if kind in DRAWN_BACKWARDS:
        joins = [(ids[head], ids[tail], appearance.lines) for tail, head, appearance in drawing.edges]
    else:
        joins = [(ids[tail], ids[head], appearance.lines) for tail, head, appearance in drawing.edges]
    edges = [
        Edge(source, target, "\n".join(map(str.strip, lines)) or None)
        for source, target, lines in sorted(joins)
    ]
    root = hierarchy_root(nodes, edges) if kind == "hierarchy" else drawing.title
    return Graph(path, kind, root, nodes, edges, "svg")


@lru_cache(maxsize=8192)
def _id(appearance: Appearance) -> str:
    return appearance.label[:_LONGEST_ID]


@lru_cache(maxsize=8192)
def _node(node_id: str, appearance: Appearance) -> Node:
    return Node(node_id, appearance.label, site_link(appearance.href))


@lru_cache(maxsize=8192)
def _node_attributes(appearance: Appearance, node_id: str) -> str:
    label = "\n".join(appearance.lines)
    return _attributes(
        appearance,
        label="" if "".join(appearance.lines) == node_id else label,
        shape="" if appearance.shape == "box" else appearance.shape or "plaintext",
        fillcolor="" if appearance.fill == "white" else appearance.fill,
    )


@lru_cache(maxsize=1024)
def _edge_attributes(appearance: Appearance) -> str:
    return _attributes(appearance, label="\n".join(appearance.lines))


def _attributes(appearance: Appearance, **more: str) -> str:
    values = more | {
        "URL": appearance.href,
        "tooltip": appearance.tooltip,
        "color": "" if appearance.color == "black" else appearance.color,
        "style": appearance.dashes and ("dotted" if appearance.dashes == "1,5" else "dashed"),
        "comment": appearance.image,
    }
    text = ", ".join(f"{key}={quoted(value)}" for key, value in values.items() if value)
    return f" [{text}]" if text else ""


@lru_cache(maxsize=8192)
def quoted(text: str) -> str:
    """Return text as a quoted DOT string."""
    pieces = (text[start : start + _LONGEST_STRING] for start in range(0, len(text) or 1, _LONGEST_STRING))
    escaped = (piece.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for piece in pieces)
    return " + ".join(f'"{piece}"' for piece in escaped)
