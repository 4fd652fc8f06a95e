"""Reduces a function's parameter list to a key that is the same however the list is spelt."""

from functools import cache

from scraper.cxx.lexer import without_comments
from scraper.cxx.lookup.meanings import as_passed, without_scopes
from scraper.cxx.parsing.reader import read_code
from scraper.cxx.qualified_names import split_scope


def parameters_text(signature, name):
    """Return a function's signature from its parameter list on. `name` may be qualified."""
    own_name = split_scope(name)[1]
    for opening in (f"{own_name}(", f"({own_name})("):
        if (start := signature.find(opening)) >= 0:
            return signature[start + len(opening) - 1 :]
    return ""


@cache
def parameters_key(text):
    """Return the types and qualifiers in text such as `(const a::Graph &graph, int depth=0) const`."""
    found = read_code(without_comments(f"auto f{text};")).symbols
    if len(found) != 1 or found[0].declaration.parameters is None:
        return None
    declaration = found[0].declaration
    types = tuple(without_scopes(as_passed(parameter.type)) for parameter in declaration.parameters)
    return types, tuple(sorted(declaration.specifiers & {"const", "volatile", "&", "&&"}))
