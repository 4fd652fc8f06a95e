"""Answers `includes` for the `.map` file (an HTML image map) of one Doxygen include graph.

Paths and line counts come from the fetched release that matches the graph best.
"""

from collections.abc import Iterable
from typing import NamedTuple

from scraper.commands.includes.answers import Question, answer
from scraper.commands.includes.records import IncludesResult, MapFacts
from scraper.doxygen.graphs.kinds import name_in_link
from scraper.errors import UsageError
from scraper.model.graphs import Graph
from scraper.model.links import stem_of
from scraper.model.sourcefiles import FileCost, Include
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site
from scraper.text import counted, some_of


class _Fit(NamedTuple):
    """A measure of how well the include graph in a Doxygen `.map` file matches one release.

    `paths` gives, by node id, the release's path for each node that the release has. `differences` counts the
    nodes that are only in the map, or only in the release's own graph of the same file.
    """

    drawn: Graph
    site: Site
    paths: dict[str, str]
    differences: int


def answer_for_map(
    readings: list[Graph], name: str, releases: Iterable[Site], question: Question
) -> IncludesResult:
    """Answer a question about the include graph in one Doxygen `.map` file.

    `readings` holds each graph that the map may show (what a file includes, or what includes it), the
    likeliest first. `releases` come in the order of preference, and are opened only until one fits exactly.
    """
    fit = _best_fit(readings, releases)
    drawn = fit.drawn if fit else readings[0]
    files = _files(drawn)
    facts = MapFacts(drawn.root, sum(node.id not in files for node in drawn.nodes))
    includes: list[Include] = []
    lines = {}
    if fit:
        lacking = sorted(file for node, file in files.items() if node not in fit.paths)
        facts = MapFacts(drawn.root, facts.unlinked, fit.site.name, lacking)
        files |= fit.paths
        shown = set(fit.paths.values())
        lines = {file.file: file.lines for file in fit.site.source_files}
        includes = [
            row
            for row in fit.site.includes
            if row.file in shown and (row.target in shown if row.target else drawn.kind == "includes")
        ]
    if drawn.edges:
        includes = [row for row in includes if not row.target] + [
            Include(files[edge.source], "", files[edge.target], "")
            for edge in drawn.edges
            if edge.source in files and edge.target in files
        ]
    elif not fit and any(part is not None for part in question):
        raise UsageError(f"{name} has no edges, and no fetched release has its files to tell them")
    result = answer(
        IncludeGraph(includes, {file: lines.get(file) for file in files.values()}), name, question
    )
    result.map = facts
    result.edges_from = "map" if drawn.edges else "includes" if fit else None
    if not result.edges_from:
        result.files = [FileCost(cost.file) for cost in result.files]
        result.notes = ["The map has no edges. Fetch its release to get them, and the files' paths."]
    else:
        result.notes.append("Only the map's own files are counted.")
    if fit:
        result.notes[:0] = _about_release(fit, facts, has_edges=bool(drawn.edges))
    elif drawn.edges and len(readings) > 1:
        result.notes.append(
            f"The map has no name. If it shows what includes {drawn.root}, turn each edge round."
        )
    return result


def _files(drawn: Graph) -> dict[str, str]:
    """Return the files that an include graph's `.map` file names, by node id.

    An old map has no node for its root, whose id is empty.
    """
    files = {node.id: name_in_link(node.href) or node.href for node in drawn.nodes if node.href}
    return files | {next((node.id for node in drawn.nodes if node.name), ""): drawn.root}


def _about_release(fit: _Fit, facts: MapFacts, *, has_edges: bool) -> list[str]:
    """Return notes on which release supplied the paths for a `.map` file's graph, and how the two differ."""
    notes = [f"Paths{' and lines' if has_edges else ', edges and lines'} are from release {facts.release}."]
    if facts.lacking:
        notes.append(
            f"{facts.release} lacks {counted(len(facts.lacking), 'node')}: {some_of(facts.lacking)}."
        )
    if others := fit.differences - len(facts.lacking):
        differ = f"The map and that file's graph in {facts.release} differ by {counted(others, 'other node')}"
        notes.append(f"{differ}: the map is cut, or from another release.")
    return notes


def _best_fit(readings: list[Graph], releases: Iterable[Site]) -> _Fit | None:
    """Return the closest match between a `.map` file's include graph and one of the releases, or None.

    `readings` are the graphs that the map may show. A release must have more than half of the map's files.
    """
    best = None
    for fit in (_fit(drawn, site) for site in releases for drawn in readings):
        # Another project may have a file or two of the same name.
        if 2 * len(fit.paths) > len(_files(fit.drawn)) and (not best or fit.differences < best.differences):
            best = fit
            if not best.differences:
                break
    return best


def _fit(drawn: Graph, site: Site) -> _Fit:
    files = _files(drawn)
    by_stem = {
        stem_of(page): file.file for file in site.source_files for page in (file.page, file.listing) if page
    }
    paths = {node.id: by_stem[stem] for node in drawn.nodes if (stem := stem_of(node.href or "")) in by_stem}
    graph = IncludeGraph(site.includes, dict.fromkeys(by_stem.values()))
    if drawn.root not in graph.lines:
        return _Fit(drawn, site, paths, len(drawn.nodes) - len(paths))
    paths |= {node: file for node, file in files.items() if file == drawn.root and node not in paths}
    reached = {
        drawn.root,
        *(graph.dependencies if drawn.kind == "includes" else graph.dependants)(drawn.root),
    }
    differences = len(files) - len(paths) + len(reached.symmetric_difference(paths.values()))
    if drawn.kind == "includes" and len(drawn.nodes) > len(files):
        outside = sum(not reached.isdisjoint(includers) for includers in graph.outside.values())
        differences += abs(len(drawn.nodes) - len(files) - outside)
    return _Fit(drawn, site, paths, differences)
