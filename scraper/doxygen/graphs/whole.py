"""Completes each graph with what the pages know: the names of its nodes, and an include map's edges."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import structs

from scraper.doxygen.graphs.include_maps import PageIncludes
from scraper.model.graphs import INCLUDE_KINDS, Graph, Node
from scraper.model.links import site_of, stem_of
from scraper.model.pages import PageSummary
from scraper.model.qualified import file_named_by, scope_named_by
from scraper.model.sourcefiles import Include, SourceFile
from scraper.model.symbols import Symbol


class GraphCompleter:
    """Call it with one graph after another. `includes` must have each file's in the order of its source."""

    def __init__(
        self,
        pages: Iterable[PageSummary],
        symbols: Iterable[Symbol],
        files: Iterable[SourceFile],
        includes: Iterable[Include],
    ) -> None:
        self._names = {f"{symbol.page}#{symbol.anchor}": symbol.name for symbol in symbols if symbol.anchor}
        self._nodes: dict[str, dict[Node, Node]] = defaultdict(dict)
        self._sites: dict[str, PageIncludes] = defaultdict(PageIncludes)
        unreadable = set()
        for summary in pages:
            if summary.unreadable:
                unreadable.add(summary.page)
            elif summary.name:
                self._names[summary.page] = summary.name
        for file in files:
            for page in filter(None, (file.page, file.listing)):
                self._names[page] = file.file
                if (file.page or file.listing) not in unreadable:
                    self._sites[site_of(page)].add_page(page, file.file)
        for include in includes:
            self._sites[site_of(include.page)].add_include(include)

    def __call__(self, graph: Graph) -> Graph:
        site = site_of(graph.path)
        known = self._nodes[site]
        nodes = [known.get(node) or known.setdefault(node, self._named(node, site)) for node in graph.nodes]
        named = structs.replace(graph, nodes=nodes)
        return self._sites[site].completed(named) if graph.kind in INCLUDE_KINDS else named

    def _named(self, node: Node, site: str) -> Node:
        href = node.href or ""
        name = node.name or self._names.get(f"{site}/{href}" if site else href) or node.label
        return structs.replace(node, name=name or name_in_link(href))


def name_in_link(href: str) -> str | None:
    """The file or class that a page's own name spells: a file's without the folders that it needs none of."""
    if "#" in href:
        return None
    stem = stem_of(href)
    scope = scope_named_by(stem)
    return file_named_by(stem) or (scope[1] if scope else None)
