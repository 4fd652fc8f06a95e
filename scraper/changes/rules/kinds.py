"""Rules for a name that now stands for another kind of thing."""

from scraper.changes.rules.scopes import TYPE_KINDS
from scraper.changes.rules.sides import Finding, Pair
from scraper.cxx.declarations import declaration_of
from scraper.model.members import CLASS_KINDS, Member

_CONSTANTS = {"variable", "enumvalue", "define"}


def kind_of(symbol: Member) -> str:
    """Return a symbol's kind as the rules group kinds. A struct counts as a class, for example."""
    if symbol.kind == "define" and declaration_of(symbol).parameters is not None:
        return "macro with parameters"
    if symbol.kind == "variable" and "concept" in symbol.signature.split():  # Doxygen before 1.9.2
        return "concept"
    if symbol.kind == "friend" and "(" in symbol.signature:
        return "function"
    return "class" if symbol.kind in CLASS_KINDS else symbol.kind


def other_kind_finding(pair: Pair) -> Finding:
    old, new = kind_of(pair.old), kind_of(pair.new)
    words = f"now {'an' if new[0] in 'aeiou' else 'a'} {new}"
    if pair.old.kind in TYPE_KINDS and new == "typedef":
        return _now_an_alias(pair)
    if old == "typedef" and pair.new.kind in TYPE_KINDS:
        return Finding(_rule_for_former_alias(pair), words)
    return Finding("kind-compatible" if _is_used_alike(pair, old, new) else "kind-changed", words)


def _is_used_alike(pair: Pair, old: str, new: str) -> bool:
    if {old, new} == {"function", "macro with parameters"}:
        was, now = pair.was.parameters or (), pair.now.parameters or ()
        return len(was) == len(now) or any(parameter.type.form == "..." for parameter in now)
    if {old, new} <= _CONSTANTS:
        could_be_set = old == "variable" and not {"const", "constexpr"} & {*pair.old.signature.split()}
        return not could_be_set or (new == "define" and not "".join(pair.now.value).isdigit())
    return (old, new) == ("define", "typedef") or (new == "define" and bool(pair.now.value))


def _now_an_alias(pair: Pair) -> Finding:
    """The members of the old class or enum are judged one by one."""
    scopes = pair.sides.new
    target = scopes.type_named(scopes.behind_aliases(scopes.key_of(pair.new)))
    if target and target.kind != "typedef":
        return Finding("still-offered", f"now an alias of {target.name}")
    return Finding("not-comparable", "now an alias of a type that the pages lack")


def _rule_for_former_alias(pair: Pair) -> str:
    scopes, named = pair.sides.new, pair.was.type.name if pair.was.type else ""
    key = scopes.key_of(pair.new)
    if named == f"::{key}":  # What it named is now an alias of it.
        return "respelt"
    derives_from_it = any(base.name == named for base in scopes.ancestors(key))
    is_number = pair.new.kind == "enum" and scopes.is_c
    return "kind-compatible" if named.startswith("::") or derives_from_it or is_number else "kind-changed"
