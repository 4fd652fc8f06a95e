"""Chooses the ordinary uses of each public declaration of the old side."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from scraper.changes.compiling import other_uses
from scraper.changes.compiling.function_uses import FunctionUses
from scraper.changes.compiling.spelling import Spelling, TemplateArguments, UnspeltError
from scraper.changes.compiling.use import Use, Written
from scraper.changes.exposure import is_spelt_internal
from scraper.changes.rules.abilities import Abilities
from scraper.changes.rules.function_types import is_function
from scraper.cxx.lookup.meanings import Meanings
from scraper.cxx.lookup.scopes import Scopes
from scraper.model.members import CLASS_KINDS, Symbol


class UseWriter:
    """Writes the uses of the symbols in `old`, for which `is_public` tells whether callers may name them.

    `new` only serves to leave out inherited members that nothing can have hidden.
    """

    def __init__(self, old: Scopes, new: Scopes, is_public: Callable[[Symbol], bool]) -> None:
        self._scopes, self._new, self._is_public = old, new, is_public
        self._is_c = old.is_c and new.is_c
        self._meanings, self._templates = Meanings(old), TemplateArguments(old)
        self._abilities = Abilities(self._meanings)

    def is_for_callers(self, symbol: Symbol) -> bool:
        """Tell whether a symbol is a public declaration that callers can name, call or override."""
        owners, specifiers = self._scopes.owners_of(symbol), symbol.declaration.specifiers
        is_reachable = symbol.access != "private" or "virtual" in specifiers
        is_usable = specifiers.isdisjoint(("deleted", "forward")) and symbol.kind != "guide"
        is_usable &= not symbol.is_directive and (symbol.kind != "friend" or is_function(symbol))
        is_nested = any(owner.access != "public" for owner in owners)
        return is_reachable and is_usable and not is_nested and symbol.is_listed and self._is_public(symbol)

    def uses_of(self, symbol: Symbol) -> Iterator[Use]:
        owner = self._scopes.owner_of(symbol)
        if symbol.kind == "using" and owner:
            for brought in self._scopes.brought_by(symbol) or self._inherited_constructors(symbol, owner):
                yield from self._uses(brought, symbol, owner)
            return
        yield from self._uses(symbol, symbol, owner)
        for member in self._inherited(symbol) if symbol.kind in CLASS_KINDS else ():
            yield from self._uses(member, symbol, symbol)

    def _inherited_constructors(self, using: Symbol, owner: Symbol) -> list[Symbol]:
        bases = (
            a.symbol
            for a in self._scopes.ancestors_of(owner)
            if a.symbol and a.symbol.own_name == using.own_name
        )
        return [m for base in bases for m in self._scopes.members_of(base) if m.is_constructor]

    def _inherited(self, derived: Symbol) -> Iterator[Symbol]:
        """Yield the inherited members that can't be tried on their own class, or that may now be hidden."""
        old, new, key = self._scopes, self._new, self._scopes.key_of(derived)
        ancestors = old.ancestors(key)
        has_other_bases = [a.name for a in ancestors] != [a.name for a in new.ancestors(key)]
        names = {
            member.own_name: self._is_public(base.symbol)
            for base in ancestors
            if base.symbol
            for member in old.members_of(base.symbol)
        }
        for name, is_tried in names.items():
            rivals = [
                holder for holder in (key, *(a.name for a in ancestors)) if new.declared_in(holder, name)
            ]
            is_at_risk = (
                has_other_bases or key in rivals or (len(rivals) > 1 and len(derived.bases or ()) > 1)
            )
            if (is_at_risk or not is_tried) and not old.declared_in(key, name) and name[0] != "~":
                members = old.inherited_by(key, name)
                yield from (
                    m for m in members if m.access != "private" and m.kind in ("function", "variable")
                )

    def _uses(self, symbol: Symbol, user: Symbol, owner: Symbol | None) -> list[Use]:
        """Return the uses of a symbol that callers reach through `user`, and in the class `owner`."""
        found: list[Use] = []
        is_c = self._is_c
        with suppress(UnspeltError, RecursionError):
            spelling = Spelling(self._templates, symbol, is_c=is_c)
            outer = spelling if user is symbol or not owner else Spelling(self._templates, owner, is_c=is_c)
            holder = outer.name(owner) if owner and owner.kind in CLASS_KINDS else ""
            for aspect, code, only_confirms in self._written(symbol, spelling, holder, owner):
                if user is not symbol and aspect == "override":
                    continue
                namespace = spelling.namespace(symbol)
                if namespace and (spelling.has_unknown_names or symbol.own_name.startswith("operator")):
                    code = f"namespace own@ {{ using namespace {namespace}; {code} }}"
                needs = frozenset(spelling.needs | outer.needs)
                is_guessed = spelling.is_guessed or outer.is_guessed
                # Callers would not spell an internal type. They pass it on, or write `auto`.
                only_confirms |= any(map(self._is_internal, needs))
                found.append(Use(symbol, user, aspect, code, needs, only_confirms, is_guessed))
        return found

    def _is_internal(self, name: str) -> bool:
        found = self._scopes.type_named(self._scopes.key(name))
        return found is not None and is_spelt_internal(found, self._scopes)

    def _written(
        self, symbol: Symbol, spelling: Spelling, holder: str, owner: Symbol | None
    ) -> Iterator[Written]:
        meanings = self._meanings
        if is_function(symbol):
            function = FunctionUses(symbol, spelling, meanings, holder)
            if symbol.access != "private":
                yield from function.calls(is_abstract=bool(owner and self._abilities.pure_functions(owner)))
            yield from function.overrides()
        elif symbol.kind == "variable":
            yield from other_uses.variable_uses(symbol, spelling, meanings, holder)
        elif symbol.access == "protected":
            yield Written(
                "name",
                f"using Base@ = {holder}; struct Derived@ : Base@ {{ using Base@::{symbol.own_name}; }};",
            )
        elif symbol.kind in CLASS_KINDS:
            yield from other_uses.class_uses(symbol, spelling, meanings, self._is_public)
            yield from () if self._is_c else self._derived_classes(symbol, spelling)
        elif symbol.kind == "typedef":
            yield from other_uses.alias_uses(symbol, spelling, meanings)
        elif symbol.kind == "enumvalue":
            yield from other_uses.enum_value_uses(symbol, spelling, meanings)
        elif symbol.kind == "define":
            yield from other_uses.macro_uses(symbol)
        else:
            yield from other_uses.name_uses(symbol, spelling)

    def _derived_classes(self, base: Symbol, spelling: Spelling) -> Iterator[Written]:
        """Yield a class that derives from `base` and implements its pure functions, and uses of it."""
        name, overrides = spelling.name(base), []
        for function in (each for same in self._abilities.pure_functions(base).values() for each in same):
            own = Spelling(self._templates, function, is_c=False)
            overrides.append(FunctionUses(function, own, self._meanings, name).override())
            spelling.needs |= {function.name, *own.needs}
        derived = f"struct Derived@ : {name} {{ {' '.join(overrides)} }};"
        yield Written("derive", f'{derived} static_assert(!__is_abstract(Derived@), "it is abstract");')
        if overrides:
            yield Written("make", f"{derived} void use@() {{ Derived@ made; }}")
            yield Written("copy", f"{derived} void use@(const Derived@ &other) {{ Derived@ made(other); }}")
