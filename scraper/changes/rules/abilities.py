"""Works out what can be done with a class, given its members, its bases and what the compiler declares."""

from collections.abc import Iterable, Iterator
from typing import Literal

from scraper.changes.rules.function_types import argument_counts, overrides, special_role
from scraper.changes.rules.standard_library import (
    is_arithmetic,
    is_standard_immovable,
    is_standard_uncopyable,
)
from scraper.cxx.lookup.meanings import Meanings
from scraper.grouping import grouped
from scraper.model.declaration import Type
from scraper.model.members import CLASS_KINDS, Symbol

Ability = Literal["made without arguments", "copied", "moved", "assigned", "move-assigned", "destroyed"]
_BY_COPYING: dict[Ability, Ability] = {"moved": "copied", "move-assigned": "assigned"}
_DEEPEST = 6  # This limits classes within classes.


class Abilities:
    """Works out whether each class of a site can be constructed, copied, assigned and destroyed."""

    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings
        self._scopes = meanings.scopes
        self._obstacles: dict[tuple[Symbol, Ability, bool], Symbol | None] = {}
        self._pure: dict[Symbol, dict[str, list[Symbol]]] = {}

    def ability_of(self, member: Symbol) -> Ability | None:
        """Return the ability that a special member function provides."""
        if member.kind != "function":
            return None
        if member.own_name.startswith("~"):
            return "destroyed"
        if not member.is_constructor and member.own_name != "operator=":
            return None
        role = special_role(member, self._meanings.of(member))
        if not member.is_constructor:
            return None if not role else "assigned" if role == "copy" else "move-assigned"
        if role:
            return "copied" if role == "copy" else "moved"
        return "made without arguments" if 0 in argument_counts(member.declaration) else None

    def may_be_prevented(self, ability: Ability, parts: Iterable[Symbol]) -> bool:
        """Tell whether any of these members or bases could take an ability from a class."""
        for part in parts:
            if part.kind in CLASS_KINDS or part.is_constructor or self.ability_of(part):
                return True
            held = self._meanings.of(part).type if part.is_field else None
            if held and self._prevents(held, ability, 0):
                return True
        return False

    def obstacle(
        self, owner: Symbol, ability: Ability, *, by_derived: bool = False, depth: int = 0
    ) -> Symbol | None:
        """Return the member or the base that keeps users, or derived classes, from doing this, or None."""
        key = owner, ability, by_derived
        if key not in self._obstacles and depth < _DEEPEST:
            self._obstacles[key] = None
            self._obstacles[key] = self._obstacle(owner, ability, by_derived, depth)
        return self._obstacles.get(key)

    def _obstacle(self, owner: Symbol, ability: Ability, by_derived: bool, depth: int) -> Symbol | None:
        members = self._scopes.members_of(owner)
        special = [(found, member) for member in members if (found := self.ability_of(member))]
        if declared := [member for found, member in special if found == ability]:
            allowed = ("public", "protected") if by_derived else ("public",)
            usable = [
                m for m in declared if m.access in allowed and "deleted" not in m.declaration.specifiers
            ]
            if not usable or "default" not in usable[0].declaration.specifiers:
                return None if usable else declared[0]
        elif ability == "made without arguments":
            if constructor := next((member for member in members if member.is_constructor), None):
                return constructor
        elif ability in _BY_COPYING:
            if causes := [member for found, member in special if found != "made without arguments"]:
                return (
                    self.obstacle(owner, _BY_COPYING[ability], by_derived=by_derived, depth=depth)
                    and causes[0]
                )
        elif ability != "destroyed" and (
            moves := [member for found, member in special if found in _BY_COPYING]
        ):
            return moves[0]
        return next(self._parts_in_the_way(owner, members, ability, depth), None)

    def _parts_in_the_way(
        self, owner: Symbol, members: list[Symbol], ability: Ability, depth: int
    ) -> Iterator[Symbol]:
        for field in (member for member in members if member.is_field):
            meant = self._meanings.of(field)
            is_initialized = ability == "made without arguments" and meant.value
            if meant.type and not is_initialized and self._prevents(meant.type, ability, depth):
                yield field
        for _, base, _, _, is_direct in self._scopes.ancestors_of(owner):
            if base and is_direct and self.obstacle(base, ability, by_derived=True, depth=depth + 1):
                yield base

    def _prevents(self, held: Type, ability: Ability, depth: int) -> bool:
        """Tell whether a field of this type takes the ability from its class."""
        is_reference = held.form in ("&", "&&")
        if ability in ("assigned", "move-assigned") and (held.const or is_reference):
            return True
        if ability == "made without arguments" and (
            is_reference or (held.const and (is_arithmetic(held) or held.form == "*"))
        ):
            return True
        if ability in ("copied", "assigned") and is_standard_uncopyable(held):
            return True
        if ability in _BY_COPYING and is_standard_immovable(held):
            return True
        found = self._scopes.symbol_of(held)
        return bool(found and found.kind in CLASS_KINDS and self.obstacle(found, ability, depth=depth + 1))

    def pure_functions(self, owner: Symbol) -> dict[str, list[Symbol]]:
        """Return the functions that a derived class has to implement, by name."""
        if owner not in self._pure:
            holders = [
                owner,
                *filter(None, (ancestor.symbol for ancestor in self._scopes.ancestors_of(owner))),
            ]
            functions = [
                member
                for place, holder in enumerate(holders)
                for member in self._scopes.members_of(holder)
                if "pure" in member.declaration.specifiers
                and not self._is_overridden(member, holders[:place])
            ]
            self._pure[owner] = dict(grouped(functions, lambda function: function.own_name))
        return self._pure[owner]

    def _is_overridden(self, function: Symbol, derived: list[Symbol]) -> bool:
        if function.own_name.startswith("~"):
            return bool(derived)
        keys = (f"{self._scopes.key_of(each)}::{function.own_name.replace(' ', '')}" for each in derived)
        namesakes = (m for key in keys for m in self._scopes.named.get(key, ()) if m.kind == "function")
        return any(overrides(member, function, self._meanings) for member in namesakes)

    def aggregate_obstacle(self, owner: Symbol) -> Symbol | None:
        """Return the member that keeps a class from being initialized field by field, if any does."""
        for member in self._scopes.members_of(owner):
            is_virtual = "virtual" in member.declaration.specifiers
            if is_virtual or member.is_constructor or (member.is_field and member.access != "public"):
                return member
        return owner if self._scopes.ancestors_of(owner) else None
