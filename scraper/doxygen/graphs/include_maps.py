"""Gives an include map the edges and the names that it lacks, from the includes that the pages list."""

import sys
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from msgspec import structs

from scraper.doxygen.graphs.cuts import Neighbours, cuts, nearest
from scraper.model.graphs import UNLINKED, Edge, Graph, Node, subject_stem
from scraper.model.links import stem_of
from scraper.model.sourcefiles import Include
from scraper.text import counted, some_of

# Put before the name of a header that the site lacks, which could else be taken for a file's path.
_OUTSIDE = "<"


class _Disagreement(Exception):
    pass


class PageIncludes:
    """What the pages of one Doxygen site say about includes."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}
        self._included: dict[str, list[str]] = defaultdict(list)
        self._included_files: dict[str, list[str]] = defaultdict(list)
        self._includers: dict[str, list[str]] = defaultdict(list)
        self._file_at = lru_cache(None)(lambda href: self._files.get(stem_of(href)))

    def add_page(self, page: str, file: str) -> None:
        self._files[stem_of(page)] = file

    def add_include(self, row: Include) -> None:
        included = row.target or _OUTSIDE + row.include
        if included not in self._included[row.file]:
            self._included[row.file].append(included)
            if row.target:
                self._included_files[row.file].append(row.target)
                self._includers[row.target].append(row.file)

    def completed(self, graph: Graph) -> Graph:
        """The graph with all that the pages can add. Where they don't fit it, it says so instead."""
        root = self._files.get(subject_stem(graph.path))
        nodes = [
            structs.replace(node, name=root) if root and _is_root(node, graph) else node
            for node in graph.nodes
        ]
        if graph.edges_from == "svg":
            return structs.replace(graph, nodes=nodes)
        try:
            if root is None:
                raise _Disagreement(f"the site has no readable page of {graph.root}")
            return self._from_map(structs.replace(graph, nodes=nodes), root)
        except _Disagreement as disagreement:
            return structs.replace(graph, nodes=nodes, disagreement=str(disagreement))

    def _from_map(self, graph: Graph, root: str) -> Graph:
        nodes = graph.nodes
        if all(node.href for node in nodes):
            # Old versions of Doxygen leave what has no link out of a map, even its root.
            nodes = [*nodes, Node(UNLINKED, None, None, root)]
        ids, others = self._ids_of_files(nodes)
        if root not in ids:
            raise _Disagreement(f"the map does not tell which node is {root}")
        if graph.kind == "includes":
            neighbours = self._included if others else self._included_files
            outside = _outside_shown(root, neighbours, ids, len(others))
        else:
            _check_includers(root, self._includers, ids, len(others))
            outside = []
        names = self._by_includers(graph.edges, ids, others, outside)
        ids.update(zip(names.values(), names, strict=True))
        edges = [
            Edge(source, ids[included])
            for file, source in ids.items()
            for included in self._included.get(file, ())
            if included in ids
        ]
        if graph.edges and set(graph.edges) != set(edges):
            raise _Disagreement("the map has other edges than the pages have includes")
        nodes = [
            Node(node.id, None, node.href, names[node.id][1:]) if node.id in names else node for node in nodes
        ]
        return Graph(
            graph.path, graph.kind, graph.root, nodes, graph.edges or edges, graph.edges_from or "includes"
        )

    def _ids_of_files(self, nodes: list[Node]) -> tuple[dict[str, str], list[str]]:
        """The id of each of the site's files, and the ids of the other nodes."""
        ids, others = {}, []
        for node in nodes:
            file = self._file_at(node.href) if node.href else node.name
            if file in ids:
                raise _Disagreement(f"two nodes of the map are {file}")
            if file:
                ids[file] = node.id
            # A link through a tag file has the tag file's name and a `$` in front.
            elif node.href and "$" not in node.href:
                raise _Disagreement(f"the site has no readable page of {node.name or node.href}")
            else:
                others.append(node.id)
        return ids, others

    def _by_includers(
        self, edges: list[Edge] | None, ids: dict[str, str], others: list[str], outside: list[str]
    ) -> dict[str, str]:
        """Which outside header each of the `others` is. Nodes with the same edges can swap with no effect."""
        if not edges:
            return dict(zip(others, sorted(outside), strict=True))
        drawn, listed = defaultdict(set), defaultdict(set)
        for edge in edges:
            drawn[edge.target].add(edge.source)
        for file, node in ids.items():
            for included in self._included.get(file, ()):
                listed[included].add(node)
        return dict(
            zip(
                sorted(others, key=lambda node: sorted(drawn[node])),
                sorted(outside, key=lambda name: (sorted(listed[name]), name)),
                strict=True,
            )
        )


def _is_root(node: Node, graph: Graph) -> bool:
    return not node.href and node.name == graph.root


def _outside_shown(root: str, neighbours: Neighbours, files: Collection[str], count: int) -> list[str]:
    """The `count` outside headers of the graph that has just these files."""
    size = len(files) + count
    reached = nearest(root, neighbours, size + 1)
    fitting = {
        frozenset(shown).difference(files)
        for shown in ([reached] if len(reached) <= size else cuts(root, neighbours, size))
        if len(shown) == size and {name for name in shown if name[0] != _OUTSIDE} == set(files)
    }
    if len(fitting) > 1:
        raise _Disagreement("the graph is cut, and the pages don't tell which unlinked nodes it kept")
    if not fitting:
        everything = nearest(root, neighbours, sys.maxsize)
        _check_reached(files, everything)
        if left_out := [name for name in everything if name[0] != _OUTSIDE and name not in files]:
            raise _Disagreement(f"the map lacks {some_of(left_out, 3)}, and no cut explains that")
        listed = counted(len(everything) - len(files), "outside header")
        raise _Disagreement(f"the map has {counted(count, 'unlinked node')} where the pages have {listed}")
    return list(fitting.pop())


def _check_includers(root: str, includers: Neighbours, files: Collection[str], others: int) -> None:
    """The pages don't have the order in which Doxygen met a file's includers, so any deep cut may be its."""
    _check_reached(files, nearest(root, includers, len(files), files))
    if others:
        raise _Disagreement(f"the map has {counted(others, 'unlinked node')} that the pages don't have")
    if left_out := [file for file in includers.get(root, ()) if file not in files]:
        raise _Disagreement(f"the map lacks {some_of(left_out, 3)}, and no cut explains that")


def _check_reached(files: Collection[str], reached: list[str]) -> None:
    if unreached := sorted(set(files).difference(reached)):
        raise _Disagreement(f"by the pages, no include leads to {some_of(unreached, 3)}")
