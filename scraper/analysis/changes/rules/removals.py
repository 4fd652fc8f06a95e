"""Rules for a symbol that only the old side declares."""

import re

from scraper.analysis.changes.listings import as_symbol
from scraper.analysis.changes.rules.abilities import Abilities
from scraper.analysis.changes.rules.calls import (
    are_calls_taken,
    are_same_types,
    can_be_overridden,
    have_same_parameters,
)
from scraper.analysis.changes.rules.meaning import Meanings
from scraper.analysis.changes.rules.scopes import WIDTH, Scopes, class_name, is_constructor
from scraper.analysis.changes.rules.sides import Finding, Sides
from scraper.model.declarations.declaration import Parameter, Type
from scraper.model.qualified import qualified, split_scope
from scraper.model.sourcefiles import is_translation_unit
from scraper.model.symbols import CLASS_KINDS, Symbol

_INCLUDE_GUARD = re.compile(r"#define \w*_(?:H|HH|HPP|HXX|INCLUDED)_*+(?: 1)?")
_COMPARISONS = ("operator<", "operator>", "operator<=", "operator>=", "operator!=", "operator==")


def offered_instead(old: Symbol, sides: Sides) -> list[Symbol]:
    """What its name now reaches through a base, an alias or an enum, where nothing declares it."""
    scope = sides.old.key(old.scope)
    if old.kind == "friend":
        return (
            sides.new.declared_in(_namespace_of(old, sides.old), old.own_name) if "(" in old.signature else []
        )
    meant, name = sides.new.scope_meant_by(scope), old.own_name
    if old.kind == "function" and name.lstrip("~") == class_name(scope):
        return sides.new.declared_in(meant, "~" * name.startswith("~") + class_name(meant))
    found = sides.new.offered_by(meant, name)
    owner = sides.old.owner_of(old)
    if not found and old.kind == "enumvalue" and owner and "strong" not in owner.declaration.specifiers:
        return sides.new.offered_by(sides.old.key(owner.scope), name) if owner.kind == "enum" else []
    return found or (sides.new.friends.get(name, []) if old.kind == "function" and not owner else [])


def _namespace_of(symbol: Symbol, scopes: Scopes) -> str:
    return scopes.key([symbol, *scopes.owners_of(symbol)][-1].scope)


def removal_finding(old: Symbol, sides: Sides) -> Finding:
    if is_translation_unit(sides.old.file_of(old)):
        return Finding("source-file-only")
    if old.kind == "define" and _INCLUDE_GUARD.fullmatch(old.signature):
        return Finding("not-for-callers", "an include guard")
    found = _in_listing(old, sides)
    if not found and old.kind in ("function", "friend"):
        found = _by_compiler(old, sides) or _by_other_function(old, sides)
    if not found and old.kind in CLASS_KINDS and old.name.endswith(">"):
        outer, own = split_scope(sides.old.key_of(old))
        if qualified(outer, class_name(own)) in sides.new.named:
            found = Finding("specialization-removed", "its template takes over")
    if (
        not found
        and old.kind == "typedef"
        and not sides.new.is_c
        and sides.new.type_named(sides.old.key_of(old))
    ):
        found = Finding("still-offered", "the type itself has this name")
    return found or undocumented_finding(old, sides) or Finding("symbol-removed")


def undocumented_finding(old: Symbol, sides: Sides) -> Finding | None:
    """Whether it may only have left the documentation, for a header that the new site includes and lacks."""
    file = sides.old.file_of(old)
    header = sides.files.undocumented_successor(file) if file and not sides.old.owner_of(old) else None
    words = f"it may be in {header}, which is still included but is not documented"
    return Finding("not-comparable", words) if header else None


def listed_like(symbol: Symbol, file: str | None, meanings: Meanings) -> Symbol | None:
    """The declaration in a file's listing that has the symbol's name, kind and parameters."""
    source = meanings.scopes.listings.listed(file)
    for declared in source.declarations_of(symbol) if source else ():
        found = as_symbol(declared, symbol)
        if declared.kind == symbol.kind and have_same_parameters(meanings.of(symbol), meanings.of(found)):
            qualifiers = [{"const", "&", "&&"} & s.declaration.specifiers for s in (symbol, found)]
            if qualifiers[0] == qualifiers[1] and not found.declaration.unparsed:
                return found
    return None


def _in_listing(old: Symbol, sides: Sides) -> Finding | None:
    file = sides.files.new_path(sides.old.file_of(old))
    if sides.old.key_of(old) == sides.new.key_of(old) and (found := listed_like(old, file, sides.after)):
        if WIDTH[found.access] < WIDTH[old.access]:
            return Finding("access-narrowed", f"now {found.access}")
        return Finding("still-in-listing", f"the pages lost it, but {file} still declares it")
    source = sides.new.listings.listed(file)
    if (
        old.kind == "define"
        and source
        and any(line[:3] == ("#", "define", old.name) for line in source.lines_with(old.name))
    ):
        return Finding("still-in-listing", f"the pages lost it, but {file} still defines it")
    if sides.new.has_using(old, file):
        return Finding("still-in-listing", "a using-declaration now provides the name")
    return None


def _by_compiler(old: Symbol, sides: Sides) -> Finding | None:
    """The compiler declares the special members that a class leaves out."""
    owner = sides.new.type_named(sides.new.scope_meant_by(sides.old.key(old.scope)))
    ability = Abilities(sides.before).ability_of(old)
    if not owner or not ability or owner.kind not in CLASS_KINDS or sides.is_excerpt:
        return None
    takes_more = len(old.declaration.parameters or ()) > (
        ability not in ("made without arguments", "destroyed")
    )
    if takes_more or Abilities(sides.after).obstacle(owner, ability, by_derived=old.access == "protected"):
        return None
    if ability == "destroyed" and can_be_overridden(old, sides.old):
        ancestors = sides.new.ancestors(sides.new.key_of(owner))
        inherited = (sides.new.declared_in(a.name, f"~{class_name(a.name)}") for a in ancestors)
        if all(a.symbol for a in ancestors) and not any(
            can_be_overridden(d, sides.new) for ds in inherited for d in ds
        ):
            return Finding("virtual-removed", "the destructor is no longer virtual")
    if sides.new.unlisted_members(owner) is None and ability != "destroyed":
        return Finding("not-comparable", "the compiler declares it, unless it is now private")
    return Finding("still-offered", "the compiler declares it")


def _by_other_function(old: Symbol, sides: Sides) -> Finding | None:
    scope = sides.new.scope_meant_by(sides.old.key(old.scope))
    overloads = sides.new.declared_in(scope, old.own_name) or offered_instead(old, sides)
    if overloads and not can_be_overridden(old, sides.old) and are_calls_taken(old, overloads, sides):
        return Finding("overload-replaced", "another overload takes its calls")
    unknown = [ancestor.name for ancestor in sides.new.ancestors(scope) if ancestor.symbol is None]
    # The standard library names all its functions in lower case.
    unknown = [name for name in unknown if old.own_name.islower() or not name.startswith("std::")]
    if unknown and not overloads and not is_constructor(old):
        if "override" in old.declaration.specifiers:
            return Finding("still-offered", f"it overrode a function of {unknown[0]}")
        was_there = unknown[0] in {
            ancestor.name for ancestor in sides.old.ancestors(sides.old.key(old.scope))
        }
        if not was_there or "virtual" in old.declaration.specifiers or old.own_name == "what":
            return Finding("not-comparable", f"{unknown[0]} may provide it, which the pages don't tell")
    if is_constructor(old) and (owner := sides.new.type_named(scope)):
        source = sides.new.listings.listed(owner.file)
        usings = {d.signature for d in source.members_of(owner) if d.kind == "using"} if source else set()
        for ancestor in sides.new.ancestors(scope):
            name = class_name(ancestor.name)
            inherited = sides.new.declared_in(ancestor.name, name)
            if any(u.endswith(f"::{name}") for u in usings) and (
                not ancestor.symbol or are_calls_taken(old, inherited, sides)
            ):
                return Finding("still-offered", f"the constructors of {ancestor.name} are inherited")
    return _by_other_operator(old, sides) if old.own_name.startswith("operator") else None


def _by_other_operator(old: Symbol, sides: Sides) -> Finding | None:
    """An operator may be a member, a friend or a free function, and `<=>` gives the comparisons."""
    operands = _operands(old, sides.before)
    names = (old.own_name, "operator<=>") if old.own_name in _COMPARISONS else (old.own_name,)
    for new in sides.new.symbols:
        if new.name.endswith(names) and new.own_name in names and new.access == "public":
            is_overload = (new.name, new.kind) == (
                old.name,
                old.kind,
            ) or "deleted" in new.declaration.specifiers
            if not is_overload and are_same_types(operands, _operands(new, sides.after)):
                return Finding("overload-replaced", f"{new.name} takes its uses")
    return None


def _operands(operator: Symbol, meanings: Meanings) -> tuple[Parameter, ...]:
    """Their types without references and `const`, the object's first."""
    taken = [parameter.type.referred.unqualified for parameter in meanings.of(operator).parameters or ()]
    owner = meanings.scopes.owner_of(operator) if operator.kind == "function" else None
    own = [Type("name", f"::{meanings.scopes.key_of(owner)}")] if owner else []
    return tuple(map(Parameter, own + taken))
