"""Records the changes of classes and members, and of their descriptions."""

from collections import defaultdict
from functools import cached_property

from scraper.analysis.changes.description_diffs import Descriptions, description_of, same_words
from scraper.analysis.changes.draft import Draft
from scraper.analysis.changes.symbol_changes import SymbolComparison
from scraper.analysis.changes.textdiff import unified
from scraper.analysis.changes.topics import Place, plain_name, topic
from scraper.model.changes import Change
from scraper.model.links import Link, site_of
from scraper.model.markdown import plain_lines
from scraper.model.qualified import split_scope
from scraper.model.symbols import SCOPE_KINDS, Symbol


def place_of(symbol: Symbol) -> Place:
    """A member that only a listing declares has no anchor, and its name stands for one."""
    return topic(symbol.page), symbol.anchor or ("" if symbol.kind in SCOPE_KINDS else symbol.name)


def address(link: Link) -> str:
    return f"{link.page}#{link.anchor}" if link.anchor else link.page


class MemberChanges:
    """`new_places` has, for each symbol that both sides declare, its new place by its old one."""

    def __init__(self, draft: Draft, descriptions: Descriptions) -> None:
        self._draft = draft
        self._descriptions = descriptions
        self._symbols = (*draft.old.symbols, *draft.new.symbols)
        self.by_place = {place_of(symbol): symbol for symbol in self._symbols}
        self.new_places: dict[Place, Place] = {}
        self._reworded: set[Place] = set()

    def record(self, found: SymbolComparison) -> None:
        draft = self._draft
        draft.notes += found.notes
        for change, was, now in found.changes:
            pages = [symbol.page for symbol in (*was, *now)]
            self._as_cause(draft.record(change, pages, apart=site_of(pages[0])), was, now)
        for old, new in found.pairs:
            self.new_places[place_of(old)] = place_of(new)
            if (old.doc, old.brief) != (new.doc, new.brief) and self._is_comparable(old, new):
                self._record_description(old, new)

    def has_compared(self, place: Place, page: str) -> bool:
        """Whether the description at this place needs no second look on the page that shows it."""
        return place in self._reworded or (place in self.by_place and bool(self._draft.regenerated(page)))

    def _is_comparable(self, old: Symbol, new: Symbol) -> bool:
        """A name that a base now provides is paired with that base's member, which has a pair of its own."""
        draft = self._draft
        is_provided = old.name != new.name and any(other.name == new.name for other in draft.old.symbols)
        return not is_provided and not draft.missing.keys() & {plain_name(old.page), plain_name(new.page)}

    def _as_cause(self, change: Change, was: list[Symbol], now: list[Symbol]) -> None:
        causes = self._draft.causes
        for symbol in (*was, *now):
            causes.named[symbol.own_name.partition(" ")[0]].append(change)
            if place_of(symbol)[1]:
                causes.at[place_of(symbol)].append(change)
            else:
                (causes.described if was and now else causes.whole)[topic(symbol.page)].append(change)
            if symbol.kind == "variable":
                causes.fields[topic(symbol.page)].append(change)
        if was and now and was[0].bases != now[0].bases:
            for page in self._with_ancestors([was[0], now[0]]):
                causes.inheritance[topic(page)].append(change)

    def _with_ancestors(self, classes: list[Symbol]) -> set[str]:
        """The pages of these classes, and of all that have the name of one of their bases, and so on."""
        seen = set(classes)
        for symbol in classes:
            for base in symbol.bases or ():
                further = set(self._named(base.name)) - seen
                seen |= further
                classes += further
        return {symbol.page for symbol in seen}

    def _named(self, name: str) -> list[Symbol]:
        return self._by_own_name.get(_own_name(name), [])

    @cached_property
    def _by_own_name(self) -> dict[str, list[Symbol]]:
        named = defaultdict(list)
        for symbol in self._symbols:
            named[_own_name(symbol.name)].append(symbol)
        return named

    def _record_description(self, old: Symbol, new: Symbol) -> None:
        draft = self._draft
        diff = self._descriptions.diff(new.page, new.file, description_of(old), description_of(new))
        regenerated = draft.regenerated(new.page)
        if not diff and not regenerated:  # The same words, of which others are now the brief description.
            diff = unified(*([symbol.brief] if symbol.brief else [] for symbol in (old, new)))
        if not diff or (regenerated and self._is_inherited(old, new)):
            return
        change = Change(
            subject="page",
            change="changed",
            rule="description-changed",
            name=new.name,
            diff=diff,
            file=new.file,
            page=address(Link(new.page, new.anchor or "")),
        )
        change = draft.record_edit(change, [old.page, new.page])
        for symbol in (old, new):
            self._reworded.add(place_of(symbol))
            if place_of(symbol)[1]:
                draft.causes.at[place_of(symbol)].append(change)
            else:
                draft.causes.described[topic(symbol.page)].append(change)

    def _is_inherited(self, old: Symbol, new: Symbol) -> bool:
        """Versions of Doxygen differ on which members take the description of a namesake."""
        if description_of(old) and description_of(new):
            return False
        words = plain_lines(description_of(old) or description_of(new))
        others = (other for other in self._named(new.name) if other not in (old, new))
        return any(same_words(words, plain_lines(description_of(other))) for other in others)


def _own_name(name: str) -> str:
    return split_scope(name)[1].partition("<")[0].strip()
