"""The symbols of one site by their names, and C++'s way of looking a name up."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from scraper.changes.rules.listings import Listings, as_symbol
from scraper.cxx.declarations import declaration_of
from scraper.cxx.qualified_names import bare_name, qualified, split_scope
from scraper.grouping import grouped
from scraper.model.declaration import Type
from scraper.model.members import CLASS_KINDS, Access, BaseClass, Member

WIDTH: dict[Access, int] = {"private": 0, "protected": 1, "public": 2}
TYPE_KINDS = CLASS_KINDS | {"enum", "typedef"}

_WORD = re.compile(r"\w++")
_NEVER_DECLARED = re.compile(r"std::|(?:void|bool|char|short|int|long|float|double|unsigned|typename|auto)\b")
_DEEPEST = 16  # of aliases of aliases, and of scopes within scopes
_DEEPEST_BASE = 50


class Ancestor(NamedTuple):
    """A direct or indirect base. `symbol` is None if the site lacks it; `through` is the direct base."""

    name: str
    symbol: Member | None
    access: Access
    through: BaseClass


def narrower(one: Access, other: Access) -> Access:
    return min(one, other, key=WIDTH.__getitem__)


def is_constructor(symbol: Member) -> bool:
    return symbol.kind == "function" and symbol.own_name == bare_name(symbol.scope)


def inline_namespaces(symbols: Iterable[Member]) -> set[str]:
    return {s.name for s in symbols if s.kind == "namespace" and "inline" in (s.specifiers or ())}


class Scopes:
    """A key is a qualified name as a caller spells it: without spaces and `inline` namespaces."""

    def __init__(self, symbols: list[Member], inline: set[str], listings: Listings) -> None:
        self.symbols = symbols
        self.listings = listings
        self._has_inline = bool(inline)
        self._spellings = {name: split_scope(name)[0] for name in inline}
        for symbol in symbols:
            if symbol.template and symbol.kind in CLASS_KINDS and symbol.name.endswith(">"):
                self._spellings[symbol.name.replace(" ", "")] = _with_numbered_parameters(symbol)
        self._scope_keys = {"": ""}
        self._ancestors: dict[str, list[Ancestor]] = {}
        self._depth = 0
        self._undocumented: dict[str, Member] = {}
        declared = [symbol for symbol in symbols if symbol.kind != "namespace"]
        self.named = dict(grouped(declared, self.key_of))
        self.members = dict(grouped(declared, lambda symbol: self.key(symbol.scope)))

    def key(self, scope: str) -> str:
        """The key of a class, a namespace or an enum."""
        if scope not in self._scope_keys:
            name = scope.replace(" ", "")
            if (self._has_inline or "<" in name) and scope.count("::") < _DEEPEST:
                outer, own = split_scope(self._spellings.get(name, name))
                name = qualified(self.key(outer), own) if own else ""
            self._scope_keys[scope] = name
        return self._scope_keys[scope]

    def key_of(self, symbol: Member) -> str:
        if not self._has_inline and "<" not in symbol.name:
            return symbol.name.replace(" ", "")
        if symbol.kind in CLASS_KINDS:
            return self.key(symbol.name)
        return qualified(self.key(symbol.scope), symbol.own_name.replace(" ", ""))

    def type_named(self, key: str) -> Member | None:
        """A class or an enum rather than an alias of the same name, as C has them."""
        found = [symbol for symbol in self.named.get(key, ()) if symbol.kind in TYPE_KINDS]
        return min(found, key=lambda symbol: symbol.kind == "typedef", default=self._undocumented.get(key))

    def find_undocumented(self, name: str, where: Member) -> str | None:
        """The key of an enum or an alias that no page shows, but the listing of the symbol's file does."""
        source = None if _NEVER_DECLARED.match(name) else self.listings.listed(self.file_of(where))
        found = source.declarations_named(name.rpartition("::")[2]) if source else []
        if len(found) != 1 or found[0].kind not in ("enum", "typedef"):
            return None
        symbol = as_symbol(found[0], where)
        key = self.key_of(symbol)
        if not f"::{key}".endswith(f"::{name}") or not where.name.startswith(symbol.scope):
            return None
        self._undocumented[key] = symbol
        return key

    def symbol_of(self, meant: Type) -> Member | None:
        """Return the symbol that a fully qualified type such as `::a::B` names, if the site has it."""
        return self.type_named(meant.name[2:]) if meant.name.startswith("::") else None

    def members_of(self, owner: Member) -> list[Member]:
        return self.members.get(self.key_of(owner), [])

    def ancestors_of(self, derived: Member) -> list[Ancestor]:
        return self.ancestors(self.key_of(derived))

    def owner_of(self, symbol: Member) -> Member | None:
        """The class or the enum that declares it."""
        found = self.type_named(self.key(symbol.scope)) if len(symbol.scope) < len(symbol.name) else None
        return found if found and found.kind != "typedef" else None

    def owners_of(self, symbol: Member) -> list[Member]:
        """Return the symbols that enclose this symbol, from the innermost outwards."""
        owners = [symbol]
        while (owner := self.owner_of(owners[-1])) and len(owners) < _DEEPEST:
            owners.append(owner)
        return owners[1:]

    def file_of(self, symbol: Member) -> str | None:
        return symbol.file or next((owner.file for owner in self.owners_of(symbol) if owner.file), None)

    @cached_property
    def _unscoped_values(self) -> dict[str, list[Member]]:
        """The values of plain enums, by the keys that they also have in the scope around the enum."""
        found = defaultdict(list)
        for enum in self.symbols:
            if enum.kind == "enum" and "strong" not in declaration_of(enum).specifiers:
                for value in self.members_of(enum):
                    found[qualified(self.key(enum.scope), value.own_name)].append(value)
        return found

    @cached_property
    def friends(self) -> dict[str, list[Member]]:
        """The functions that classes declare as friends, by their own names."""
        friends = (symbol for symbol in self.symbols if symbol.kind == "friend" and "(" in symbol.signature)
        return grouped(friends, lambda friend: friend.own_name)

    @cached_property
    def with_several_bases(self) -> list[str]:
        return [self.key_of(symbol) for symbol in self.symbols if len(symbol.bases or ()) > 1]

    @cached_property
    def _namespaces(self) -> set[str]:
        return {self.key(s.name) for s in self.symbols if s.kind == "namespace"} | self.members.keys()

    def declared_in(self, scope: str, own_name: str) -> list[Member]:
        key = qualified(scope, own_name.replace(" ", ""))
        return self.named.get(key) or self._unscoped_values.get(key, [])

    def inherited_by(self, scope: str, own_name: str) -> list[Member]:
        """The members of that name in the nearest base that has any, with the access that they get."""
        for ancestor in self.ancestors(scope) if own_name != "operator=" else ():
            found = self.declared_in(ancestor.name, own_name)
            if found := [
                member for member in found if member.kind != "friend" and not is_constructor(member)
            ]:
                return [replace(member, access=narrower(member.access, ancestor.access)) for member in found]
        return []

    def offered_by(self, scope: str, own_name: str) -> list[Member]:
        return self.declared_in(scope, own_name) or self.inherited_by(scope, own_name)

    def find(self, name: str, scope: str, depth: int = 0) -> str | None:
        """The key of what `name` means where it is written in `scope`; None if the site lacks it."""
        first, *rest = name.removeprefix("::").split("::")
        scope = "" if name.startswith("::") else scope
        while (found := self._step(scope, first)) is None and scope:
            scope = split_scope(scope)[0]
        for own_name in rest:
            if found is not None:
                found = self._step(self.behind_aliases(found, depth + 1), own_name)
        return found

    def _step(self, scope: str, own_name: str) -> str | None:
        key = self.key(qualified(scope, own_name))
        if key in self._namespaces:
            return key
        found = (
            s for s in self.offered_by(scope, own_name) if s.kind not in ("function", "friend", "define")
        )
        return next(map(self.key_of, found), None)

    def behind_aliases(self, key: str, depth: int = 0) -> str:
        """The class, the enum or the namespace that a key stands for; else the key itself."""
        alias = self.type_named(key) or next(iter(self.named.get(key, ())), None)
        target = None
        if alias and alias.signature.startswith("namespace "):
            target = alias.signature.partition("=")[2].replace(" ", "")
        elif alias and alias.kind == "typedef" and (aliased := declaration_of(alias).type):
            target = aliased.name if aliased.form == "name" else None
        if not alias or not target or depth > _DEEPEST:
            return key
        found = self.find(target, self.key(alias.scope), depth + 1)
        return self.behind_aliases(found, depth + 1) if found and found != key else key

    def scope_meant_by(self, key: str) -> str:
        """What a caller who spells this scope reaches, through aliases and bases."""
        found = self.find(f"::{key}", "") if key and key not in self.members else key
        return self.behind_aliases(found) if found else key

    def ancestors(self, key: str) -> list[Ancestor]:
        """The nearest come first."""
        if key not in self._ancestors and self._depth < _DEEPEST_BASE:
            self._depth += 1
            self._ancestors[key] = []  # A template may derive from itself.
            derived = self.type_named(key)
            direct = [self._direct(base, derived) for base in derived.bases or ()] if derived else []
            found: dict[str, Ancestor] = {}
            for ancestor in direct + [far for near in direct for far in self._beyond(near)]:
                if ancestor.name not in found or WIDTH[ancestor.access] > WIDTH[found[ancestor.name].access]:
                    found[ancestor.name] = ancestor
            self._ancestors[key] = [ancestor for ancestor in found.values() if ancestor.name != key]
            self._depth -= 1
        return self._ancestors.get(key, [])

    def _direct(self, base: BaseClass, derived: Member) -> Ancestor:
        name = base.name.replace(" ", "")
        outer, own = split_scope(name)
        plain = qualified(outer, own.partition("<")[0])
        scope = self.key(derived.scope)
        key = self.behind_aliases(self.find(name, scope) or self.find(plain, scope) or plain)
        found = self.type_named(key)
        return Ancestor(
            key, found if found and found.kind != "typedef" else None, base.access or "public", base
        )

    def _beyond(self, near: Ancestor) -> list[Ancestor]:
        return [
            far._replace(access=narrower(far.access, near.access), through=near.through)
            for far in self.ancestors(near.name)
        ]

    def unlisted_members(self, owner: Member) -> list[Member] | None:
        """The private members that only the class's listing shows; None if nothing tells of them."""
        listed = {m.own_name for m in self.members_of(owner) if m.access == "private"}
        source = self.listings.listed(owner.file)
        if source is None or not source.declarations_of(owner):
            return [] if listed else None
        private = (d for d in source.members_of(owner) if d.access == "private" and not d.is_conditional)
        found = (as_symbol(declared, owner) for declared in private if declared.kind != "using")
        return [member for member in found if member.own_name not in listed]

    def all_members(self, owner: Member) -> list[Member]:
        return self.members_of(owner) + (self.unlisted_members(owner) or [])

    @cached_property
    def is_c(self) -> bool:
        """Whether nothing in the site is C++ alone."""
        return not any(
            s.kind in ("namespace", "class")
            or s.template
            or (s.kind == "function" and (s.scope or "&" in s.signature))
            for s in self.symbols
        )


def _with_numbered_parameters(specialization: Member) -> str:
    """`A< T * >` is the same class as `A< U * >`."""
    numbers = {p.name: f"${place}" for place, p in enumerate(declaration_of(specialization).template or ())}
    outer, own = split_scope(specialization.name)
    return qualified(outer, _WORD.sub(lambda word: numbers.get(word[0], word[0]), own)).replace(" ", "")
