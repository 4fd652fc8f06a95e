"""Gives an include graph's image map the edges and names that it lacks, from the includes that pages list.

An "outside" header is one that the site does not document, such as `vector`. Its node has no link.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property

from msgspec import structs

from scraper.doxygen.graphs.cuts import Extent, Neighbours, cuts, depths, nearest
from scraper.doxygen.graphs.kinds import subject_stem
from scraper.model.graphs import UNLINKED, Edge, Graph, Node
from scraper.model.links import stem_of
from scraper.model.sourcefiles import Include
from scraper.text import counted, some_of

# This prefix marks the name of an outside header, which could otherwise be taken for a file's path.
_OUTSIDE = "<"


class _Disagreement(Exception):
    """An image map does not fit the includes that the pages list. The message says how."""


class PageIncludes:
    """Completes include graphs from the includes that the pages of one Doxygen site list.

    `files` maps each page and listing to its source file. `graphs` are all include graphs of the site, which
    show how large Doxygen lets a graph grow.
    """

    def __init__(self, files: dict[str, str], includes: Iterable[Include], graphs: Iterable[Graph]) -> None:
        self._files = {stem_of(page): file for page, file in files.items()}
        self._file_at = cache(lambda href: self._files.get(stem_of(href)))
        self._graphs = graphs
        self._included: dict[str, list[str]] = defaultdict(list)
        self._included_files: dict[str, list[str]] = defaultdict(list)
        self._includers: dict[str, list[str]] = defaultdict(list)
        self._outside: set[str] = set()
        for file, included in dict.fromkeys((r.file, r.target or _OUTSIDE + r.include) for r in includes):
            self._included[file].append(included)
            if included[0] == _OUTSIDE:
                self._outside.add(included)
            else:
                self._included_files[file].append(included)
                self._includers[included].append(file)

    def completed(self, graph: Graph) -> Graph:
        """Return the graph with the edges and names that the pages can add.

        If the pages don't fit the graph, its `disagreement` says why instead.
        """
        root = self._files.get(subject_stem(graph.path))
        if root and root != graph.root:
            renamed = [structs.replace(n, name=root) if _is_root(n, graph) else n for n in graph.nodes]
            graph = structs.replace(graph, nodes=renamed)
        if graph.edges_from == "svg":
            return graph
        try:
            if root is None:
                raise _Disagreement(f"the site has no readable page of {graph.root}")
            return self._from_map(graph, root)
        except _Disagreement as disagreement:
            return structs.replace(graph, disagreement=str(disagreement))

    def _from_map(self, graph: Graph, root: str) -> Graph:
        """Complete a graph that was read from an image map, or raise `_Disagreement`."""
        nodes = graph.nodes
        if all(node.href for node in nodes):
            # Old versions of Doxygen leave what has no link out of a map, even its root.
            nodes = [*nodes, Node(UNLINKED, None, None, root)]
        ids, others = self._ids_of_files(nodes)
        if root not in ids:
            raise _Disagreement(f"the map does not tell which node is {root}")
        if graph.kind == "includes":
            choices = self._outside_shown(root, ids, len(others))
        else:
            _check_includers(root, self._includers, ids, len(others))
            choices = [[]]
        fitting = []
        for outside in choices:
            placed = self._placed(outside, others, graph.edges, ids)
            edges = self._edges(ids | placed)
            if not graph.edges or set(graph.edges) == set(edges):
                fitting.append((placed, edges))
        if not fitting:
            raise _Disagreement("the map has other edges than the pages have includes")
        if len(fitting) > 1:
            raise _Disagreement("the graph is cut, and the pages don't tell which unlinked nodes it kept")
        placed, edges = fitting[0]
        names = {node: name[1:] for name, node in (ids | placed).items() if name[0] == _OUTSIDE}
        nodes = [Node(n.id, None, n.href, names[n.id]) if n.id in names else n for n in nodes]
        origin = graph.edges_from or "includes"
        return Graph(graph.path, graph.kind, graph.root, nodes, graph.edges or edges, origin)

    def _outside_shown(self, root: str, files: Collection[str], count: int) -> list[list[str]]:
        """Return each set of `count` undocumented headers that Doxygen could have drawn beside `files`."""
        # An old map has only the nodes with links, and so does not tell how many its graph has.
        has_outside = count or not self._outside.isdisjoint(files)
        neighbours, size = self._included if has_outside else self._included_files, len(files) + count
        everything = nearest(root, neighbours, sys.maxsize)
        drawings: Iterable[list[str]] = [everything]
        if len(everything) > size:
            drawings = cuts(root, neighbours, size, self._extent if count else self._extent._replace(nodes=0))
        fitting = {
            rest
            for shown in drawings
            if len(shown) == size
            and self._outside.issuperset(rest := frozenset(shown).difference(files))
            and len(rest) == count
        }
        if fitting:
            return list(map(sorted, fitting))
        _check_reached(files, everything)
        _check_shown(files, [name for name in everything if name[0] != _OUTSIDE])
        listed = counted(len(everything) - len(files), "outside header")
        raise _Disagreement(f"the map has {counted(count, 'unlinked node')} where the pages have {listed}")

    @cached_property
    def _extent(self) -> Extent:
        """Return the most nodes and the greatest depth that the site's include graphs show."""
        nodes = depth = 0
        for graph in self._graphs:
            if graph.kind == "includes" and (root := self._files.get(subject_stem(graph.path))):
                known = depths(root, self._included)
                linked = (known.get(self._file_at(node.href) or "", 0) for node in graph.nodes if node.href)
                # A graph of N nodes is at least as deep as the Nth file in order of depth.
                by_count = sorted(known.values())[: len(graph.nodes)]
                nodes, depth = max(nodes, len(graph.nodes)), max([depth, *linked, *by_count])
        return Extent(nodes, depth)

    def _edges(self, ids: dict[str, str]) -> list[Edge]:
        return [
            Edge(source, ids[included])
            for file, source in ids.items()
            for included in self._included.get(file, ())
            if included in ids
        ]

    def _ids_of_files(self, nodes: list[Node]) -> tuple[dict[str, str], list[str]]:
        """Return the node id of each file that the map names, and the ids of the map's other nodes."""
        ids, others = {}, []
        for node in nodes:
            file = self._file_at(node.href) if node.href else node.name
            # A link into another project's site has its tag file's name and a `$` in front.
            if node.href and "$" in node.href:
                file = self._outside_named(node.name or node.href)
            if file in ids:
                raise _Disagreement(f"two nodes of the map are {file}")
            if file:
                ids[file] = node.id
            elif node.href:
                raise _Disagreement(f"the site has no readable page of {node.name or node.href}")
            else:
                others.append(node.id)
        return ids, others

    def _outside_named(self, name: str) -> str:
        """Return the one undocumented header whose path ends in `name`, or raise `_Disagreement`."""
        found = {each for each in self._outside if f"/{each[1:]}".endswith(f"/{name}")}
        if len(found) != 1:
            raise _Disagreement(f"the pages don't tell which include is {name} of another project")
        return found.pop()

    def _placed(
        self, outside: list[str], others: list[str], edges: list[Edge] | None, ids: dict[str, str]
    ) -> dict[str, str]:
        """Match each undocumented header with an unlinked node in `others`, and return the ids by header.

        Two headers with the same edges can swap their ids with no effect.
        """
        if edges:
            drawn, listed = defaultdict(list), defaultdict(list)
            for edge in edges:
                drawn[edge.target].append(edge.source)
            for file, node in ids.items():
                for included in self._included.get(file, ()):
                    listed[included].append(node)
            outside = sorted(outside, key=lambda name: sorted(listed[name]))
            others = sorted(others, key=lambda node: sorted(drawn[node]))
        return dict(zip(outside, others, strict=True))


def _is_root(node: Node, graph: Graph) -> bool:
    return not node.href and node.name == graph.root


def _check_includers(root: str, includers: Neighbours, files: Collection[str], others: int) -> None:
    """Raise `_Disagreement` if an included-by map does not fit the includes that the pages list.

    The pages don't tell in which order Doxygen met a file's includers, so only the direct ones must be shown.
    """
    _check_reached(files, nearest(root, includers, len(files), files))
    if others:
        raise _Disagreement(f"the map has {counted(others, 'unlinked node')} that the pages don't have")
    _check_shown(files, includers.get(root, ()))


def _check_shown(files: Collection[str], expected: Iterable[str]) -> None:
    if left_out := [file for file in expected if file not in files]:
        raise _Disagreement(f"the map lacks {some_of(left_out, 3)}, and no cut explains that")


def _check_reached(files: Collection[str], reached: list[str]) -> None:
    if unreached := sorted(set(files).difference(reached)):
        raise _Disagreement(f"by the pages, no include leads to {some_of(unreached, 3)}")
