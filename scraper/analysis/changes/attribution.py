"""Puts what a page only restates down to the change that it echoes. What echoes nothing is listed."""

from collections.abc import Iterator

from scraper.analysis.changes.conventions import is_generators_own, linked, topic
from scraper.analysis.changes.graphs import node_change
from scraper.analysis.changes.ledger import Ledger
from scraper.analysis.changes.pagedelta import Edit, PageDelta, Restated
from scraper.analysis.changes.pairing import Pair
from scraper.analysis.changes.textdiff import unified
from scraper.analysis.changes.wording import PageChanges
from scraper.model.changes import Change
from scraper.model.links import stem_of

INDEXES = "Indexes and summaries"
MARKUP = "Links and markup"


class Echoes:
    def __init__(self, ledger: Ledger, pages: PageChanges) -> None:
        self._ledger = ledger
        self._pages = pages

    def enter(self, pair: Pair, delta: PageDelta) -> None:
        ledger = self._ledger
        accounted = any(not edit.is_markup for edit in delta.edits)
        left: list[Restated] = []
        for item in delta.restated:
            if ledger.explain(pair, self._causes(pair.path, item)) or self._is_doubtful(pair, item):
                accounted = True
            else:
                left.append(item)
        if ledger.regenerated(pair.path):
            return
        for edit in delta.edits:
            if edit.is_markup and not (accounted and _is_layout(pair.path, edit)):
                self._enter_markup(pair, edit)
        accounted = accounted or bool(delta.edits)
        # Tooltips follow from a page's links, and the letters of an index from its entries.
        left = [item for item in left if not (accounted and _follows(item)) and _shows(item)]
        for item in left:
            self._list(pair, item)
        if not accounted and not left:
            ledger.gather("page", MARKUP, "same words", ledger.line_diff(pair), pair.paths)

    def _causes(self, page: str, item: Restated) -> Iterator[Change]:
        ledger = self._ledger
        if item.role == "index":
            yield from self._causes_of_entry(page, item)
            return
        same_words = item.old == item.new
        for href in filter(None, (item.key, *(item.links if same_words else ()))):
            yield from ledger.causes_at(page, href)
        if item.role == "include":
            yield from ledger.includes_from.get(topic(page), ())
        elif item.role == "reference" or (item.key and item.old and item.new):
            yield from ledger.rewordings(page, item.key)
        if item.role == "reference":
            yield from ledger.at_anchor.get((topic(page), item.anchor), ())
        if item.role == "area" or (item.role == "reference" and _names_an_instance(item)):
            yield from ledger.drawn.get(topic(page), ())
        if item.role == "row" and item.old and item.new:
            # An enum's row lists its values, whose anchors begin with its own.
            own = item.key.partition("#")[2].lstrip("g") or "#"
            for href in item.links:
                if href.partition("#")[2].lstrip("g").startswith(own):
                    yield from ledger.causes_at(page, href)

    def _causes_of_entry(self, page: str, item: Restated) -> Iterator[Change]:
        """An index may link to a member's page without its anchor, so members are also known by name."""
        ledger = self._ledger
        yield from ledger.named.get(item.key.partition("(")[0] or item.key, ())
        for href in item.links:
            about = linked(page, href)[0]
            yield from ledger.causes_at(page, href)
            if stem_of(page).startswith("dir_"):
                yield from ledger.includes_from.get(about, ())
            if _names_an_instance(item) or about[1].startswith("inherit_graph_"):
                yield from ledger.drawn.get(about, ())
        if item.old and item.new and not item.links:
            yield from (cause for href in item.shared for cause in ledger.rewordings(page, href))

    def _is_doubtful(self, pair: Pair, item: Restated) -> bool:
        for href in (item.key, *item.links):
            if reason := self._ledger.missing.get(linked(pair.path, href)[0]):
                self._ledger.doubt(pair.paths, reason)
                return True
        return False

    def _enter_markup(self, pair: Pair, edit: Edit) -> None:
        causes = [cause for href in edit.links for cause in self._ledger.causes_at(pair.path, href)]
        causes += (cause for href in edit.retitled for cause in self._ledger.rewordings(pair.path, href))
        if not self._ledger.explain(pair, causes):
            self._ledger.gather("page", MARKUP, "same words", edit.diff, pair.paths)

    def _list(self, pair: Pair, item: Restated) -> None:
        ledger = self._ledger
        diff = unified(item.old, item.new)
        if item.role == "area" and not (item.old and item.new):
            change = node_change(
                ledger, "added" if item.new else "removed", item.key.removeprefix("$") or None
            )
            ledger.explain(pair, [change])
            ledger.drawn[topic(pair.path)].append(change)
        elif not diff:
            diff = unified([], [f"link: {href}" for href in item.links])
            ledger.gather("page", MARKUP, "same words", diff, pair.paths)
        elif item.role in ("reference", "section"):
            name = self._pages.member_name(pair, item.anchor, item.title)
            detail = "description" if item.role == "section" else "cross-references"
            ledger.gather("page", name, detail, diff, pair.paths)
        else:
            ledger.gather("page", INDEXES, "entries", diff, pair.paths)


def _follows(item: Restated) -> bool:
    return item.role == "tooltip" or (
        item.role == "index" and not any(character.isalnum() for character in item.key[1:])
    )


def _names_an_instance(item: Restated) -> bool:
    """Of a template: it has no page, but the diagrams show which new class brought it."""
    return any("<" in line for line in (*item.old, *item.new))


def _shows(item: Restated) -> bool:
    return item.old != item.new or bool(item.links)


def _is_layout(page: str, edit: Edit) -> bool:
    """A table, a heading or a graph's frame comes and goes with what it holds."""
    is_own = (linked(page, href)[0] == topic(page) or is_generators_own(href) for href in edit.links)
    return edit.part == "main" and all(is_own)
