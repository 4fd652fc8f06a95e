"""Rules for the variables, aliases, macros and enums that both sides have."""

import re
from collections.abc import Iterator

from scraper.changes.rules.conversions import Conversions
from scraper.changes.rules.meaning import is_same_type
from scraper.changes.rules.numbers import plain_spelling
from scraper.changes.rules.scopes import Scopes
from scraper.changes.rules.sides import Finding, Pair, Sides
from scraper.cxx.declarations import declaration_of
from scraper.model.declaration import Tokens
from scraper.model.members import Member

_SENTINEL_WORDS = frozenset({"first", "last", "min", "max", "count", "num", "number", "end", "size", "total"})
_WORD_OF_A_NAME = re.compile(r"[A-Z]++(?![a-z])|[A-Z]?[a-z]++")


def is_same_value(old: Tokens, new: Tokens, pair: Pair) -> bool:
    if plain_spelling(old) == plain_spelling(new):
        return True
    sides = pair.sides
    number = sides.before.numbers.of_expression(old, sides.old.key(pair.old.scope))
    return number is not None and number == sides.after.numbers.of_expression(
        new, sides.new.key(pair.new.scope)
    )


def type_findings(pair: Pair) -> Iterator[Finding]:
    """Report how the type of a variable, or the type that an alias stands for, has changed."""
    old, new = pair.was.type, pair.now.type
    if old is None or new is None:
        return
    conversions = Conversions(pair.sides.after)
    if pair.old.kind == "variable":
        old, new = (
            t._replace(const=t.const or "constexpr" in d.specifiers)
            for t, d in ((old, pair.was), (new, pair.now))
        )
    if is_same_type(old, new):
        return
    if "auto" in (old.name, new.name) or "decltype" in (old.name, new.name):
        yield Finding("not-comparable", "type changed, and is deduced")
    elif new.const > old.const:
        yield Finding("type-changed", "now const")
    elif old.form == new.form == "[]" and is_same_type(old.parts[0], new.parts[0]):
        yield Finding("type-convertible", "the array has another size")
    elif conversions.gives(new, old) and (
        old.referred.const or conversions.takes(new.referred, old.referred)
    ):
        yield Finding("type-convertible", "type changed, and converts to the old one")
    else:
        yield Finding("type-changed", "type changed")


def value_findings(pair: Pair) -> Iterator[Finding]:
    """Report a changed value of a variable or a macro, a changed bit-field width, or a lost `mutable`."""
    was, now = pair.was, pair.now
    # Versions of Doxygen disagree on which initializers to list.
    is_comparable = (was.value and now.value) or not pair.sides.is_by_other_doxygen
    if is_comparable and not is_same_value(was.value, now.value, pair):
        yield Finding("value-changed", "value changed")
    if not is_same_value(was.width, now.width, pair):
        yield Finding("type-convertible", "the bit-field has another width")
    if pair.lost("mutable"):
        yield Finding("type-changed", "no longer mutable")


def enum_findings(pair: Pair) -> Iterator[Finding]:
    if pair.gained("strong"):
        yield Finding("enum-now-scoped", "now an enum class")
    elif pair.lost("strong"):
        yield Finding("type-convertible", "no longer an enum class")
    # Older versions of Doxygen don't show the underlying type.
    is_comparable = (pair.was.type and pair.now.type) or not pair.sides.is_by_other_doxygen
    if is_comparable and not is_same_type(pair.was.type, pair.now.type):
        yield Finding("type-convertible", "underlying type changed")


def enum_value_findings(pair: Pair) -> Iterator[Finding]:
    sides, was, now = pair.sides, pair.was.value, pair.now.value
    old, new = sides.before.numbers.of_symbol(pair.old), sides.after.numbers.of_symbol(pair.new)
    if old is not None and old == new:
        return
    is_known = old is not None and new is not None
    words = f"value changed from {old} to {new}" if is_known else "value changed"
    if plain_spelling(was) == plain_spelling(now):
        scope = sides.new.key(pair.new.scope)
        if not now and is_known and sides.knows_whole_types and _has_moved(pair, scope):
            yield Finding("enum-renumbered", words)
    elif _is_sentinel(pair.old, sides.old) and _is_sentinel(pair.new, sides.new):
        yield Finding("enum-sentinel-changed", words)
    elif is_known:
        yield Finding("enum-value-changed", words)
    else:
        yield Finding("not-comparable", "value changed, to a number that the pages don't tell")


def _has_moved(pair: Pair, scope: str) -> bool:
    """Whether it has another place among the values. What an insertion or a removal shifts has not."""
    old, new = pair.old.follows, pair.new.follows
    is_after_new = new and not pair.sides.old.declared_in(pair.sides.old.key(pair.old.scope), new)
    return old != new and not is_after_new and not (old and not pair.sides.new.declared_in(scope, old))


def insertion_findings(added: Member, sides: Sides) -> Iterator[Finding]:
    """Report whether a new enum value changes the number of the old value that follows it."""
    shifted = successor(added, sides.new)
    olds = sides.old.named.get(sides.new.key_of(shifted)) if shifted else None
    if shifted and olds and not declaration_of(shifted).value:
        old, new = sides.before.numbers.of_symbol(olds[0]), sides.after.numbers.of_symbol(shifted)
        if (old != new or old is None) and not declaration_of(olds[0]).value:
            if _is_sentinel(shifted, sides.new):
                yield Finding("enum-sentinel-changed", f"moves {shifted.own_name}")
            else:
                yield Finding("enum-renumbered", f"renumbers the values from {shifted.own_name} on")


def successor(symbol: Member, scopes: Scopes) -> Member | None:
    """The enum value or the field that is declared next."""
    name = symbol.own_name
    return next((m for m in scopes.members.get(scopes.key(symbol.scope), ()) if m.follows == name), None)


def _is_sentinel(value: Member, scopes: Scopes) -> bool:
    """Named like one, and either the last of its enum or another name for one of its values."""
    if _SENTINEL_WORDS.isdisjoint(word.lower() for word in _WORD_OF_A_NAME.findall(value.own_name)):
        return False
    scope = scopes.key(value.scope)
    names_a_value = any(scopes.declared_in(scope, token) for token in declaration_of(value).value)
    is_plain_last = value.own_name.lower() not in ("min", "first") and not successor(value, scopes)
    return names_a_value or is_plain_last
