"""Works out which files Doxygen draws when it cuts an include graph down to its limits.

The limits are DOT_GRAPH_MAX_NODES and MAX_DOT_GRAPH_DEPTH, whose values a site does not state.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

# This maps each file to its includes, in the order of its source.
Neighbours = Mapping[str, Sequence[str]]


class Extent(NamedTuple):
    """The most nodes and the greatest depth that a site's graphs show. Doxygen's limits can be no lower."""

    nodes: int
    depth: int


def nearest(root: str, neighbours: Neighbours, most: int, among: Container[str] | None = None) -> list[str]:
    """Return up to `most` files, breadth first from `root`, in the order in which Doxygen fills a graph.

    If `among` is given, only those files are visited.
    """
    order, seen = [root], {root}
    for node in order:
        for neighbour in neighbours.get(node, ()):
            if neighbour not in seen and (among is None or neighbour in among):
                seen.add(neighbour)
                order.append(neighbour)
        if len(order) >= most:
            break
    return order[:most]


def cuts(root: str, neighbours: Neighbours, size: int, extent: Extent) -> Iterator[list[str]]:
    """Yield each list of `size` files that Doxygen's node and depth limits could leave of `root`'s graph."""
    depth = depths(root, neighbours)
    for limit in {max(each, extent.depth) for each in depth.values()}:
        shown = nearest(root, neighbours, max(size, extent.nodes), {n for n in depth if depth[n] <= limit})
        if len(shown) == size:
            yield shown


def depths(root: str, neighbours: Neighbours) -> dict[str, int]:
    """Return each file's depth below `root`, as Doxygen measures it.

    Doxygen goes depth first. When it later finds a shorter way to a file, it corrects the depth of that file,
    but not of the files that this one includes.
    """
    depth = {root: 0}
    stack = [iter(neighbours.get(root, ()))]
    while stack:
        node = next(stack[-1], None)
        if node is None:
            stack.pop()
        elif node in depth:
            depth[node] = min(depth[node], len(stack))
        else:
            depth[node] = len(stack)
            stack.append(iter(neighbours.get(node, ())))
    return depth
