"""Works out the value of an integer constant expression, as in an `#if`, an enum or an array's size."""

import operator
import re
from collections.abc import Callable

from scraper.cxx.brackets import group_end
from scraper.cxx.words import BUILT_IN_TYPES
from scraper.model.declaration import Tokens

Number = int | None  # None stands for a value that is not known.

_INTEGER = re.compile(r"(0x[\da-f]{1,32}+|0b[01]{1,128}+|\d{1,40}+)[ulz]*+")
_ESCAPES = {"0": 0, "a": 7, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "\\": 92, "'": 39, '"': 34}
_CONVERSION = re.compile(r"U?INT(?:\d++|MAX)_C|\w+_t")
_MOST_BITS = 256


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_UNARY: dict[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}
_UNARY["!"] = _UNARY["not"] = operator.not_
# The operators that bind least come first.
_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    dict.fromkeys(("||", "or"), lambda a, b: bool(a or b)),
    dict.fromkeys(("&&", "and"), lambda a, b: bool(a and b)),
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << min(b, _MOST_BITS), ">>": operator.rshift},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _quotient, "%": lambda a, b: a - b * _quotient(a, b)},
]
_BINARY = {sign: (level, work) for level, signs in enumerate(_LEVELS) for sign, work in signs.items()}


def value_of(tokens: Tokens, value_of_name: Callable[[str], Number]) -> Number:
    """Return the value of an expression, or None if it can't be worked out.

    `value_of_name` gets each qualified name in it. A call is given as the function's name followed by `()`.
    """
    expression = _Expression(tokens, value_of_name)
    try:
        value = expression.conditional()
    except (ValueError, ArithmeticError, RecursionError):
        return None
    return None if expression.rest else value


class _Expression:
    def __init__(self, tokens: Tokens, value_of_name: Callable[[str], Number]) -> None:
        self._tokens, self._at = (*tokens, "", ""), 0
        self._value_of_name = value_of_name

    @property
    def rest(self) -> Tokens:
        return self._tokens[self._at : -2]

    def _take(self, token: str) -> bool:
        is_next = self._tokens[self._at] == token
        self._at += is_next
        return is_next

    def conditional(self) -> Number:
        condition = self._binary(0)
        if not self._take("?"):
            return condition
        first = self.conditional()
        self._take(":")
        second = self.conditional()
        return None if condition is None else first if condition else second

    def _binary(self, lowest: int) -> Number:
        left = self._operand()
        while True:
            parts = self._tokens[self._at : self._at + 2]
            parts = parts if parts in ((">", ">"), (">", "=")) else parts[:1]
            level, work = _BINARY.get("".join(parts), (-1, None))
            if not work or level < lowest:
                return left
            self._at += len(parts)
            right = self._binary(level + 1)
            if left is not None and right is not None:
                left = int(work(left, right))
                left = left if left.bit_length() <= _MOST_BITS else None
            elif level == 0 and (left or right):
                left = 1
            else:
                left = 0 if level == 1 and 0 in (left, right) else None

    def _operand(self) -> Number:
        token = self._tokens[self._at]
        if token in _UNARY:
            self._at += 1
            value = self._operand()
            return None if value is None else int(_UNARY[token](value))
        if token == "(":
            return self._bracketed()
        if token == "::" or token.isidentifier():
            return self._named()
        if not token:
            raise ValueError("an operand is missing")
        self._at += 1
        return _literal(token)

    def _bracketed(self) -> Number:
        end = self._at + 1
        while self._tokens[end].isidentifier() or self._tokens[end] == "::":
            end += 1
        if self._tokens[end] == ")" and end > self._at + 1:
            following = self._tokens[end + 1]
            starts_operand = following in ("(", "~") or (following[:1].isalnum() and following not in _BINARY)
            if starts_operand or (following and _is_integer_type(self._tokens[end - 1])):  # It is a cast.
                self._at = end + 1
                return self._operand()
        self._at += 1
        value = self.conditional()
        if not self._take(")"):
            raise ValueError("a bracket is not closed")
        return value

    def _named(self) -> Number:
        start = self._at
        self._take("::")
        self._at = min(self._at + 1, len(self._tokens) - 2)
        while self._tokens[self._at] == "::" and self._tokens[self._at + 1].isidentifier():
            self._at += 2
        name = "".join(self._tokens[start : self._at])
        if name == "static_cast" and self._tokens[self._at] == "<":
            self._at = group_end(self._tokens, self._at)
            return self._operand()
        if self._tokens[self._at] != "(":
            return int(name == "true") if name in ("true", "false") else self._value_of_name(name)
        if _is_integer_type(self._tokens[self._at - 1]):
            return self._operand()
        self._at = min(group_end(self._tokens, self._at), len(self._tokens) - 2)
        return self._value_of_name(f"{name}()")


def _is_integer_type(word: str) -> bool:
    return word in BUILT_IN_TYPES or _CONVERSION.fullmatch(word) is not None


def _literal(token: str) -> Number:
    if token[-1] == "'":
        text = token.partition("'")[2][:-1]
        return ord(text) if len(text) == 1 else _ESCAPES.get(text[1:]) if text[:1] == "\\" else None
    if not (found := _INTEGER.fullmatch(token.lower().replace("'", ""))):
        return None
    return int(found[1], 8) if found[1][0] == "0" and found[1].isdigit() else int(found[1], 0)
