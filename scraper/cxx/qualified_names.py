"""Splits and joins qualified C++ names, such as `a::B< c::D >`."""

import re

_OPERATOR = re.compile(r"\boperator\b")
_NAME_PART = re.compile(r"[A-Z]++(?![a-z])|[A-Z]+(?=[A-Z][a-z])|[A-Z]?[a-z]++|\d++")


def qualified(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope else name


def split_scope(name: str) -> tuple[str, str]:
    """Split a name into its scope and the rest: `a::B< c::D >` gives `a` and `B< c::D >`.

    A `::` within an operator's name does not count.
    """
    scope, _, own_name = name.rpartition("::")
    if not scope or not ("<" in name or "(" in name or "operator" in scope):
        return scope, own_name
    operator = _OPERATOR.search(name)
    scope = "::".join(split_outside_brackets(name[: operator.start()] if operator else name, "::")[:-1])
    return scope, name[len(scope) :].removeprefix("::")


def split_outside_brackets(names: str, separator: str) -> list[str]:
    """Split text at the pattern `separator`, except among the arguments of a template or a function."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(f"[<>()]|{separator}", names):
        if found[0] in "<>()":
            depth += 1 if found[0] in "<(" else -1
        elif depth == 0:
            parts.append(names[start : found.start()])
            start = found.end()
    return [*parts, names[start:]]


def bare_name(name: str) -> str:
    """Return a name without its scope and its template arguments."""
    return split_scope(name)[1].partition("<")[0].strip()


def name_words(name: str) -> str:
    """Split a name into words to search for: `AddConvolution2dLayer` gives `Add Convolution 2 d Layer`."""
    return " ".join(_NAME_PART.findall(name))
