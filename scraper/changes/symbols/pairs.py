"""Sorts the symbols of two versions of a site into those that are kept, removed and added."""

from collections.abc import Iterator
from itertools import chain, repeat

from scraper.changes.rules.removals import offered_instead
from scraper.changes.rules.scopes import Scopes, inline_namespaces
from scraper.changes.rules.sides import Sides
from scraper.changes.symbols.overloads import form_of, match_overloads
from scraper.changes.symbols.same_source import is_caused_by_doxygen
from scraper.cxx.declarations import declaration_of
from scraper.grouping import grouped
from scraper.model.members import CLASS_KINDS, Member


class SymbolPairs:
    """The symbols of one Doxygen site, sorted into `kept`, `removed` and `added`.

    Each item of `removed` and `added` is a symbol followed by the members that go or come with it. A symbol
    that may be on a missing or unreadable page, or that only one version of Doxygen lists, is in neither.
    """

    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._repeats: dict[Member, list[Member]] = {}
        self.kept: list[tuple[Member, Member]] = []
        removed, added = [], []
        for key in sorted(sides.old.named.keys() | sides.new.named.keys()):
            was, now = sides.old.named.get(key, []), sides.new.named.get(key, [])
            if len(was) == len(now) == 1 and was[0].signature == now[0].signature:
                self.kept.append((was[0], now[0]))
                continue
            was, now = self._distinct(was), self._distinct(now)
            is_gone = not now and not is_caused_by_doxygen(was[0], None, sides)
            for old, new in match_overloads(was, offered_instead(was[0], sides) if is_gone else now, sides):
                if old and new:
                    self.kept.append((old, new))
                elif old and not self._is_unknown(old) and not is_caused_by_doxygen(old, None, sides):
                    removed.append(old)
                elif (
                    new
                    and now
                    and not (sides.old_gaps.may_hide(new) or is_caused_by_doxygen(None, new, sides))
                ):
                    added.append(new)
        self.removed, self.added = _under_owners(removed, sides.old), _under_owners(added, sides.new)
        self.namespaces = list(_namespaces(sides))

    def all_kept(self) -> Iterator[tuple[Member, Member]]:
        """Yield both versions of each symbol that stayed, including namespaces and duplicates."""
        yield from (*self.kept, *self.namespaces)
        for old, new in self.kept if self._repeats else ():
            yield from zip(
                self._repeats.get(old, ()), chain(self._repeats.get(new, ()), repeat(new)), strict=False
            )

    def with_repeats(self, symbols: list[Member]) -> list[Member]:
        """Return these symbols, followed by the copies of them that other pages list."""
        return symbols + [again for symbol in symbols for again in self._repeats.get(symbol, ())]

    def _distinct(self, symbols: list[Member]) -> list[Member]:
        """Return one symbol for each declaration, and remember the copies that other pages list."""
        if len(symbols) < 2:
            return symbols
        deepest_first = sorted(symbols, key=lambda symbol: -len(symbol.scope))
        groups = grouped(deepest_first, lambda symbol: (form_of(symbol), symbol.file))
        self._repeats |= {first: rest for first, *rest in groups.values() if rest}
        return [first for first, *_ in groups.values()]

    def _is_unknown(self, old: Member) -> bool:
        """Tell whether a symbol that seems removed may be on a page that the new release lacks or can't read.

        That may be the symbol's own page, or that of a class that provides it.
        """
        gaps, scopes = self._sides.new_gaps, self._sides.new
        if not gaps.exist:
            return False
        scope = scopes.scope_meant_by(self._sides.old.key(old.scope))
        holders = [ancestor.name for ancestor in scopes.ancestors(scope)]
        alias = scopes.type_named(scope)
        aliased = alias and declaration_of(alias).type
        holders += [aliased.name] if aliased else []
        if gaps.may_hide(old) or any(map(gaps.may_hide_class, holders)):
            return True
        return any(
            self._may_be_alias(s) for s in (old, *self._sides.old.owners_of(old)) if s.kind in CLASS_KINDS
        )

    def _may_be_alias(self, old: Member) -> bool:
        """Tell whether a class that seems removed may be an alias on a missing or unreadable page."""
        sides = self._sides
        if sides.old.key_of(old) in sides.new.named or not sides.new_gaps.has_scope_of(old):
            return False
        source = sides.files.new_listing(old.file)
        return bool(source.declarations_of(old) if source else sides.files.new_path(old.file))


def _namespaces(sides: Sides) -> Iterator[tuple[Member, Member]]:
    """Pair namespaces by name. Pair an inline one that is gone with a new inline one in the same scope."""
    was, now = ({s.name: s for s in side.symbols if s.kind == "namespace"} for side in (sides.old, sides.new))
    yield from ((old, now[name]) for name, old in was.items() if name in now)
    come = {now[name].scope: now[name] for name in sorted(inline_namespaces(now.values()) - was.keys())}
    for name in sorted(inline_namespaces(was.values()) - now.keys()):
        if new := come.get(was[name].scope):
            yield was[name], new


def _under_owners(symbols: list[Member], scopes: Scopes) -> list[list[Member]]:
    """Group symbols under the class or enum that comes or goes with them. A nested class stays apart."""
    groups: dict[Member, list[Member]] = {}
    among = set(symbols)
    for symbol in symbols:
        head = symbol
        for owner in scopes.owners_of(symbol):
            if head.kind in CLASS_KINDS or owner not in among:
                break
            head = owner
        groups.setdefault(head, [head]).extend([symbol] if symbol is not head else [])
    return list(groups.values())
