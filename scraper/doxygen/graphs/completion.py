"""Adds to each graph what only the HTML pages tell: its nodes' names, and an include graph's edges."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import TypeVar

from msgspec import structs

from scraper.doxygen.assembly import Datasets
from scraper.doxygen.graphs.include_maps import PageIncludes
from scraper.doxygen.graphs.kinds import graph_kind, name_in_link
from scraper.model.graphs import INCLUDE_KINDS, Graph, Node
from scraper.model.links import site_of

T = TypeVar("T")


def completed_graphs(
    paths: Sequence[str], read: Callable[[str], Graph], datasets: Datasets
) -> Iterator[Graph]:
    """Yield the graph at each path, one at a time, with the node names and edges that the pages add.

    `read` gives the graph at a path. It is called twice for a path only if Doxygen cut some graph of the site
    down to its limits.
    """
    names = {f"{symbol.page}#{symbol.anchor}": symbol.name for symbol in datasets.symbols if symbol.anchor}
    names |= ((summary.page, summary.name) for summary in datasets.pages if not summary.unreadable)
    names |= (
        (page, file.file) for file in datasets.source_files for page in (file.page, file.listing) if page
    )
    unreadable = {summary.page for summary in datasets.pages if summary.unreadable}
    files = _by_site((file.home, file) for file in datasets.source_files if file.home not in unreadable)
    includes = _by_site((row.page, row) for row in datasets.drawn_includes)
    include_graphs = _by_site((path, path) for path in paths if graph_kind(path) == "includes")

    # Sorted paths come nearly site by site, so only the last few sites are remembered.
    @lru_cache(maxsize=8)
    def known_of(site: str) -> tuple[Callable[[Node], Node], PageIncludes]:
        @cache
        def named(node: Node) -> Node:
            href = node.href or ""
            name = node.name or names.get(f"{site}/{href}" if site else href) or node.label
            return structs.replace(node, name=name or name_in_link(href))

        pages = {page: file.file for file in files[site] for page in (file.page, file.listing) if page}
        return named, PageIncludes(pages, includes[site], map(read, include_graphs[site]))

    for graph in map(read, paths):
        named, page_includes = known_of(site_of(graph.path))
        graph = structs.replace(graph, nodes=list(map(named, graph.nodes)))
        yield page_includes.completed(graph) if graph.kind in INCLUDE_KINDS else graph


def _by_site(rows: Iterable[tuple[str, T]]) -> defaultdict[str, list[T]]:
    sites = defaultdict(list)
    for path, row in rows:
        sites[site_of(path)].append(row)
    return sites
