"""Gives a graph's nodes ids that don't depend on how Doxygen numbered or ordered them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

# An edge is its tail, its head, and whatever else tells it from another edge.
Arrow = tuple[int, int, Any]

# Each round looks one edge further. The limit keeps the work linear in the size of the graph.
_MOST_ROUNDS = 24


def unique_ids(names: Sequence[str], details: Sequence[Any], arrows: Sequence[Arrow]) -> list[str]:
    """Return the names with their repeats numbered, as in `x` and `x (2)`.

    Nodes of the same name are numbered in the order of their `details`, and then of their neighbours.
    """
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    keys = list(zip(names, details, strict=True))
    ranks: Sequence[Any] = _refined(_ranked(keys), arrows) if arrows else keys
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
    """Replace each key by its position among the sorted, distinct keys."""
    rank = {key: position for position, key in enumerate(sorted(set(keys)))}
    return [rank[key] for key in keys]


def _refined(ranks: list[int], arrows: Sequence[Arrow]) -> list[int]:
    """Return the nodes' sort positions (`ranks`), with ties broken by the positions of their neighbours.

    Nodes that stay tied can swap ids with no effect.
    """
    for _ in range(_MOST_ROUNDS):
        sizes = Counter(ranks)
        if len(sizes) == len(ranks):
            break
        around: list[list[tuple[bool, int, Any]]] = [[] for _ in ranks]
        tied_to_tied = []
        for tail, head, detail in arrows:
            tail_tied, head_tied = sizes[ranks[tail]] > 1, sizes[ranks[head]] > 1
            if tail_tied:
                around[tail].append((True, ranks[head], detail))
            if head_tied:
                around[head].append((False, ranks[tail], detail))
            if tail_tied and head_tied:
                tied_to_tied.append(tail)
        refined = _ranked([(rank, tuple(sorted(near))) for rank, near in zip(ranks, around, strict=True)])
        if not tied_to_tied:
            return refined
        if max(refined) + 1 == len(sizes):
            # No tie was broken: put one node first, and the next round ranks its neighbours by it.
            chosen = min(tied_to_tied, key=refined.__getitem__)
            refined = _ranked([(rank, node != chosen) for node, rank in enumerate(refined)])
        ranks = refined
    return ranks
