"""Defines the records for the graphs that Doxygen draws, which are the rows of `graphs.jsonl`."""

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
# A node of an image map gets this id if it has no link.
UNLINKED = "unlinked"


class Node(Struct, frozen=True, gc=False):
    """One box of a graph, such as a file, a class or a function.

    - `id` is unique within the graph, and is made from the label or the link.
    - `label` is the text in the box. It is null if the graph was read from an image map, which has no text.
    - `href` is the page that the box links to, or null.
    - `name` is the file's path or the qualified name, and is the same in every graph. It is null if the site
      does not tell it.
    """

    id: str
    label: str | None
    href: str | None
    name: str | None = None


class Edge(Struct, frozen=True, gc=False):
    """One arrow of a graph: `source` includes, derives from, uses or calls `target`.

    `source` and `target` are ids of nodes. `label` is the text beside the arrow, or null.
    """

    source: str
    target: str
    label: str | None = None


class Graph(Struct, frozen=True, gc=False):
    """One graph that Doxygen drew, as a row of `graphs.jsonl`.

    - `path` is the graph's file within `normalized/`, and `kind` says what the graph shows.
    - `root` is the file, class, function or folder that the graph is about. For a `hierarchy` it is the id of
      a base class.
    - `nodes` are the boxes and `edges` the arrows. `edges` is null if the site does not tell them.
    - `edges_from` says where the edges were read: in the `svg`, in the image `map`, or in the `includes` that
      the pages list.
    - `disagreement` says why the pages could not supply the edges or all the names of an include graph's
      image map. It is null otherwise.
    """

    path: str
    kind: GraphKind
    root: str
    nodes: list[Node]
    edges: list[Edge] | None
    edges_from: EdgeOrigin | None = None
    disagreement: str | None = None
