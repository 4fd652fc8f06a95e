"""Splits a function's parameter list, so that two spellings of one function can be told to be the same."""

import re
from functools import lru_cache
from typing import NamedTuple

from scraper.cxx.code import Code
from scraper.cxx.qualified_names import split_scope
from scraper.cxx.tokens import BUILT_IN_TYPES, CLASS_KEYS, is_name, split_at, split_at_commas, tokens_of

_SCOPE = re.compile(r"\w*+::")
_WORD = re.compile(r"\w++|[^\s\w]")
_QUALIFIERS = ("const", "volatile", "&", "&&")
_ADDS_NOTHING = CLASS_KEYS | {"typename", "register"}


class Parameters(NamedTuple):
    """A function's parameters. `types` lack scopes and have their words sorted, so are only for comparing."""

    types: tuple[str, ...]
    names: tuple[str, ...]
    qualifiers: tuple[str, ...]


def parameters_text(signature: str, name: str) -> str:
    """Return a function's signature from its parameter list on. `name` may be qualified."""
    own_name = split_scope(name)[1]
    for opening in (f"{own_name}(", f"({own_name})("):
        if (start := signature.find(opening)) >= 0:
            return signature[start + len(opening) - 1 :]
    return ""


def parameters_of(signature: str, name: str) -> Parameters:
    return parameters_in(parameters_text(signature, name))


@lru_cache(maxsize=1 << 12)
def parameters_in(text: str) -> Parameters:
    """Parse text that starts with a parameter list, such as `(const Graph &graph, int depth=0) const`."""
    first, *rest = tokens_of(Code(text).text.replace(">=", "> =")) or [""]
    types, names = [], []
    for tokens in split_at_commas(tokens_of(first[1:-1])):
        tokens = split_at(tokens, "=")[0]
        words = [token for token in tokens if is_name(token) and token not in _ADDS_NOTHING | {"const"}]
        if len(words) > 1 and words[-1] not in BUILT_IN_TYPES:
            names.append(words[-1])
            del tokens[len(tokens) - 1 - tokens[::-1].index(words[-1])]
        parts = _WORD.findall(_SCOPE.sub("", " ".join(tokens)))
        ignored = _ADDS_NOTHING if "*" in parts or "&" in parts else _ADDS_NOTHING | {"const"}
        types.append(" ".join(sorted(part for part in parts if part not in ignored)))
    qualifiers = tuple(token for token in split_at(rest, "->")[0] if token in _QUALIFIERS)
    return Parameters(() if types == ["void"] else tuple(types), tuple(names), qualifiers)
