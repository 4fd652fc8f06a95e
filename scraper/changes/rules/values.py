"""Has the rules for the variables and aliases that both sides have."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.sides import Pair
from scraper.cxx.brackets import without_outer_brackets
from scraper.cxx.lookup.meanings import is_same_type
from scraper.model.declaration import SHARED_PLACE, Tokens

TYPE_CHANGED = Rule(
    "type-changed", "breaking", "A variable or an alias has another type, or a variable is now `const`."
)
TYPE_CONVERTIBLE = Rule(
    "type-convertible",
    "risky",
    "A variable, an alias or an enum has another type, which converts to the old one.",
)
VALUE_CHANGED = Rule("value-changed", "safe", "A variable or a macro has another value.")


def plain_spelling(tokens: Tokens) -> Tokens:
    """Return an expression without its scopes and outer brackets, and with null pointers spelt alike."""
    tokens = without_outer_brackets(tokens)
    kept = (
        t
        for t, following in zip(tokens, (*tokens[1:], ""), strict=False)
        if not (following == "::" and t.isidentifier())
    )
    return tuple("nullptr" if token == "NULL" else token for token in kept if token != "::")


def is_same_value(old: Tokens, new: Tokens, pair: Pair) -> bool:
    if plain_spelling(old) == plain_spelling(new):
        return True
    number, other = numbers_of(old, new, pair)
    return number is not None and number == other


def numbers_of(old: Tokens, new: Tokens, pair: Pair) -> tuple[int | None, int | None]:
    """Return the values of an expression in the old symbol and of one in the new, where they are known."""
    sides = pair.sides
    return (
        sides.before.numbers.of_expression(old, sides.old.key(pair.old.scope)),
        sides.after.numbers.of_expression(new, sides.new.key(pair.new.scope)),
    )


def type_findings(pair: Pair) -> Iterator[Finding]:
    """Report how the type of a variable, or the type that an alias stands for, has changed."""
    old, new = pair.was.type, pair.now.type
    if old is None or new is None:
        return
    conversions = pair.sides.conversions
    if pair.old.kind == "variable":
        old = old._replace(const=old.const or "constexpr" in pair.was.specifiers)
        new = new._replace(const=new.const or "constexpr" in pair.now.specifiers)
    if is_same_type(old, new):
        return
    if "auto" in (old.name, new.name) or "decltype" in (old.name, new.name):
        yield Finding(TYPE_CHANGED, "type changed").unless("it is deduced")
    elif new.const > old.const:
        yield Finding(TYPE_CHANGED, "now const")
    elif old.form == new.form == "[]" and is_same_type(old.parts[0], new.parts[0]):
        yield Finding(TYPE_CONVERTIBLE, "the array has another size")
    elif conversions.gives(new, old) and (
        old.referred.const or conversions.takes(new.referred, old.referred)
    ):
        yield Finding(TYPE_CONVERTIBLE, "type changed, and converts to the old one")
    else:
        yield Finding(TYPE_CHANGED, "type changed").unless(conversions.doubt(old, new))


def value_findings(pair: Pair) -> Iterator[Finding]:
    """Report a variable's changed value, width or way of being reached, or that it lost `mutable`."""
    was, now = pair.was, pair.now
    # Versions and settings of Doxygen disagree on which initializers to list.
    is_comparable = (was.value and now.value) or not pair.may_be_shown_otherwise
    if is_comparable and not is_same_value(was.value, now.value, pair):
        yield Finding(VALUE_CHANGED, "value changed")
    widths = numbers_of(was.width, now.width, pair)
    if (None not in widths and widths[0] != widths[1]) or not is_same_value(was.width, now.width, pair):
        yield Finding(TYPE_CONVERTIBLE, "the bit-field has another width")
    if pair.lost("mutable"):
        yield Finding(TYPE_CHANGED, "no longer mutable")
    old_holder, new_holder = (meant.holder.strip(SHARED_PLACE) for meant in (was, now))
    if pair.are_listed and old_holder != new_holder:
        yield Finding(TYPE_CHANGED, f"now a field of {new_holder or pair.new.scope}")
