"""What can be done with a class, given its members, its bases and what the compiler declares for it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from scraper.changes.rules.calls import argument_counts, special_role
from scraper.changes.rules.conversions import is_standard_immovable, is_standard_uncopyable
from scraper.changes.rules.meaning import Meanings
from scraper.changes.rules.scopes import is_constructor
from scraper.cxx.declarations import declaration_of
from scraper.model.declaration import Type
from scraper.model.members import CLASS_KINDS, Member

Ability = Literal["made without arguments", "copied", "moved", "assigned", "move-assigned", "destroyed"]
ABILITIES: dict[Ability, str] = {
    "made without arguments": "default-constructor-lost",
    "copied": "copy-lost",
    "moved": "copy-lost",
    "assigned": "copy-lost",
    "move-assigned": "copy-lost",
    "destroyed": "destructor-lost",
}
_BY_COPYING: dict[Ability, Ability] = {"moved": "copied", "move-assigned": "assigned"}
_DEEPEST = 6  # of classes within classes


class Abilities:
    """Works out whether each class of a site can be constructed, copied, assigned and destroyed."""

    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings
        self._scopes = meanings.scopes
        self._obstacles: dict[tuple[Member, Ability, bool], Member | None] = {}

    def ability_of(self, member: Member) -> Ability | None:
        """The one that a special member function provides."""
        if member.kind != "function":
            return None
        if member.own_name.startswith("~"):
            return "destroyed"
        if not is_constructor(member) and member.own_name != "operator=":
            return None
        role = special_role(member, self._meanings.of(member))
        if not is_constructor(member):
            return None if not role else "assigned" if role == "copy" else "move-assigned"
        if role:
            return "copied" if role == "copy" else "moved"
        return "made without arguments" if 0 in argument_counts(declaration_of(member)) else None

    def may_be_prevented(self, ability: Ability, parts: Iterable[Member]) -> bool:
        """Whether any of these members or bases could take it from a class. It spares a look at the rest."""
        for part in parts:
            if part.kind in CLASS_KINDS or is_constructor(part) or self.ability_of(part):
                return True
            held = self._meanings.of(part).type if is_field(part) else None
            if held and self._prevents(held, ability, 0):
                return True
        return False

    def obstacle(
        self, owner: Member, ability: Ability, *, by_derived: bool = False, depth: int = 0
    ) -> Member | None:
        """The member or the base that keeps users, or derived classes, from doing this; None if they can."""
        key = owner, ability, by_derived
        if key not in self._obstacles and depth < _DEEPEST:
            self._obstacles[key] = None
            self._obstacles[key] = self._obstacle(owner, ability, by_derived, depth)
        return self._obstacles.get(key)

    def _obstacle(self, owner: Member, ability: Ability, by_derived: bool, depth: int) -> Member | None:
        members = self._scopes.all_members(owner)
        special = [(found, member) for member in members if (found := self.ability_of(member))]
        if declared := [member for found, member in special if found == ability]:
            allowed = ("public", "protected") if by_derived else ("public",)
            usable = [
                m for m in declared if m.access in allowed and "deleted" not in declaration_of(m).specifiers
            ]
            if not usable or "default" not in declaration_of(usable[0]).specifiers:
                return None if usable else declared[0]
        elif ability == "made without arguments":
            if constructor := next(filter(is_constructor, members), None):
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
        self, owner: Member, members: list[Member], ability: Ability, depth: int
    ) -> Iterator[Member]:
        for field in filter(is_field, members):
            meant = self._meanings.of(field)
            is_initialized = ability == "made without arguments" and meant.value
            if meant.type and not is_initialized and self._prevents(meant.type, ability, depth):
                yield field
        for _, base, _, through in self._scopes.ancestors_of(owner):
            is_direct = base and base.own_name in through.name
            if base and is_direct and self.obstacle(base, ability, by_derived=True, depth=depth + 1):
                yield base

    def _prevents(self, held: Type, ability: Ability, depth: int) -> bool:
        """Whether a field of this type takes the ability from its class."""
        is_reference = held.form in ("&", "&&")
        if ability in ("assigned", "move-assigned") and (held.const or is_reference):
            return True
        if ability == "made without arguments" and (is_reference or (held.const and "::" not in held.name)):
            return True
        if ability in ("copied", "assigned") and is_standard_uncopyable(held):
            return True
        if ability in _BY_COPYING and is_standard_immovable(held):
            return True
        found = self._scopes.symbol_of(held)
        return bool(found and found.kind in CLASS_KINDS and self.obstacle(found, ability, depth=depth + 1))

    def pure_functions(self, owner: Member) -> dict[tuple[str, int], Member]:
        """What a derived class has to implement, by name and number of parameters."""
        nearest: dict[tuple[str, int], Member] = {}
        ancestors = (ancestor.symbol for ancestor in self._scopes.ancestors_of(owner))
        for holder in (owner, *filter(None, ancestors)):
            functions = [m for m in self._scopes.all_members(holder) if m.kind == "function"]
            for member in sorted(functions, key=lambda function: not _is_pure(function)):
                if holder is owner or not member.own_name.startswith("~"):
                    nearest.setdefault((member.own_name, member.signature.count(",")), member)
        return {key: member for key, member in nearest.items() if _is_pure(member)}

    def aggregate_obstacle(self, owner: Member) -> Member | None:
        """The member that keeps the class from being initialized field by field."""
        for member in self._scopes.all_members(owner):
            is_virtual = member.kind == "function" and _says(member, "virtual")
            if is_virtual or is_constructor(member) or (is_field(member) and member.access != "public"):
                return member
        return owner if self._scopes.ancestors_of(owner) else None


def is_field(member: Member) -> bool:
    return member.kind == "variable" and not _says(member, "static")


def _says(member: Member, specifier: str) -> bool:
    """Tell whether a member has a specifier such as `virtual`, without parsing its declaration."""
    return specifier in (*member.signature.split(), *(member.specifiers or ()))


def _is_pure(function: Member) -> bool:
    return "pure" in (function.specifiers or ()) or function.signature.replace(" ", "").endswith("=0")
