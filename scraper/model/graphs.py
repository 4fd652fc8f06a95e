"""A graph as data: a row of `graphs.jsonl`, and what a file's name tells about it."""

from typing import Literal

from msgspec import Struct

GraphKind = Literal[
    "includes",
    "included-by",
    "inheritance",
    "hierarchy",
    "collaboration",
    "calls",
    "callers",
    "folders",
    "other",
]
EdgeOrigin = Literal["svg", "map", "includes"]

INCLUDE_KINDS = ("includes", "included-by")
# The id of a map's node that has no link.
UNLINKED = "unlinked"


class Node(Struct, frozen=True, gc=False):
    """`id` is unique in its graph and made from the label or link. A map has no labels.

    `name` is a file's path or a qualified name, the same in every graph; null where nothing tells it.
    """

    id: str
    label: str | None
    href: str | None
    name: str | None = None


class Edge(Struct, frozen=True, gc=False):
    """`source` includes, derives from, uses or calls `target`. Both are ids of nodes."""

    source: str
    target: str
    label: str | None = None


class Graph(Struct, frozen=True, gc=False):
    """`path` is within `normalized/`; `edges` is null where the files don't tell.

    `disagreement` says why the pages could not give an include map its edges, or all of its names.
    """

    path: str
    kind: GraphKind
    root: str
    nodes: list[Node]
    edges: list[Edge] | None
    edges_from: EdgeOrigin | None = None
    disagreement: str | None = None
