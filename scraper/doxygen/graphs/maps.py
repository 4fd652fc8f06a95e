"""Reads the HTML image maps of graphs, and rewrites them without their layout.

A map begins with `<map`. It is a `.map` file, or stands inside a page that shows a graph as a PNG.
"""

import re
from functools import lru_cache
from html import escape
from operator import attrgetter
from typing import NamedTuple

from msgspec import structs

from scraper.doxygen.graphs.kinds import graph_kind, has_root_node, hierarchy_root, site_link
from scraper.doxygen.graphs.node_ids import unique_ids
from scraper.errors import UnreadableError
from scraper.model.graphs import INCLUDE_KINDS, UNLINKED, Edge, Graph, Node
from scraper.text import unescaped

_OPENING = re.compile(r"\s*+(<map [^<>]*+>)")
_AREA = re.compile(r'<area((?: shape="\w*+")?+)(?: id="([^"<>]*+)")?+([^<>]*+)>')
_ATTRIBUTE = re.compile(r'\s([\w-]++)="([^"]*+)"')
_COORDINATES = re.compile(r' coords="[^"<>]*+"')
_FIRST_POINTS = re.compile(r' coords="(-?\d{1,9}),(-?\d{1,9}),(-?\d{1,9}),(-?\d{1,9})')
_ID = re.compile(r' id="([^"<>]*+)"')
_EDGE_ID = re.compile(r"edge\d++_(Node\d++)_(Node\d++)")
_INLINE = re.compile(rb'(<map (?:id|name)="[^"<>]*+" (?:id|name)="[^"<>]*+">\s*+)((?:<area [^<>]*+>\s*+)++)')
_INLINE_GEOMETRY = re.compile(rb' (?:coords|id)="[^"<>]*+"')
_INLINE_AREA = re.compile(rb"<area [^<>]*+>")
_FILE_ENDING = re.compile(r"\.[\w+]++$")
_LONGEST_ID = 300


class ImageMap(NamedTuple):
    """A parsed image map, in which each area is the text of its attributes without id and coordinates.

    - `opening` is the `<map>` tag.
    - `nodes` are the areas of the graph's boxes, and `area_ids` are the ids that those areas had.
    - `edges` are the positions in `nodes` of each edge's tail and head, with its area.
    - `rest` are the other areas: clusters, labels of edges, and edges whose ends are unknown.
    """

    opening: str
    area_ids: list[str]
    nodes: list[str]
    edges: list[tuple[int, int, str]]
    rest: list[str]


def is_map(content: bytes) -> bool:
    return content[:200].lstrip().startswith(b"<map ")


def read_map(content: bytes) -> ImageMap:
    """Parse an image map. Raises `UnreadableError` if it is cut short or malformed."""
    # Doxygen cuts tooltips at a count of bytes, so a map need not be valid UTF-8.
    text = _COORDINATES.sub("", content.decode(errors="surrogateescape"))
    opening = _OPENING.match(text)
    parts = _AREA.split(text[opening.end() :] if opening else "")
    if not opening or "".join(parts[::4]).strip() != "</map>":
        raise UnreadableError("the map is cut short, or holds more than areas")
    area_ids: list[str] = []
    nodes: list[str] = []
    rest = []
    places: dict[str, int] = {}
    joins: dict[tuple[str, str], tuple[str, str]] = {}
    for shape, name, attributes in zip(parts[1::4], parts[2::4], parts[3::4], strict=True):
        area = shape + attributes
        if name is None:
            name, area = _without_id(area)
        if ' id="' in area:
            raise UnreadableError("an area of the map has two ids")
        if not name.startswith(("edge", "clust", "graph")) and ' data-from="' not in area:
            places[name] = len(nodes)
            area_ids.append(name)
            nodes.append(area)
        elif ends := _EDGE_ID.fullmatch(name):
            # A long edge is cut into several areas with one id.
            joins[name, area] = ends[1], ends[2]
        else:
            rest.append((name, area))
    try:
        edges = [(places[tail], places[head], area) for (_, area), (tail, head) in joins.items()]
    except KeyError as error:
        raise UnreadableError(f"an edge of the map leads to {error}, which is not there") from None
    others = [area for name, area in rest if not name] + [area for name, area in set(rest) if name]
    return ImageMap(opening[1], area_ids, nodes, edges, others)


def root_of(image_map: ImageMap) -> str:
    """Return the name of the file, class or function that a map says it is about."""
    return _value(image_map.opening, "name")


def node_ids(image_map: ImageMap) -> list[str]:
    """Return a unique id for each node, made from its link."""
    ids = [(_href(area) or UNLINKED)[:_LONGEST_ID] for area in image_map.nodes]
    return unique_ids(ids, image_map.nodes, image_map.edges)


def to_markup(image_map: ImageMap, ids: list[str]) -> bytes:
    """Return a map as HTML with sorted areas and no coordinates. `ids` come from `node_ids`."""
    nodes, edges = image_map.nodes, []
    if image_map.edges:
        safe = [escape(name) for name in ids]
        nodes = [f' data-node="{name}"{area}' for name, area in zip(safe, nodes, strict=True)]
        edges = [
            f' data-from="{safe[tail]}" data-to="{safe[head]}"{area}' for tail, head, area in image_map.edges
        ]
    areas = [f"<area{area}>\n" for area in sorted(nodes + edges + image_map.rest)]
    return "".join([image_map.opening, "\n", *areas, "</map>\n"]).encode(errors="surrogateescape")


def to_graph(image_map: ImageMap, ids: list[str], path: str, content: bytes) -> Graph:
    """Return an image map as a `Graph`.

    `content` is the map's raw text, whose coordinates tell which way an inheritance edge points.
    """
    kind = graph_kind(path)
    nodes = list(map(_node, ids, image_map.nodes))
    # A map without ids has been normalized, which sorts its areas.
    if nodes and has_root_node(kind) and image_map.area_ids[0] and not nodes[0].href:
        nodes[0] = structs.replace(nodes[0], name=root_of(image_map))
    nodes.sort(key=attrgetter("id"))
    ends = [(tail, head) for tail, head, _ in image_map.edges]
    if kind == "inheritance" and ends:
        from_base = _drawn_from_first_node(content)
        areas = image_map.area_ids
        ends = [end[::-1] if (areas[end[0]], areas[end[1]]) in from_base else end for end in ends]
    joins = [(ids[tail], ids[head]) for tail, head in ends]
    # An edge's id starts at the node that Doxygen reached first.
    if kind in ("included-by", "callers", "hierarchy"):
        joins = [(head, tail) for tail, head in joins]
    edges = [Edge(*join) for join in sorted(joins)] or None
    if kind != "hierarchy":
        root = root_of(image_map)
    elif edges:
        root = hierarchy_root(nodes, edges)
    else:
        # Doxygen writes the base class first.
        root = next(filter(None, map(_href, image_map.nodes)), "")
    return Graph(path, kind, root, nodes, edges, "map" if edges else None)


def include_graphs(path: str | None, content: bytes) -> list[Graph]:
    """Return the include graph in a map, or raise `UnreadableError` if it has none.

    Only the file's name tells "includes" from "included by". If `path` does not, both graphs are returned.
    """
    if not is_map(content):
        raise UnreadableError("it is no map, and no capture of a whole one")
    image_map = read_map(content)
    paths = [path] if path and graph_kind(path) != "other" else ["__incl.map", "__dep__incl.map"]
    is_named_by_file = len(paths) == 1 or _FILE_ENDING.search(root_of(image_map))
    if graph_kind(paths[0]) not in INCLUDE_KINDS or not is_named_by_file:
        raise UnreadableError(f"the map of {root_of(image_map)} is no include graph")
    return [to_graph(image_map, node_ids(image_map), each, content) for each in paths]


def _drawn_from_first_node(content: bytes) -> set[tuple[str, str]]:
    """Return the edges whose line starts at the first of the two nodes that their id names.

    Each line starts at the base class, and nothing else in a map tells a base from a derived class.
    """
    points: dict[str, list[int]] = {}
    for _, name, attributes in _AREA.findall(content.decode(errors="replace")):
        if found := _FIRST_POINTS.search(attributes):
            points.setdefault(name, [int(number) for number in found.groups()])

    def distance(edge: str, node: str) -> int:
        (x, y, _, _), (left, top, right, bottom) = points[edge], points[node]
        return max(left - x, x - right, top - y, y - bottom)

    edges = (found for name in points if (found := _EDGE_ID.fullmatch(name)))
    return {
        (edge[1], edge[2])
        for edge in edges
        if edge[1] in points and edge[2] in points and distance(edge[0], edge[1]) < distance(edge[0], edge[2])
    }


def sort_inline_maps(page: bytes) -> bytes:
    """Sort the areas of the maps inside a page, and remove their coordinates and ids.

    Doxygen copies a map into its page without the ids of edges, so their ends are not known there.
    """

    def cleaned(found: re.Match[bytes]) -> bytes:
        areas = sorted(_INLINE_AREA.findall(_INLINE_GEOMETRY.sub(b"", found[2])))
        return found[1] + b"\n".join(areas) + found[2][len(found[2].rstrip()) :]

    return _INLINE.sub(cleaned, page) if b"<area " in page else page


def _without_id(attributes: str) -> tuple[str, str]:
    found = _ID.search(attributes)
    return (found[1], _ID.sub("", attributes, count=1)) if found else ("", attributes)


@lru_cache(maxsize=8192)
def _href(area: str) -> str | None:
    return site_link(_value(area, "href"))


@lru_cache(maxsize=8192)
def _node(node_id: str, area: str) -> Node:
    return Node(node_id, None, _href(area))


def _value(attributes: str, name: str) -> str:
    value = dict(_ATTRIBUTE.findall(attributes)).get(name, "")
    return unescaped(value.encode(errors="surrogateescape").decode(errors="replace"))
