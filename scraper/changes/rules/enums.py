"""Has the rules for enums and their values."""

import re
from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.sides import Pair, Sides
from scraper.changes.rules.values import TYPE_CONVERTIBLE, plain_spelling
from scraper.cxx.lookup.meanings import is_same_type
from scraper.cxx.lookup.scopes import Scopes
from scraper.model.members import Symbol

VALUE_RENUMBERED = Rule(
    "enum-value-changed", "breaking", "An enum value is given another number, directly or through a constant."
)
NOW_SCOPED = Rule("enum-now-scoped", "breaking", "An `enum` is now an `enum class`.")
VALUES_SHIFTED = Rule(
    "enum-renumbered", "risky", "An insertion or a removal gives other numbers to the values after it."
)
SENTINEL_CHANGED = Rule(
    "enum-sentinel-changed",
    "risky",
    "A value that marks an enum's end, such as `Last` or `COUNT`, has moved.",
)

_SENTINEL_WORDS = frozenset({"first", "last", "min", "max", "count", "num", "number", "end", "size", "total"})
_WORD_OF_A_NAME = re.compile(r"[A-Z]++(?![a-z])|[A-Z]?[a-z]++")


def enum_findings(pair: Pair) -> Iterator[Finding]:
    if pair.gained("strong"):
        yield Finding(NOW_SCOPED, "now an enum class")
    elif pair.lost("strong"):
        yield Finding(TYPE_CONVERTIBLE, "no longer an enum class")
    yield from _underlying_type(pair)


def _underlying_type(pair: Pair) -> Iterator[Finding]:
    # Older versions of Doxygen don't show the underlying type.
    is_comparable = (pair.was.type and pair.now.type) or not pair.may_be_shown_otherwise
    if is_comparable and not is_same_type(pair.was.type, pair.now.type):
        yield Finding(TYPE_CONVERTIBLE, "underlying type changed")


def enum_value_findings(pair: Pair) -> Iterator[Finding]:
    sides, was, now = pair.sides, pair.was.value, pair.now.value
    if not pair.has_other_scope:  # The values of an enum without a name carry its underlying type.
        yield from _underlying_type(pair)
    old, new = sides.before.numbers.of_symbol(pair.old), sides.after.numbers.of_symbol(pair.new)
    is_known = old is not None and new is not None
    if (is_known and old == new) or (None in (pair.old.follows, pair.new.follows) and not (was and now)):
        return
    words = f"value changed from {old} to {new}" if is_known else "value changed"
    scope = sides.new.key(pair.new.scope)
    if plain_spelling(was) == plain_spelling(now):
        if not now and is_known and sides.knows_whole_types and _has_moved(pair, scope):
            yield Finding(VALUES_SHIFTED, words)
        # A value that is made of other values of its enum changes with them, and those are reported.
        if not now or not is_known or _names_a_value(pair.new, sides.new):
            return
    if _is_sentinel(pair.old, sides.old) and _is_sentinel(pair.new, sides.new):
        yield Finding(SENTINEL_CHANGED, words)
    else:
        yield Finding(VALUE_RENUMBERED, words).unless("" if is_known else "the site does not tell the number")


def _has_moved(pair: Pair, scope: str) -> bool:
    """Tell whether a value has another place among the others. One that an insertion shifts has not."""
    old, new = pair.old.follows, pair.new.follows
    is_after_new = new and not pair.sides.old.declared_in(pair.sides.old.key(pair.old.scope), new)
    return old != new and not is_after_new and not (old and not pair.sides.new.declared_in(scope, old))


def insertion_findings(added: Symbol, sides: Sides) -> Iterator[Finding]:
    """Report whether a new enum value changes the number of the old value that follows it."""
    shifted = sides.new.successor(added)
    olds = sides.old.named.get(sides.new.key_of(shifted)) if shifted else None
    if shifted and olds and not shifted.declaration.value:
        old, new = sides.before.numbers.of_symbol(olds[0]), sides.after.numbers.of_symbol(shifted)
        if (old != new or old is None) and not olds[0].declaration.value:
            if _is_sentinel(shifted, sides.new):
                yield Finding(SENTINEL_CHANGED, f"moves {shifted.own_name}")
            else:
                yield Finding(VALUES_SHIFTED, f"renumbers the values from {shifted.own_name} on")


def has_number_of_its_own(value: Symbol, scopes: Scopes) -> bool:
    """Tell whether an enum value is given a number that callers may rely on, not one that follows others."""
    return bool(value.declaration.value) and not (
        _names_a_value(value, scopes) or _is_sentinel(value, scopes)
    )


def _names_a_value(value: Symbol, scopes: Scopes) -> bool:
    """Tell whether an enum value's number is written with another value of its enum."""
    named = (
        each
        for token in value.declaration.value
        for each in scopes.declared_in(scopes.key(value.scope), token)
    )
    return any(each.kind == "enumvalue" for each in named)


def _is_sentinel(value: Symbol, scopes: Scopes) -> bool:
    """Tell whether a value is named like an enum's end, and is its last value or repeats one."""
    if _SENTINEL_WORDS.isdisjoint(word.lower() for word in _WORD_OF_A_NAME.findall(value.own_name)):
        return False
    is_plain_last = value.own_name.lower() not in ("min", "first") and not scopes.successor(value)
    return is_plain_last or _names_a_value(value, scopes)
