"""Cuts the code of one file into statements, with macros expanded and attributes set aside."""

import hashlib
from collections.abc import Container

from scraper.cxx.brackets import CLOSERS, OPENERS
from scraper.cxx.lexer import line_breaks_in, next_piece, skip_braces, tokens_of
from scraper.cxx.preprocessing.macros import Expander
from scraper.cxx.preprocessing.preprocessor import Branch, Preprocessor, Segment
from scraper.cxx.spacing import squeezed
from scraper.model.declaration import Tokens

_ATTRIBUTE_CALLS = frozenset(
    {"__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "_Pragma", "__pragma"}
    | {"__asm__", "__asm"}
)
_ATTRIBUTE_WORDS = frozenset(
    {
        "__extension__",
        "_Noreturn",
        "register",
        "restrict",
        "__restrict",
        "__restrict__",
        "_Nullable",
        "_Nonnull",
    }
    | {"__cdecl", "__stdcall", "__fastcall", "__vectorcall", "__thiscall"}
)
_STANDARD_SPELLINGS = dict.fromkeys(("__inline", "__inline__", "__forceinline"), "inline")
_STANDARD_SPELLINGS |= {"__const": "const", "__signed__": "signed", "__volatile__": "volatile"}
_STANDARD_SPELLINGS |= {"_Thread_local": "thread_local", "__thread": "thread_local"}
_SPECIAL = {*_ATTRIBUTE_CALLS, *_ATTRIBUTE_WORDS, *_STANDARD_SPELLINGS, *"()[]{};,:=>", "operator"}
_OPERATOR_SIGNS = frozenset("+-*/%^&|~!=<>,")
_ACCESS_LABELS = frozenset({"public", "protected", "private", "slots", "Q_SLOTS", "signals", "Q_SIGNALS"})
# A longer value in braces, such as a table, is stored as a digest.
_LONGEST_VALUE = 2000


class Statement:
    """The tokens of one statement, with the line of each.

    `end` is the token that ended it, which is empty at the end of the file. `attributes` were taken out of
    it. Those within brackets, which belong to a parameter, are in `inner_attributes`.
    """

    def __init__(self) -> None:
        self.tokens: list[str] = []
        self.lines: list[int] = []
        self.attributes: list[Tokens] = []
        self.inner_attributes: list[Tokens] = []
        self.branch = Branch()
        self.end = ""

    def add(self, tokens: list[str], line: int) -> None:
        self.tokens += tokens
        self.lines += [line] * len(tokens)

    def drop(self, start: int, end: int) -> None:
        del self.tokens[start:end], self.lines[start:end]


class Stream:
    """The code of one file, from which statements are taken one by one.

    `unread` collects the directives and branches on the way that can't be read as code.
    """

    def __init__(self, preprocessor: Preprocessor) -> None:
        self._segments = preprocessor.segments()
        self._text, self._at, self._branch = "", 0, Branch()
        self._tokens = Expander(preprocessor.macro, self._next_tokens, declarations=True)
        self.line = 0
        self.unread: list[Segment] = []

    def read(self, statement: Statement, ends: Container[str] = (";", "{", "}")) -> Statement:
        """Add tokens to a statement up to one of `ends` outside brackets, or a label's `:`, and return it.

        The macros in a value, such as a default argument, stay as they are written.
        """
        tokens, lines, expanded = statement.tokens, statement.lines, self._tokens.expanded
        depth, value_depth = 0, -1
        while token := expanded(keep_written=value_depth >= 0):
            if token in _SPECIAL:
                is_label = token == ":" and ";" in ends and _is_label(tokens)
                if token in (";", "}") or (not depth and (token in ends or is_label)):
                    break
                if token == "{":
                    statement.add(self.value_in_braces(), self.line)
                    continue
                if not (token := self._special(token, statement, depth)):
                    continue
                depth = max(depth + (token in OPENERS) - (token in CLOSERS), 0)
                if token == "=" and value_depth < 0 and _starts_value(tokens, depth):
                    value_depth = depth
                elif depth < value_depth or (depth == value_depth and token in (",", ">")):
                    value_depth = -1
            if not tokens or ";" in ends:
                statement.branch = self._branch
            tokens.append(str(token))
            lines.append(self.line)
        statement.end = str(token)
        return statement

    def _special(self, token: str, statement: Statement, depth: int) -> str:
        """Return the token to keep in place of this one. An attribute is set aside, and gives none."""
        if token == "operator":
            return self._operator_name()
        if token in _ATTRIBUTE_WORDS and (token != "restrict" or statement.tokens[-1:] == ["*"]):
            attribute = [token]
        elif token in _ATTRIBUTE_CALLS or token == "[":
            following = self._tokens.written()
            self._tokens.put_back(following)
            if following != ("[" if token == "[" else "("):
                return token
            group = self._tokens.rest_of_group("[" if token == "[" else self._tokens.written())
            attribute = [token] * (token != "[") + self._tokens.all_of(group)
        else:
            return _STANDARD_SPELLINGS.get(token, token)
        (statement.inner_attributes if depth else statement.attributes).append(tuple(map(str, attribute)))
        return ""

    def _operator_name(self) -> str:
        """Read the rest of a name such as `operator<<`. A conversion keeps its type in tokens of its own."""
        name, token = "operator", self._tokens.expanded()
        if token in ("new", "delete", "co_await"):
            name, token = f"operator {token}", self._tokens.expanded()
        if token == '""':
            return f'operator""{self._tokens.written()}'
        if token == "[" or (token == "(" and name == "operator"):
            if (closer := self._tokens.expanded()) in CLOSERS:
                return name + token + closer
            self._tokens.put_back(token, closer)
            return name
        # After a whole sign, a `<` opens template arguments. A lone `operator` may be a name in C.
        while token[:1] in _OPERATOR_SIGNS and (name == "operator" or token in (name[-1], "=", "*")):
            name, token = name + token, self._tokens.expanded()
        self._tokens.put_back(token)
        return name

    def value_in_braces(self) -> list[str]:
        """Return the `{` that was just read, with all up to the brace that closes it."""
        text = self._up_to_closing_brace()
        if len(text) > _LONGEST_VALUE and len(short := squeezed(text)) > _LONGEST_VALUE:
            return ["{", f'"{hashlib.sha256(short.encode(errors="replace")).hexdigest()[:16]}"', "}"]
        return ["{", *tokens_of(text)]

    def skip_body(self) -> None:
        """Move past the body of a function, whose `{` was just read. Directives in it count for nothing."""
        count = len(self.unread)
        self._up_to_closing_brace()
        del self.unread[count:]

    def _up_to_closing_brace(self) -> str:
        parts, depth = [], 1
        is_from_macro = self._tokens.is_in_macro  # Then another macro may hold the closing brace.
        while depth and (is_from_macro or self._tokens.has_waiting):
            parts.append(token := self._tokens.expanded())
            depth += (token == "{") - (token == "}") if token else -depth
        while depth and (self._at < len(self._text) or self._next_segment()):
            start = self._at
            self._at, depth = skip_braces(self._text, start, depth)
            parts.append(self._text[start : self._at])
            self.line += line_breaks_in(parts[-1])
        return " ".join(parts)

    def _next_tokens(self) -> Tokens:
        while self._at < len(self._text) or self._next_segment():
            space, code = next_piece(self._text, self._at)
            self._at += len(space) + len(code)
            self.line += line_breaks_in(space + code)
            if tokens := tokens_of(code):
                return tokens
        return ()

    def _next_segment(self) -> bool:
        for segment in self._segments:
            if segment.is_read:
                self._text, self._at, self.line, self._branch = segment.text, 0, segment.line, segment.branch
                return True
            self.unread.append(segment)
        return False


def _is_label(tokens: list[str]) -> bool:
    """Tell whether a `:` after these tokens ends a label such as `public:`, or a macro for one."""
    return bool(tokens) and (tokens[-1] in _ACCESS_LABELS or (len(tokens) == 1 and tokens[0].isupper()))


def _starts_value(tokens: list[str], depth: int) -> bool:
    """Tell whether a value follows an `=` after these tokens, and not a type or a word such as `delete`."""
    return bool(depth) or not ("using" in tokens[-3:] or tokens[-1:] in ([")"], ["const"], ["noexcept"]))
