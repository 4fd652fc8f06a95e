"""Writes tokens as one line of code, with the spaces where Doxygen puts them."""

from collections.abc import Sequence

from scraper.cxx.lexer import SOFT_BREAK
from scraper.model.declaration import Type

_NO_SPACE_AFTER = frozenset({"", "(", "[", "{", "~", "::", "!", "=", ".", "#"})
_NO_SPACE_BEFORE = frozenset({")", "]", "}", ",", "=", ";", ".", "["})
_POINTERS = frozenset({"*", "&", "&&"})
_NO_SCOPES = frozenset({"const", "typename", "static", "virtual", "inline", "constexpr", "using", "typedef"})


def spaced(tokens: Sequence[str]) -> str:
    """Join tokens as Doxygen does, as in `std::vector< int > &all={}`."""
    parts, before, earlier, open_angles = [], "", "", 0
    was_sign = False  # The token before was a `>` that closes nothing.
    for token in tokens:
        is_sign = token == ">" and not open_angles
        if not (is_sign and was_sign) and _needs_space(earlier, before, token):
            parts.append(" ")
        parts.append(token)
        open_angles += (token == "<") - (token == ">" and not is_sign)
        earlier, before, was_sign = before, token, is_sign
    return "".join(parts).replace(SOFT_BREAK, " ")


def _needs_space(earlier: str, before: str, token: str) -> bool:
    if before in _NO_SPACE_AFTER or token in _NO_SPACE_BEFORE:
        return False
    ends_operand = _ends_operand(before)
    if token in ("(", "{", "<"):
        return not ends_operand and before not in _POINTERS and not _is_prefix(earlier, before)
    if token == "::":
        return not ends_operand or before in _NO_SCOPES
    if token == "...":
        return before == ","
    if token == ">":
        return before != "<"
    return before not in _POINTERS and not _is_prefix(earlier, before)


def _ends_operand(token: str) -> bool:
    return (
        token[-1:].isalnum() or token[-1:] in ("_", ")", "]", ">", '"', "'") or token.startswith("operator")
    )


def _is_prefix(earlier: str, sign: str) -> bool:
    return sign in ("-", "+") and not _ends_operand(earlier)


def type_text(shown: Type) -> str:
    """Return a type as text. Function and array types are written left to right, as `int(char) *`."""
    parts = [type_text(part) for part in shown.parts]
    qualifiers = "const " * shown.const + "volatile " * shown.volatile
    if shown.form in ("name", "member"):
        outer = f"{parts.pop(0)}::" if shown.form == "member" else ""
        return f"{qualifiers}{outer}{shown.name}" + f"< {', '.join(parts)} >" * bool(parts)
    if shown.form == "value":
        return spaced(shown.name.split(" "))
    if shown.form == "()":
        return f"{parts[0]}({', '.join(parts[1:])}) {shown.name}".rstrip()
    if shown.form == "[]":
        return f"{parts[0]}[{parts[1]}]"
    return f"{' '.join(parts)}{' ' * (shown.form[0] in '*&')}{shown.form}{qualifiers}".rstrip()


def squeezed(code: str) -> str:
    """Return text without any white space, so that two spellings can be compared."""
    return "".join(code.split())
