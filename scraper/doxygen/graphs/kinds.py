"""Tells what a graph shows from the name of its file and from the links in it."""

import re

from scraper.doxygen.filenames import file_named_by, scope_named_by
from scraper.model.graphs import Edge, GraphKind, Node
from scraper.model.links import stem_of

_KIND_BY_ENDING: tuple[tuple[str, GraphKind], ...] = (
    ("__dep__incl", "included-by"),
    ("__incl", "includes"),
    ("__inherit__graph", "inheritance"),
    ("__coll__graph", "collaboration"),
    ("_icgraph", "callers"),
    ("_cgraph", "calls"),
)
_FOLDER_GRAPH = re.compile(r"dir_[0-9a-f]{32}_dep")


def graph_kind(path: str) -> GraphKind:
    """Return the kind of graph that Doxygen draws in a file of this name."""
    stem = stem_of(path)
    for ending, kind in _KIND_BY_ENDING:
        if stem.endswith(ending):
            return kind
    if stem.startswith("inherit_graph_"):
        return "hierarchy"
    return "folders" if _FOLDER_GRAPH.fullmatch(stem) else "other"


def has_root_node(kind: GraphKind) -> bool:
    """Tell whether this kind of graph has its subject as its first node, without a link."""
    return kind not in ("hierarchy", "folders", "other")


def subject_stem(path: str) -> str:
    """Return the file name, without extension, of the page that an include graph is drawn for."""
    return stem_of(path).removesuffix("__incl").removesuffix("__dep")


def site_link(href: str) -> str | None:
    """Return a node's link as a path from the site's root, without a map's `$` or an SVG's `../../`."""
    return href.removeprefix("$").removeprefix("../../") or None


def name_in_link(href: str) -> str | None:
    """Return the name of the file or class that a linked page is named after, or None.

    A file's name includes folders only if the site has another file of the same name.
    """
    if "#" in href:
        return None
    stem = stem_of(href.rpartition("$")[2])
    scope = scope_named_by(stem)
    return file_named_by(stem) or (scope[1] if scope else None)


def hierarchy_root(nodes: list[Node], edges: list[Edge]) -> str:
    """Return the id of the first class without a base class in a graph of the class hierarchy.

    These graphs all have the same title, so that class is what tells them apart.
    """
    derived = {edge.source for edge in edges}
    bases = [node for node in nodes if node.id not in derived]
    first = min(bases, key=lambda node: (node.href is None, node.href, node.id), default=None)
    return first.id if first else ""
