"""Holds the symbols of one site by their names, and looks a name up as C++ does."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from scraper.cxx.qualified_names import bare_name, qualified, split_scope
from scraper.cxx.spacing import squeezed, type_text
from scraper.grouping import grouped
from scraper.model.declaration import Access, Base, Type
from scraper.model.members import CLASS_KINDS, Symbol
from scraper.model.sourcefiles import is_translation_unit

WIDTH: dict[Access, int] = {"private": 0, "protected": 1, "public": 2}
TYPE_KINDS = CLASS_KINDS | {"enum", "typedef"}

_WORD = re.compile(r"\w++")
_DEEPEST = 24  # This limits scopes within scopes, and lookups that lead to further lookups.


class Ancestor(NamedTuple):
    """A direct or indirect base. `symbol` is None if the site lacks it, and `through` is the direct base."""

    name: str
    symbol: Symbol | None
    access: Access
    through: Base
    is_direct: bool = True


def narrower(one: Access, other: Access) -> Access:
    return min(one, other, key=WIDTH.__getitem__)


def unspelt_namespaces(symbols: Iterable[Symbol]) -> set[str]:
    """Return the namespaces that callers leave out of names: inline ones, and a header's anonymous ones."""
    found = set()
    for symbol in (symbol for symbol in symbols if symbol.kind == "namespace"):
        specifiers = symbol.declaration.specifiers
        if "inline" in specifiers or ("anonymous" in specifiers and not is_translation_unit(symbol.file)):
            found.add(symbol.name)
    return found


class Scopes:
    """The symbols of one site, by key. A *key* is a qualified name without spaces and `unspelt` namespaces.

    `named` has the symbols of each key, and `members` those within it. Neither has namespaces, nor the
    forward declarations that are in `forwards`. What the usual compiler sees in a header comes first.
    """

    def __init__(self, symbols: list[Symbol], unspelt: Collection[str] | None = None) -> None:
        self.symbols = symbols
        unspelt = unspelt_namespaces(symbols) if unspelt is None else unspelt
        self._has_unspelt = bool(unspelt)
        self._spellings = {name: split_scope(name)[0] for name in unspelt}
        for symbol in symbols:
            if symbol.declaration.template and symbol.kind in CLASS_KINDS and symbol.name.endswith(">"):
                self._spellings[squeezed(symbol.name)] = _with_numbered_parameters(symbol)
        self._keys = {"": ""}
        self._ancestors: dict[str, list[Ancestor]] = {}
        self._declared: dict[str, list[Symbol]] = {}
        self._inherited: dict[tuple[str, str], list[Symbol]] = {}
        self._found: dict[tuple[str, str], str | None] = {}
        self._all_used: dict[str, list[str]] = {}
        self._followed: set[str] = set()  # These are the aliases that are being followed.
        self._depth = 0
        declared = [symbol for symbol in symbols if symbol.kind != "namespace"]
        declared.sort(key=lambda symbol: (is_translation_unit(symbol.file), not symbol.declaration.is_usual))
        by_forward = grouped(declared, lambda symbol: "forward" in symbol.declaration.specifiers)
        self.named = dict(grouped(by_forward[False], self.key_of))
        self.members = dict(grouped(by_forward[False], lambda symbol: self.key(symbol.scope)))
        self.forwards = dict(grouped(by_forward[True], self.key_of))

    def key(self, scope: str) -> str:
        """Return the key of a class, a namespace or an enum."""
        if scope not in self._keys:
            name = scope.replace(" ", "")
            if (self._has_unspelt or "<" in name) and scope.count("::") < _DEEPEST:
                outer, own = split_scope(self._spellings.get(name, name))
                name = qualified(self.key(outer), own) if own else ""
            self._keys[scope] = name
        return self._keys[scope]

    def key_of(self, symbol: Symbol) -> str:
        if not self._has_unspelt and "<" not in symbol.name:
            return symbol.name.replace(" ", "")
        if symbol.kind in CLASS_KINDS:
            return self.key(symbol.name)
        return qualified(self.key(symbol.scope), symbol.own_name.replace(" ", ""))

    def type_named(self, key: str) -> Symbol | None:
        """Return the type with this key. A class or an enum wins over an alias of the same name."""
        return self._types.get(key)

    @cached_property
    def _types(self) -> dict[str, Symbol]:
        types = [(key, s) for key, same in self.named.items() for s in same if s.kind in TYPE_KINDS]
        types.sort(key=lambda item: item[1].kind == "typedef")
        return dict(reversed(types))  # The first of each key wins.

    def symbol_of(self, meant: Type) -> Symbol | None:
        """Return the symbol that a fully qualified type such as `::a::B` names, if the site has it."""
        return self.type_named(meant.name[2:]) if meant.name.startswith("::") else None

    def members_of(self, owner: Symbol) -> list[Symbol]:
        return self.members.get(self.key_of(owner), [])

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        """Return the class or the enum that declares a symbol."""
        found = self.type_named(self.key(symbol.scope)) if len(symbol.scope) < len(symbol.name) else None
        return found if found and found.kind != "typedef" else None

    def owners_of(self, symbol: Symbol) -> list[Symbol]:
        """Return the classes and enums that enclose a symbol, from the innermost outwards."""
        owners = [symbol]
        while (owner := self.owner_of(owners[-1])) and len(owners) < _DEEPEST:
            owners.append(owner)
        return owners[1:]

    def holder_of(self, symbol: Symbol) -> Symbol | None:
        """Return the class or the scoped enum through which code gets to a symbol."""
        owner = self.owner_of(symbol)
        is_plain_enum = owner and owner.kind == "enum" and "strong" not in owner.declaration.specifiers
        return self.owner_of(owner) if owner and is_plain_enum else owner

    def namespace_of(self, symbol: Symbol) -> str:
        """Return the key of the innermost namespace around a symbol."""
        return self.key([symbol, *self.owners_of(symbol)][-1].scope)

    def file_of(self, symbol: Symbol) -> str | None:
        return symbol.file or next((owner.file for owner in self.owners_of(symbol) if owner.file), None)

    def successor(self, symbol: Symbol) -> Symbol | None:
        """Return the enum value or the field that is declared after this one."""
        return self._successors.get((symbol.scope, symbol.own_name))

    @cached_property
    def _successors(self) -> dict[tuple[str, str], Symbol]:
        ordered = (symbol for members in self.members.values() for symbol in reversed(members))
        return {(symbol.scope, symbol.follows): symbol for symbol in ordered if symbol.follows}

    @cached_property
    def by_own_name(self) -> dict[str, list[Symbol]]:
        """Return the symbols of all scopes by their unqualified names."""
        return grouped((s for same in self.named.values() for s in same), lambda symbol: symbol.own_name)

    @cached_property
    def with_several_bases(self) -> dict[str, list[str]]:
        """Return the keys of the classes with several direct bases, by the key of each ancestor."""
        found = defaultdict(list)
        for symbol in self.symbols:
            for ancestor in self.ancestors_of(symbol) if len(symbol.declaration.bases or ()) > 1 else ():
                found[ancestor.name].append(self.key_of(symbol))
        return found

    @cached_property
    def namespaces(self) -> set[str]:
        return {self.key(symbol.name) for symbol in self.symbols if symbol.kind == "namespace"}

    @cached_property
    def is_c(self) -> bool:
        """Tell whether the site has nothing that only C++ has."""
        return not any(
            symbol.kind in ("namespace", "class", "using")
            or symbol.declaration.template is not None
            or (symbol.kind == "function" and symbol.scope)
            or any(each.default or each.type.form == "&" for each in symbol.declaration.parameters or ())
            or (symbol.file or "").endswith((".hpp", ".hh"))
            for symbol in self.symbols
        )

    @contextmanager
    def _nested(self) -> Iterator[bool]:
        """Count one more lookup within others, and tell whether it may go on."""
        self._depth += 1
        try:
            yield self._depth < _DEEPEST
        finally:
            self._depth -= 1

    def declared_in(self, scope: str, own_name: str) -> list[Symbol]:
        """Return what a scope has of this name, with each using-declaration replaced by what it brings in."""
        key = qualified(scope, own_name.replace(" ", ""))
        found = self.named.get(key) or self._unscoped_values.get(key, [])
        if key in self._with_usings and key not in self._declared:
            self._declared[key] = [symbol for symbol in found if symbol.kind != "using"]
            self._declared[key] = [each for symbol in found for each in self.brought_by(symbol) or [symbol]]
        return self._declared.get(key, found)

    def brought_by(self, using: Symbol) -> list[Symbol]:
        """Return the symbols that a using-declaration brings in, with the access that it gives."""
        holder = using.declaration.type
        is_for_a_name = not using.is_directive and "constructors" not in using.declaration.specifiers
        if using.kind != "using" or not holder or not is_for_a_name:
            return []
        with self._nested() as may_go_on:
            scope = self.find(holder.name, self.key(using.scope)) if holder.name and may_go_on else ""
            if scope is None or not may_go_on:
                return []
            found = self.offered_by(self.behind_aliases(scope), using.own_name)
        return [each if each.access == using.access else replace(each, access=using.access) for each in found]

    @cached_property
    def _with_usings(self) -> set[str]:
        return {self.key_of(symbol) for symbol in self.symbols if symbol.kind == "using"}

    @cached_property
    def _unscoped_values(self) -> dict[str, list[Symbol]]:
        """Return the values of plain enums, by the keys that they also have in the scope around the enum."""
        found = defaultdict(list)
        for enum in self.symbols:
            if enum.kind == "enum" and {"strong", "forward"}.isdisjoint(enum.declaration.specifiers):
                for value in self.members_of(enum):
                    found[qualified(self.key(enum.scope), value.own_name)].append(value)
        return found

    @cached_property
    def _used_scopes(self) -> dict[str, dict[str, None]]:
        """Return the names after `using namespace` and `using enum`, by the key of their scope."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for symbol in self.symbols:
            if symbol.is_directive and symbol.declaration.type:
                found[self.key(symbol.scope)][symbol.declaration.type.name] = None
        return found

    def inherited_by(self, scope: str, own_name: str) -> list[Symbol]:
        """Return the members of this name in the nearest base that has any, with the access that they get."""
        if own_name == "operator=" or not (ancestors := self.ancestors(scope)):
            return []
        if (scope, own_name) not in self._inherited:
            found: list[Symbol] = []
            for name, _, access, *_ in ancestors:
                members = (m for m in self.declared_in(name, own_name) if m.kind != "friend")
                found = [
                    replace(m, access=narrower(m.access, access)) for m in members if not m.is_constructor
                ]
                if found:
                    break
            self._inherited[scope, own_name] = found
        return self._inherited[scope, own_name]

    def offered_by(self, scope: str, own_name: str) -> list[Symbol]:
        """Return what `scope::own_name` reaches: in the scope, in a base, or in a namespace that it uses."""
        found = self.declared_in(scope, own_name) or self.inherited_by(scope, own_name)
        if found or scope not in self._used_scopes:
            return found
        return next(filter(None, (self.declared_in(used, own_name) for used in self._used_by(scope))), [])

    def _used_by(self, scope: str) -> list[str]:
        """Return the keys of the namespaces that a scope uses, directly or through others."""
        if scope not in self._all_used:
            found = self._all_used[scope] = [scope]
            for user in found:
                keys = (self.find(name, user) for name in self._used_scopes.get(user, ()))
                found += sorted({self.behind_aliases(key) for key in keys if key}.difference(found))
        return self._all_used[scope]

    def find(self, name: str, scope: str) -> str | None:
        """Return the key of what `name` means where it is written in `scope`, or None if the site lacks it.

        Functions and macros are not found.
        """
        if (name, scope) in self._found:
            return self._found[name, scope]
        first, *rest = name.removeprefix("::").split("::")
        around = "" if name.startswith("::") else scope
        while (found := self._step(around, first)) is None and around:
            around = split_scope(around)[0]
        for own_name in rest:
            found = None if found is None else self._step(self.behind_aliases(found), own_name)
        if not self._depth:  # Within another lookup, some bases and aliases are not known yet.
            self._found[name, scope] = found
        return found

    def _step(self, scope: str, own_name: str) -> str | None:
        key = self.key(qualified(scope, own_name))
        if key in self.members or key in self.namespaces:
            return key
        for symbol in self.offered_by(scope, own_name)[:_DEEPEST]:
            is_for_constructors = "constructors" in symbol.declaration.specifiers
            if symbol.kind not in ("function", "friend", "define", "guide") and not is_for_constructors:
                return self.key_of(symbol)
        if key in self.forwards:
            return key
        bases = (ancestor.name for ancestor in self.ancestors(scope) if ancestor.symbol)
        return next((base for base in bases if bare_name(base) == own_name), None)

    def behind_aliases(self, key: str) -> str:
        """Return the key of the class, enum or namespace that a key stands for, or else the key itself."""
        alias = self.type_named(key) or next(iter(self.named.get(key, ())), None)
        target = alias.declaration.type if alias and alias.kind in ("typedef", "alias") else None
        if not alias or not target or target.form != "name":
            return key
        with self._nested() as may_go_on:
            if not may_go_on or key in self._followed:
                return key
            self._followed.add(key)
            found = self.find(target.name, self.key(alias.scope))
            found = self.behind_aliases(found) if found else key
            self._followed.remove(key)
        return found

    def scope_meant_by(self, key: str) -> str:
        """Return what a caller who spells this scope reaches, through aliases and bases."""
        found = self.find(f"::{key}", "") if key and key not in self.members else key
        return self.behind_aliases(found) if found else key

    def ancestors_of(self, derived: Symbol) -> list[Ancestor]:
        return self.ancestors(self.key_of(derived))

    def ancestors(self, key: str) -> list[Ancestor]:
        """Return the direct and indirect bases of a class, the nearest first."""
        if key not in self._ancestors:
            derived = self.type_named(key)
            with self._nested() as may_go_on:
                if not may_go_on:
                    return []
                self._ancestors[key] = []  # A template may derive from itself.
                bases = derived.declaration.bases if derived else None
                direct = [self._direct(base, derived) for base in bases or () if derived]
                found: dict[str, Ancestor] = {}
                for ancestor in direct + [far for near in direct for far in self._beyond(near)]:
                    known = found.setdefault(ancestor.name, ancestor)
                    if WIDTH[ancestor.access] > WIDTH[known.access]:
                        found[ancestor.name] = ancestor
            self._ancestors[key] = [ancestor for ancestor in found.values() if ancestor.name != key]
        return self._ancestors[key]

    def _direct(self, base: Base, derived: Symbol) -> Ancestor:
        written, key = base.type, None
        is_parameter = any(written.name == parameter.name for parameter in derived.declaration.template or ())
        if written.form == "name" and not is_parameter:
            key = self.find(written.name, self.key(derived.scope))
        if key and written.parts:
            specialization = key + squeezed(type_text(written._replace(name="")))
            key = specialization if specialization in self.named else key
        found = self.type_named(key := self.behind_aliases(key)) if key else None
        name = key or (written.name if written.form == "name" else squeezed(type_text(written)))
        symbol = found if found and found.kind != "typedef" else None
        return Ancestor(name.removeprefix("::"), symbol, base.access or "public", base)

    def _beyond(self, near: Ancestor) -> list[Ancestor]:
        return [
            far._replace(access=narrower(far.access, near.access), through=near.through, is_direct=False)
            for far in (self.ancestors(near.name) if near.symbol else ())
        ]


def _with_numbered_parameters(specialization: Symbol) -> str:
    """Return a specialization's name in a form that is the same for `A< T * >` and `A< U * >`."""
    numbers = {p.name: f"${place}" for place, p in enumerate(specialization.declaration.template or ())}
    outer, own = split_scope(specialization.name)
    return squeezed(qualified(outer, _WORD.sub(lambda word: numbers.get(word[0], word[0]), own)))
