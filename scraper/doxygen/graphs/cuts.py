"""Which files Doxygen draws in an include graph that is over DOT_GRAPH_MAX_NODES or MAX_DOT_GRAPH_DEPTH."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

# Each file's includes, in the order of its source.
Neighbours = Mapping[str, Sequence[str]]


class Extent(NamedTuple):
    """The most nodes and the greatest depth that a site's graphs show. Its limits can be no lower."""

    nodes: int
    depth: int


def nearest(root: str, neighbours: Neighbours, most: int, among: Container[str] | None = None) -> list[str]:
    """The root and what it leads to, breadth first, as Doxygen fills a graph of at most so many nodes."""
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
    """Each way in which the two limits can leave a graph of `size` nodes."""
    depth = depths(root, neighbours)
    for limit in {max(each, extent.depth) for each in depth.values()}:
        shown = nearest(root, neighbours, max(size, extent.nodes), {n for n in depth if depth[n] <= limit})
        if len(shown) == size:
            yield shown


def depths(root: str, neighbours: Neighbours) -> dict[str, int]:
    """As Doxygen measures them: depth first, and a shorter way to a file does not reach what it includes."""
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
