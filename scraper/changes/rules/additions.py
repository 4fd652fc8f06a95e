"""Rules for a symbol that only the new side declares. What it does to its class is in `whole_classes`."""

from collections.abc import Iterator

from scraper.changes.rules.abilities import Abilities
from scraper.changes.rules.calls import (
    are_calls_taken,
    argument_counts,
    have_same_qualifiers,
    overridden_by,
    special_role,
    takes_arguments,
)
from scraper.changes.rules.conversions import Conversions, is_deduced, is_text
from scraper.changes.rules.meaning import is_same_type
from scraper.changes.rules.sides import Finding, Pair, Sides
from scraper.changes.rules.values import insertion_findings
from scraper.cxx.declarations import declaration_of
from scraper.model.declaration import Type
from scraper.model.members import Member


def addition_findings(new: Member, sides: Sides) -> Iterator[Finding]:
    if new.kind == "enumvalue" and sides.knows_whole_types:
        yield from insertion_findings(new, sides)
    if new.kind == "function":
        yield from _pure(new, sides)
        yield from _among_overloads(new, sides)
        if (
            new.own_name.startswith(("operator new", "operator delete"))
            and "deleted" in declaration_of(new).specifiers
        ):
            yield Finding("function-deleted", "it takes the place of the global one")
    if new.kind in ("function", "variable"):
        yield from _hiding(new, sides)
        yield from _between_bases(new, sides)


def _pure(new: Member, sides: Sides) -> Iterator[Finding]:
    owner = sides.old.type_named(sides.new.key(new.scope))
    is_of_interface = (
        owner is not None and owner.kind == "interface" and "static" not in declaration_of(new).specifiers
    )
    if "pure" in declaration_of(new).specifiers or is_of_interface:
        had = Abilities(sides.before).pure_functions(owner) if owner else {}
        was_required = (new.own_name, new.signature.count(",")) in had and not sides.old.named.get(
            sides.new.key_of(new)
        )
        if not was_required and not (had and new.own_name.startswith("~")):
            yield Finding("pure-virtual-added", "derived classes must implement it")


def _among_overloads(new: Member, sides: Sides) -> Iterator[Finding]:
    key, conversions = sides.new.key_of(new), Conversions(sides.after)
    now = sides.after.of(new)
    if special_role(new, now) or now.template == ():
        return
    for old in sides.old.named.get(key, ()):
        was = sides.before.of(old)
        if old.kind != "function" or old.access == "private" or "deleted" in was.specifiers:
            continue
        is_kept = any(old.signature == other.signature for other in sides.new.named[key])
        for count in sorted({*argument_counts(was)} & {*argument_counts(now)}):
            types = [
                (a.type, b.type) for a, b in zip(was.parameters or (), now.parameters or (), strict=False)
            ][:count]
            if "deleted" in now.specifiers:
                if takes_arguments(was, (now.parameters or ())[:count], conversions) or any(
                    is_deduced(b.referred) for _, b in types
                ):
                    yield Finding("function-deleted", f"it takes calls that went to {old.signature}")
                    return
            elif (
                is_kept
                and all(_bind_alike(*both) for both in types)
                and _are_equally_good(Pair(old, new, sides))
            ):
                yield Finding("overload-ambiguous", f"calls of {old.signature} are now ambiguous")
                return
            elif not all(
                is_same_type(a.referred.unqualified, b.referred.unqualified) for a, b in types
            ) and all(_share_arguments(a.referred, b.referred, conversions) for a, b in types):
                yield Finding("overload-added", f"may compete with {old.signature}")
                return


def _bind_alike(one: Type, other: Type) -> bool:
    """Whether neither of two parameters is the better for some ordinary argument."""
    is_by_value = not {one.form, other.form} <= {"&", "&&"}
    return is_same_type(one, other) or (
        is_by_value and is_same_type(one.referred.unqualified, other.referred.unqualified)
    )


def _are_equally_good(pair: Pair) -> bool:
    is_plain = all(meant.template is None and not meant.constraints for meant in (pair.was, pair.now))
    return is_plain and have_same_qualifiers(pair.was, pair.now)


def _share_arguments(one: Type, other: Type, conversions: Conversions) -> bool:
    """Whether some argument suits both: a number, a null pointer, a literal, or one that converts."""
    scalars = [given.form == "*" or conversions.is_number(given) for given in (one, other)]
    if all(scalars) or (is_text(one) and (is_text(other) or other.name == "bool")):
        return True
    return conversions.takes(one.unqualified, other.unqualified) or conversions.takes(
        other.unqualified, one.unqualified
    )


def _hiding(new: Member, sides: Sides) -> Iterator[Finding]:
    scope, key = sides.new.key(new.scope), sides.new.key_of(new)
    if key in sides.old.named or not sides.knows_whole_types:
        return
    inherited = [old for old in sides.old.inherited_by(scope, new.own_name) if old.access != "private"]
    if inherited and new.kind == "function" and overridden_by(new, sides.new):
        owner = sides.old.type_named(scope)
        if (
            "final" in declaration_of(new).specifiers
            and owner
            and "final" not in declaration_of(owner).specifiers
        ):
            yield Finding("final-added", f"derived classes can no longer override {inherited[0].name}")
        if len(inherited) == 1:
            return
    for old in inherited:
        if old.kind == new.kind == "variable" or "deleted" in declaration_of(old).specifiers:
            continue
        if not are_calls_taken(old, sides.new.named[key], sides):
            source = sides.new.listings.listed(new.file)
            if not source or not source.has_using(new):
                yield Finding(
                    "inherited-member-hidden" if source else "not-comparable", f"it hides {old.name}"
                )
            return


def _between_bases(new: Member, sides: Sides) -> Iterator[Finding]:
    """A class that gets one name from two unrelated bases can use neither."""
    scope, name = sides.new.key(new.scope), new.own_name
    for derived in sides.new.with_several_bases:
        if sides.new.declared_in(derived, name) or sides.old.offered_by(scope, name):
            continue
        had = [old for old in sides.old.inherited_by(derived, name) if old.access != "private"]
        ways = {ancestor.name: ancestor.through for ancestor in sides.new.ancestors(derived)}
        rival = sides.old.key(had[0].scope) if had else ""
        if (
            scope in ways
            and ways.get(rival, ways[scope]) != ways[scope]
            and sides.new.declared_in(rival, name)
        ):
            yield Finding("overload-ambiguous", f"{derived} also gets {had[0].name}")
            return
