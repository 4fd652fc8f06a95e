"""Chooses between a member's signature in Doxygen's table of members and the one in the source code."""

from collections.abc import Iterable

from scraper.cxx.code import Code
from scraper.cxx.declared import Declared, Macro
from scraper.cxx.parameters import parameters_of
from scraper.cxx.tokens import is_macro_name, words_in
from scraper.doxygen.assembly.matching import spelling
from scraper.model.members import Member

TYPED_KINDS = ("function", "variable", "typedef", "friend")

_FROM_EXPANSION = frozenset({"static", "virtual", "constexpr", "const", "friend", "typedef", "template"})


def is_unbalanced(signature: str) -> bool:
    if signature.count("(") == signature.count(")"):
        return False
    code = Code(signature).text
    return code.count("(") != code.count(")")


def words_before(signature: str, name: str) -> list[str]:
    return words_in(f" {signature}".partition(f" {name}")[0])


def is_misread(symbol: Member, declared: Declared) -> bool:
    """Tell whether Doxygen's signature for a member has stray text, or lacks part of the declaration."""
    if symbol.kind not in TYPED_KINDS:
        return False
    if is_unbalanced(symbol.signature):
        return True
    foreign = set(words_in(symbol.signature)) - set(words_in(declared.signature))
    if any(text.partition("(")[0] in word for text in declared.annotations for word in foreign):
        return True
    shown, written = (words_before(item.signature, symbol.own_name) for item in (symbol, declared))
    extra = len(shown) - len(written)
    has_leftovers = extra > 0 and shown[extra:] == written and not _FROM_EXPANSION.issuperset(shown[:extra])
    return bool(written) and not declared.template and (has_leftovers or not shown)


def is_better_listed(symbol: Member, declared: Declared) -> bool:
    """Tell whether the signature in the source code should replace another form of it in Doxygen's table.

    The table may show the definition's form, for example. A difference that a macro causes does not count.
    """
    is_function = symbol.kind in ("function", "friend") and "(" in declared.signature
    if not (is_function or symbol.kind == "typedef") or spelling(symbol) == spelling(declared):
        return False
    written = words_in(" ".join([declared.signature.partition("=")[0], *declared.annotations]))
    if any(is_macro_name(word) and word not in symbol.signature for word in written):
        return False
    shown_types, written_types = (
        parameters_of(item.signature, item.name).types for item in (symbol, declared)
    )
    return symbol.kind == "typedef" or len(shown_types) == len(written_types)


def type_wrappers(macros: Iterable[Macro]) -> set[str]:
    """Return the macros that always end in their one argument, as `#define API(type) extern type` does."""
    wrappers: set[str] = set()
    others: set[str] = set()
    for name, parameter, replacement in macros:
        (wrappers if parameter and replacement.split()[-1:] == [parameter] else others).add(name)
    return wrappers - others


def unwrapped(signature: str, declared: Declared, wrappers: set[str]) -> str:
    """Remove a macro that only wraps the result type: `API(int) f()` gives `int f()`."""
    for annotation in declared.annotations:
        name = annotation.partition("(")[0]
        if name in wrappers and signature.startswith(f"{name}("):
            before, own_name, rest = signature.partition(f") {declared.name.rpartition('::')[2]}(")
            return f"{before.removeprefix(f'{name}(')}{own_name[1:]}{rest}" if own_name else signature
    return signature
