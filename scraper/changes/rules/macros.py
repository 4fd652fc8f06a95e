"""Has the rules for macros. What a macro declares in the site's own headers is judged where it is used."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.sides import Pair, Sides
from scraper.changes.rules.unread import UNEXPLAINED
from scraper.changes.rules.values import VALUE_CHANGED, is_same_value
from scraper.cxx.brackets import outermost
from scraper.cxx.lexer import is_literal, is_word
from scraper.cxx.lookup.numbers import Numbers
from scraper.cxx.words import SPECIFIERS, looks_like_attribute
from scraper.model.declaration import Tokens
from scraper.model.members import Symbol
from scraper.model.sourcefiles import is_translation_unit

MACRO_HIDES_NAME = Rule(
    "macro-hides-name",
    "breaking",
    "A new macro has the name of a member, and so replaces it in callers' code.",
)

_STARTS_A_MARK = SPECIFIERS | {"[", "noexcept", "throw", "override", "final", "_Pragma", "alignas"}


def macro_findings(pair: Pair) -> Iterator[Finding]:
    """Report a macro's new text. That is safe for a macro with parameters, as it is for a function's body."""
    old, new = pair.was.value, pair.now.value
    if pair.was.parameters is not None:
        if pair.are_listed and _numbered(pair.old) != _numbered(pair.new):
            yield Finding(VALUE_CHANGED, "body changed")
    # Versions and settings of Doxygen disagree on which values to list.
    elif ((old and new) or not pair.may_be_shown_otherwise) and not is_same_value(old, new, pair):
        was, now = _sort(old, pair.sides.before.numbers), _sort(new, pair.sides.after.numbers)
        if (was and was == now) or not (pair.are_listed or (old and new)):
            yield Finding(VALUE_CHANGED, "value changed")
        else:
            yield Finding(
                UNEXPLAINED, f"was {was}, and is now {now}" if was and now else "it stands for other code"
            )


def is_of_one_sort(definitions: list[Symbol], numbers: Numbers) -> bool:
    """Tell whether the definitions of a macro in the branches of an `#if` can all be used in the same way."""
    declarations = [symbol.declaration for symbol in definitions]
    sorts = {
        _sort(d.value, numbers) if d.parameters is None else str(len(d.parameters)) for d in declarations
    }
    return len(sorts) == 1 and "" not in sorts


def _numbered(macro: Symbol) -> list[int | str]:
    places = {parameter.name: place for place, parameter in enumerate(macro.declaration.parameters or ())}
    return [places.get(token, token) for token in macro.declaration.value]


def _sort(value: Tokens, numbers: Numbers) -> str:
    """Say what a macro's text is: a number, a string, a list of calls, an attribute or nothing."""
    tokens = numbers.expanded(value)
    if not tokens or tokens[0] in _STARTS_A_MARK or looks_like_attribute(tokens[0]):
        return "empty or an attribute"
    if all(token[-1] == '"' for token in tokens if token not in ("(", ")")):
        return "a string"
    if tokens[1:2] == ("(",) and {token for _, token in outermost(tokens)} <= {tokens[0], "(", ",", ";"}:
        return f"a list of calls of {tokens[0]}"
    is_plain = any(map(is_literal, tokens)) and not any(
        is_word(token) or token[-1] == '"' for token in tokens
    )
    return "a number" if is_plain or numbers.of_expression(tokens, "") is not None else ""


def hiding_findings(macro: Symbol, sides: Sides) -> Iterator[Finding]:
    """Report a member of a class or a namespace that callers can't name any more, given a new macro."""
    declaration = macro.declaration
    if macro.name in sides.old.named or declaration.value == (macro.name,) or not declaration.is_usual:
        return
    for symbol in sides.new.by_own_name.get(macro.name, ()):
        is_replaced = declaration.parameters is None or symbol.kind == "function"
        is_usable = symbol.access != "private" and not is_translation_unit(symbol.file)
        # `#define A E::A` keeps a plain enum's value working, and only tells the preprocessor of it.
        is_hidden = is_replaced and symbol.kind != "enumvalue"
        if symbol.scope and is_hidden and is_usable and sides.new.key_of(symbol) in sides.old.named:
            yield Finding(MACRO_HIDES_NAME, f"it replaces the name of {symbol.name}")
            return
