"""Rules for a function, or a macro with parameters, that both sides have."""

from collections.abc import Iterator

from scraper.changes.rules.calls import (
    QUALIFIERS,
    are_calls_taken,
    argument_counts,
    can_be_called_on_same_objects,
    can_be_overridden,
    have_same_parameters,
    is_virtual,
    takes_arguments,
)
from scraper.changes.rules.conversions import Conversions, is_deduced
from scraper.changes.rules.meaning import is_same_type
from scraper.changes.rules.sides import Finding, Pair
from scraper.changes.rules.symbol_rules import RULES
from scraper.changes.rules.values import is_same_value


def function_findings(pair: Pair) -> Iterator[Finding]:
    found = [*_parameters(pair), *_qualifiers(pair), *_result(pair)]
    if any(RULES[finding.rule].level == "breaking" for finding in found):
        overloads = pair.sides.new.named.get(pair.sides.new.key_of(pair.new), [])
        if len(overloads) > 1 and are_calls_taken(pair.old, overloads, pair.sides):
            found = [
                Finding("overload-replaced", f"{f.words}, but an overload takes the old calls") for f in found
            ]
    yield from found
    yield from _defaults(pair)
    yield from _names(pair)
    yield from _overriding(pair)
    if pair.gained("deleted"):
        yield Finding("function-deleted", "now deleted")
    if pair.gained("explicit"):
        takes_nothing = pair.now.parameters == () and pair.now.type is None
        yield Finding("signature-compatible" if takes_nothing else "explicit-added", "now explicit")
    if pair.lost("noexcept"):
        yield Finding("noexcept-removed", "no longer noexcept")


def _parameters(pair: Pair) -> Iterator[Finding]:
    old, new = pair.was.parameters or (), pair.now.parameters or ()
    conversions = Conversions(pair.sides.after)
    kept = [is_same_type(was.type, now.type) for was, now in zip(old, new, strict=False)]
    if len(new) < len(old) and not takes_arguments(pair.now, old, conversions):
        yield Finding("parameter-removed", "parameter removed")
    elif len(new) < len(old) or not all(kept):
        converts = takes_arguments(pair.now, old, conversions)
        words = "parameter inserted" if len(new) > len(old) else "parameter type changed"
        if not converts:
            yield Finding("parameter-type-changed", words)
            return
        yield Finding("signature-compatible", f"{words}, and the old arguments convert")
    if not all(added.is_optional for added in new[len(old) :]):
        yield Finding("parameter-added", "new parameter without a default")
    elif len(new) > len(old):
        yield Finding("signature-compatible", "new parameter with a default")
    if argument_counts(pair.was).start < min(argument_counts(pair.now).start, len(old)):
        yield Finding("default-removed", "default removed")


def _defaults(pair: Pair) -> Iterator[Finding]:
    for was, now in zip(pair.was.parameters or (), pair.now.parameters or (), strict=False):
        if (
            now.default
            and is_same_type(was.type, now.type)
            and not is_same_value(was.default, now.default, pair)
        ):
            yield Finding("default-changed", "default changed" if was.default else "default added")


def _names(pair: Pair) -> Iterator[Finding]:
    if have_same_parameters(pair.was, pair.now):
        old, new = ([p.name for p in declaration.parameters or ()] for declaration in (pair.was, pair.now))
        if old != new and sorted(old) == sorted(new) and all(old):
            yield Finding("parameters-reordered", "parameters of one type swapped places")
        elif old != new:
            yield Finding("parameter-renamed", "parameter renamed")


def _qualifiers(pair: Pair) -> Iterator[Finding]:
    changes = [f"now {word}" for word in QUALIFIERS if pair.gained(word)]
    changes += [f"no longer {word}" for word in QUALIFIERS if pair.lost(word)]
    is_callable = can_be_called_on_same_objects(pair.was, pair.now)
    return (
        Finding("signature-compatible" if is_callable else "qualifier-narrowed", words) for words in changes
    )


def _result(pair: Pair) -> Iterator[Finding]:
    old, new = pair.was.type, pair.now.type
    if old is None or new is None or is_same_type(old, new):
        return
    if {old.referred.name, new.referred.name} & {"auto", "decltype"}:
        yield Finding("not-comparable", "return type changed, and is deduced")
    elif is_deduced(new.referred) or Conversions(pair.sides.after).gives(new, old):
        yield Finding("signature-compatible", "return type changed, and converts to the old one")
    elif "enable_if" in f"{old}{new}":
        is_new = "enable_if" not in str(old)
        yield Finding("constraint-added" if is_new else "constraint-changed", "enable_if in the return type")
    else:
        yield Finding("return-type-changed", "return type changed")


def _overriding(pair: Pair) -> Iterator[Finding]:
    if pair.gained("pure"):
        yield Finding("pure-virtual-added", "now pure virtual")
    if not can_be_overridden(pair.old, pair.sides.old):
        return
    is_same = have_same_parameters(pair.was, pair.now) and not any(_qualifiers(pair))
    # A base's function may have the less derived result, which the old overrides still suit.
    if pair.was.type and pair.now.type and not is_same_type(pair.was.type, pair.now.type):
        is_covariant = pair.was.type.form == pair.now.type.form and pair.was.type.form in ("*", "&")
        is_same &= is_covariant and Conversions(pair.sides.after).gives(pair.was.type, pair.now.type)
    if pair.gained("final"):
        yield Finding("final-added", "now final")
    elif pair.lost("virtual") and not (
        is_virtual(pair.new, pair.sides.new) or "override" in pair.now.specifiers
    ):
        yield Finding("virtual-removed", "no longer virtual")
    elif not is_same:
        yield Finding("virtual-signature-changed", "overrides no longer match")
    elif pair.gained("noexcept") and not pair.new.own_name.startswith("~"):
        yield Finding("virtual-signature-changed", "now noexcept, which overrides must be too")
