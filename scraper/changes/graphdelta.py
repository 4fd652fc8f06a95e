"""Graphs as data: finding a side's rows, and the nodes and edges that two versions do not share."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from scraper.changes.records import Change
from scraper.changes.rules.table import change_by
from scraper.changes.topics import Place, Topic, plain_name, topic
from scraper.cxx.spacing import squeezed
from scraper.model.graphs import Graph, Node
from scraper.model.links import site_of, stem_of
from scraper.sites.site import Site

_DRAWINGS = (".map", ".cmapx", ".dot", ".svg")


class _Link(msgspec.Struct, gc=False):
    href: str | None


class _Links(msgspec.Struct):
    nodes: list[_Link]


class Graphs:
    """The rows of `graphs.jsonl`, decoded only when asked for."""

    def __init__(self, side: Site) -> None:
        self._lines = side.dataset("graphs")
        self._rows = {plain_name(path): row for path, row in _rows_of(self._lines)}
        files = side.raw_files.items()
        drawings = (
            (path, plain_name(f.place)) for path, f in files if f.place and f.place.endswith(_DRAWINGS)
        )
        self._names: dict[str | None, Topic] = {path: name for path, name in drawings if name in self._rows}

    def name_of(self, path: str | None) -> Topic | None:
        """The graph that a raw map or SVG belongs to."""
        return self._names.get(path)

    def row(self, name: Topic | None) -> bytes:
        """Empty if the side has no such graph."""
        return self._lines[self._rows[name]] if name in self._rows else b""

    def get(self, name: Topic | None) -> Graph | None:
        return msgspec.json.decode(self.row(name), type=Graph) if name in self._rows else None

    def linked(self, name: Topic | None) -> set[str]:
        """The links of its nodes, which are far quicker to read than its edges."""
        nodes = msgspec.json.decode(self.row(name), type=_Links).nodes if name in self._rows else ()
        return {node.href for node in nodes if node.href}

    def lacks_edges(self, name: Topic | None) -> bool:
        return b'"edges":null' in self.row(name)


def _rows_of(lines: bytes) -> Iterator[tuple[str, slice]]:
    """Each row's path, which is its first field, and its place. Copying out all the rows is slow."""
    start = 0
    while (end := lines.find(b"\n", start)) >= 0:
        path = lines[start + len(b'{"path":') : lines.index(b',"kind":', start)]
        yield msgspec.json.decode(path), slice(start, end)
        start = end + 1


def graph_edits(old: Graph, new: Graph) -> Iterator[tuple[Node, Change]]:
    """Each node that came or went, and each edge that did so between kept nodes, with its source."""
    are_named = all(node.name or node.href for node in (*old.nodes, *new.nodes))
    names = {node: node_identity(node) if are_named or node.href else "" for node in (*old.nodes, *new.nodes)}
    old_names, new_names = ({node.id: names[node] for node in graph.nodes} for graph in (old, new))
    nodes = {name: node for node, name in names.items()}
    was, now = Counter(old_names.values()), Counter(new_names.values())
    for verb, surplus in (("removed", was - now), ("added", now - was)):
        for node in map(nodes.__getitem__, surplus):
            detail = "node" if node_name(node) else "node without a link"
            yield node, change_by(f"node-{verb}", "graph", node_name(node) or "unlinked", detail=detail)
    if old.edges is None or new.edges is None:
        return
    before, after = (
        Counter((ends[edge.source], ends[edge.target], squeezed(edge.label or "")) for edge in edges)
        for edges, ends in ((old.edges, old_names), (new.edges, new_names))
    )
    for verb, changed in (("removed", before - after), ("added", after - before)):
        for source, target, label in changed:
            if was[source] == now[source] and was[target] == now[target]:
                name = " -> ".join(node_name(nodes[end]) or new.root for end in (source, target))
                detail = f"{new.kind} edge" + (f" ({label})" if label else "")
                yield nodes[source], change_by(f"edge-{verb}", "graph", name, detail=detail)


def node_name(node: Node) -> str | None:
    return node.name or node.href


def node_place(graph: Graph, node: Node) -> Place:
    """Where the node links to; one without a link stands for what the graph is about."""
    page, _, anchor = (node.href or graph.path).partition("#")
    return (site_of(graph.path), topic(page)[1]), anchor


@lru_cache(maxsize=16384)
def node_identity(node: Node) -> str:
    """A label may be wrapped or qualified otherwise, and a map has none; a link is steadier."""
    if not node.href:
        return f" {squeezed(node.name or '')}"
    target, _, anchor = node.href.partition("#")
    return f"{stem_of(target)}#{anchor}"
