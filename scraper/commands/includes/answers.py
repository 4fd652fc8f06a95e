"""Answers the questions of `includes` from the include graph of a site."""

from collections.abc import Callable, Collection
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from scraper.commands.includes.records import IncludeEdge, IncludesResult, OutsideHeader, WholeGraph
from scraper.errors import UsageError
from scraper.model.links import site_of
from scraper.model.sourcefiles import SourceFile, is_prose_file, is_translation_unit
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site
from scraper.text import counted, some_of


class Question(NamedTuple):
    """The options `--of`, `--dependants` and `--why`.

    At most one is set, and none asks for the whole graph.
    """

    of: str | None = None
    dependants: str | None = None
    why: tuple[str, str] | None = None


def graph_of(site: Site) -> IncludeGraph:
    """Return the include graph of a site's source files."""
    path = _path_in(site)
    includes = [
        structs.replace(row, file=path(row.file, row.page), target=row.target and path(row.target, row.page))
        for row in site.includes
    ]
    return IncludeGraph(includes, {path(file.file, file.home): file.lines for file in _code_files(site)})


def _code_files(site: Site) -> list[SourceFile]:
    return [file for file in site.source_files if not is_prose_file(file.file)]


def _path_in(site: Site) -> Callable[[str, str], str]:
    """Return a function that gives the path in the graph of a file that a page names.

    If the site holds several Doxygen sites, that path starts with the folder of the one that has the page.
    """
    if len({site_of(file.home) for file in _code_files(site)}) > 1:
        return lambda file, page: f"{site_of(page)}/{file}" if site_of(page) else file
    return lambda file, page: file


def whole_graph(site: Site, url: str | None) -> WholeGraph:
    """Return all of a site's include graph, with the page of each file. `url` is where the pages are."""
    whole, path = answer(graph_of(site), site.name, Question()), _path_in(site)
    homes = {path(file.file, file.home): site.address_for(file.home, file.file) for file in _code_files(site)}
    pages = {file: page for file, page in homes.items() if page}
    return WholeGraph(files=whole.files, edges=whole.edges, outside=whole.outside, pages=pages, url=url)


def answer_for_site(site: Site, question: Question) -> IncludesResult:
    """Answer a question about a site's includes, with notes on anything that the site is missing."""
    if not site.has_datasets:
        raise UsageError(
            f"{site.name} has no pages of Doxygen's and no headers; give the folder that holds its index.html"
        )
    graph = graph_of(site)
    if not graph.lines:
        raise UsageError(f"{site.name} documents no source files, so it has no includes")
    result = answer(graph, site.name, question)
    if not site.includes:
        result.notes.append(
            "The pages show no includes; Doxygen needs SHOW_INCLUDE_FILES or listings for that."
        )
    if not site.complete:
        result.notes.append(f"{site.name} is not complete, so files and includes may be missing.")
    summaries = site.pages.values()
    if unread := [
        page.page for page in summaries if page.unreadable and page.kind in ("file", "listing", None)
    ]:
        pages = counted(len(unread), "page")
        result.notes.append(
            f"Includes may be missing, since {pages} could not be read: {some_of(unread, 3)}."
        )
    return result


def answer(graph: IncludeGraph, name: str, question: Question) -> IncludesResult:
    """Return the part of an include graph that answers a question. `name` names the site in the result."""
    result = IncludesResult(format=1, site=name, files=[], edges=[], edges_from="includes")
    edges: Collection[tuple[str, str]] = graph.edges
    outside: Collection[str] = graph.outside
    files = set(graph.lines)
    if question.why is not None:
        source, target = result.about = [graph.find(given) for given in question.why]
        result.question, result.chain = "why", graph.chain(source, target)
        files, edges, outside = set(result.chain), list(pairwise(result.chain)), result.chain[-1:]
        if not result.chain and graph.chain(target, source):
            result.notes.append(f"It is the other way round: {target} reaches {source}.")
    elif question.of is not None:
        result.question, result.about = "of", [graph.find(question.of)]
        files = {*result.about, *graph.dependencies(*result.about)}
        if result.about[0] not in graph.lines:
            raise UsageError(f"{result.about[0]} is outside the site, which does not say what it includes")
    elif question.dependants is not None:
        result.question, result.about = "dependants", [graph.find(question.dependants)]
        files, outside = {*result.about, *graph.dependants(*result.about)}, result.about
    files &= graph.lines.keys()
    result.files = [cost for cost in graph.costs() if cost.file in files]
    result.edges = [IncludeEdge(*edge) for edge in edges if files.issuperset(edge)]
    result.outside = [
        OutsideHeader(header, includers)
        for header in outside
        if (includers := [file for file in graph.outside.get(header, ()) if file in files])
    ]
    if question.why is None:
        result.cycles = [cycle for cycle in graph.cycles() if files.issuperset(cycle)]
        result.notes += _limits(graph)
    return result


def _limits(graph: IncludeGraph) -> list[str]:
    """Return notes on what an include graph's line counts leave out, and on how its files are ranked."""
    unlisted = sum(lines is None for lines in graph.lines.values())
    notes = []
    if unlisted == len(graph.lines):
        notes.append("No source listing tells the length of a file, so no lines are counted.")
    else:
        notes.append("Lines outside the site, such as the standard library's, are not counted.")
        if unlisted:
            notes.append(f"No source listing tells the length of {counted(unlisted, 'file')}.")
    if not any(map(is_translation_unit, graph.lines)):
        notes.append("No file is a translation unit, so headers are ranked by their dependants.")
    return notes
