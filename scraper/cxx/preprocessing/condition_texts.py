"""Writes the conditions of `#if`s in one spelling, so that they can be compared, negated and joined.

A condition is a tuple of texts that must all hold. The empty tuple always holds.
"""

import re
from collections.abc import Iterable

from scraper.cxx.brackets import conjuncts
from scraper.model.declaration import Tokens

Condition = tuple[str, ...]

_NEEDLESS_SPACE = re.compile(r"(?<=[(!]) | (?=[),])|(?<=\w) (?=\()|(?<=>) (?=[=>])")
_SIMPLE = re.compile(r"!?\w++(?:\(\w++\))?")


def condition_texts(tokens: Tokens) -> Condition:
    """Return the condition of an `#if`. `defined X` and `defined(X)` give the same text."""
    texts = (re.sub(r"defined (\w++)", r"defined(\1)", " ".join(part)) for part in conjuncts(tokens))
    return tuple(_NEEDLESS_SPACE.sub("", text) for text in texts)


def in_one_text(condition: Condition) -> str:
    return " && ".join(f"({text})" if "||" in text and len(condition) > 1 else text for text in condition)


def negated(condition: Condition) -> str:
    """Return the text that holds just when this condition does not."""
    text = in_one_text(condition)
    if _SIMPLE.fullmatch(text):
        return text[1:] if text[0] == "!" else f"!{text}"
    return f"!({text})"


def are_exclusive(one: Condition, other: Condition) -> bool:
    """Tell whether two conditions are those of different branches of one `#if`."""
    parts = [
        (each[start:end], rest)
        for each, rest in ((one, other), (other, one))
        for start in range(len(each))
        for end in range(start + 1, min(start + 4, len(each)) + 1)
    ]
    return any(negated(part) in rest for part, rest in parts)


def either(conditions: Iterable[Condition]) -> Condition:
    """Return the condition that holds when any of these does. The branches of a whole `#if` cancel out."""
    joined: list[Condition] = []
    for condition in conditions:
        while joined and condition and _is_else_of(condition, joined[-1]):
            joined.pop()
            condition = condition[:-1]
        joined.append(condition)
    shared = tuple(text for text in joined[0] if all(text in other for other in joined))
    rests = {in_one_text(tuple(text for text in one if text not in shared)) for one in joined}
    return shared if "" in rests else (*shared, " || ".join(sorted(rests)))


def _is_else_of(later: Condition, earlier: Condition) -> bool:
    shared = len(later) - 1
    return later[:shared] == earlier[:shared] and later[-1] == negated(earlier[shared:])
