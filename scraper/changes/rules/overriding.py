"""Has the rules for what a change to a virtual function does to the classes that override it."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.function_types import (
    can_be_overridden,
    have_same_parameters,
    have_same_qualifiers,
    is_virtual,
)
from scraper.changes.rules.sides import Pair, Sides
from scraper.cxx.lookup.meanings import is_same_type
from scraper.model.members import Symbol

VIRTUAL_REMOVED = Rule("virtual-removed", "breaking", "A function can no longer be overridden.")
VIRTUAL_SIGNATURE_CHANGED = Rule(
    "virtual-signature-changed",
    "breaking",
    "Overrides no longer match: a parameter, `const` or `noexcept` changed.",
)
PURE_VIRTUAL_ADDED = Rule(
    "pure-virtual-added", "breaking", "Derived classes have one more function to implement."
)
FINAL_ADDED = Rule("final-added", "breaking", "A class or a virtual function is now `final`.")


def overriding_findings(pair: Pair) -> Iterator[Finding]:
    sides = pair.sides
    if pair.gained("pure"):
        yield Finding(PURE_VIRTUAL_ADDED, "now pure virtual")
    if not can_be_overridden(pair.old, sides.before):
        return
    if pair.gained("final"):
        yield Finding(FINAL_ADDED, "now final")
    elif pair.lost("virtual") and not _is_still_virtual(pair):
        unknown = [
            base.name for base in sides.new.ancestors(sides.new.key(pair.new.scope)) if not base.symbol
        ]
        doubt = f"it may override a function of {unknown[0]}" if unknown else ""
        yield Finding(VIRTUAL_REMOVED, "no longer virtual").unless(doubt)
    elif doubts := list(_mismatches(pair)):
        yield Finding(VIRTUAL_SIGNATURE_CHANGED, "overrides no longer match").unless(min(doubts))
    elif pair.gained("noexcept") and not pair.new.own_name.startswith("~"):
        yield Finding(VIRTUAL_SIGNATURE_CHANGED, "now noexcept, which overrides must be too")


def _is_still_virtual(pair: Pair) -> bool:
    owner = pair.sides.new.owner_of(pair.new)
    if owner and pair.new.own_name.startswith("~"):
        return may_inherit_virtual_destructor(owner, pair.sides)
    return is_virtual(pair.new, pair.sides.after)


def may_inherit_virtual_destructor(owner: Symbol, sides: Sides) -> bool:
    """Tell whether a class of the new side has a base that has a virtual destructor, or that is unknown."""
    for base in sides.new.ancestors_of(owner):
        members = sides.new.members_of(base.symbol) if base.symbol else []
        if not base.symbol or any(m.own_name[0] == "~" and is_virtual(m, sides.after) for m in members):
            return True
    return False


def _mismatches(pair: Pair) -> Iterator[str]:
    """Yield, for each difference that old overrides don't follow, the doubt about it or else nothing."""
    was, now, conversions = pair.was, pair.now, pair.sides.conversions
    old, new = was.parameters or (), now.parameters or ()
    if len(old) != len(new) or not have_same_qualifiers(was, now):
        yield ""
    types = [(a.type, b.type) for a, b in zip(old, new, strict=False)]
    # A base's function may have the less derived result, which the old overrides still suit.
    if was.type and now.type:
        is_covariant = was.type.form == now.type.form and was.type.form in ("*", "&")
        types += [] if is_covariant and conversions.gives(was.type, now.type) else [(was.type, now.type)]
    yield from (conversions.doubt(a, b, is_direct=False) for a, b in types if not is_same_type(a, b))


def was_required(new: Symbol, owner: Symbol, sides: Sides) -> bool:
    """Tell whether the classes that derive from the old class `owner` already had to implement a function."""
    had = sides.old_abilities.pure_functions(owner)
    if new.own_name.startswith("~"):
        return bool(had)
    now = sides.after.of(new)
    namesakes = sides.nearest(had.get(new.own_name, []), sides.before, now)
    meant = (sides.before.of(old, is_inherited=True) for old in namesakes)
    return any(have_same_parameters(was, now) and have_same_qualifiers(was, now) for was in meant)
