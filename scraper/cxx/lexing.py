"""Splits a signature into single words and signs, and finds the brackets among them."""

import re
from collections.abc import Iterator, Sequence

from scraper.model.declaration import Tokens

# An unclosed quote takes the rest, so that no quote is scanned twice. `>>` is two, as it may close two lists.
_TOKEN = re.compile(
    r"""\.?\d(?:[eEpP][+-]|'(?=\w)|[\w.])*+"""
    r"""|(?:u8|[uUL])?(?:"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?)"""
    r"""|\w++|::|\.\.\.|->|<<|&&|\|\||[=!<]=|\S"""
)


def tokens_of(text: str) -> Tokens:
    return tuple(_TOKEN.findall(text))


def outermost(tokens: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the position and text of each token that no bracket encloses, and of the outermost brackets."""
    last_closer = max((place for place, token in enumerate(tokens) if token == ">"), default=-1)
    brackets = angles = 0
    for place, token in enumerate(tokens):
        if token in (")", "]", "}") and brackets:
            brackets -= 1
        elif token == ">" and angles and not brackets:
            angles -= 1
        if not brackets and not angles:
            yield place, token
        if token in ("(", "[", "{"):
            brackets += 1
        elif token == "<" and not brackets and 0 < place < last_closer:
            angles += tokens[place - 1].isidentifier()


def split_at(tokens: Tokens, *signs: str) -> list[Tokens]:
    """Split the tokens at each of the signs that no bracket encloses."""
    cuts = [place for place, token in outermost(tokens) if token in signs]
    return [tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def end_of_brackets(tokens: Tokens, start: int) -> int:
    """Return the position after the bracket that closes the first one from `start` on."""
    closers = (place for place, token in outermost(tokens[start:]) if token in (")", "]", "}", ">"))
    return start + next(closers, len(tokens) - start - 1) + 1
