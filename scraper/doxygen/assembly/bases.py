"""Gives each base class the name that it has on the site, however its derived class spells it."""

from msgspec.structs import replace

from scraper.model.qualified import qualified, split_scope
from scraper.model.symbols import CLASS_KINDS, BaseClass, Symbol


def with_qualified_bases(symbols: list[Symbol]) -> list[Symbol]:
    types = {symbol.name for symbol in symbols if symbol.kind in CLASS_KINDS or symbol.kind == "typedef"}
    return [
        replace(symbol, bases=tuple(_qualified_base(base, symbol, types) for base in symbol.bases))
        if symbol.bases
        else symbol
        for symbol in symbols
    ]


def _qualified_base(base: BaseClass, derived: Symbol, types: set[str]) -> BaseClass:
    """Look the name up as C++ does, from the innermost scope outward."""
    name, bracket, arguments = base.name.partition("<")
    if name.startswith("::"):
        return replace(base, name=base.name[2:])
    scope = derived.scope
    while scope:
        if qualified(scope, name) in types and (bracket or qualified(scope, name) != derived.name):
            return replace(base, name=qualified(scope, name) + bracket + arguments)
        scope = split_scope(scope)[0]
    return base
