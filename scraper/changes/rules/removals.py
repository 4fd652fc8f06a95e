"""Rules for a symbol that only the old side declares."""

import re

from scraper.changes.rules.abilities import Abilities
from scraper.changes.rules.calls import (
    are_calls_taken,
    are_same_types,
    can_be_overridden,
    have_same_parameters,
    have_same_qualifiers,
    is_virtual,
)
from scraper.changes.rules.listings import as_symbol
from scraper.changes.rules.meaning import Meanings
from scraper.changes.rules.scopes import WIDTH, Scopes, is_constructor
from scraper.changes.rules.sides import Finding, Sides
from scraper.cxx.declarations import declaration_of
from scraper.cxx.qualified_names import bare_name, qualified, split_scope
from scraper.model.declaration import Parameter, Type
from scraper.model.members import CLASS_KINDS, Member
from scraper.model.sourcefiles import is_translation_unit

_INCLUDE_GUARD = re.compile(r"#define \w*_(?:H|HH|HPP|HXX|INCLUDED)_*+(?: 1)?")
_COMPARISONS = ("operator<", "operator>", "operator<=", "operator>=", "operator!=", "operator==")


def offered_instead(old: Member, sides: Sides) -> list[Member]:
    """What its name now reaches through a base, an alias or an enum, where nothing declares it."""
    scope = sides.old.key(old.scope)
    if old.kind == "friend":
        return (
            sides.new.declared_in(_namespace_of(old, sides.old), old.own_name) if "(" in old.signature else []
        )
    meant, name = _new_scope(old, sides), old.own_name
    if old.kind == "function" and name.lstrip("~") == bare_name(scope):
        return sides.new.declared_in(meant, "~" * name.startswith("~") + bare_name(meant))
    found = sides.new.offered_by(meant, name)
    owner = sides.old.owner_of(old)
    if not found and old.kind == "enumvalue" and owner and "strong" not in declaration_of(owner).specifiers:
        return sides.new.offered_by(sides.old.key(owner.scope), name) if owner.kind == "enum" else []
    return found or (sides.new.friends.get(name, []) if old.kind == "function" and not owner else [])


def _namespace_of(symbol: Member, scopes: Scopes) -> str:
    return scopes.key([symbol, *scopes.owners_of(symbol)][-1].scope)


def removal_finding(old: Member, sides: Sides) -> Finding:
    if is_translation_unit(sides.old.file_of(old)):
        return Finding("source-file-only")
    if old.kind == "define" and _INCLUDE_GUARD.fullmatch(old.signature):
        return Finding("not-for-callers", "an include guard")
    checks = [_in_listing, _by_other_type, undocumented_finding, _hidden_as_static]
    if old.kind in ("function", "friend"):
        checks[1:2] = [_by_compiler, _by_overload, _by_unknown_base, _by_base_constructor, _by_other_operator]
    return next(filter(None, (check(old, sides) for check in checks)), Finding("symbol-removed"))


def _by_other_type(old: Member, sides: Sides) -> Finding | None:
    outer, own = split_scope(key := sides.old.key_of(old))
    if old.kind in CLASS_KINDS and own.endswith(">") and qualified(outer, bare_name(own)) in sides.new.named:
        return Finding("specialization-removed", "its template takes over")
    if old.kind == "typedef" and sides.new.type_named(key) and not sides.new.is_c:
        return Finding("still-offered", "the type itself has this name")
    return None


def undocumented_finding(old: Member, sides: Sides) -> Finding | None:
    """Whether there are signs that its header left the documentation, and not the project."""
    file = sides.old.file_of(old)
    if not file or any(sides.old.key_of(owner) in sides.new.named for owner in sides.old.owners_of(old)):
        return None
    used = sides.files.undocumented_successor(file) or sides.files.types_still_used.get(file)
    words = f"it may only have left the documentation, which uses {used} and does not show it"
    return Finding("not-comparable", words) if used else None


def _hidden_as_static(old: Member, sides: Sides) -> Finding | None:
    """Doxygen leaves out a header's own functions once it knows them to be static, as from a macro."""
    file = sides.files.new_path(old.file)
    if old.kind != "function" or sides.old.owner_of(old) or not file or sides.new.listings.code_of(file):
        return None
    words = "it was defined in its header, and may now be static, which the pages don't show"
    return Finding("not-comparable", words) if sides.files.was_defined_in_header(old) else None


def listed_like(symbol: Member, file: str | None, meanings: Meanings) -> Member | None:
    """The declaration in a file's listing that has the symbol's name, kind and parameters."""
    source = meanings.scopes.listings.listed(file)
    for declared in source.declarations_of(symbol) if source else ():
        found = as_symbol(declared, symbol)
        is_alike = declared.kind == symbol.kind and have_same_qualifiers(
            declaration_of(symbol), declaration_of(found)
        )
        if (
            is_alike
            and not declaration_of(found).unparsed
            and have_same_parameters(*map(meanings.of, (symbol, found)))
        ):
            return found
    return None


def _in_listing(old: Member, sides: Sides) -> Finding | None:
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
    if source and source.has_using(old):
        return Finding("still-in-listing", "a using-declaration now provides the name")
    return None


def _new_scope(old: Member, sides: Sides) -> str:
    return sides.new.scope_meant_by(sides.old.key(old.scope))


def _by_compiler(old: Member, sides: Sides) -> Finding | None:
    """The compiler declares the special members that a class leaves out."""
    owner, ability = sides.new.type_named(_new_scope(old, sides)), Abilities(sides.before).ability_of(old)
    if not owner or not ability or owner.kind not in CLASS_KINDS or not sides.knows_whole_types:
        return None
    usual_count = 0 if ability in ("made without arguments", "destroyed") else 1
    obstacle = Abilities(sides.after).obstacle(owner, ability, by_derived=old.access == "protected")
    if obstacle or len(declaration_of(old).parameters or ()) > usual_count:
        return None
    if ability != "destroyed" and sides.new.unlisted_members(owner) is None:
        return Finding("not-comparable", "the compiler declares it, unless it is now private")
    if (
        can_be_overridden(old, sides.old)
        and ability == "destroyed"
        and not _may_inherit_virtual_destructor(owner, sides.new)
    ):
        return Finding("virtual-removed", "the destructor is no longer virtual")
    return Finding("still-offered", "the compiler declares it")


def _may_inherit_virtual_destructor(owner: Member, scopes: Scopes) -> bool:
    for base in scopes.ancestors_of(owner):
        destructors = scopes.declared_in(base.name, f"~{bare_name(base.name)}")
        if base.symbol is None or any(is_virtual(destructor, scopes) for destructor in destructors):
            return True
    return False


def _by_overload(old: Member, sides: Sides) -> Finding | None:
    overloads = (
        offered_instead(old, sides) if old.kind == "function" else sides.new.named.get(sides.old.key_of(old))
    )
    if overloads and not can_be_overridden(old, sides.old) and are_calls_taken(old, overloads, sides):
        return Finding("overload-replaced", "another overload takes its calls")
    return None


def _by_unknown_base(old: Member, sides: Sides) -> Finding | None:
    scope, name = _new_scope(old, sides), old.own_name
    unknown = [base.name for base in sides.new.ancestors(scope) if base.symbol is None]
    # The standard library names all its functions in lower case.
    unknown = [base for base in unknown if name.islower() or not base.startswith("std::")]
    if not unknown or is_constructor(old) or sides.new.offered_by(scope, name):
        return None
    if "override" in declaration_of(old).specifiers:
        return Finding("still-offered", f"it overrode a function of {unknown[0]}")
    is_new = all(base.name != unknown[0] for base in sides.old.ancestors(sides.old.key(old.scope)))
    may_override = "virtual" in declaration_of(old).specifiers or name == "what"
    words = f"{unknown[0]} may provide it, which the pages don't tell"
    return Finding("not-comparable", words) if is_new or may_override else None


def _by_base_constructor(old: Member, sides: Sides) -> Finding | None:
    scope = _new_scope(old, sides)
    owner = sides.new.type_named(scope) if is_constructor(old) else None
    source = owner and sides.new.listings.listed(owner.file)
    members = source.members_of(owner) if source and owner else []
    usings = [declared.signature for declared in members if declared.kind == "using"]
    for base in sides.new.ancestors(scope):
        name = bare_name(base.name)
        is_inherited = any(using.endswith(f"::{name}") for using in usings)
        if is_inherited and (
            not base.symbol or are_calls_taken(old, sides.new.declared_in(base.name, name), sides)
        ):
            return Finding("still-offered", f"the constructors of {base.name} are inherited")
    return None


def _by_other_operator(old: Member, sides: Sides) -> Finding | None:
    """An operator may be a member, a friend or a free function, and `<=>` gives the comparisons."""
    names = (old.own_name, "operator<=>") if old.own_name in _COMPARISONS else (old.own_name,)
    for new in sides.new.symbols if old.own_name.startswith("operator") else ():
        is_overload = new.name == old.name and new.kind == old.kind
        if not new.name.endswith(names) or new.own_name not in names or new.access != "public" or is_overload:
            continue
        is_same = are_same_types(_operands(old, sides.before), _operands(new, sides.after))
        if is_same and "deleted" not in declaration_of(new).specifiers:
            return Finding("overload-replaced", f"{new.name} takes its uses")
    return None


def _operands(operator: Member, meanings: Meanings) -> tuple[Parameter, ...]:
    """Return an operator's operand types without references or `const`. A member's class comes first."""
    taken = [parameter.type.referred.unqualified for parameter in meanings.of(operator).parameters or ()]
    owner = meanings.scopes.owner_of(operator) if operator.kind == "function" else None
    own = [Type("name", f"::{meanings.scopes.key_of(owner)}")] if owner else []
    return tuple(map(Parameter, own + taken))
