"""Has the rules for using-declarations, using-directives and the aliases of namespaces."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.calls import are_calls_taken
from scraper.changes.rules.findings import NOT_COMPARABLE, STILL_OFFERED, Finding
from scraper.changes.rules.function_types import is_function, special_role
from scraper.changes.rules.sides import Pair, Sides
from scraper.cxx.lookup.meanings import Meanings, is_same_type
from scraper.cxx.lookup.scopes import TYPE_KINDS
from scraper.model.members import Symbol

DIRECTIVE_REMOVED = Rule(
    "using-directive-removed",
    "risky",
    "A `using namespace` is gone, on which the header's users may have relied.",
)


def lost_using_finding(old: Symbol, sides: Sides) -> Finding | None:
    """Judge a `using` that is gone or names something else. Return None if what it gave is surely gone."""
    if old.is_directive:
        return Finding(DIRECTIVE_REMOVED)
    scope = sides.new.scope_meant_by(sides.old.key(old.scope))
    if "constructors" in old.declaration.specifiers:
        return _lost_constructors(old, scope, sides)
    brought, offered = sides.old.brought_by(old), sides.new.offered_by(scope, old.own_name)
    if brought and offered and all(_is_among(each, old, offered, sides) for each in brought):
        return Finding(STILL_OFFERED, f"{offered[0].name} provides it")
    if offered and offered[0].kind in (*TYPE_KINDS, "using") and _means_same_type(old, scope, sides):
        return Finding(STILL_OFFERED, f"{offered[0].name} is the same type")
    unknown = [base.name for base in sides.new.ancestors(scope) if not base.symbol]
    if (offered and not brought) or (unknown and not offered) or any(s.kind == "using" for s in offered):
        return Finding(NOT_COMPARABLE, "the name may still mean the same, which the site does not tell")
    return None


def _is_among(old: Symbol, using: Symbol, offered: list[Symbol], sides: Sides) -> bool:
    usable = [symbol for symbol in offered if symbol.access in ("public", using.access)]
    if is_function(old):
        return are_calls_taken(old, usable, sides)
    return any(sides.new.key_of(symbol) == sides.old.key_of(old) for symbol in usable)


def _means_same_type(using: Symbol, new_scope: str, sides: Sides) -> bool:
    """Tell whether the name that a using-declaration gave stands for the same type on both sides."""
    old = Meanings(sides.old).of_name(using.own_name, sides.old.key(using.scope))
    return is_same_type(old, sides.after.of_name(using.own_name, new_scope))


def _lost_constructors(old: Symbol, scope: str, sides: Sides) -> Finding | None:
    ancestors = sides.old.ancestors(sides.old.key(old.scope))
    base = next(
        (each.symbol for each in ancestors if each.symbol and each.symbol.own_name == old.own_name), None
    )
    owner = sides.new.type_named(scope)
    if not base or not owner:
        return Finding(NOT_COMPARABLE, "the site does not show the constructors that it inherited")
    own = sides.new.declared_in(scope, owner.own_name)
    made = (m for m in sides.old.members_of(base) if m.is_constructor and m.access == "public")
    inherited = [m for m in made if m.declaration.parameters and not special_role(m, sides.before.of(m))]
    if all(are_calls_taken(constructor, own, sides) for constructor in inherited):
        return Finding(STILL_OFFERED, "the class's own constructors take the same arguments")
    return None


def alias_findings(pair: Pair) -> Iterator[Finding]:
    """Report that an alias of a namespace leads to another namespace."""
    sides = pair.sides
    old = sides.old.behind_aliases(sides.old.key_of(pair.old))
    new = sides.new.behind_aliases(sides.new.key_of(pair.new))
    is_known = old in sides.old.namespaces and new in sides.new.namespaces
    if (
        sides.new.scope_meant_by(old) != new
        if is_known
        else pair.old.declaration.type != pair.new.declaration.type
    ):
        yield Finding(
            NOT_COMPARABLE, "now an alias of another namespace, which may lack some of the old names"
        )
