"""Has the rules for a name that now stands for another kind of thing."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import RESPELT, STILL_OFFERED, Finding
from scraper.changes.rules.function_types import is_function
from scraper.changes.rules.sides import Pair
from scraper.changes.rules.templates import template_findings
from scraper.cxx.lookup.scopes import TYPE_KINDS
from scraper.model.members import CLASS_KINDS, Symbol

KIND_CHANGED = Rule(
    "kind-changed",
    "breaking",
    "The name now stands for another kind of thing, such as a function for a field.",
)
KIND_COMPATIBLE = Rule(
    "kind-compatible",
    "risky",
    "It is another kind of thing that is used the same way, as a macro for a function.",
)

_CONSTANTS = {"variable", "enumvalue", "define"}


def kind_of(symbol: Symbol) -> str:
    """Return a symbol's kind as the rules group kinds. A struct counts as a class, for example."""
    if symbol.kind == "define" and symbol.declaration.parameters is not None:
        return "macro with parameters"
    return "function" if is_function(symbol) else "class" if symbol.kind in CLASS_KINDS else symbol.kind


def other_kind_findings(pair: Pair) -> Iterator[Finding]:
    old, new = kind_of(pair.old), kind_of(pair.new)
    words = f"now {'an' if new[0] in 'aeiou' else 'a'} {new.replace('define', 'macro')}"
    if pair.old.kind in TYPE_KINDS and new == "typedef":
        yield _now_an_alias(pair)
        yield from template_findings(pair)
    elif old == "typedef" and pair.new.kind in TYPE_KINDS:
        yield _no_longer_an_alias(pair, words)
    else:
        yield Finding(KIND_COMPATIBLE if is_used_alike(pair) else KIND_CHANGED, words)


def is_used_alike(pair: Pair) -> bool:
    """Tell whether ordinary uses of the old symbol also suit the new one, which is of another kind."""
    old, new = kind_of(pair.old), kind_of(pair.new)
    if {old, new} == {"function", "macro with parameters"}:
        was, now = pair.was.parameters or (), pair.now.parameters or ()
        return len(was) == len(now) or any(parameter.type.form == "..." for parameter in now)
    if {old, new} <= _CONSTANTS:
        is_fixed = "constexpr" in pair.was.specifiers or bool(pair.was.type and pair.was.type.const)
        return old != "variable" or is_fixed or (new == "define" and not "".join(pair.now.value).isdigit())
    if old == "function" and new == "variable":  # It may be an object that can be called.
        held = pair.now.type
        return bool(held and held.form != "[]" and not pair.sides.conversions.gives_number(held))
    is_other_name = old == "define" and len(pair.was.value) == 1 and pair.was.value[0].isidentifier()
    return is_other_name or (old, new) == ("define", "typedef") or (new == "define" and bool(pair.now.value))


def _now_an_alias(pair: Pair) -> Finding:
    """Judge a class or an enum whose name is now an alias. Its members are judged one by one."""
    scopes, meant = pair.sides.new, pair.now.type
    target = scopes.type_named(scopes.behind_aliases(scopes.key_of(pair.new)))
    if target and target.kind != "typedef":
        return Finding(STILL_OFFERED, f"now an alias of {target.name}")
    is_number = pair.old.kind == "enum" and meant and pair.sides.conversions.is_number(meant)
    doubt = (
        "its values may suit the new type" if is_number else "the site does not show the type that it names"
    )
    return Finding(KIND_CHANGED, "now an alias").unless(doubt)


def _no_longer_an_alias(pair: Pair, words: str) -> Finding:
    scopes, named = pair.sides.new, pair.was.type.name if pair.was.type else ""
    key = scopes.key_of(pair.new)
    if named == f"::{key}":  # What it named is now an alias of it.
        return Finding(RESPELT, words)
    derives_from_it = any(base.name == named for base in scopes.ancestors(key))
    is_number = pair.new.kind == "enum" and scopes.is_c
    return Finding(
        KIND_COMPATIBLE if named.startswith("::") or derives_from_it or is_number else KIND_CHANGED, words
    )
