"""Records the changes of classes and members, and of their descriptions."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product

from scraper.changes.draft import Draft
from scraper.changes.index import WHOLE_PAGE, Target, hierarchy_diagrams
from scraper.changes.pages.coverage import shown_by_settings
from scraper.changes.pages.delta import PageDelta
from scraper.changes.pages.descriptions import Descriptions, description_of, same_words
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.source_files import SourceVersions
from scraper.changes.symbols.compare import SymbolComparison
from scraper.changes.textdiff import unified
from scraper.changes.topics import Place, plain_name, topic
from scraper.cxx.qualified_names import bare_name
from scraper.formats.markdown import plain_lines
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.model.members import SCOPE_KINDS, Member

DESCRIPTION_CHANGED = Rule(
    "description-changed",
    "safe",
    "The description of a class, a member or a file was added, removed or reworded.",
)
COVERAGE_CHANGED = Rule(
    "coverage-changed",
    "safe",
    "Only one site documents some declarations that the code of both has, as under other Doxygen settings.",
)


def _place_of(symbol: Member) -> Place:
    """Return where a symbol is shown. Its name stands in for an anchor, unless the whole page is about it."""
    has_own_page = symbol.documented and symbol.kind in SCOPE_KINDS
    return topic(symbol.page), symbol.anchor or ("" if has_own_page else symbol.name)


class MemberChanges:
    """Adds the changes of symbols to the report, and remembers where each symbol is documented.

    `by_place` has the symbols of both releases, by page and anchor. `new_places` maps the old page and anchor
    of each symbol that both releases declare to the new ones.
    """

    def __init__(
        self, draft: Draft, deltas: Mapping[FilePair, PageDelta], files: list[SourceVersions]
    ) -> None:
        self.draft = draft
        self.descriptions = Descriptions(draft, deltas, files)
        self._symbols = (*draft.old.symbols, *draft.new.symbols)
        self.by_place = {_place_of(symbol): symbol for symbol in self._symbols}
        self.new_places: dict[Place, Place] = {}
        self._reworded: set[Place] = set()

    def record(self, found: SymbolComparison) -> None:
        """Add the changes of symbols to the report, and the edits of their descriptions."""
        self.draft.notes += found.notes
        for change, was, now in found.changes:
            change = self.draft.record(change, [symbol.page for symbol in was + now])
            self.draft.index.add(change, self._targets(change, was, now))
        by_settings = shown_by_settings(found.pairs, self.descriptions.unedited_listings)
        for old, new in found.pairs:
            self.new_places[_place_of(old)] = _place_of(new)
            is_reworded = (old.doc, old.brief) != (new.doc, new.brief)
            if (
                is_reworded
                and not (by_settings and (old, new) in by_settings)
                and self._is_comparable(old, new)
            ):
                self._record_description(old, new)
            if old.documented != new.documented:
                self._record_coverage(old, new)

    def has_compared(self, place: Place, page: str) -> bool:
        """Tell whether the description at a page and anchor was already compared, as a symbol's."""
        return place in self._reworded or (place in self.by_place and bool(self.draft.regenerated(page)))

    def _targets(self, change: Change, was: list[Member], now: list[Member]) -> Iterator[Target]:
        """Yield the pages, anchors, names and graphs in which a change of these symbols can show."""
        for symbol in was + now:
            page, anchor = _place_of(symbol)
            yield page, anchor or ("" if change.change == "changed" else WHOLE_PAGE)
            yield symbol.own_name.partition(" ")[0]
            if symbol.kind == "variable":
                yield page, "collaboration"
        if was and now and was[0].bases != now[0].bases:
            pages = map(topic, self._with_ancestors([was[0], now[0]]))
            yield from product(pages, ("inheritance", "hierarchy", "collaboration"))
            yield from hierarchy_diagrams(site_of(now[0].page))

    def _is_comparable(self, old: Member, new: Member) -> bool:
        """Tell whether the descriptions of a symbol's old and new version should be compared.

        They are not if a page is missing, or if the new symbol is a base's member that takes over from a
        removed one. That member is compared with its own old version.
        """
        is_provided = old.name != new.name and new.name in self._old_names
        return not is_provided and not self.draft.missing.keys() & {
            plain_name(old.page),
            plain_name(new.page),
        }

    def _with_ancestors(self, classes: list[Member]) -> set[str]:
        """Return the pages of these classes and of their ancestors, which are found by name alone."""
        for symbol in classes:
            for base in symbol.bases or ():
                classes += set(self._namesakes[bare_name(base.name)]).difference(classes)
        return {symbol.page for symbol in classes}

    @cached_property
    def _old_names(self) -> set[str]:
        return {symbol.name for symbol in self.draft.old.symbols}

    @cached_property
    def _namesakes(self) -> dict[str, list[Member]]:
        """The symbols of both releases, by their names without scope or template arguments."""
        return grouped(self._symbols, lambda symbol: bare_name(symbol.name))

    def _record_description(self, old: Member, new: Member) -> None:
        diff = self.descriptions.diff(new.page, new.file, description_of(old), description_of(new))
        regenerated = self.draft.regenerated(new.page)
        if (
            not diff and not regenerated
        ):  # The words are the same, but the brief description may be other ones.
            diff = unified(*([symbol.brief] if symbol.brief else [] for symbol in (old, new)))
        if not diff or (regenerated and self._is_inherited(old, new)):
            return
        change = DESCRIPTION_CHANGED.change("page", new.name, diff=diff, file=new.file, page=new.link.address)
        change = self.draft.record_edit(change, [old.page, new.page])
        places = {_place_of(old), _place_of(new)}
        self._reworded |= places
        self.draft.index.add(change, places)

    def _record_coverage(self, old: Member, new: Member) -> None:
        """Record what explains the pages of a symbol that only one release documents."""
        shown = old if old.documented else new
        page, anchor = place = _place_of(shown)
        targets: list[Target] = [place if anchor else (page, WHOLE_PAGE), shown.own_name.partition(" ")[0]]
        changes = self.draft.index.at(place) if place in self._reworded else []
        if not changes and self._is_comparable(old, new) and not self.draft.regenerated(shown.page):
            diff = f"{'-' if old.documented else '+'}{shown.name}"
            changes = [
                self.draft.gather(
                    COVERAGE_CHANGED.change("page", "Documented declarations"), diff, [shown.page]
                )
            ]
        for change in list(changes):
            self.draft.index.add(change, targets)

    def _is_inherited(self, old: Member, new: Member) -> bool:
        """Tell whether a description that only one release has is a copy from another member of that name.

        Versions of Doxygen differ on which members inherit a description.
        """
        if description_of(old) and description_of(new):
            return False
        words = plain_lines(description_of(old) or description_of(new))
        others = (other for other in self._namesakes[bare_name(new.name)] if other not in (old, new))
        return any(same_words(words, plain_lines(description_of(other))) for other in others)
