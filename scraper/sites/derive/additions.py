"""Writes the files that `normalized/` has in place of what the noise rules leave out.

They keep its pages whole in a browser: a drawing for each graph, and scripts that take away the search box
and the navigation tree, whose data is gone. Each follows from the normalized content alone, and so has no
noise.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from scraper.doxygen.graphs import drawings
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.doxygen.noise.placement import PICTURE_ENDINGS, Layout
from scraper.model.graphs import INCLUDE_KINDS, Graph
from scraper.model.links import site_of
from scraper.model.members import BaseClass, Member
from scraper.store.hashed_files import write_whole
from scraper.store.paths import folders_of

_IN_PLACE_OF = {"searchdata.js": "without_search.js", "navtreedata.js": "without_tree.js"}


class Drawing(NamedTuple):
    """An SVG file to write. It shows the DOT text beside it, unless it has the `graph` of an image map.

    That graph is JSON, and `bases` has the base classes of each class in it.
    """

    path: str
    graph: bytes = b""
    bases: Mapping[str, tuple[BaseClass, ...]] = {}


def write_drawings(normalized: str, wanted: list[Drawing]) -> dict[str, str]:
    """Write these drawings into the folder `normalized`, and return their checksums by path."""
    checksums = {}
    for path, graph, bases in wanted:
        if graph:
            dot = drawings.dot_of_map(msgspec.json.decode(graph, type=Graph), bases)
        else:
            with open(f"{normalized}/{_with_ending(path, 'dot')}", "rb", buffering=0) as file:
                dot = file.read().decode()
        checksums[path] = write_whole(f"{normalized}/{path}", drawings.drawing_of_dot(path, dot))
    return checksums


class Additions:
    """Writes the additional files into the folder `normalized`. `checksums` has their SHA-256 by path.

    A drawing is written only if a page shows it, and no file of the site is ever replaced.
    """

    def __init__(self, normalized: str, layout: Layout, symbols: Iterable[Member]) -> None:
        self.checksums: dict[str, str] = {}
        self._normalized, self._sources = normalized, layout.sources
        places = [source.normalized for source in layout.sources.values() if source.normalized]
        self._taken = {*places, *folders_of(places)}
        self._shown = layout.shown
        self._sites_with_drawings: set[str] = set()
        self._bases: dict[str, dict[str, tuple[BaseClass, ...]]] = defaultdict(dict)
        for symbol in symbols:
            if symbol.bases is not None:
                self._bases[site_of(symbol.page)][symbol.name] = symbol.bases

    def drawings_of_dot_texts(self) -> list[Drawing]:
        """Return the DOT texts' drawings, for `write_drawings`. No other file may then take their paths."""
        rewritten = (s.normalized or "" for s in self._sources.values() if s.path.endswith(".svg"))
        paths = (_with_ending(place, "svg") for place in rewritten if place.endswith(".dot"))
        return [Drawing(path) for path in paths if self._take_for_drawing(path)]

    def drawing_of_map(self, graph: Graph) -> Drawing | None:
        """Return the drawing that a graph needs if it has only an image map, for `write_drawings`."""
        path = _with_ending(graph.path, "svg")
        if graph.kind == "other" or not self._take_for_drawing(path):
            return None
        known = {} if graph.kind in INCLUDE_KINDS else self._bases[site_of(path)]
        bases = {node.name: known[node.name] for node in graph.nodes if node.name in known} if known else {}
        return Drawing(path, msgspec.json.encode(graph), bases)

    def write_the_rest(self) -> None:
        """Write the scripts, and a drawing for each of Doxygen's graphs that is only a picture."""
        for source in self._sources.values():
            place, name = source.normalized, posixpath.basename(source.path)
            if place is None and name in _IN_PLACE_OF:
                self._write(source.path, _script(_IN_PLACE_OF[name]))
            is_picture = place and place.endswith(PICTURE_ENDINGS) and graph_kind(place) != "other"
            if place and is_picture and self._take_for_drawing(path := _with_ending(place, "svg")):
                self._write(path, drawings.drawing_of_picture(path, place))
        scripts = {posixpath.join(site, drawings.SCRIPT) for site in self._sites_with_drawings}
        for path in scripts - self._taken:
            self._write(path, _script(drawings.SCRIPT))

    def _take_for_drawing(self, path: str) -> bool:
        if path in self._taken or path not in self._shown:
            return False
        self._taken.add(path)
        self._sites_with_drawings.add(site_of(path))
        return True

    def _write(self, path: str, content: bytes) -> None:
        self.checksums[path] = write_whole(f"{self._normalized}/{path}", content)


def _with_ending(path: str, ending: str) -> str:
    return f"{path.rpartition('.')[0]}.{ending}"


@cache
def _script(name: str) -> bytes:
    return Path(__file__).with_name("scripts").joinpath(name).read_bytes()
