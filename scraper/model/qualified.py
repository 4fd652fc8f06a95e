"""Qualified names, and the file names that Doxygen makes of them."""

import re

_ESCAPES = {
    "_": "_",
    **dict(zip("123456789", ":/<>*&|.!", strict=True)),
    **{
        f"0{code}": character
        for code, character in zip("0123456789abcdefghijkl", ", {}?^%()+=$\\@][#\"~';`", strict=True)
    },
}
_MANGLING = str.maketrans({character: f"_{code}" for code, character in _ESCAPES.items()})
_ESCAPE = re.compile(r"_(0[0-9a-l]|[1-9_a-z])")
_SCOPE_PAGE = re.compile(r"(class|struct|union|interface|concept|namespace)(.+)")
_OPERATOR = re.compile(r"\boperator\b")


def unmangled(stem: str) -> str:
    """`armnn_1_1_graph` is `armnn::Graph`."""
    return _ESCAPE.sub(lambda found: _ESCAPES.get(found[1]) or found[1].upper(), stem)


def mangled(name: str, *, keep_case: bool) -> str:
    """`Graph.hpp` is `_graph_8hpp`, or `Graph_8hpp` under CASE_SENSE_NAMES."""
    stem = name.translate(_MANGLING)
    return stem if keep_case else re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", stem)


def scope_named_by(stem: str) -> tuple[str, str] | None:
    """The kind and name in a page's file name, such as `classarmnn_1_1_graph`."""
    found = _SCOPE_PAGE.fullmatch(stem)
    return (found[1], unmangled(found[2])) if found else None


def file_named_by(stem: str) -> str | None:
    """The source file in the name of its page or listing: `_types_8hpp_source` is `Types.hpp`."""
    name = unmangled(stem.removesuffix("_source"))
    return name if re.fullmatch(r"[^<>]*\.[\w+]+", name) else None


def qualified(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope else name


def split_scope(name: str) -> tuple[str, str]:
    """`a::B< c::D >` is `a` and `B< c::D >`. An operator's own `::` does not count."""
    scope, _, own_name = name.rpartition("::")
    if not scope or not ("<" in name or "(" in name or "operator" in scope):
        return scope, own_name
    operator = _OPERATOR.search(name)
    scope = "::".join(split_outside_brackets(name[: operator.start()] if operator else name, "::")[:-1])
    return scope, name[len(scope) :].removeprefix("::")


def split_outside_brackets(names: str, separator: str) -> list[str]:
    """`separator` is a pattern. It does not count among the arguments of a template or a function."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(f"[<>()]|{separator}", names):
        if found[0] in "<>()":
            depth += 1 if found[0] in "<(" else -1
        elif depth == 0:
            parts.append(names[start : found.start()])
            start = found.end()
    return [*parts, names[start:]]


def bare_name(name: str) -> str:
    """A name without its scope and its template arguments."""
    return split_scope(name)[1].partition("<")[0].strip()
