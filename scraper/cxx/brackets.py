"""Finds the brackets in a list of tokens, among them the angle brackets of template arguments."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from scraper.model.declaration import Tokens

T = TypeVar("T", list[str], Tokens)

OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")
_STARTS_A_GROUP = OPENERS | {"<"}
# A `<` after one of these members of a template compares, as in `A<T>::value < 3`.
_NO_TEMPLATES = frozenset({"value", "size", "digits"})


def group_end(tokens: Sequence[str], start: int) -> int:
    """Return the position after the bracket that closes the one at `start`.

    A `(`, `[` or `{` that is never closed reaches to the end. A `<` that only compares gives `start + 1`.
    """
    if tokens[start] == "<":
        return _angles_end(tokens, start)
    depth = 0
    for place in range(start, len(tokens)):
        token = tokens[place]
        if token in OPENERS:
            depth += 1
        elif token in CLOSERS and not (depth := depth - 1):
            return place + 1
    return len(tokens)


def opens_arguments(tokens: Sequence[str], place: int) -> bool:
    """Tell whether the `<` at this place follows something that may be a template."""
    before = tokens[place - 1] if place else ""
    is_constant = before in _NO_TEMPLATES and place > 2 and tokens[place - 3] == ">"
    return (before.isidentifier() and not is_constant) or before.startswith("operator")


def _angles_end(tokens: Sequence[str], start: int) -> int:
    """Find the end of template arguments.

    If an inner `<` compares, as in `A<N < 3>`, one `>` is missing. The first that leaves the fewest open
    counts.
    """
    if not opens_arguments(tokens, start):
        return start + 1
    depth, place, best = 1, start + 1, (len(tokens), start + 1)
    while place < len(tokens) and (token := tokens[place]) not in CLOSERS and token != ";":
        if token == ">":
            depth -= 1
            if not depth:
                return place + 1
            best = min(best, (depth, place + 1))
        elif token == "<":
            depth += opens_arguments(tokens, place)
        place = group_end(tokens, place) if token in OPENERS else place + 1
    return best[1]


def outermost(tokens: Sequence[str], start: int = 0) -> Iterator[tuple[int, str]]:
    """Yield the position and text of each token that no bracket encloses. A group yields only its opener."""
    while start < len(tokens):
        token = tokens[start]
        yield start, token
        start = group_end(tokens, start) if token in _STARTS_A_GROUP else start + 1


def place_of(tokens: Sequence[str], *wanted: str, start: int = 0) -> int:
    """Return the position of the first of these tokens that no bracket encloses, or the number of tokens."""
    return next((place for place, token in outermost(tokens, start) if token in wanted), len(tokens))


def split_at(tokens: T, *signs: str) -> list[T]:
    """Split the tokens at each of the signs that no bracket encloses."""
    cuts: list[int] = [place for place, token in outermost(tokens) if token in signs]
    return [tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def without_outer_brackets(tokens: Tokens) -> Tokens:
    """Return an expression without the round brackets that enclose all of it."""
    while tokens[:1] == ("(",) and tokens[-1] == ")" and group_end(tokens, 0) == len(tokens):
        tokens = tokens[1:-1]
    return tokens


def conjuncts(condition: Tokens) -> list[Tokens]:
    """Split a condition into the parts that must all hold: `(A && B) && C` gives `A`, `B` and `C`."""
    found, waiting = [], [condition]
    while waiting:
        tokens = without_outer_brackets(waiting.pop())
        parts = split_at(tokens, "&&", "and")
        if len(parts) > 1 and place_of(tokens, "||", "or", "?") == len(tokens):
            waiting += reversed(parts)
        elif tokens:
            found.append(tokens)
    return found
