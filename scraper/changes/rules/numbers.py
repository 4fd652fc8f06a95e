"""The values of constant expressions and of enums."""

import ast
import operator
import re
from collections.abc import Callable

from scraper.changes.rules.scopes import Scopes
from scraper.cxx.declarations import declaration_of
from scraper.cxx.lexing import end_of_brackets, tokens_of
from scraper.model.declaration import Tokens
from scraper.model.members import Member

_INTEGER = re.compile(r"(0x[\da-f]++|0b[01]++|\d++)[ulz]*+")
_NAME = re.compile(r"(?::: )?[^\W\d]\w*+(?: :: \w++)*+")
_CAST = re.compile(
    r"static_cast < [\w :]+ >|\( (?:(?:unsigned|int|long|\w+_t) )+\)|\b(?:U?INT\d+_C|int|unsigned)(?= \()"
)
_OPERATORS: dict[type[ast.AST], Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: int(a / b),
    ast.Mod: lambda a, b: a - b * int(a / b),
    ast.LShift: lambda a, b: a << min(b, 128),
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}


class Numbers:
    """Works with integers, arithmetic, and the constants, macros and enum values that the site has."""

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._known: dict[Member, int | None] = {}

    def of_expression(self, tokens: Tokens, scope: str) -> int | None:
        """None where the site does not tell."""
        try:
            text = " ".join(map(_literal, tokens)).replace("> >", ">>")
            text = _NAME.sub(lambda name: f"({self._of_name(name[0], scope)})", _CAST.sub("", text))
            return _evaluated(ast.parse(text.strip(), mode="eval").body)
        except (SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError, MemoryError):
            return None

    def of_symbol(self, symbol: Member) -> int | None:
        chain = []  # The values before it that have no number of their own.
        while symbol not in self._known:
            self._known[symbol] = None
            scope = self._scopes.key(symbol.scope)
            if value := declaration_of(symbol).value:
                self._known[symbol] = self.of_expression(value, scope)
            elif symbol.kind == "enumvalue" and symbol.follows == "":
                self._known[symbol] = 0
            elif symbol.kind == "enumvalue" and (
                before := self._scopes.declared_in(scope, symbol.follows or "")
            ):
                chain.append(symbol)
                symbol = before[0]
        number = self._known[symbol]
        for later in reversed(chain):
            self._known[later] = number = None if number is None else number + 1
        return number

    def _of_name(self, name: str, scope: str) -> int | None:
        name = name.replace(" ", "")
        found = self._scopes.named.get(self._scopes.find(name, scope) or name)
        return self.of_symbol(found[0]) if found else {"true": 1, "false": 0}.get(name)


def plain_spelling(tokens: Tokens) -> Tokens:
    """An expression without its scopes and its outer brackets, and with one spelling for a null pointer."""
    while tokens[:1] == ("(",) and end_of_brackets(tokens, 0) == len(tokens):
        tokens = tokens[1:-1]
    text = _NAME.sub(lambda name: name[0].rpartition(" ")[2], " ".join(tokens))
    return tuple("nullptr" if token == "NULL" else token for token in tokens_of(text))


def _literal(token: str) -> str:
    if len(token) == 3 and token[0] == token[2] == "'":
        return str(ord(token[1]))
    found = _INTEGER.fullmatch(token.lower().replace("'", "")) if token[0].isdigit() else None
    if not found:
        return token
    return str(int(found[1], 8) if found[1][0] == "0" and found[1].isdigit() else int(found[1], 0))


def _evaluated(node: ast.AST) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_evaluated(node.operand))
        case ast.BinOp():
            number = _OPERATORS[type(node.op)](_evaluated(node.left), _evaluated(node.right))
            if number.bit_length() <= 256:
                return number
    raise ValueError(node)
