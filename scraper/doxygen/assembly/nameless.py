"""Moves the fields of a nameless struct or union to the scope around it, where most Doxygens list them.

The newest Doxygen calls such a type `Outer::[union].field`. With INLINE_SIMPLE_STRUCTS it is `Outer.field`,
or `Outer.__unnamed3__` with a number that counts through the whole site. A nameless bit-field is `__pad3__`.
"""

import re

from msgspec.structs import replace

from scraper.cxx.qualified_names import qualified
from scraper.model.members import CLASS_KINDS, Member

_BRACKETED = re.compile(r"(?:^|::)\[(?:struct|union|class)\][^:]*+")
_INVENTED = re.compile(r"__(?:unnamed|pad)\d*+__")


def without_nameless_types(symbols: list[Member]) -> list[Member]:
    """Drop the members that stand for nameless types, and move their fields to the enclosing scope."""
    dotted = {s.name for s in symbols if s.kind in CLASS_KINDS and s.anchor and "." in s.own_name}
    kept = []
    for symbol in symbols:
        is_nameless = symbol.kind in CLASS_KINDS and symbol.own_name.startswith("[")
        is_invented = symbol.name.endswith("__") and _INVENTED.fullmatch(symbol.own_name)
        if is_nameless or is_invented or symbol.name in dotted:
            continue
        if symbol.scope in dotted or "[" in symbol.scope:
            scope = symbol.scope
            scope = scope.partition(".")[0] if scope in dotted else _BRACKETED.sub("", scope)
            symbol = replace(symbol, scope=scope, name=qualified(scope, symbol.own_name))
        if dotted and "." in symbol.signature:
            words = symbol.signature.split(" ")
            symbol = replace(symbol, signature=" ".join(word for word in words if word not in dotted))
        kept.append(symbol)
    return kept
