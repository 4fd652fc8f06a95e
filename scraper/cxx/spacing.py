"""Puts the spaces in a piece of code where Doxygen puts them."""

import re
from functools import lru_cache

_REPLACEMENTS = (
    *((f"{mark} ", mark) for mark in ("(", "[", "~", "::", "=", ",")),
    *((f" {mark}", mark) for mark in "()[]=,"),
    (",", ", "),
)
# A rule's pattern can only match where its mark is. Each starts with a literal, which keeps it quick.
_RULES = [
    (mark, re.compile(pattern), replacement)
    for mark, pattern, replacement in (
        ("- ", r"-(?<![^=(]-) ", "-"),
        ("! ", r"! ", "!"),
        (" <", r" <(?![<=])", "<"),
        ("<", r"<(?<!<<)(?![<=]) ?", "< "),
        (">", r">(?<![-> )]>)(?!=)", " >"),
        ("< >", r"< >", "<>"),
        (">", r">(?=\w)", "> "),
        (")", r"\)(?=\w)", ") "),
        ("*", r"\*(?<=[\w>)]\*)", " *"),
        ("&", r"&(?<=[\w>)]&)", " &"),
        ("* ", r"\* (?=[\w*&])", "*"),
        ("& ", r"& (?=[\w*&])", "&"),
    )
]


@lru_cache(maxsize=1 << 12)
def spaced(code: str) -> str:
    """Space code as Doxygen does: `std::vector<int>& all = {}` gives `std::vector< int > &all={}`."""
    code = " ".join(code.split())
    if code.replace(" ", "").isidentifier():
        return code
    for old, new in _REPLACEMENTS:
        code = code.replace(old, new)
    for mark, pattern, replacement in _RULES:
        if mark in code:
            code = pattern.sub(replacement, code)
    return code


def squeezed(code: str) -> str:
    """Return code without any white space, so that two spellings can be compared."""
    return "".join(code.split())
