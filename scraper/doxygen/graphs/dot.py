"""A drawing as sorted DOT text, and as a `Graph`."""

from functools import lru_cache

from scraper.doxygen.graphs.node_ids import unique_names
from scraper.doxygen.graphs.svg import Drawing, Look
from scraper.model.graphs import Edge, Graph, Node, graph_kind, hierarchy_root, site_link

# Doxygen lays these out from the base class or the callee, and turns the arrowheads round.
_DRAWN_BACKWARDS = ("included-by", "inheritance", "hierarchy", "collaboration", "callers")
_LONGEST_NAME = 200
# dot refuses a longer quoted string, but joins strings with `+`.
_LONGEST_STRING = 2000


def node_names(drawing: Drawing) -> list[str]:
    """A name for each node, made from its label."""
    return unique_names([_name(look) for look in drawing.nodes], drawing.nodes, drawing.edges)


def to_dot(drawing: Drawing, names: list[str]) -> bytes:
    """One line a node and one an edge, so that a line diff shows what was added."""
    quoted = [_quoted(name) for name in names]
    nodes = [
        f"  {text}{_node_attributes(look, name)};\n"
        for name, text, look in zip(names, quoted, drawing.nodes, strict=True)
    ]
    edges = [
        f"  {quoted[tail]} -> {quoted[head]}{_edge_attributes(look)};\n" for tail, head, look in drawing.edges
    ]
    # The SVG does not say which nodes a cluster holds, so a cluster is only its label and link.
    clusters = [f"  subgraph {{ graph{_node_attributes(look, '')}; }}\n" for look in drawing.clusters]
    caption = f"  label={_quoted(chr(10).join(drawing.caption))};\n" if drawing.caption else ""
    head = (
        f"digraph {_quoted(drawing.title)} {{\n{caption}  node [shape=box, style=filled, fillcolor=white];\n"
    )
    return "".join([head, *sorted(clusters), *sorted(nodes), *sorted(edges), "}\n"]).encode()


def to_graph(drawing: Drawing, names: list[str], path: str) -> Graph:
    kind = graph_kind(path)
    nodes = [_node(name, look) for name, look in sorted(zip(names, drawing.nodes, strict=True))]
    if kind in _DRAWN_BACKWARDS:
        joins = [(names[head], names[tail], look.lines) for tail, head, look in drawing.edges]
    else:
        joins = [(names[tail], names[head], look.lines) for tail, head, look in drawing.edges]
    edges = [
        Edge(source, target, "\n".join(map(str.strip, lines)) or None)
        for source, target, lines in sorted(joins)
    ]
    return Graph(
        path, kind, hierarchy_root(nodes, edges) if kind == "hierarchy" else drawing.title, nodes, edges
    )


@lru_cache(maxsize=8192)
def _name(look: Look) -> str:
    return look.label[:_LONGEST_NAME]


@lru_cache(maxsize=8192)
def _node(name: str, look: Look) -> Node:
    return Node(name, look.label, site_link(look.href))


@lru_cache(maxsize=8192)
def _node_attributes(look: Look, name: str) -> str:
    label = "\n".join(look.lines)
    return _attributes(
        look,
        label="" if "".join(look.lines) == name else label,
        shape="" if look.shape == "box" else look.shape or "plaintext",
        fillcolor="" if look.fill == "white" else look.fill,
    )


@lru_cache(maxsize=1024)
def _edge_attributes(look: Look) -> str:
    return _attributes(look, label="\n".join(look.lines))


def _attributes(look: Look, **more: str) -> str:
    values = more | {
        "URL": look.href,
        "tooltip": look.tooltip,
        "color": "" if look.color == "black" else look.color,
        "style": look.dashes and ("dotted" if look.dashes == "1,5" else "dashed"),
        "comment": look.image,
    }
    text = ", ".join(f"{key}={_quoted(value)}" for key, value in values.items() if value)
    return f" [{text}]" if text else ""


@lru_cache(maxsize=8192)
def _quoted(text: str) -> str:
    pieces = (text[start : start + _LONGEST_STRING] for start in range(0, len(text) or 1, _LONGEST_STRING))
    escaped = (piece.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for piece in pieces)
    return " + ".join(f'"{piece}"' for piece in escaped)
