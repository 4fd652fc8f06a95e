"""Seeded C++ libraries whose includes are random, with the odd cycle."""

import random

from scraper.model.graphs import INCLUDE_KINDS
from scraper.model.links import stem_of

STANDARD = ["vector", "string", "map", "cmath", "memory", "utility", "array", "set", "list", "deque"]
GRAPHS = {"HAVE_DOT": "YES", "DOT_IMAGE_FORMAT": "svg", "DOT_CLEANUP": "NO", "DIRECTORY_GRAPH": "NO"}


def library(seed, headers=24, sources=8):
    """Texts by their paths. Every file has another length, and its includes in no order."""
    dice = random.Random(seed)
    paths = [f"{dice.choice(['core', 'util', 'net/io'])}/Part_{number}.hpp" for number in range(headers)]
    files = {}
    for at, path in enumerate([*paths, *(f"src/unit{number}.cpp" for number in range(sources))]):
        earlier = paths if dice.random() < 0.1 else paths[:at]
        lines = [
            f'#include "{other}"' for other in dice.sample(earlier, min(len(earlier), dice.randrange(5)))
        ]
        lines += [f"#include <{name}>" for name in dice.sample(STANDARD, dice.randrange(3))]
        dice.shuffle(lines)
        lines += [f"extern int v{at}_{line};" for line in range(dice.randrange(1, 40))]
        files[path] = "\n".join([f"#ifndef GUARD_{at}", f"#define GUARD_{at}", *lines, "#endif", ""])
    return files


def include_graphs(graphs):
    return {stem_of(graph.path): graph for graph in graphs if graph.kind in INCLUDE_KINDS}


def named(graph):
    """A graph's nodes and edges by their names."""
    names = {node.id: node.name for node in graph.nodes}
    edges = graph.edges and sorted(
        (names[edge.source] or "", names[edge.target] or "") for edge in graph.edges
    )
    return sorted(name or "" for name in names.values()), edges
