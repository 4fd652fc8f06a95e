"""Names for a graph's nodes that don't depend on how the nodes were numbered or ordered."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

# Tail, head, and whatever else tells one edge from another.
Link = tuple[int, int, Any]

# Each round looks one edge further. The limit keeps the work linear in the size of the graph.
_MOST_ROUNDS = 24


def unique_names(names: Sequence[str], details: Sequence[Any], links: Sequence[Link]) -> list[str]:
    """Number the repeats of a name (`x`, `x (2)`), ordered by their details, then by their neighbours."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    keys = list(zip(names, details, strict=True))
    ranks: Sequence[Any] = _settled(_ranked(keys), links) if links else keys
    unique = list(names)
    seen = dict.fromkeys(taken, 0)
    for node in sorted(range(len(names)), key=ranks.__getitem__):
        name = names[node]
        seen[name] += 1
        if seen[name] > 1:
            while (numbered := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            unique[node] = numbered
    return unique


def _ranked(keys: Sequence[Any]) -> list[int]:
    rank = {key: position for position, key in enumerate(sorted(set(keys)))}
    return [rank[key] for key in keys]


def _settled(ranks: list[int], links: Sequence[Link]) -> list[int]:
    """Colour refinement. Nodes that are still tied afterwards can swap names with no effect."""
    for _ in range(_MOST_ROUNDS):
        sizes = Counter(ranks)
        if len(sizes) == len(ranks):
            break
        around: list[list[tuple[bool, int, Any]]] = [[] for _ in ranks]
        tangled = []
        for tail, head, detail in links:
            tail_tied, head_tied = sizes[ranks[tail]] > 1, sizes[ranks[head]] > 1
            if tail_tied:
                around[tail].append((True, ranks[head], detail))
            if head_tied:
                around[head].append((False, ranks[tail], detail))
            if tail_tied and head_tied:
                tangled.append(tail)
        refined = _ranked([(rank, tuple(sorted(near))) for rank, near in zip(ranks, around, strict=True)])
        if not tangled:
            return refined
        if max(refined) + 1 == len(sizes):
            # Look-alikes that are joined to look-alikes: single one out, and its neighbours follow.
            chosen = min(tangled, key=refined.__getitem__)
            refined = _ranked([(rank, node != chosen) for node, rank in enumerate(refined)])
        ranks = refined
    return ranks
