"""Splits code into coarse tokens: a qualified name with its template arguments is one, and so is `(...)`."""

import re
from functools import lru_cache


def _nested(opening: str, closing: str, plain: str, depth: int) -> str:
    """Return a pattern for balanced brackets. Its limited depth keeps the search linear."""
    pattern = f"{opening}(?:{plain})*+{closing}"
    for _ in range(depth):
        pattern = f"{opening}(?:{plain}|{pattern})*+{closing}"
    return pattern


_ROUND = _nested(r"\(", r"\)", r"[^()]++", 9)
_SQUARE = _nested(r"\[", r"\]", r"[^][;]++", 3)
# Among template arguments, a `<` between spaces compares if a number or a value stands beside it.
_COMPARISON = r"(?:(?<=[)\d])|(?<=::value))\s++<\s|\s++<\s++(?=\d|sizeof)|\s++>=\s|<[<=]"
_SHALLOW_ROUND = _nested(r"\(", r"\)", r"[^()]++", 4)
_IN_ANGLES = rf"[^-<>(){{}};\s]++|{_COMPARISON}|->?|\s++|\{{[^{{}}]*+\}}|{_SHALLOW_ROUND}"
_ANGLES = _nested("<(?![<=])", ">", _IN_ANGLES, 6)
_OPERATOR = r'operator\b\s*+(?:\(\s*+\)|(?:new|delete)?\s*+\[\s*+\]|"\d++"\s*+\w++|[-+*/%^&|~!=<>,]++)'
# A `::` after one of these words starts a name, and does not continue one.
_BEFORE_A_NAME = (
    "const|constexpr|static|inline|virtual|extern|friend|typedef|typename|using|public|protected|private"
    "|struct|class|void|bool|int"
)
# Its group is the token, after any white space.
TOKEN = re.compile(
    rf'\s*+([;{{}},*]|(?:{_BEFORE_A_NAME})\b|(?:u8|[uUL])?R?"\d++"\w*+'
    rf"|(?:::\s*+)?(?:{_OPERATOR}|(?:~\s*+)?[^\W\d][\w$]*+(?:\s*+{_ANGLES})?(?:\s*+::)?)"
    rf"|{_ROUND}|{_SQUARE}|\d[\w.]*+|->|&&|\|\||\.\.\.|<<|>>|[=!<>]=|\S)"
)
words_in = re.compile(r"\w++").findall
_MACRO_NAME = re.compile(r"_*+[A-Z][A-Z0-9_]++|__\w++|\w*?_deprecated\w*+")

CLASS_KEYS = frozenset({"class", "struct", "union", "enum"})
BUILT_IN_TYPES = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
)
# Words whose brackets hold no parameters.
_ATTRIBUTE_WORDS = frozenset({"__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "_Pragma"})
_EXPRESSION_WORDS = {"decltype", "typeof", "__typeof__", "_Atomic", "explicit", "noexcept", "throw", "sizeof"}
_BRACKETED_WORDS = _ATTRIBUTE_WORDS | _EXPRESSION_WORDS


def tokens_of(text: str) -> list[str]:
    tokens: list[str] = []
    for token in TOKEN.findall(text.rstrip()):
        append_token(tokens, token)
    return tokens


def append_token(tokens: list[str], token: str) -> None:
    """Add a token. It joins the one before it if that is a scope, or a word that owns its brackets."""
    if tokens and (tokens[-1].endswith("::") or (token[0] == "(" and tokens[-1] in _BRACKETED_WORDS)):
        tokens[-1] += token
    else:
        tokens.append(token)


def is_name(token: str) -> bool:
    return token[0].isalpha() or (token[0] in "_~:" and len(token) > 1)


@lru_cache(maxsize=1 << 14)
def is_macro_name(token: str) -> bool:
    """Tell whether a token looks like a macro. Only its place in a declaration tells whether it is one."""
    return _MACRO_NAME.fullmatch(token) is not None


def is_attribute(token: str) -> bool:
    return token.startswith("[[") or (token[-1] == ")" and token.partition("(")[0] in _ATTRIBUTE_WORDS)


def joined_calls(tokens: list[str]) -> list[str]:
    """Return the tokens with each macro and its arguments joined into one."""
    joined: list[str] = []
    for token in tokens:
        if token[0] == "(" and joined and is_macro_name(joined[-1]):
            joined[-1] += token
        else:
            joined.append(token)
    return joined


def split_at_commas(tokens: list[str]) -> list[list[str]]:
    if "," not in tokens:
        return [tokens[:]] if tokens else []
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "{") - (token == "}")
        if token == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def split_at(tokens: list[str], *separators: str) -> tuple[list[str], list[str]]:
    """Return the tokens before the first separator, and the rest, which starts with that separator."""
    for index, token in enumerate(tokens):
        if token in separators:
            return tokens[:index], tokens[index:]
    return tokens, []
