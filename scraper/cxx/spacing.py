"""Puts the spaces in a piece of code where Doxygen puts them."""

import re

_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=[(\[~]) | (?=[)\],(\[])|(?<=::) |(?<=[\w>]) (?=::)(?<!const )| (?==)|(?<==) ", ""),
        (r",(?! )", ", "),
        (r"^([-+!]) |(?<=[=(,])([-+!]) ", r"\1\2"),
        (r"(?<![< ]) ?<(?![<=]) ?", "< "),
        (r"(?<![-> )])>(?!=)", " >"),
        (r"< >", "<>"),
        (r"(?<=[\w>)])(?=[*&])", " "),
        (r"(?<=[*&]) (?=[\w*&])", ""),
        (r"(?<=[>)])(?=\w)", " "),
    )
]


def spaced(code: str) -> str:
    """`const std::vector<int>& all = {}` is `const std::vector< int > &all={}`."""
    code = " ".join(code.split())
    if not code.replace(" ", "").isidentifier():
        for pattern, replacement in _RULES:
            code = pattern.sub(replacement, code)
    return code


def squeezed(code: str) -> str:
    """Without any space, so that two spellings can be compared."""
    return "".join(code.split())
