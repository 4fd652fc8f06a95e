"""Graphs that differ: put down to the includes and classes that they show, or listed by node and edge."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, starmap, zip_longest
from typing import NamedTuple

from scraper.changes.causes import under
from scraper.changes.draft import Draft
from scraper.changes.graphdelta import Graphs, graph_edits, node_identity, node_name, node_place
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change, Verb
from scraper.changes.rules.table import change_by
from scraper.changes.topics import Topic, topic
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.grouping import grouped
from scraper.model.graphs import INCLUDE_KINDS, Graph, GraphKind, Node
from scraper.model.links import site_of

_NO_EDGES = "the graph's checksum changed, and its edges cannot be read"
_ONE_DRAWING = "only one side has this drawing of a graph whose nodes are the same"
_COPIES = ("md5", "png", "gif", "jpg")


class _Versions(NamedTuple):
    """One graph on both sides, with those of its files that differ."""

    old: Topic | None
    new: Topic | None
    pairs: list[FilePair]
    is_renamed: bool = False


class GraphChanges:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._old, self._new = Graphs(draft.old), Graphs(draft.new)
        self._lone: dict[tuple[Verb, str], list[tuple[str, list[FilePair]]]] = defaultdict(list)

    def is_graph(self, pair: FilePair) -> bool:
        return bool(self._old.name_of(pair.old) or self._new.name_of(pair.new))

    def record(self, differing: list[FilePair], same: Iterable[FilePair]) -> None:
        """The files in `same` differ at most in noise."""
        unsettled = [versions for versions in self._paired(differing) if not self._record(versions)]
        # Switching graphs on or off in the Doxyfile adds or removes thousands.
        for (verb, kind), graphs in self._lone.items():
            name = graphs[0][0] if len(graphs) == 1 else f"{len(graphs):,} graphs"
            paths = [path for _, pairs in graphs for pair in pairs for path in pair.paths]
            self._draft.record(change_by(f"graph-{verb}", "graph", name, detail=f"{kind} graph"), paths)
        seen = {self._new.name_of(pair.new) for pair in differing}
        quiet = (pair for pair in same if self._new.name_of(pair.new) not in seen)
        for pair in chain(quiet, *(versions.pairs for versions in unsettled)):
            was, now = self._old.name_of(pair.old), self._new.name_of(pair.new)
            # A map that has the same nodes may stand for other edges.
            if not was or not now or self._record_includes(_Versions(was, now, [pair])):
                continue
            if self._old.lacks_edges(was) or self._new.lacks_edges(now):
                self._check_checksums(pair)

    def _paired(self, differing: list[FilePair]) -> Iterator[_Versions]:
        def names(pair: FilePair) -> tuple[Topic | None, Topic | None]:
            was, now = self._old.name_of(pair.old), self._new.name_of(pair.new)
            return was or now, now or was

        # These two kinds are named after a digest, so a changed one may seem to go while another comes.
        gone: dict[tuple[str, str], list[tuple[set[str], _Versions]]] = defaultdict(list)
        come: list[tuple[Graph, _Versions]] = []
        for (was, now), pairs in grouped(differing, names).items():
            is_lone = not any(map(all, pairs))
            old, new = (self._old.get(was), self._new.get(now)) if is_lone else (None, None)
            if old and not new and old.kind in ("hierarchy", "folders"):
                gone[_subject(old)].append((_shown(old), _Versions(was, None, pairs)))
            elif new and not old:
                come.append((new, _Versions(None, now, pairs)))
            else:
                yield _Versions(was, now, pairs)
        for new, versions in come:
            shown, candidates = _shown(new), gone.get(_subject(new), [])
            candidates.sort(key=lambda other: len(other[0] & shown) / len(other[0] | shown | {""}))
            if candidates and (new.kind == "folders" or candidates[-1][0] & shown):
                former = candidates.pop()[1]
                paths = zip_longest((p.old for p in former.pairs), (p.new for p in versions.pairs))
                pairs = list(starmap(FilePair, paths))
                versions = _Versions(former.old, versions.new, pairs, is_renamed=True)
            yield versions
        yield from (versions for candidates in gone.values() for _, versions in candidates)

    def _check_checksums(self, pair: FilePair) -> None:
        """Without edges, only Doxygen's checksum of a graph's source tells that it changed."""
        draft = self._draft
        old_stem, new_stem = (path.rpartition(".")[0] for path in pair.paths)
        was, now = draft.old.raw_files.get(f"{old_stem}.md5"), draft.new.raw_files.get(f"{new_stem}.md5")
        if was and now and was.blob != now.blob and not draft.regenerated(pair.path):
            copies = (f"{stem}.{ending}" for stem in (old_stem, new_stem) for ending in _COPIES)
            draft.mark_unknown([*pair.paths, *copies], _NO_EDGES)

    def _record_includes(self, versions: _Versions) -> bool:
        """Put an include graph down to the changed includes of the files that it shows, if there are any."""
        path = versions.pairs[0].path
        kind = graph_kind(path)
        if kind not in INCLUDE_KINDS or self._old.row(versions.old) == self._new.row(versions.new):
            return False
        links = self._old.linked(versions.old) | self._new.linked(versions.new)
        about = topic(path)
        causes = self._among(kind, {about, *((about[0], topic(link)[1]) for link in links)})
        return self._put_down_to(causes, versions, about)

    def _put_down_to(self, causes: list[Change], versions: _Versions, about: Topic) -> bool:
        self._draft.causes.drawn[about] += causes
        return self._draft.put_down_to(causes, *versions.pairs)

    def _record(self, versions: _Versions) -> bool:
        """Whether anything was found."""
        draft = self._draft
        if versions.old and versions.new and self._record_includes(versions):
            return True
        old, new = self._old.get(versions.old), self._new.get(versions.new)
        graph = new or old
        if not graph:
            return False
        about = topic(graph.path)
        # Each Doxygen draws its own graphs in its own way. Only an author's can be compared.
        is_redrawn = bool(draft.regenerated(graph.path)) and graph.kind != "other"
        if old and new:
            causes = self._causes(old, new, is_redrawn)
            if not causes and not draft.regenerated(graph.path):
                causes = self._restyled(new, versions)
        elif not (causes := draft.causes.whole.get(about, [])) and not is_redrawn:
            kind, shown = graph.kind, _topics(graph, graph.nodes)
            causes = self._in_folders(graph.root) if kind == "folders" else self._among(kind, shown)
            if not causes:
                self._lone["added" if new else "removed", graph.kind].append((_title(graph), versions.pairs))
        return self._put_down_to(causes, versions, about)

    def _causes(self, old: Graph, new: Graph, is_redrawn: bool) -> list[Change]:
        edits = [] if (old.nodes, old.edges) == (new.nodes, new.edges) else list(graph_edits(old, new))
        if not (touched := [node for node, _ in edits]):
            return []
        causes = []
        if new.kind == "folders":
            causes = self._in_folders(*{node.name or new.root for node in touched})
        elif new.kind not in INCLUDE_KINDS:
            causes = self._of_classes(new, {*old.nodes, *new.nodes}, touched)
        return causes if causes or is_redrawn else [self._draft.record(change) for _, change in edits]

    def _among(self, kind: GraphKind, shown: set[Topic]) -> list[Change]:
        """A graph is made of its nodes' includes, bases or fields, so a change to those is one to it."""
        causes = self._draft.causes
        tables = {
            "includes": [causes.includes_from],
            "included-by": [causes.includes_of],
            "inheritance": [causes.inheritance],
            "hierarchy": [causes.inheritance],
            "collaboration": [causes.inheritance, causes.fields],
        }.get(kind, [])
        return under(shown, causes.whole, *tables)

    def _of_classes(self, graph: Graph, nodes: set[Node], touched: list[Node]) -> list[Change]:
        own = [cause for node in touched for cause in self._draft.causes.of_link(node_place(graph, node))]
        shown = _topics(graph, nodes if graph.kind == "collaboration" else touched)
        return own + self._among(graph.kind, shown)

    def _in_folders(self, *folders: str) -> list[Change]:
        """A folder graph counts the includes between folders."""
        parts = [f"/{folder.rpartition('/')[2]}/" for folder in folders]
        changes = chain.from_iterable(self._draft.causes.includes_from.values())
        return [change for change in changes if any(part in f"/{change.name}" for part in parts)]

    def _restyled(self, graph: Graph, versions: _Versions) -> list[Change]:
        """The same nodes and edges, with other tooltips, labels or colours."""
        draft = self._draft
        # A node's tooltip is the brief description of what it shows.
        causes = [cause for node in graph.nodes for cause in draft.causes.of_brief(node_place(graph, node))]
        if graph.kind == "folders":
            # A map has the counts of includes only as tooltips.
            causes += self._in_folders(*filter(None, map(node_name, graph.nodes)))
        for pair in () if causes else versions.pairs:
            if not all(pair):
                draft.mark_unknown(pair.paths, _ONE_DRAWING)
            elif not versions.is_renamed:
                restyled = change_by("graph-restyled", "graph", "Graphs", detail="drawn otherwise")
                causes = [draft.record(restyled)]
        return causes


def _topics(graph: Graph, nodes: Iterable[Node]) -> set[Topic]:
    return {topic(graph.path), *(node_place(graph, node)[0] for node in nodes)}


def _title(graph: Graph) -> str:
    """A hierarchy's root is only the id of a node, which may have no name."""
    if graph.kind != "hierarchy":
        return graph.root
    nodes = sorted(graph.nodes, key=lambda node: node.id != graph.root)
    return next(filter(None, map(node_name, nodes)), graph.root)


def _shown(graph: Graph) -> set[str]:
    return {node_identity(node) for node in graph.nodes if node.href or node.label}


def _subject(graph: Graph) -> tuple[str, str]:
    """Only graphs with the same subject can be versions of each other."""
    return site_of(graph.path), graph.root if graph.kind == "folders" else graph.kind
