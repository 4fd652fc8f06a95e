"""Has the rules for a symbol that only the new side declares. See also `whole_classes.py`."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.calls import are_calls_taken, doubt_on_calls, takes_arguments
from scraper.changes.rules.conversions import Conversions, is_deduced
from scraper.changes.rules.enums import insertion_findings
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.function_types import (
    argument_counts,
    have_same_parameters,
    have_same_qualifiers,
    overridden_by,
    special_role,
)
from scraper.changes.rules.functions import FUNCTION_DELETED
from scraper.changes.rules.macros import hiding_findings
from scraper.changes.rules.overriding import FINAL_ADDED, PURE_VIRTUAL_ADDED, was_required
from scraper.changes.rules.sides import Pair, Sides
from scraper.changes.rules.standard_library import is_text
from scraper.cxx.lookup.meanings import is_same_type
from scraper.cxx.lookup.scopes import WIDTH
from scraper.cxx.preprocessing.condition_texts import are_exclusive
from scraper.model.declaration import Declaration, Type
from scraper.model.members import Symbol

OVERLOAD_AMBIGUOUS = Rule(
    "overload-ambiguous",
    "breaking",
    "A new overload, or a namesake in a second base, makes old calls ambiguous.",
)
INHERITED_MEMBER_HIDDEN = Rule(
    "inherited-member-hidden", "breaking", "A new member hides one of a base class."
)
OVERLOAD_ADDED = Rule(
    "overload-added", "risky", "A new overload may make some calls ambiguous, or take them over."
)
SYMBOL_ADDED = Rule("symbol-added", "safe", "A class, member, concept or macro is new.")


def addition_findings(new: Symbol, sides: Sides) -> Iterator[Finding]:
    if new.kind == "enumvalue" and (sides.knows_whole_types or new.is_listed):
        yield from insertion_findings(new, sides)
    if new.kind == "define":
        yield from hiding_findings(new, sides)
    if new.kind == "function":
        yield from _pure(new, sides)
        yield from _among_overloads(new, sides)
        is_allocation = new.own_name.startswith(("operator new", "operator delete"))
        if is_allocation and (new.access == "private" or "deleted" in new.declaration.specifiers):
            yield Finding(FUNCTION_DELETED, "it takes the place of the global one")
    if new.kind in ("function", "variable") and sides.new.owner_of(new):
        yield from _hiding(new, sides)
        yield from _between_bases(new, sides)


def _pure(new: Symbol, sides: Sides) -> Iterator[Finding]:
    owner, specifiers = sides.old.type_named(sides.new.key(new.scope)), new.declaration.specifiers
    is_of_interface = owner is not None and owner.kind == "interface" and "static" not in specifiers
    if ("pure" in specifiers or is_of_interface) and not (owner and was_required(new, owner, sides)):
        yield Finding(PURE_VIRTUAL_ADDED, "derived classes must implement it")


def _among_overloads(new: Symbol, sides: Sides) -> Iterator[Finding]:
    key, now, conversions = sides.new.key_of(new), sides.after.of(new), sides.conversions
    if special_role(new, now) or now.template == ():
        return
    for old in sides.nearest(sides.old.named.get(key, []), sides.before, now):
        was = sides.before.of(old)
        if old.kind != "function" or old.access == "private" or "deleted" in was.specifiers:
            continue
        for count in sorted({*argument_counts(was)} & {*argument_counts(now)}):
            given = (now.parameters or ())[:count]
            types = [(a.type, b.type) for a, b in zip(was.parameters or (), given, strict=False)]
            if "deleted" in now.specifiers:
                if takes_arguments(was, given, conversions) or any(is_deduced(b.referred) for _, b in types):
                    yield Finding(FUNCTION_DELETED, f"it takes calls that went to {old.signature}")
                    return
            elif _tie(types, new, sides) and _are_equally_good(Pair(old, new, sides)):
                if _is_kept(was, new, sides):
                    yield Finding(OVERLOAD_AMBIGUOUS, f"calls of {old.signature} are now ambiguous")
                    return
            elif all(_share_arguments(a.referred, b.referred, conversions) for a, b in types) and not all(
                is_same_type(a.referred.unqualified, b.referred.unqualified) for a, b in types
            ):
                yield Finding(OVERLOAD_ADDED, f"may compete with {old.signature}")
                return


def _is_kept(was: Declaration, added: Symbol, sides: Sides) -> bool:
    """Tell whether an old overload is still there with its defaults, for the compilers that see a new one."""
    for other in sides.nearest(sides.new.named[sides.new.key_of(added)], sides.after, was):
        now = sides.after.of(other)
        is_same = have_same_parameters(was, now) and argument_counts(was) == argument_counts(now)
        if other is not added and is_same and not are_exclusive(now.condition, added.declaration.condition):
            return True
    return False


def _tie(types: list[tuple[Type, Type]], added: Symbol, sides: Sides) -> bool:
    """Tell whether some ordinary arguments suit two lists of parameters equally, given in pairs.

    A literal suits `std::string` and `std::string_view` equally, unless a third overload takes it directly.
    """
    unlike = [place for place, both in enumerate(types) if not _bind_alike(*both)]
    if not unlike:
        return True
    strings = {"std::string", "std::string_view"}
    are_read = all(each.form != "&" or each.referred.const for place in unlike for each in types[place])
    if not are_read or any({each.referred.name for each in types[place]} != strings for place in unlike):
        return False
    overloads = map(sides.after.of, sides.new.named[sides.new.key_of(added)])
    rivals = (each.parameters or () for each in overloads if len(types) in argument_counts(each))
    taken = (parameters[unlike[0]].type.referred for parameters in rivals)
    return not any(each.form in ("*", "[]") or is_deduced(each) for each in taken)


def _bind_alike(one: Type, other: Type) -> bool:
    """Tell whether neither of two parameters is the better for some ordinary argument."""
    is_by_value = not {one.form, other.form} <= {"&", "&&"}
    return is_same_type(one, other) or (
        is_by_value and is_same_type(one.referred.unqualified, other.referred.unqualified)
    )


def _are_equally_good(pair: Pair) -> bool:
    is_plain = all(meant.template is None and not meant.constraints for meant in (pair.was, pair.now))
    return is_plain and have_same_qualifiers(pair.was, pair.now)


def _share_arguments(one: Type, other: Type, conversions: Conversions) -> bool:
    """Tell whether some argument suits two types: a number, a null pointer, a literal or a third type."""
    scalars = [given.form == "*" or conversions.is_number(given) for given in (one, other)]
    if all(scalars) or (is_text(one) and (is_text(other) or other.name == "bool")):
        return True
    one, other = one.unqualified, other.unqualified
    return conversions.takes(one, other) or conversions.takes(other, one)


def _hiding(new: Symbol, sides: Sides) -> Iterator[Finding]:
    scope, key = sides.new.key(new.scope), sides.new.key_of(new)
    if key in sides.old.named or not sides.knows_whole_types:
        return
    inherited = sides.nearest(sides.old.inherited_by(scope, new.own_name), sides.before, sides.after.of(new))
    inherited = [old for old in inherited if old.access != "private"]
    if inherited and new.kind == "function" and overridden_by(new, sides.after):
        owner = sides.old.type_named(scope)
        if "final" in new.declaration.specifiers and owner and "final" not in owner.declaration.specifiers:
            yield Finding(FINAL_ADDED, f"derived classes can no longer override {inherited[0].name}")
        if len(inherited) == 1 and WIDTH[new.access] >= WIDTH[inherited[0].access]:
            return
    offered = sides.new.declared_in(scope, new.own_name)
    for old in inherited:
        is_same_field = old.kind == new.kind == "variable" and WIDTH[new.access] >= WIDTH[old.access]
        if is_same_field or "deleted" in old.declaration.specifiers or are_calls_taken(old, offered, sides):
            continue
        if not any(symbol.kind == "using" for symbol in sides.new.named[key]):
            doubt = doubt_on_calls(old, offered, sides) if new.is_listed else "a `using` may bring that back"
            yield Finding(INHERITED_MEMBER_HIDDEN, f"it hides {old.name}").unless(doubt)
        return


def _between_bases(new: Symbol, sides: Sides) -> Iterator[Finding]:
    """Report a class that now gets one name from two unrelated bases, and so can use neither."""
    scope, name = sides.new.key(new.scope), new.own_name
    for derived in () if sides.old.offered_by(scope, name) else sides.new.with_several_bases.get(scope, ()):
        had = [old for old in sides.old.inherited_by(derived, name) if old.access != "private"]
        if not had or sides.new.declared_in(derived, name):
            continue
        ways = {ancestor.name: ancestor.through for ancestor in sides.new.ancestors(derived)}
        rival = sides.old.key(had[0].scope)
        if ways.get(rival, ways[scope]) != ways[scope] and sides.new.declared_in(rival, name):
            yield Finding(OVERLOAD_AMBIGUOUS, f"{derived} also gets {had[0].name}")
            return
