"""Graphs that differ: put down to the includes and classes that they show, or listed by node and edge."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, starmap, zip_longest
from typing import NamedTuple

from scraper.analysis.changes.conventions import Topic, linked, topic
from scraper.analysis.changes.graphdelta import GraphDelta, Graphs, graph_delta, node_identity
from scraper.analysis.changes.ledger import Ledger
from scraper.analysis.changes.pairing import Pair
from scraper.analysis.changes.textdiff import changed_lines
from scraper.model.changes import Change, Verb
from scraper.model.graphs import Graph, Node
from scraper.model.links import site_of

NO_EDGES = "the graph's checksum changed, and its edges cannot be read"
REDRAWN = "the two versions of Doxygen draw other graphs of the hierarchy or the folders"
_NODE_LINK = re.compile(r'(?:href|URL)="([^"]*+)"')
_COPIES = ("md5", "png", "gif", "jpg")


class _Family(NamedTuple):
    """One graph on both sides, with those of its files that differ."""

    old: Topic | None
    new: Topic | None
    pairs: list[Pair]
    is_renamed: bool = False


def node_change(ledger: Ledger, verb: Verb, name: str | None) -> Change:
    detail = "node" if name else "node without a link"
    return ledger.record(Change(subject="graph", change=verb, name=name or "unlinked", detail=detail))


class GraphChanges:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._old, self._new = Graphs(ledger.old), Graphs(ledger.new)
        self._lone: dict[tuple[Verb, str], list[tuple[str, list[Pair]]]] = defaultdict(list)

    def is_graph(self, pair: Pair) -> bool:
        return bool(self._old.name_of(pair.old) or self._new.name_of(pair.new))

    def enter(self, differing: list[Pair], same: Iterable[Pair]) -> None:
        """The files in `same` differ at most in noise."""
        unsettled = [family for family in self._families(differing) if not self._enter(family)]
        # Switching graphs on or off in the Doxyfile adds or removes thousands.
        for (verb, kind), graphs in self._lone.items():
            name = graphs[0][0] if len(graphs) == 1 else f"{len(graphs):,} graphs"
            paths = [path for _, pairs in graphs for pair in pairs for path in pair.paths]
            self._ledger.record(
                Change(subject="graph", change=verb, name=name, detail=f"{kind} graph"), paths
            )
        seen = {self._new.name_of(pair.new) for pair in differing}
        quiet = (pair for pair in same if self._new.name_of(pair.new) not in seen)
        for pair in chain(quiet, *(family.pairs for family in unsettled)):
            was, now = self._old.name_of(pair.old), self._new.name_of(pair.new)
            if was and now and (self._old.lacks_edges(was) or self._new.lacks_edges(now)):
                self._doubt_edges(pair)

    def _families(self, differing: list[Pair]) -> Iterator[_Family]:
        by_name: dict[tuple[Topic | None, Topic | None], list[Pair]] = defaultdict(list)
        for pair in differing:
            was, now = self._old.name_of(pair.old), self._new.name_of(pair.new)
            by_name[was or now, now or was].append(pair)
        # These two kinds are named after a digest, so a changed one may seem to go while another comes.
        gone: dict[tuple[str, str], list[tuple[set[str], _Family]]] = defaultdict(list)
        come: list[tuple[Graph, _Family]] = []
        for (was, now), pairs in by_name.items():
            is_lone = not any(pair.old and pair.new for pair in pairs)
            old, new = (self._old.get(was), self._new.get(now)) if is_lone else (None, None)
            if old and not new and old.kind in ("hierarchy", "folders"):
                gone[_league(old)].append((_shown(old), _Family(was, None, pairs)))
            elif new and not old:
                come.append((new, _Family(None, now, pairs)))
            else:
                yield _Family(was, now, pairs)
        for new, family in come:
            shown, rivals = _shown(new), gone.get(_league(new), [])
            rivals.sort(key=lambda rival: len(rival[0] & shown) / len(rival[0] | shown | {""}))
            if rivals and (new.kind == "folders" or rivals[-1][0] & shown):
                former = rivals.pop()[1]
                paths = zip_longest((p.old for p in former.pairs), (p.new for p in family.pairs))
                family = _Family(former.old, family.new, list(starmap(Pair, paths)), is_renamed=True)
            yield family
        yield from (family for rivals in gone.values() for _, family in rivals)

    def _doubt_edges(self, pair: Pair) -> None:
        old_stem, new_stem = (path.rpartition(".")[0] for path in pair.paths)
        was, now = (
            self._ledger.old.raw_files.get(f"{old_stem}.md5"),
            self._ledger.new.raw_files.get(f"{new_stem}.md5"),
        )
        if was and now and was.blob != now.blob:
            copies = (f"{stem}.{ending}" for stem in (old_stem, new_stem) for ending in _COPIES)
            self._ledger.doubt([*pair.paths, *copies], NO_EDGES)

    def _enter(self, family: _Family) -> bool:
        """Whether anything was found."""
        ledger = self._ledger
        old, new = self._old.get(family.old), self._new.get(family.new)
        if old and new:
            about, causes = topic(new.path), self._causes(old, new)
            if not causes and self._is_redrawn(new):
                ledger.doubt((path for pair in family.pairs for path in pair.paths), REDRAWN)
            elif not causes and not family.is_renamed:
                causes = self._looks(family.pairs)
        elif graph := old or new:
            about = topic(graph.path)
            causes = ledger.came_or_went.get(about) or self._causes_of_lone(graph)
            if not causes and self._is_redrawn(graph):
                ledger.doubt((path for pair in family.pairs for path in pair.paths), REDRAWN)
            elif not causes:
                self._lone["added" if new else "removed", graph.kind].append((graph.root, family.pairs))
        else:
            return False
        for pair in family.pairs:
            ledger.explain(pair, causes)
        ledger.drawn[about] += causes
        return bool(causes)

    def _is_redrawn(self, graph: Graph) -> bool:
        """Versions of Doxygen differ on which of these graphs they draw."""
        both_draw = bool(self._old and self._new)
        return both_draw and graph.kind in ("hierarchy", "folders") and self._ledger.regenerated(graph.path)

    def _causes_of_lone(self, graph: Graph) -> list[Change]:
        if self._ledger.regenerated(graph.path):
            return []
        return self._in_folders(graph.root) if graph.kind == "folders" else self._among(graph, graph.nodes)

    def _causes(self, old: Graph, new: Graph) -> list[Change]:
        if old.nodes == new.nodes and old.edges == new.edges:
            return []
        of_includes = new.kind in ("includes", "included-by")
        causes = self._among(new, {*old.nodes, *new.nodes}) if of_includes else []
        if causes and not self._ledger.regenerated(new.path):
            return causes
        delta = graph_delta(old, new)
        if new.kind == "folders":
            if self._is_redrawn(new):
                return []
            touched = [*(node for _, node in delta.nodes), *(edge[1] for edge in delta.edges)]
            causes = self._in_folders(*{node.label or new.root for node in touched})
        return causes or self._listed(new, delta) if delta.nodes or delta.edges else []

    def _among(self, graph: Graph, nodes: Iterable[Node]) -> list[Change]:
        """An include graph is made of its files' includes, so any change to those is a change to it."""
        ledger, site = self._ledger, site_of(graph.path)
        shown = {topic(graph.path), *(linked(graph.path, node.href)[0] for node in nodes if node.href)}
        tables = [ledger.came_or_went]
        if graph.kind == "includes":
            tables.append(ledger.includes_from)
        elif graph.kind == "included-by":
            tables.append(ledger.includes_of)
            shown.add((site, graph.root.rpartition("/")[2]))
        return [change for table in tables for name in sorted(shown & table.keys()) for change in table[name]]

    def _in_folders(self, *folders: str) -> list[Change]:
        """A folder graph counts the includes between folders."""
        parts = [f"/{folder.rpartition('/')[2]}/" for folder in folders]
        changes = chain.from_iterable(self._ledger.includes_from.values())
        return [change for change in changes if any(part in f"/{change.name}" for part in parts)]

    def _listed(self, graph: Graph, delta: GraphDelta) -> list[Change]:
        ledger = self._ledger
        own = {node: ledger.causes_at(graph.path, node.href) for _, node in delta.nodes if node.href}
        causes = list(chain.from_iterable(own.values()))
        # A new class brings along the instances of templates that it derives from.
        brings_instances = any(cause.subject == "class" for cause in causes)
        for verb, node in delta.nodes:
            if not own.get(node) and not (brings_instances and "<" in (node.label or "<")):
                causes.append(node_change(ledger, verb, node.label or node.href))
        for verb, source, target, label in delta.edges:
            name = " -> ".join(node.label or node.href or graph.root for node in (source, target))
            detail = f"{graph.kind} edge" + (f" ({label})" if label else "")
            causes.append(ledger.record(Change(subject="graph", change=verb, name=name, detail=detail)))
        return causes

    def _looks(self, pairs: list[Pair]) -> list[Change]:
        """The same nodes and edges, with other tooltips, labels or colours."""
        ledger = self._ledger
        causes: list[Change] = []
        for pair in pairs:
            if not pair.old or not pair.new:
                ledger.doubt(pair.paths, "only one side has this drawing of a graph whose nodes are the same")
            elif not ledger.regenerated(pair.path):
                diff = ledger.line_diff(pair)
                found = self._described(pair.path, diff)
                causes += found or [ledger.gather("graph", "Graphs", "drawn otherwise", diff, pair.paths)]
        return causes

    def _described(self, path: str, diff: str) -> list[Change]:
        """A node's tooltip is the brief description of what it shows."""
        links = (_NODE_LINK.search(line) for line in changed_lines(diff))
        return [cause for link in links for cause in self._ledger.rewordings(path, link[1] if link else "")]


def _shown(graph: Graph) -> set[str]:
    return {node_identity(node) for node in graph.nodes if node.href or node.label}


def _league(graph: Graph) -> tuple[str, str]:
    """Only graphs of one league can be versions of each other."""
    return site_of(graph.path), graph.root if graph.kind == "folders" else graph.kind
