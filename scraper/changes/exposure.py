"""Finds the internal declarations that callers get because public ones inherit or expose them."""

import re
from collections.abc import Callable, Iterator

from scraper.cxx.lookup.scopes import TYPE_KINDS, Scopes
from scraper.cxx.qualified_names import bare_name, split_outside_brackets
from scraper.grouping import grouped
from scraper.model.declaration import Type
from scraper.model.members import CLASS_KINDS, TAG_KINDS, Symbol
from scraper.model.sourcefiles import is_translation_unit
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site

_WORDS = "detail|details|internal|impl"
_INTERNAL_SCOPE = re.compile(rf"_.*|(?:\w+_)?(?:{_WORDS}|priv|private)_?", re.IGNORECASE)
_INTERNAL_TYPE = re.compile(r"_.*|Impl|\w+Impl|Internal|\w+_(?:impl|internal)(?:_t)?")
_INTERNAL_FUNCTION = re.compile(r"_.*|\w+_(?:impl|internal)_?")
_INTERNAL_MACRO = re.compile(rf"(?:\w+_)?(?:{_WORDS})(?:_\w+)?", re.IGNORECASE)


def is_spelt_internal(symbol: Symbol, scopes: Scopes) -> bool:
    """Tell whether a symbol's scope or name says that it is not meant for callers, as `detail::f` does.

    A constant such as `INTERNAL_ERROR` and a member such as `detail()` say no such thing.
    """
    owners = scopes.owners_of(symbol)
    namespace = scopes.namespace_of(symbol)
    if any(_INTERNAL_SCOPE.fullmatch(part) for part in split_outside_brackets(namespace, "::")):
        return True
    if any(_INTERNAL_TYPE.fullmatch(bare_name(owner.name)) for owner in owners):
        return True
    name, declaration = symbol.own_name, symbol.declaration
    if symbol.kind in TYPE_KINDS:
        return _INTERNAL_TYPE.fullmatch(bare_name(name)) is not None
    if symbol.kind == "define" and (declaration.parameters is not None or not declaration.value):
        return name.startswith("_") or _INTERNAL_MACRO.fullmatch(name) is not None
    pattern = _INTERNAL_SCOPE if symbol.kind == "namespace" else _INTERNAL_FUNCTION
    return pattern.fullmatch(name) is not None


def exposed_names(site: Site, scopes: Scopes, is_public: Callable[[Symbol], bool]) -> set[str]:
    """Return the names of all that the public declarations inherit, or have in their types, at any depth."""
    return _Exposure(site, scopes).reached_from([s for s in scopes.symbols if is_public(s)])


class _Exposure:
    def __init__(self, site: Site, scopes: Scopes) -> None:
        self._scopes = scopes
        self._graph = IncludeGraph(site.includes, dict.fromkeys(row.file for row in site.source_files))
        classes = (symbol for symbol in scopes.symbols if symbol.kind in CLASS_KINDS)
        self._with_specializations = grouped(classes, lambda s: (scopes.key(s.scope), bare_name(s.own_name)))
        self._opened: set[tuple[int, bool]] = set()

    def reached_from(self, public: list[Symbol]) -> set[str]:
        names: set[str] = set()
        waiting = [symbol for symbol in public if self._is_usable(symbol)]
        seen = set(map(id, waiting))
        for symbol in waiting:
            for found in self._exposed_by(symbol):
                names.add(found.name)
                if id(found) not in seen:
                    seen.add(id(found))
                    waiting.append(found)
        return names

    def _is_usable(self, symbol: Symbol) -> bool:
        around = (symbol, *self._scopes.owners_of(symbol))
        return not is_translation_unit(symbol.file) and all(each.access != "private" for each in around)

    def _exposed_by(self, symbol: Symbol) -> Iterator[Symbol]:
        scopes, declaration = self._scopes, symbol.declaration
        scope = scopes.key(symbol.scope)
        if symbol.is_directive or symbol.kind == "alias":
            key = declaration.type and scopes.find(declaration.type.name, scope)
            for member in scopes.members.get(key or "?", ()):
                yield from self._with_members(member, is_base=False)
            return
        if symbol.kind == "using":
            for brought in scopes.brought_by(symbol):
                yield from self._with_members(brought, is_base=False)
            return
        for ancestor in scopes.ancestors_of(symbol) if declaration.bases else ():
            if ancestor.symbol and ancestor.access != "private":
                yield from self._with_members(ancestor.symbol, is_base=True)
        types = [*filter(None, [declaration.type]), *(p.type for p in declaration.parameters or ())]
        types += (base.type for base in declaration.bases or () if base.access != "private")
        for named in (each for whole in types for each in _named_types(whole)):
            found = scopes.type_named(scopes.find(named.name, scope) or "")
            is_base = any(named is base.type for base in declaration.bases or ())
            if found and found is not scopes.owner_of(symbol) and self._is_included(found, symbol):
                yield from self._with_members(found, is_base=is_base)

    def _is_included(self, found: Symbol, user: Symbol) -> bool:
        """Tell whether a user's header brings a type's definition. A mere `class A;` exposes nothing."""
        if is_translation_unit(found.file):
            return False
        if (
            not user.file
            or found.file in (None, user.file)
            or self._scopes.key_of(found) not in self._scopes.forwards
        ):
            return True
        return found.file in self._graph.brought_by(user.file)

    def _with_members(self, found: Symbol, *, is_base: bool) -> Iterator[Symbol]:
        """Yield a symbol with what callers reach through it. A base's constructors are not inherited."""
        yield found
        if (id(found), is_base) in self._opened or found.kind not in TAG_KINDS:
            return
        self._opened.add((id(found), is_base))
        key = self._scopes.key(found.scope), bare_name(found.own_name)
        for holder in self._with_specializations.get(key) or [found]:
            yield holder
            for member in self._scopes.members_of(holder):
                is_own = is_base and (member.is_constructor or member.own_name.startswith("~"))
                if member.access != "private" and not is_own:
                    yield from self._with_members(member, is_base=False)


def _named_types(whole: Type) -> Iterator[Type]:
    """Yield the names in a type that callers handle. The traits in a condition or in `A<T>::type` are not."""
    if whole.form == "name":
        yield whole
    if whole.form != "member":
        for part in whole.parts[1:] if "enable_if" in whole.name else whole.parts:
            yield from _named_types(part)
