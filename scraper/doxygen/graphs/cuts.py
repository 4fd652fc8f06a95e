"""Which files Doxygen draws in an include graph that is over its limit of nodes or of depth."""

from collections.abc import Container, Iterator, Mapping, Sequence

# Each file's includes, in the order of its source.
Neighbours = Mapping[str, Sequence[str]]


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


def cuts(root: str, neighbours: Neighbours, size: int) -> Iterator[list[str]]:
    """Each way in which DOT_GRAPH_MAX_NODES and MAX_DOT_GRAPH_DEPTH can leave a graph of `size` nodes."""
    depths = _depths(root, neighbours)
    for limit in sorted(set(depths.values())):
        shown = nearest(root, neighbours, size, {node for node, depth in depths.items() if depth <= limit})
        if len(shown) == size:
            yield shown


def _depths(root: str, neighbours: Neighbours) -> dict[str, int]:
    """As Doxygen measures them: depth first, and a shorter way to a file does not reach what it includes."""
    depths = {root: 0}
    stack = [iter(neighbours.get(root, ()))]
    while stack:
        node = next(stack[-1], None)
        if node is None:
            stack.pop()
        elif node in depths:
            depths[node] = min(depths[node], len(stack))
        else:
            depths[node] = len(stack)
            stack.append(iter(neighbours.get(node, ())))
    return depths
