"""Completes each graph with what the pages know: the names of its nodes, and an include map's edges."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from msgspec import structs

from scraper.doxygen.assembly import Datasets
from scraper.doxygen.graphs.include_maps import PageIncludes
from scraper.model.graphs import INCLUDE_KINDS, Graph, Node, name_in_link
from scraper.model.links import site_of


def whole_graphs(read_graphs: Callable[[], Iterable[Graph]], datasets: Datasets) -> Iterator[Graph]:
    """One graph at a time. They are read a second time only for a site that has a cut graph."""
    names = {f"{symbol.page}#{symbol.anchor}": symbol.name for symbol in datasets.symbols if symbol.anchor}
    names |= {summary.page: summary.name for summary in datasets.pages if not summary.unreadable}
    names |= {page: file.file for file in datasets.source_files for page in (file.page, file.listing) if page}

    @cache
    def named(node: Node, site: str) -> Node:
        href = node.href or ""
        name = node.name or names.get(f"{site}/{href}" if site else href) or node.label
        return structs.replace(node, name=name or name_in_link(href))

    @cache
    def page_includes(site: str) -> PageIncludes:
        unreadable = {summary.page for summary in datasets.pages if summary.unreadable}
        files = {
            page: file.file
            for file in datasets.source_files
            if file.home not in unreadable
            for page in (file.page, file.listing)
            if page and site_of(page) == site
        }
        includes = (row for row in datasets.includes if site_of(row.page) == site)
        return PageIncludes(
            files, includes, (graph for graph in read_graphs() if site_of(graph.path) == site)
        )

    for graph in read_graphs():
        site = site_of(graph.path)
        graph = structs.replace(graph, nodes=[named(node, site) for node in graph.nodes])
        yield page_includes(site).completed(graph) if graph.kind in INCLUDE_KINDS else graph
