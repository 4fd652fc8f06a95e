"""Tells from the tokens at the start of a statement what its next brace opens, and what its macros are."""

from scraper.cxx.brackets import group_end, opens_arguments, outermost
from scraper.cxx.lexer import is_word
from scraper.cxx.words import CLASS_KEYS, TYPE_OPERATORS, looks_like_attribute, looks_like_macro, stands_alone

LONGEST_STATEMENT = 3000  # This many tokens keep the work on one statement small.


def has_type_head(tokens: list[str]) -> bool:
    """Tell whether tokens have `class` or the like outside brackets, and no parameters before any bases."""
    has_key = False
    for place, token in outermost(tokens[:LONGEST_STATEMENT]):
        if token == ":":
            break
        if token == "=" or (token == "(" and not _is_call_of_macro(tokens, place)):
            return False
        has_key |= token in CLASS_KEYS
    return has_key and (tokens[-1] != ")" or ":" in tokens or "(" in tokens[:3])


def _is_call_of_macro(tokens: list[str], place: int) -> bool:
    return place > 0 and (
        looks_like_macro(tokens[place - 1]) or tokens[place - 1] in ("requires", "&&", "||")
    )


def opens_value(tokens: list[str]) -> bool:
    """Tell whether a brace after these tokens opens a value, and not a scope or a function's body."""
    if len(tokens) < 2 or len(tokens) > LONGEST_STATEMENT or "namespace" in tokens or '"' in tokens[-1]:
        return False
    if has_open_angle(tokens):
        return True
    outer = [
        token for place, token in outermost(tokens) if tokens[place - 1] not in TYPE_OPERATORS or not place
    ]
    if "=" in outer or (
        "requires" in outer[-2:] and (outer.count("requires") > 1 or outer[-1] == "requires")
    ):
        return True
    if "(" not in outer:
        return CLASS_KEYS.isdisjoint(outer)
    is_initializing = ":" in outer[outer.index("(") :] and not has_type_head(tokens)
    return is_initializing and (is_word(tokens[-1]) or tokens[-1] == ">")


def has_open_angle(tokens: list[str]) -> bool:
    """Tell whether the tokens end within template arguments, as they do before the brace of `A<B{}>`."""
    if "<" not in tokens or not (is_word(tokens[-1]) or tokens[-1] == ">") or len(tokens) > LONGEST_STATEMENT:
        return False
    depth = brackets = 0
    for place, token in enumerate(tokens):
        brackets += (token == "(") - (token == ")")
        if not brackets:
            depth += (token == "<" and opens_arguments(tokens, place)) - (token == ">" and depth > 0)
    # A comparison among template arguments leaves one open too, but then a parameter list or a base follows.
    return depth > 0 and not any(token in ("(", ":", *CLASS_KEYS) for _, token in outermost(tokens))


def lone_macro_end(tokens: list[str], class_name: str) -> int:
    """Return the length of the undefined macro at the start of a statement, if it stands apart."""
    if len(tokens) < 2 or not looks_like_macro(tokens[0]) or tokens[0] == class_name:
        return 0
    end = group_end(tokens, 1) if tokens[1] == "(" else 1
    following = tokens[end] if end < len(tokens) else ""
    if not (is_word(following) or following == "~"):
        return 0
    if end == 1:
        is_result = tokens[2:3] == ["("] and following != class_name and not looks_like_macro(following)
        return int(stands_alone(tokens[0]) and tokens[2:3] not in ([], ["="], ["["]) and not is_result)
    # In `RESULT(int) f()` the macro gives the type.
    is_type = tokens[end + 1 : end + 2] in ([], ["("], ["="], ["["]) and following != class_name
    is_type &= not looks_like_macro(following) and following not in ("public", "protected", "private")
    return 0 if is_type or (looks_like_attribute(tokens[0]) and not stands_alone(tokens[0])) else end


def prototype_macro_start(tokens: list[str]) -> int:
    """Return the position of the macro in `int f OF((int a))`, which old C puts around parameters, or 0."""
    if tokens[-2:] != [")", ")"]:
        return 0
    *_, (start, _) = outermost(tokens)
    if start < 3 or tokens[start : start + 2] != ["(", "("] or not looks_like_macro(tokens[start - 1]):
        return 0
    is_after_name = is_word(tokens[start - 2]) and "(" not in tokens[:start]
    is_after_pointer = tokens[start - 5 : start - 3] == ["(", "*"] and tokens[start - 2] == ")"
    return start - 1 if is_after_name or is_after_pointer else 0
