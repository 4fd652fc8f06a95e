"""Splits C and C++ text into tokens. Nothing else in this program looks at the characters of code."""

import re
from collections.abc import Iterator

from scraper.model.declaration import Tokens

# This stands for a line break that does not end a directive: one after a backslash, or within a comment.
SOFT_BREAK = "\f"

_RAW_STRING = r'"(?<=R")(?P<mark>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=mark)"|\Z)'
# An unclosed string ends with its line. An apostrophe after a digit separates the digits of a number.
_LITERAL = rf"""{_RAW_STRING}|"(?:[^"\\\n]++|\\.)*+"?|'(?<![\da-fA-F]')(?:[^'\\\n]|\\.){{1,12}}+'"""
_COMMENT_OR_LITERAL = re.compile(rf"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|{_LITERAL}")
# `>>` is two tokens, as it may close two lists. For the same reason `>=` is one only between spaces.
_TOKEN = re.compile(
    rf"""((?:(?:u8|[uUL])?R?(?:{_LITERAL}))|[^\W\d][\w$]*+|\.?\d(?:[eEpP][+-]|'(?=\w)|[\w.])*+"""
    r"""|::|\.\.\.|->|<=>|<<|&&|\|\||\#\#|[=!<]=|(?<=\s)>=(?=\s)|\S)"""
)
_PIECE = re.compile(rf"""(\s*+)((?:[^;{{}}"'\n{SOFT_BREAK}]++|{_LITERAL}|')*+[;{{}}]?)""")
_NEEDLESS_SPACE = re.compile(r" (?:(?<!\w )|(?!\w))")
_UP_TO_BRACE = re.compile(rf"""(?:[^{{}}"']++|{_LITERAL}|')*+""")


def without_comments(source: str) -> str:
    """Return source text with a space for each comment, and with as many line breaks as before."""
    source = source.replace("\r\n", "\n").replace("\r", "\n").replace(SOFT_BREAK, " ")
    return _COMMENT_OR_LITERAL.sub(_replacement, re.sub(r"\\[ \t]*+\n", SOFT_BREAK, source))


def _replacement(found: re.Match[str]) -> str:
    text = found[0]
    return " " + SOFT_BREAK * line_breaks_in(text) if text[0] == "/" else text.replace("\n", SOFT_BREAK)


def significant_text(code: str) -> str:
    """Return text that has no comments with only the spaces that matter: between words, and in literals."""
    parts, start = [], 0
    for found in _COMMENT_OR_LITERAL.finditer(code):
        parts += [_NEEDLESS_SPACE.sub("", " ".join(code[start : found.start()].split())), found[0]]
        start = found.end()
    return "".join([*parts, _NEEDLESS_SPACE.sub("", " ".join(code[start:].split()))])


def line_breaks_in(text: str) -> int:
    return text.count("\n") + text.count(SOFT_BREAK)


def tokens_of(text: str) -> Tokens:
    """Return the tokens of text that has no comments."""
    return tuple([token for token, _ in _TOKEN.findall(text)])


def tokens_with_lines(text: str, line: int) -> Iterator[tuple[str, int]]:
    """Yield each token of text that has no comments and starts on this line, with the token's line."""
    last = 0
    for found in _TOKEN.finditer(text):
        line += line_breaks_in(text[last : found.start()])
        last = found.start()
        yield found[0], line


def next_piece(text: str, start: int) -> tuple[str, str]:
    """Return the white space at `start`, and the code after it up to the line's end, a `;` or a brace."""
    found = _PIECE.match(text, start)
    assert found  # The pattern matches empty text too.
    return found[1], found[2]


def skip_braces(text: str, start: int, depth: int) -> tuple[int, int]:
    """Move from `start` until `depth` open braces are closed or the text ends.

    Return the position, and the number of braces that are still open.
    """
    while depth and (found := _UP_TO_BRACE.match(text, start)) and found.end() < len(text):
        depth += 1 if text[found.end()] == "{" else -1
        start = found.end() + 1
    return len(text) if depth else start, depth


def is_word(token: str) -> bool:
    """Tell whether a token is an identifier or a keyword."""
    return token.isidentifier() or ("$" in token and token.replace("$", "_").isidentifier())


def is_literal(token: str) -> bool:
    """Tell whether a token is a number, a string or a character."""
    return token[:1].isdigit() or (
        len(token) > 1 and (token[-1] in "\"'" or token[1].isdigit() > is_word(token))
    )
