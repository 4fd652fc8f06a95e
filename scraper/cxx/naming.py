"""Finds the token that holds a declaration's name, among its types, specifiers and macros."""

import re
from functools import lru_cache

from scraper.cxx.tokens import BUILT_IN_TYPES, CLASS_KEYS, is_attribute, is_macro_name, is_name

SPECIFIERS = frozenset(
    {"static", "inline", "virtual", "explicit", "constexpr", "consteval", "constinit", "mutable", "extern"}
    | {"export", "thread_local"}
)
QUALIFIERS = frozenset({"const", "volatile", "noexcept", "override", "final"})
_KEYWORDS = SPECIFIERS | CLASS_KEYS | {"const", "volatile", "typename", "typedef", "friend", "register"}
_POINTER = re.compile(r"\(\s*+(?:\w++\s++)?(?:[\w<>]++\s*+::\s*+)*+[*&^]")


@lru_cache(maxsize=1 << 14)
def is_word(token: str) -> bool:
    """Tell whether a token can be a type, a macro or the declared name."""
    return is_name(token) and not (token in _KEYWORDS or is_attribute(token) or token.startswith("explicit("))


def is_pointer(token: str) -> bool:
    """Tell whether a token is like the first brackets in `void (*callback)(int)`."""
    return _POINTER.match(token) is not None


def needs_no_type(name: str, class_name: str) -> bool:
    """Tell whether a name is that of a constructor, a destructor or a conversion."""
    *scopes, own = (part.partition("<")[0].strip() for part in name.split("::"))
    return own in (class_name, *scopes[-1:]) or own.startswith("~") or "operator " in name


def name_index(head: list[str], class_name: str, *, may_lack_type: bool) -> int | None:
    """Return the index of the declared name in `head`, which ends before any `=` or `:`.

    Return None for a forward declaration, or a macro by itself.
    """
    words: list[int] = []
    macro_calls: list[int] = []
    for at, token in enumerate(head):
        is_called = at + 1 < len(head) and head[at + 1][0] == "("
        if token[0] == "(":
            is_wrapped = is_called and token[1:-1].strip().isidentifier()
            if words and (is_wrapped or (is_pointer(token) and at - 1 not in macro_calls)):
                return at
        elif not is_word(token):
            continue
        elif not is_called or token in BUILT_IN_TYPES or _holds_the_name(head, at + 1):
            words.append(at)
        elif needs_no_type(token, class_name):
            return at
        elif is_macro_name(token):
            macro_calls.append(at)
        else:
            return at if words or macro_calls or may_lack_type else None
    return _index_among_macros(head, words, macro_calls, may_lack_type)


def _holds_the_name(head: list[str], at: int) -> bool:
    """Tell whether the brackets at `at` hold the name. They do if more follow, as in `R (*callback)(int)`."""
    return at + 1 < len(head) and head[at + 1][0] in "([" and not is_attribute(head[at + 1])


def _index_among_macros(
    head: list[str], words: list[int], macro_calls: list[int], may_lack_type: bool
) -> int | None:
    """Return the index of the name of a variable, or of a function whose name looks like a macro."""
    plain = [at for at in words if not is_macro_name(head[at]) and head[at] not in QUALIFIERS]
    if plain and head[plain[-1]] not in BUILT_IN_TYPES and (len(plain) > 1 or head[plain[-1] - 1] == "*"):
        return plain[-1]  # `int size GUARDED_BY(lock)`
    if typed := [at for at in macro_calls if words and words[0] < at]:
        return typed[0]  # `int MAX_OF(int a, int b)`
    is_typed = len(words) > 1 or macro_calls or may_lack_type
    if not words or not is_typed or head[words[-1]] in BUILT_IN_TYPES or head[words[-1] - 1] in CLASS_KEYS:
        return None
    return words[-1]
