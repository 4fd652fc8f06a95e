"""Has the rules for the calls of a function, or of a macro with parameters, that both sides have."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.calls import (
    are_calls_taken,
    can_be_called_on_same_objects,
    doubt_on_arguments,
    doubt_on_calls,
    takes_arguments,
)
from scraper.changes.rules.conversions import is_deduced
from scraper.changes.rules.findings import RESPELT, Finding
from scraper.changes.rules.function_types import QUALIFIERS, argument_counts, have_same_parameters
from scraper.changes.rules.sides import Pair
from scraper.changes.rules.values import is_same_value
from scraper.cxx.lookup.meanings import is_same_type
from scraper.cxx.parsing.statements import C_LINKAGE

PARAMETER_ADDED = Rule("parameter-added", "breaking", "There is a new parameter without a default.")
PARAMETER_REMOVED = Rule("parameter-removed", "breaking", "A parameter is gone.")
PARAMETER_TYPE_CHANGED = Rule(
    "parameter-type-changed", "breaking", "A parameter has a type to which the old arguments do not convert."
)
DEFAULT_REMOVED = Rule("default-removed", "breaking", "A parameter lost its default.")
RETURN_TYPE_CHANGED = Rule("return-type-changed", "breaking", "The result does not convert to the old type.")
QUALIFIER_NARROWED = Rule(
    "qualifier-narrowed",
    "breaking",
    "A member function lost `const`, or can be called on fewer objects in another way.",
)
EXPLICIT_ADDED = Rule("explicit-added", "breaking", "A constructor or a conversion is now `explicit`.")
FUNCTION_DELETED = Rule(
    "function-deleted",
    "breaking",
    "A function is now deleted, or a new deleted one takes calls that compiled.",
)
SIGNATURE_COMPATIBLE = Rule(
    "signature-compatible",
    "risky",
    "Calls still compile, but the function's type and so its address changed.",
)
OVERLOAD_REPLACED = Rule("overload-replaced", "risky", "A function is gone, and another one takes its calls.")
PARAMETERS_REORDERED = Rule(
    "parameters-reordered",
    "risky",
    "Parameters of one type swapped places, so old calls compile and mean otherwise.",
)
NOEXCEPT_REMOVED = Rule("noexcept-removed", "risky", "A function may now throw.")
PARAMETER_RENAMED = Rule(
    "parameter-renamed", "safe", "A parameter of a function, a macro or a template has another name."
)
DEFAULT_CHANGED = Rule("default-changed", "safe", "A default is added, or has another value.")


def function_findings(pair: Pair) -> Iterator[Finding]:
    found = [*_parameters(pair), *_qualifiers(pair), *_result(pair)]
    yield from _with_overloads(found, pair) if any(f.rule.level == "breaking" for f in found) else found
    yield from _defaults(pair)
    yield from _names(pair)
    if pair.gained("deleted"):
        yield Finding(FUNCTION_DELETED, "now deleted")
    if pair.gained("explicit"):
        takes_nothing = pair.now.parameters == () and pair.now.type is None
        # Only a derived class can call a protected constructor, and it does so by name.
        is_harmless = takes_nothing or (pair.old.is_constructor and pair.old.access == "protected")
        yield Finding(SIGNATURE_COMPATIBLE if is_harmless else EXPLICIT_ADDED, "now explicit")
    is_c = pair.sides.new.is_c or C_LINKAGE in pair.now.specifiers
    takes_nothing = is_c and pair.are_listed and pair.was.parameters == pair.now.parameters == ()
    if takes_nothing and (pair.lost("unprototyped") or pair.gained("unprototyped")):
        yield Finding(RESPELT, f"{'now' if pair.lost('unprototyped') else 'no longer'} says `(void)`")
    if pair.lost("noexcept"):
        yield Finding(NOEXCEPT_REMOVED, "no longer noexcept")


def _with_overloads(found: list[Finding], pair: Pair) -> list[Finding]:
    """Return the findings on a function that rejects old calls, given that an overload may take them."""
    sides = pair.sides
    overloads = sides.new.declared_in(sides.new.key(pair.new.scope), pair.new.own_name)
    if len(overloads) < 2:
        return found
    if are_calls_taken(pair.old, overloads, sides):
        return [Finding(OVERLOAD_REPLACED, f"{f.words}, but an overload takes the old calls") for f in found]
    doubt = doubt_on_calls(pair.old, overloads, sides)
    return [finding.unless(doubt) if finding.rule.level == "breaking" else finding for finding in found]


def _parameters(pair: Pair) -> Iterator[Finding]:
    old, new = pair.was.parameters or (), pair.now.parameters or ()
    conversions = pair.sides.conversions
    is_kept = all(is_same_type(was.type, now.type) for was, now in zip(old, new, strict=False))
    if len(new) < len(old) and not takes_arguments(pair.now, old, conversions):
        yield Finding(PARAMETER_REMOVED, "parameter removed")
    elif len(new) < len(old) or not is_kept:
        words = "parameter inserted" if len(new) > len(old) else "parameter type changed"
        if not takes_arguments(pair.now, old, conversions):
            yield Finding(PARAMETER_TYPE_CHANGED, words).unless(
                doubt_on_arguments(pair.now, old, conversions)
            )
            if len(new) > len(old):
                return
        else:
            yield Finding(SIGNATURE_COMPATIBLE, f"{words}, and the old arguments convert")
    if not all(added.is_optional for added in new[len(old) :]):
        yield Finding(PARAMETER_ADDED, "new parameter without a default")
    elif len(new) > len(old):
        yield Finding(SIGNATURE_COMPATIBLE, "new parameter with a default")
    if argument_counts(pair.was).start < min(argument_counts(pair.now).start, len(old)):
        yield Finding(DEFAULT_REMOVED, "default removed")


def _defaults(pair: Pair) -> Iterator[Finding]:
    for was, now in zip(pair.was.parameters or (), pair.now.parameters or (), strict=False):
        if (
            now.default
            and is_same_type(was.type, now.type)
            and not is_same_value(was.default, now.default, pair)
        ):
            yield Finding(DEFAULT_CHANGED, "default changed" if was.default else "default added")


def _names(pair: Pair) -> Iterator[Finding]:
    if have_same_parameters(pair.was, pair.now):
        old, new = ([p.name for p in declaration.parameters or ()] for declaration in (pair.was, pair.now))
        if old != new and sorted(old) == sorted(new) and all(old):
            yield Finding(PARAMETERS_REORDERED, "parameters of one type swapped places")
        elif old != new:
            yield Finding(PARAMETER_RENAMED, "parameter renamed")


def _qualifiers(pair: Pair) -> Iterator[Finding]:
    changes = [f"now {word}" for word in QUALIFIERS if pair.gained(word)]
    changes += [f"no longer {word}" for word in QUALIFIERS if pair.lost(word)]
    is_callable = can_be_called_on_same_objects(pair.was, pair.now)
    return (Finding(SIGNATURE_COMPATIBLE if is_callable else QUALIFIER_NARROWED, words) for words in changes)


def _result(pair: Pair) -> Iterator[Finding]:
    old, new, conversions = pair.was.type, pair.now.type, pair.sides.conversions
    if old is None or new is None or is_same_type(old, new):
        return
    changed = Finding(RETURN_TYPE_CHANGED, "return type changed")
    if {old.referred.name, new.referred.name} & {"auto", "decltype"}:
        yield changed.unless("it is deduced")
    elif is_deduced(new.referred) or conversions.gives(new, old):
        yield Finding(SIGNATURE_COMPATIBLE, "return type changed, and converts to the old one")
    else:
        yield changed.unless("" if new.name == "void" else conversions.doubt(new, old))
