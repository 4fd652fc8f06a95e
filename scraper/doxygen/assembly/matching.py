"""Finds, for each row of Doxygen's tables, the declaration in the source code that it is about."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from scraper.cxx.lookup.meanings import as_passed, without_scopes
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.qualified_names import bare_name, qualified, split_scope
from scraper.cxx.signatures import symbol_in_row
from scraper.cxx.spacing import squeezed
from scraper.grouping import grouped
from scraper.model.members import CLASS_KINDS, Member, Symbol
from scraper.model.sourcefiles import is_translation_unit

# Around a macro, Doxygen takes a function, a variable, an alias and so on for one another.
_FAMILIES = dict.fromkeys(CLASS_KINDS, "class") | {kind: kind for kind in ("enum", "define", "namespace")}
_DROPPED_BY_DOXYGEN = re.compile(r"\b(?:typename|struct|class|enum|union) ")


class Match(NamedTuple):
    """A row and the declaration that it is about. The less `doubt`, the better the two agree."""

    row: Member
    symbol: Symbol
    doubt: int


def matches(rows: list[Member], listed: Scopes) -> Iterator[Match]:
    """Yield the declaration of each row that has one. Doxygen may have several rows for one declaration."""
    candidates = _Candidates(listed)
    for (key, family, _), same in grouped(rows, lambda r: (candidates.key_of(r), _family(r), r.file)).items():
        if found := candidates.named(key, family, same[0]):
            yield from _among_overloads(same, found, 0)
        elif found := candidates.in_another_scope(same[0]):
            yield from _among_overloads(same, found, len(_LIKENESSES) + 1)


def _family(item: Member) -> str:
    return _FAMILIES.get(item.kind, "")


def _short_name(item: Member) -> str:
    name = item.own_name
    return squeezed(name) if name.startswith("operator") else name.partition("<")[0]


class _Candidates:
    """The declarations of a site, by the names under which Doxygen may list them."""

    def __init__(self, listed: Scopes) -> None:
        self._listed = listed
        symbols = [symbol for same in listed.named.values() for symbol in same]
        symbols += (symbol for symbol in listed.symbols if symbol.kind == "namespace")
        self._by_key = grouped(symbols, lambda symbol: (self.key_of(symbol), _family(symbol)))
        self._by_short_name = grouped(symbols, lambda symbol: (_short_name(symbol), _family(symbol)))
        # TYPEDEF_HIDES_STRUCT names a struct or an enum after its typedef.
        for alias in symbols:
            if alias.kind == "typedef" and "tagged" in alias.declaration.specifiers:
                key = listed.key_of(alias)
                tagged = listed.type_named(listed.behind_aliases(key))
                if tagged and tagged.kind != "typedef" and listed.key_of(tagged) != key:
                    self._by_key[key, _family(tagged)].append(tagged)
                    for member in listed.members_of(tagged):
                        self._by_key[qualified(key, member.own_name), _family(member)].append(member)

    def key_of(self, item: Member) -> str:
        if item.kind == "namespace":
            return squeezed(item.name)
        return qualified(self._listed.key(item.scope), squeezed(item.own_name))

    def named(self, key: str, family: str, row: Member) -> list[Symbol]:
        return [symbol for symbol in self._by_key.get((key, family), ()) if _may_be_in_file(row, symbol)]

    def in_another_scope(self, row: Member) -> list[Symbol]:
        """Return the declarations that a row may be about if Doxygen left out a namespace or made one up."""
        namesakes = self._by_short_name.get((_short_name(row), _family(row)), ())
        if row.kind == "namespace":
            return [symbol for symbol in namesakes if _is_within(row.scope, symbol.scope)][:1]
        found = [symbol for symbol in namesakes if row.file in (None, symbol.file, *symbol.also_in)]
        found = [symbol for symbol in found if self._has_like_scope(row, symbol)]
        return [symbol for symbol in found if _specializations(symbol) == _specializations(row)] or found

    def _has_like_scope(self, row: Member, symbol: Symbol) -> bool:
        owner = self._listed.owner_of(symbol)
        if owner and owner.kind != "enum" and bare_name(row.scope) != bare_name(owner.name):
            return False
        if not owner and self._listed.type_named(self._listed.key(row.scope)) and row.kind != "enumvalue":
            return False
        return _is_within(row.scope, symbol.scope) or _is_within(symbol.scope, row.scope)


def _may_be_in_file(row: Member, symbol: Symbol) -> bool:
    """Tell whether a row of one file may be about a declaration of another, as a definition's row is."""
    if row.file in (None, symbol.file, *symbol.also_in) or symbol.kind == "namespace":
        return True
    if is_translation_unit(symbol.file) or row.kind == "define":
        return False
    is_own = row.kind not in ("function", "variable") or "static " in row.signature
    return not (is_translation_unit(row.file) and is_own)


def _specializations(item: Member) -> str:
    """Return a name from the first template arguments in it on, which tells specializations apart."""
    return squeezed(item.name.partition("<")[2])


def _is_within(shorter: str, longer: str) -> bool:
    """Tell whether one scope is another with some parts left out. Template arguments do not count."""
    remaining = iter(_parts(longer))
    return all(part in remaining for part in _parts(shorter))


def _parts(scope: str) -> list[str]:
    parts = []
    while scope:
        parts.append(bare_name(scope))
        scope = split_scope(scope)[0]
    return parts


def _spelling(item: Member) -> Hashable:
    return squeezed(_DROPPED_BY_DOXYGEN.sub("", item.signature))


def _types(item: Member) -> Hashable:
    symbol = item if isinstance(item, Symbol) else symbol_in_row(item)
    if not symbol or symbol.declaration.parameters is None:
        return None
    declaration = symbol.declaration
    types = tuple(without_scopes(as_passed(parameter.type)) for parameter in declaration.parameters or ())
    return declaration.template == (), "const" in declaration.specifiers, types


def _count(item: Member) -> Hashable:
    types = _types(item)
    return (*types[:2], len(types[2])) if isinstance(types, tuple) else None


# Overloads are paired by the first of these on which they agree.
_LIKENESSES: tuple[Callable[[Member], Hashable], ...] = (_spelling, _types, _count)


def _among_overloads(rows: list[Member], symbols: list[Symbol], doubt: int) -> Iterator[Match]:
    """Pair the rows of one name in one file with the declarations of that name.

    A row that finds only a declaration which another row has taken is a second row for it.
    """
    file = rows[0].file
    may_be_unlisted = is_translation_unit(file) and rows[0].kind == "function" and symbols[0].file != file
    if len(symbols) == 1 and len(rows) == 1 and not may_be_unlisted:
        yield Match(rows[0], symbols[0], doubt)
        return
    symbols = sorted(symbols, key=lambda symbol: (symbol.file != file, symbol.kind == "using"))
    taken: set[int] = set()
    for level, likeness in enumerate(_LIKENESSES):
        alike, free = grouped(symbols, likeness), defaultdict(list)
        for key, same in alike.items():
            free[key] = [symbol for symbol in reversed(same) if id(symbol) not in taken]
        left = []
        for row in rows:
            key = likeness(row)
            if key is not None and (free[key] or (alike.get(key) and likeness is not _count)):
                symbol = free[key].pop() if free[key] else alike[key][0]
                taken.add(id(symbol))
                yield Match(row, symbol, doubt + level)
            else:
                left.append(row)
        if not (rows := left):
            return
    rest = [symbol for symbol in symbols if id(symbol) not in taken and not may_be_unlisted]
    if len(rows) == len(rest) or (rest and rows[0].kind != "function"):
        yield from (
            Match(row, symbol, doubt + len(_LIKENESSES)) for row, symbol in zip(rows, rest, strict=False)
        )
