"""Tells for each change at which places one unit of the client could notice it."""

from typing import NamedTuple

from scraper.changes.client.library import is_unspoken, operand_keys
from scraper.changes.client.mentions import Use
from scraper.changes.client.reach import Reach
from scraper.changes.client.units import Client, Unit
from scraper.changes.includes import HEADER_INCLUDE_REMOVED
from scraper.changes.records import Change, Place
from scraper.changes.rules import additions, whole_classes
from scraper.changes.rules.overriding import FINAL_ADDED, PURE_VIRTUAL_ADDED
from scraper.changes.rules.places import FORWARD_REMOVED
from scraper.changes.rules.table import RULES
from scraper.changes.source_files import HEADER_GONE
from scraper.cxx.lookup.scopes import TYPE_KINDS
from scraper.cxx.qualified_names import bare_name
from scraper.grouping import grouped
from scraper.model.members import CLASS_KINDS, Symbol

# These rules are about a class as a whole. Code notices each if it uses the class at least so much.
_USE_OF_THE_CLASS = {
    whole_classes.DEFAULT_CONSTRUCTOR_LOST.id: Use.DEFAULTED,
    whole_classes.COPY_LOST.id: Use.PART,
    whole_classes.DESTRUCTOR_LOST.id: Use.PART,
    whole_classes.AGGREGATE_LOST.id: Use.MADE,
    whole_classes.FIELDS_REORDERED.id: Use.MADE,
}
_ONLY_FOR_SOME_USERS = {PURE_VIRTUAL_ADDED.id, FINAL_ADDED.id, *_USE_OF_THE_CLASS}
_AMONG_OVERLOADS = {additions.OVERLOAD_ADDED.id, additions.SYMBOL_ADDED.id}


class Noticed(NamedTuple):
    """The changes that one unit could notice, each with its places."""

    unit: Unit
    changes: list[tuple[Change, set[Place]]]


class Places:
    """Finds the places that could notice a change to the client's library."""

    def __init__(self, client: Client) -> None:
        self._client, self._sides = client, client.sides
        self._old_by_name = grouped(client.sides.old.symbols, lambda symbol: symbol.name)
        self._new_by_name = grouped(client.sides.new.symbols, lambda symbol: symbol.name)
        self._old_by_file = grouped(client.sides.old.symbols, lambda symbol: symbol.file)

    def of(self, change: Change, reach: Reach) -> set[Place]:
        """Return the places in one unit that could notice a change. There are none if it can't."""
        if not change.is_to_symbol:
            return self._of_text_or_file(change, reach)
        is_added = change.change == "added"
        namesakes = (self._new_by_name if is_added else self._old_by_name)[change.name]
        shown = (change.new if is_added else change.old) or ""
        symbols = [symbol for symbol in namesakes if shown.endswith(symbol.signature)] or namesakes
        rules = {rule for rule in change.rules if RULES[rule].level != "safe"}
        found: set[Place] = set()
        for symbol in symbols:
            is_class = symbol.kind in CLASS_KINDS and not is_added
            owner = symbol if is_class else self._sides.old.owner_of(symbol)
            found |= self._of_whole_class(rules, owner, reach) if owner else set()
            if is_added and not (rules and rules <= {PURE_VIRTUAL_ADDED.id, *_USE_OF_THE_CLASS}):
                found |= self._of_addition(change, symbol, owner, reach)
            elif not is_added and not (is_class and rules and rules <= _ONLY_FOR_SOME_USERS):
                found |= self._of_old_symbol(symbol, change, reach)
        return found

    def _of_old_symbol(self, symbol: Symbol, change: Change, reach: Reach) -> set[Place]:
        if symbol.kind == "namespace":
            return reach.places_behind(m.source for m in reach.mentions.get(symbol.own_name, ()))
        if symbol.is_directive:
            return self._includes_of(symbol.file, reach)
        is_only_part = symbol.kind in TYPE_KINDS and reach.uses[self._sides.old.key_of(symbol)] == Use.PART
        if is_only_part and symbol.kind != "typedef":
            return set()
        if change.change != "removed" or symbol.kind not in TYPE_KINDS:
            return reach.places_of(symbol)
        # Each declaration that had this type in it has changed too, and is judged by itself.
        members = (member for member in self._sides.old.members_of(symbol) if not member.is_constructor)
        found = set().union(*(self._where_named(each, reach) for each in (symbol, *members)))
        return found | reach.places_of(symbol) if is_unspoken(symbol) else found

    def _where_named(self, symbol: Symbol, reach: Reach, *, any_count: bool = False) -> set[Place]:
        return reach.places_behind(mention.source for mention in reach.fitting(symbol, any_count=any_count))

    def _of_whole_class(self, rules: set[str], owner: Symbol, reach: Reach) -> set[Place]:
        """Return the places that could notice what these rules say of a class as a whole."""
        old, new = self._sides.old, self._sides.new
        key = old.key_of(owner)
        needed = [_USE_OF_THE_CLASS[rule] for rule in rules & _USE_OF_THE_CLASS.keys()]
        if whole_classes.DEFAULT_CONSTRUCTOR_LOST.id in rules and reach.may_make_without_arguments(key):
            needed.append(Use.PART)
        needed += [Use.DERIVED] * (FINAL_ADDED.id in rules)
        found = reach.places_of(owner) if needed and reach.uses[key] >= min(needed) else set()
        if PURE_VIRTUAL_ADDED.id not in rules or not reach.uses[key]:
            return found
        for other, use in list(reach.uses.items()):
            was, now = old.type_named(other), new.type_named(other)
            if use and was and now and key in (other, *(base.name for base in old.ancestors(other))):
                could_be_made = use == Use.DERIVED or not self._sides.old_abilities.pure_functions(was)
                if could_be_made and self._sides.new_abilities.pure_functions(now):
                    found |= reach.places_of(was)
        return found

    def _of_addition(self, change: Change, new: Symbol, owner: Symbol | None, reach: Reach) -> set[Place]:
        """Return the places at which a new symbol may hide another, or take its calls."""
        if owner is None and self._sides.new.owner_of(new) and change.level == "safe":
            return set()
        if owner is None and self._sides.new.owner_of(new):  # It is in a new base of some class.
            return reach.places_behind(mention.source for mention in reach.mentions.get(new.own_name, ()))
        if owner and (reach.is_implied(new, owner) and change.level != "safe"):
            return reach.places_of(owner)
        if owner and owner.kind == "enum" and reach.uses[self._sides.old.key_of(owner)] >= Use.HELD:
            return reach.places_of(owner)  # A `switch` may lack the value, and others may have moved.
        if new.is_constructor:
            return set()
        found = self._where_named(new, reach, any_count=not set(change.rules) <= _AMONG_OVERLOADS)
        if is_unspoken(new) and (not owner or new.kind == "friend") and change.level != "safe":
            keys = operand_keys(new, self._sides.new)
            held = (self._sides.old.type_named(key) for key in keys if reach.uses[key] >= Use.HELD)
            found = found.union(*(reach.places_of(symbol) for symbol in held if symbol))
            found |= set() if keys else self._includes_of(self._sides.files.old_path(new.file), reach)
        return found

    def _of_text_or_file(self, change: Change, reach: Reach) -> set[Place]:
        names = {change.name, *change.also}
        described = (symbol for name in names for symbol in self._old_by_name.get(name, ()))
        if change.level == "safe" or change.rule in HEADER_GONE:
            direct = {include.place for include in reach.unit.includes if include.header in names}
            return direct.union(*(self._where_named(s, reach) for s in described if not s.is_constructor))
        file = change.file if change.change == "removed" else self._sides.files.old_path(change.file)
        includes = self._includes_of(file or change.file, reach)
        if change.rule == FORWARD_REMOVED.id:
            mentions = reach.mentions.get(bare_name((change.old or "").partition(" ")[2]), ())
            return reach.places_behind(mention.source for mention in mentions) if includes else set()
        if change.rule == HEADER_INCLUDE_REMOVED.id:
            return self._of_lost_include(change, reach) if includes else set()
        return includes

    def _of_lost_include(self, change: Change, reach: Reach) -> set[Place]:
        """Return the places that may have relied on an include that a header dropped."""
        old, new, new_path = self._client.old_headers, self._client.new_headers, self._sides.files.new_path
        rows = [row for row in old.includes if (row.file, row.include) == (change.file, change.old)]
        headers = old.brought_by(row.target for row in rows)
        lost = {header for header in headers if new_path(header) not in reach.new_headers}
        found: set[Place] = set()
        for symbol in (symbol for header in lost for symbol in self._old_by_file[header]):
            found |= reach.places_of(symbol)
        rows += (row for row in old.includes if row.file in lost)
        kept = {row.include for row in new.includes if row.file in reach.new_headers}
        if {row.include for row in rows if not row.target} - kept - reach.unit.other_includes:
            found |= self._includes_of(change.file, reach)
        return found

    def _includes_of(self, header: str | None, reach: Reach) -> set[Place]:
        """Return the places of the unit's includes that bring in a header of the old version."""
        if self._client.includes_nothing:
            return set(sorted(set().union(*map(reach.places_of, self._old_by_file[header])))[:1])
        brought_by = self._client.old_headers.brought_by
        return {each.place for each in reach.unit.includes if header in brought_by([each.header])}
