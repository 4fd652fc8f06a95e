"""Defines `Macro`, and expands macros in a stream of tokens as a preprocessor does."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from scraper.cxx.brackets import group_end
from scraper.cxx.deprecation import ATTRIBUTE_NAMES, has_deprecating_name
from scraper.cxx.lexer import is_literal, tokens_of
from scraper.model.declaration import Tokens

_DEFINITION = re.compile(r"\s*+([^\W\d][\w$]*+)(?:\(([^()]*+)\))?(.*)", re.DOTALL)
# These limits stop macros that would grow without end. What is left of them is read as undefined macros.
_MOST_TOKENS = 2_000_000
_DEEPEST = 60


class Macro(NamedTuple):
    """One `#define`. `parameters` is None if the macro takes no arguments.

    `is_usual` says that the usual compiler sees it, and `is_certain` that every compiler does. `deprecates`
    says that one of the macro's definitions is an attribute which deprecates.
    """

    name: str
    parameters: Tokens | None
    replacement: Tokens
    is_usual: bool = True
    is_certain: bool = True
    deprecates: bool = False

    @property
    def is_constant(self) -> bool:
        """Tell whether the macro stands for a value, such as `16` or `(A + 1)`."""
        first = self.replacement[0] if self.replacement and self.parameters is None else ""
        return first in ("(", "-", "~") or is_literal(first)


MacroLookup = Callable[[str], Macro | None]


def parse_macro(definition: str) -> Macro | None:
    """Parse the text after `#define`. Return None if it has no name."""
    if not (found := _DEFINITION.match(definition)):
        return None
    listed = None if found[2] is None else "".join(tokens_of(found[2])).split(",")
    parameters = None if listed is None else tuple(filter(None, listed))
    replacement = tokens_of(found[3])
    return Macro(found[1], parameters, replacement, deprecates=not ATTRIBUTE_NAMES.isdisjoint(replacement))


class _Final(str):
    """A macro's name that appeared in its own replacement, and so is never expanded."""

    __slots__ = ()


class _EndOf(NamedTuple):
    """Marks where the replacement of a macro ends."""

    macro: str


class Expander:
    """Gives the tokens of a text one by one, with its macros expanded. The empty token marks the end.

    `more` returns the text's next tokens, or none at its end. For `declarations`, macros that stand for a
    value are left as they are written, and a macro that deprecates is preceded by `[[deprecated(...)]]`.
    """

    def __init__(self, macro: MacroLookup, more: Callable[[], Tokens] = tuple, *, declarations: bool = False):
        self._macro, self._more, self._declarations = macro, more, declarations
        self._waiting: list[str | _EndOf] = []  # The next token is last.
        self._active: set[str] = set()
        self._budget, self._depth = _MOST_TOKENS, 0

    @property
    def is_in_macro(self) -> bool:
        """Tell whether the last token came from a macro."""
        return bool(self._active)

    @property
    def has_waiting(self) -> bool:
        """Tell whether tokens were taken from the text and not yet given."""
        return any(isinstance(token, str) for token in reversed(self._waiting))

    def put_back(self, *tokens: str) -> None:
        self._waiting += reversed(tokens)

    def written(self) -> str:
        """Return the next token without expanding it."""
        waiting = self._waiting
        while True:
            if not waiting:
                waiting += reversed(self._more() or ("",))
            token = waiting.pop()
            if isinstance(token, str):
                return token
            self._active.discard(token.macro)

    def expanded(self, *, keep_written: bool = False) -> str:
        """Return the next token. With `keep_written`, only the macros within other macros are expanded."""
        while True:
            token = self.written()
            macro = self._macro(token)
            if macro is None or type(token) is _Final or self._budget < 0 or self._depth > _DEEPEST:
                return token
            if token in self._active:
                return _Final(token)
            if not self._active and (keep_written or (self._is_at_top and macro.is_constant)):
                return token
            if not self._replace(macro):
                return token

    def all_of(self, tokens: Sequence[str]) -> list[str]:
        """Return these tokens fully expanded, apart from whatever is waiting."""
        if not any(map(self._macro, tokens)):
            return list(tokens)
        outer = self._waiting, self._more
        self._waiting, self._more = [*reversed(tokens)], tuple
        self._depth += 1
        result = list(iter(self.expanded, ""))
        self._depth -= 1
        self._waiting, self._more = outer
        return result

    @property
    def _is_at_top(self) -> bool:
        return self._declarations and not self._depth

    def _replace(self, macro: Macro) -> bool:
        """Put a macro's replacement in front of the waiting tokens. Return False if it lacks arguments."""
        call: list[str] = []
        if macro.parameters is not None:
            if (token := self.written()) != "(":
                self.put_back(token)
                return False
            call = self.rest_of_group(token)
        arguments = _arguments_by_name(macro.parameters or (), call[1:-1])
        tokens = list(self._substituted(macro.replacement, arguments))
        self._budget -= len(tokens) + len(call) + 1
        self._active.add(macro.name)
        self._waiting += [_EndOf(macro.name), *reversed(tokens)]
        if self._is_at_top and self._deprecates(macro, 0):
            strings = (token if token[0] == '"' else "," for token in call)
            self.put_back("[", "[", _Final("deprecated"), "(", *strings, ")", "]", "]")
        return True

    def rest_of_group(self, opener: str) -> list[str]:
        """Return a bracket that was just given, with the unexpanded tokens up to the one that closes it."""
        closer = {"(": ")", "[": "]", "{": "}"}[opener]
        tokens, depth = [opener], 1
        while depth and (token := self.written()):
            tokens.append(token)
            depth += (token == opener) - (token == closer)
        return tokens

    def _deprecates(self, macro: Macro, depth: int) -> bool:
        if len(macro.replacement) > 40 or any(t in ";{" or "pragma" in t.lower() for t in macro.replacement):
            return False
        if macro.deprecates or has_deprecating_name(macro.name):
            return True
        inner = (self._macro(token) for token in macro.replacement[:1] if depth < 4)
        return any(self._deprecates(other, depth + 1) for other in inner if other)

    def _substituted(self, replacement: Tokens, arguments: dict[str, list[str]]) -> Iterator[str]:
        """Yield a macro's replacement with its arguments put in, and with `#` and `##` applied."""
        result: list[str] = []
        expanded: dict[str, list[str]] = {}
        tokens = _with_optional_parts(replacement, bool(arguments.get("__VA_ARGS__")))
        for before, token, after in zip(("", *tokens), tokens, (*tokens[1:], ""), strict=False):
            if token == "##" or (token == "#" and after in arguments) or len(result) > self._budget:
                continue
            if token not in arguments:
                part = [token]
            elif before == "#":
                part = ['"' + " ".join(arguments[token]).replace("\\", "\\\\").replace('"', '\\"') + '"']
            elif "##" in (before, after):
                part = arguments[token] or [""]
            else:
                part = expanded[token] = expanded.get(token) or self.all_of(arguments[token])
            if before == "##" and result:
                left = result.pop()
                is_spare_comma = left == "," and part == [""]
                part = [""] if is_spare_comma else [*(tokens_of(left + part[0][:500]) or [""]), *part[1:]]
            result += part
        return filter(None, result)


def _with_optional_parts(replacement: Tokens, has_more: bool) -> Tokens:
    """Return a replacement with the content of each `__VA_OPT__(...)` kept or left out."""
    while "__VA_OPT__" in replacement[:-1]:
        start = replacement.index("__VA_OPT__")
        end = group_end(replacement, start + 1)
        replacement = replacement[:start] + replacement[start + 2 : end - 1] * has_more + replacement[end:]
    return replacement


def _arguments_by_name(parameters: Tokens, tokens: list[str]) -> dict[str, list[str]]:
    names = [name.removesuffix("...") or "__VA_ARGS__" for name in parameters]
    arguments: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and not depth and len(arguments) < len(names):
            arguments.append([])
        else:
            arguments[-1].append(token)
    return dict(zip(names, arguments + [[]] * len(names), strict=False))
