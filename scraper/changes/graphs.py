"""Explains each of Doxygen's graphs that differs between two sites, or reports it as a change.

A graph that Doxygen draws only repeats what the pages say, so it belongs to the changes that its nodes
link to (see `changes/index.py`). If there are none, its new and lost nodes and edges are listed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import starmap, zip_longest
from typing import NamedTuple

from scraper.changes.draft import Draft
from scraper.changes.graph_delta import GraphRow, Graphs, graph_edits, identities, node_name, node_place
from scraper.changes.index import DIAGRAMS, WHOLE_PAGE, Target, hierarchy_diagrams, without_page_text
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.topics import Topic, plain_name, topic
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.grouping import grouped
from scraper.model.graphs import Graph
from scraper.model.links import site_of

GRAPH_ADDED = Rule("graph-added", "safe", "A graph is new.")
GRAPH_REMOVED = Rule("graph-removed", "safe", "A graph is gone.")
GRAPH_RESTYLED = Rule(
    "graph-restyled", "safe", "A graph is drawn differently, with the same nodes and edges."
)

_NO_EDGES = "the graph's checksum changed, and its edges cannot be read"
_ONE_DRAWING = "only one side has this drawing of a graph whose nodes are the same"
_COMPANION_ENDINGS = ("md5", "png", "gif", "jpg")


class _Versions(NamedTuple):
    """The old and the new version of one graph, with those of its files that differ."""

    old: GraphRow | None
    new: GraphRow | None
    pairs: list[FilePair]


class GraphChanges:
    """Compares the graphs of two sites, and adds the result to the report that is being collected."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._old, self._new = Graphs(draft.old), Graphs(draft.new)
        # The title and the files of each graph that came or went for no known reason, by rule and kind.
        self._on_one_side: dict[tuple[Rule, str], list[tuple[str, list[FilePair]]]] = defaultdict(list)

    def is_graph(self, pair: FilePair) -> bool:
        return any(self._names(pair))

    def record(self, differing: list[FilePair], same: Iterable[FilePair]) -> None:
        """Record what changed in the graphs whose files are `differing`.

        The `same` files are checked too, since a graph's edges can change while its image map does not.
        """
        by_graph = grouped(differing, self._names)
        graphs = [_Versions(self._old.row(a), self._new.row(b), pairs) for (a, b), pairs in by_graph.items()]
        for versions in _with_renamed_joined(graphs):
            self._record(*versions)
        # Switching graphs on or off in the Doxyfile adds or removes thousands, so each kind is one change.
        for (rule, kind), alike in self._on_one_side.items():
            name = alike[0][0] if len(alike) == 1 else f"{len(alike):,} graphs"
            paths = [path for _, pairs in alike for pair in pairs for path in pair.paths]
            self._draft.record(rule.change("graph", name, detail=f"{kind} graph"), paths)
        # An image map has only nodes, so the same map may stand for other edges.
        for pair in filter(all, same):
            names = self._names(pair)
            old, new = self._old.row(names[0]), self._new.row(names[1])
            if old and new and names not in by_graph and not self._attribute_by_nodes(old, new, [pair]):
                self._check_checksums(old, new, [pair])

    def _names(self, pair: FilePair) -> tuple[Topic | None, Topic | None]:
        was, now = self._old.name_of(pair.old), self._new.name_of(pair.new)
        return was or now, now or was

    def _record(self, old: GraphRow | None, new: GraphRow | None, pairs: list[FilePair]) -> None:
        """Compare two versions of one graph, and record what explains the difference in its files."""
        row = new or old
        if not row or self._attribute_by_nodes(old, new, pairs):
            return
        # Each version of Doxygen draws its own graphs in its own way. Only an author's can be compared.
        is_redrawn = self._draft.regenerated(row.path) and row.kind != "other"
        if old and new:
            if not (is_redrawn or self._record_edits(old.graph(), new.graph(), pairs)):
                self._check_checksums(old, new, pairs)
        elif not is_redrawn:
            rule = GRAPH_ADDED if new else GRAPH_REMOVED
            self._on_one_side[rule, row.kind].append((_title(row.graph()), pairs))

    def _attribute_by_nodes(self, old: GraphRow | None, new: GraphRow | None, pairs: list[FilePair]) -> bool:
        """Attribute a graph that differs to the changes of the classes or files that its nodes stand for.

        Return False if there is no such change.
        """
        rows = [row for row in (old, new) if row]
        if rows[0].kind == "other" or (old and new and not self._differ(old, new)):
            return False
        if not (old and new) and self._draft.regenerated(rows[0].path):
            # Versions of Doxygen differ on which graphs they draw at all, so only its page can explain it.
            return self._attribute([(topic(rows[0].path), WHOLE_PAGE)], pairs)
        pages = set().union(*(row.linked_pages() for row in rows))
        return self._attribute([(page, rows[0].kind) for page in pages], pairs)

    def _differ(self, old: GraphRow, new: GraphRow) -> bool:
        """Tell whether two graphs have other nodes or edges, and not just another Doxygen's spelling."""
        if (old.nodes, old.edges) == (new.nodes, new.edges):
            return False
        return not self._draft.regenerated(new.path) or any(graph_edits(old.graph(), new.graph()))

    def _record_edits(self, old: Graph, new: Graph, pairs: list[FilePair]) -> bool:
        """Record how two versions of a graph differ, and tell whether they do.

        The graph's files are added to the recorded changes that explain the difference. If there are none,
        the difference is reported as a change of its own.
        """
        if edits := list(graph_edits(old, new)):
            places = [node_place(new, node) for node, _ in edits]
            # Only the author changes an author's graph, but for the anchor of a member that a node links to.
            is_authors = new.kind == "other" and not all(anchor for _, anchor in places)
            if is_authors or not self._attribute(without_page_text(places), pairs):
                self._show([self._draft.record(change) for _, change in edits], pairs)
            return True
        if self._draft.regenerated(new.path):
            return False
        # Only tooltips can differ: the brief descriptions of nodes, and the counts of a folder's includes.
        places = [node_place(new, node) for node in new.nodes]
        if self._attribute([*places, *((page, "folders") for page, _ in places)], pairs):
            return True
        if any(map(all, pairs)) and plain_name(old.path) == plain_name(new.path):
            restyled = GRAPH_RESTYLED.change("graph", "Graphs", detail="drawn otherwise")
            self._show([self._draft.record(restyled)], pairs)
            return True
        self._draft.mark_unknown((pair.path for pair in pairs if not all(pair)), _ONE_DRAWING)
        return False

    def _attribute(self, targets: Iterable[Target], pairs: list[FilePair]) -> bool:
        changes = self._draft.index.find(targets)
        self._show(changes, pairs)
        return bool(changes)

    def _show(self, changes: list[Change], pairs: list[FilePair]) -> None:
        """Add a graph's files to these changes, and remember that they explain its page's diagrams."""
        self._draft.attribute_to(changes, *pairs)
        path = pairs[0].path
        diagrams = [(topic(path), DIAGRAMS)]
        if graph_kind(path) == "hierarchy":
            diagrams = hierarchy_diagrams(site_of(path))
        for change in changes:
            self._draft.index.add(change, diagrams)

    def _check_checksums(self, old: GraphRow, new: GraphRow, pairs: list[FilePair]) -> None:
        """Mark a graph as impossible to compare if its edges are unreadable and its checksum changed."""
        draft = self._draft
        for pair in () if old.has_edges and new.has_edges else filter(all, pairs):
            stems = [path.rpartition(".")[0] for path in pair.paths]
            was, now = draft.old.raw_files.get(f"{stems[0]}.md5"), draft.new.raw_files.get(f"{stems[1]}.md5")
            if was and now and was.blob != now.blob and not draft.regenerated(pair.path):
                companions = (f"{stem}.{ending}" for stem in stems for ending in _COMPANION_ENDINGS)
                draft.mark_unknown([*pair.paths, *companions], _NO_EDGES)


def _with_renamed_joined(graphs: list[_Versions]) -> Iterator[_Versions]:
    """Yield these graphs, but join a removed and an added one if they are one graph under two file names.

    The name of a hierarchy's or a folder's graph is made from a digest, which may change with the graph.
    """
    gone: list[tuple[set[Topic], _Versions]] = []
    come: list[tuple[set[Topic], _Versions]] = []
    for versions in graphs:
        row = versions.new or versions.old
        if row and row.kind in ("hierarchy", "folders") and not (versions.old and versions.new):
            names = {row.root} if row.kind == "folders" else identities(row.graph())
            (come if versions.new else gone).append(({(site_of(row.path), name) for name in names}, versions))
        else:
            yield versions
    for subjects, versions in come:
        gone.sort(key=lambda other: len(other[0] & subjects) / len(other[0] | subjects | {""}))
        if gone and gone[-1][0] & subjects:
            former = gone.pop()[1]
            paths = zip_longest((pair.old for pair in former.pairs), (pair.new for pair in versions.pairs))
            yield _Versions(former.old, versions.new, list(starmap(FilePair, paths)))
        else:
            yield versions
    yield from (versions for _, versions in gone)


def _title(graph: Graph) -> str:
    """Return a name for a graph. A hierarchy's root is only the id of a node, which may have no name."""
    if graph.kind != "hierarchy":
        return graph.root
    nodes = sorted(graph.nodes, key=lambda node: node.id != graph.root)
    return next(filter(None, map(node_name, nodes)), graph.root)
