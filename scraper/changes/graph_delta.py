"""Reads a site's graphs, and finds the nodes and edges that two versions of a graph do not share."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Raw, Struct
from msgspec.json import Decoder, decode

from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.topics import Place, Topic, plain_name, topic
from scraper.cxx.spacing import squeezed
from scraper.model.graphs import Edge, Graph, GraphKind, Node
from scraper.model.links import site_of, stem_of
from scraper.sites.site import Site

NODE_ADDED = Rule("node-added", "safe", "A graph has a new node.")
NODE_REMOVED = Rule("node-removed", "safe", "A graph lost a node.")
EDGE_ADDED = Rule("edge-added", "safe", "A graph has a new edge.")
EDGE_REMOVED = Rule("edge-removed", "safe", "A graph lost an edge.")

_DRAWINGS = (".map", ".cmapx", ".dot", ".svg")


class _NodeLink(Struct, gc=False):
    href: str | None


class GraphRow(Struct, gc=False):
    """A row of `graphs.jsonl` whose nodes and edges are decoded only on demand, since most never are."""

    path: str
    kind: GraphKind
    root: str
    nodes: Raw
    edges: Raw

    @property
    def has_edges(self) -> bool:
        """Whether the graph's edges are known."""
        return self.edges != Raw(b"null")

    def linked_pages(self) -> set[Topic]:
        """Return the page that the graph is drawn for, and the pages that its nodes link to."""
        own = topic(self.path)
        nodes = decode(self.nodes, type=list[_NodeLink])
        return {own, *((own[0], topic(node.href)[1]) for node in nodes if node.href)}

    def graph(self) -> Graph:
        """Decode the nodes and the edges."""
        nodes, edges = decode(self.nodes, type=list[Node]), decode(self.edges, type=list[Edge] | None)
        return Graph(self.path, self.kind, self.root, nodes, edges)


class Graphs:
    """The graphs that Doxygen drew for a site, each known by its path without subfolders or extension."""

    def __init__(self, site: Site) -> None:
        rows = Decoder(GraphRow).decode_lines(site.dataset("graphs"))
        self._rows: dict[Topic | None, GraphRow] = {plain_name(row.path): row for row in rows}
        files = site.raw_files.items()
        drawings = (
            (path, plain_name(f.place)) for path, f in files if f.place and f.place.endswith(_DRAWINGS)
        )
        self._names: dict[str | None, Topic] = {path: name for path, name in drawings if name in self._rows}

    def name_of(self, path: str | None) -> Topic | None:
        """Return the name of the graph that the file at `path` draws, or None if the file draws none."""
        return self._names.get(path)

    def row(self, name: Topic | None) -> GraphRow | None:
        return self._rows.get(name)


def graph_edits(old: Graph, new: Graph) -> Iterator[tuple[Node, Change]]:
    """Yield a change for each node that came or went, and for each such edge between nodes that stayed.

    Each change comes with its node, or with the node at which its edge starts.
    """
    if (old.nodes, old.edges) == (new.nodes, new.edges):
        return
    are_named = all(node.name or node.href for node in (*old.nodes, *new.nodes))
    names = {
        node: _node_identity(node) if are_named or node.href else "" for node in (*old.nodes, *new.nodes)
    }
    old_names, new_names = ({node.id: names[node] for node in graph.nodes} for graph in (old, new))
    nodes = {name: node for node, name in names.items()}
    was, now = Counter(old_names.values()), Counter(new_names.values())
    for rule, surplus in ((NODE_REMOVED, was - now), (NODE_ADDED, now - was)):
        for node in map(nodes.__getitem__, surplus):
            detail = "node" if node_name(node) else "node without a link"
            yield node, rule.change("graph", node_name(node) or "unlinked", detail=detail)
    if old.edges is None or new.edges is None:
        return
    before, after = (
        Counter((ends[edge.source], ends[edge.target], squeezed(edge.label or "")) for edge in edges)
        for edges, ends in ((old.edges, old_names), (new.edges, new_names))
    )
    for rule, changed in ((EDGE_REMOVED, before - after), (EDGE_ADDED, after - before)):
        for source, target, label in changed:
            if was[source] == now[source] and was[target] == now[target]:
                name = " -> ".join(node_name(nodes[end]) or new.root for end in (source, target))
                detail = f"{new.kind} edge" + (f" ({label})" if label else "")
                yield nodes[source], rule.change("graph", name, detail=detail)


def identities(graph: Graph) -> set[str]:
    """Return a key for each node that has a link or a text, by which to find it in another graph."""
    return {_node_identity(node) for node in graph.nodes if node.href or node.label}


def node_name(node: Node) -> str | None:
    return node.name or node.href


def node_place(graph: Graph, node: Node) -> Place:
    """Return the page and the anchor that a node links to, or the graph's own page if it has no link."""
    page, _, anchor = (node.href or graph.path).partition("#")
    return (site_of(graph.path), topic(page)[1]), anchor


@lru_cache(maxsize=16384)
def _node_identity(node: Node) -> str:
    """Return what identifies a node in both versions of a graph: its link, or else its name.

    A link is steadier than the node's text, which may be wrapped or qualified otherwise, and which an image
    map lacks.
    """
    if not node.href:
        return f" {squeezed(node.name or '')}"
    target, _, anchor = node.href.partition("#")
    return f"{stem_of(target)}#{anchor}"
