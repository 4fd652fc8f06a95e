"""Has the rules for a symbol that only the old side declares."""

import re

from scraper.changes.rule import Rule
from scraper.changes.rules.calls import are_calls_taken, doubt_on_calls
from scraper.changes.rules.findings import NOT_COMPARABLE, NOT_FOR_CALLERS, STILL_OFFERED, Finding
from scraper.changes.rules.function_types import are_same_types, can_be_overridden, is_function, overridden_by
from scraper.changes.rules.functions import OVERLOAD_REPLACED
from scraper.changes.rules.kinds import KIND_COMPATIBLE, is_used_alike, kind_of
from scraper.changes.rules.overriding import VIRTUAL_REMOVED, may_inherit_virtual_destructor
from scraper.changes.rules.sides import Pair, Sides
from scraper.changes.rules.unread import shown_code
from scraper.changes.rules.usings import lost_using_finding
from scraper.cxx.lookup.meanings import Meanings, is_same_type
from scraper.cxx.qualified_names import bare_name, qualified, split_scope
from scraper.model.declaration import VOID, Parameter, Type
from scraper.model.members import CLASS_KINDS, Symbol

SYMBOL_REMOVED = Rule(
    "symbol-removed",
    "breaking",
    "A class, member, concept or macro is gone, and nothing else answers to its name.",
)
SPECIALIZATION_REMOVED = Rule(
    "specialization-removed", "risky", "A specialization is gone, and its template or another one takes over."
)
STILL_IN_LISTING = Rule(
    "still-in-listing",
    "risky",
    "No declaration of it can be read any more, but other code in its place still has its name.",
)

_INCLUDE_GUARD = re.compile(r"(?!\w*HAVE_)\w*_(?:H|HH|HPP|HXX|INCLUDED)_*+")
_COMPARISONS = ("operator<", "operator>", "operator<=", "operator>=", "operator!=", "operator==")


def offered_instead(old: Symbol, sides: Sides) -> list[Symbol]:
    """Return what an old symbol's name now reaches through a base, an alias, a `using` or an enum."""
    scope, name = sides.old.key(old.scope), old.own_name
    if old.kind == "friend":
        namespace = sides.old.namespace_of(old)
        return sides.new.declared_in(namespace, name) if is_function(old) else []
    meant = _new_scope(old, sides)
    if old.kind == "function" and name.lstrip("~") == bare_name(scope):
        return sides.new.declared_in(meant, "~" * name.startswith("~") + bare_name(meant))
    found = sides.new.offered_by(meant, name)
    owner = sides.old.owner_of(old)
    if found or not owner:
        friends = (s for s in sides.new.by_own_name.get(name, ()) if s.kind == "friend" and is_function(s))
        return found or (list(friends) if old.kind == "function" else [])
    if old.is_conversion:  # Its name depends on how its type is spelt.
        conversions = (member for member in sides.new.members.get(meant, ()) if member.is_conversion)
        return [
            new for new in conversions if is_same_type(sides.before.of(old).type, sides.after.of(new).type)
        ]
    is_unscoped = (
        old.kind == "enumvalue" and owner.kind == "enum" and "strong" not in owner.declaration.specifiers
    )
    return sides.new.offered_by(sides.old.key(owner.scope), name) if is_unscoped else []


def removal_finding(old: Symbol, sides: Sides) -> Finding:
    is_guard = (
        old.kind == "define" and old.declaration.value in ((), ("1",)) and old.declaration.parameters is None
    )
    if is_guard and _INCLUDE_GUARD.fullmatch(old.name):
        return Finding(NOT_FOR_CALLERS, "an include guard")
    if old.kind == "using":
        checks = [lost_using_finding]
    elif is_function(old):
        checks = [_by_compiler, _by_overload, _by_base_constructor, _by_other_operator, _by_unknown_base]
        checks.append(_by_standard_template)
    else:
        checks = [_by_other_type]
    checks += [_by_namesake, _in_unread_code, undocumented_finding, _hidden_as_static]
    found = next(filter(None, (check(old, sides) for check in checks)), Finding(SYMBOL_REMOVED))
    if found.rule is SYMBOL_REMOVED and old.access == "private" and can_be_overridden(old, sides.before):
        return Finding(VIRTUAL_REMOVED, "it can no longer be overridden")
    return found


def _new_scope(old: Symbol, sides: Sides) -> str:
    return sides.new.scope_meant_by(sides.old.key(old.scope))


def _by_other_type(old: Symbol, sides: Sides) -> Finding | None:
    outer, own = split_scope(key := sides.old.key_of(old))
    is_specialization = bool(old.declaration.arguments) or own.endswith(">")
    template = qualified(outer, bare_name(own))
    if is_specialization and template in sides.new.named:
        return Finding(SPECIALIZATION_REMOVED, "its template takes over")
    heads = [argument.name for argument in sides.before.of(old).arguments or ()]
    for new in sides.new.members.get(outer, ()) if heads else ():
        others = sides.after.of(new).arguments if bare_name(new.own_name) == bare_name(own) else None
        both = zip(heads, others or (), strict=False)
        if others and all(other.name == head or other.name.startswith(("$", "^")) for head, other in both):
            return Finding(SPECIALIZATION_REMOVED, f"{new.own_name} may take over")
    if old.kind == "typedef" and sides.new.type_named(key) and not sides.new.is_c:
        return Finding(STILL_OFFERED, "the type itself has this name")
    if old.kind == "alias" and key in sides.new.namespaces:
        return Finding(STILL_OFFERED, "the namespace itself has this name")
    if old.kind == "guide" and key in sides.new.named:
        return Finding(NOT_COMPARABLE, "the constructors may deduce the same template arguments")
    return None


def _by_namesake(old: Symbol, sides: Sides) -> Finding | None:
    """Judge a symbol whose name a `using` that can't be followed, or a macro, still gives."""
    offered = sides.new.offered_by(_new_scope(old, sides), old.own_name)
    for new in (
        sides.nearest(offered, sides.after, sides.before.of(old))
        if old.kind not in ("using", "namespace")
        else ()
    ):
        if new.kind == "using" and all(was.kind != "using" for was in sides.old.named[sides.old.key_of(old)]):
            return Finding(STILL_IN_LISTING, f"{new.signature} now provides the name")
        if (
            kind_of(new) != kind_of(old)
            and "define" in (old.kind, new.kind)
            and is_used_alike(Pair(old, new, sides))
        ):
            return Finding(KIND_COMPATIBLE, f"{new.signature} still has the name")
    return None


def _in_unread_code(old: Symbol, sides: Sides) -> Finding | None:
    if piece := sides.unread.new_code_with(old):
        return Finding(STILL_IN_LISTING, f"{shown_code(piece)} in {piece.file} may declare it")
    piece = sides.unread.new_macro_for(old) if old.kind != "define" else None
    if not piece:
        return None
    return Finding(NOT_COMPARABLE, f"{shown_code(piece)}, which could not be read, may provide it")


def undocumented_finding(old: Symbol, sides: Sides) -> Finding | None:
    """Report any sign that a symbol's header left the documentation, and not the project."""
    file = sides.old.file_of(old)
    if not file or any(sides.old.key_of(owner) in sides.new.named for owner in sides.old.owners_of(old)):
        return None
    used = sides.files.used_but_not_shown(file)
    words = f"it may only have left the site, which uses {used} and does not show it"
    return Finding(NOT_COMPARABLE, words) if used else None


def _hidden_as_static(old: Symbol, sides: Sides) -> Finding | None:
    """Judge a function that Doxygen may now know to be static, and so leaves out of a header's page."""
    file = sides.files.new_path(old.file)
    if old.kind != "function" or sides.old.owner_of(old) or not file or file in sides.files.new_code:
        return None
    words = "it was defined in its header, and may now be static, which the pages don't show"
    return Finding(NOT_COMPARABLE, words) if sides.files.was_defined_in_header(old) else None


def _by_compiler(old: Symbol, sides: Sides) -> Finding | None:
    """Judge a special member function, which the compiler declares if a class leaves it out."""
    owner, ability = sides.new.type_named(_new_scope(old, sides)), sides.old_abilities.ability_of(old)
    if not owner or not ability or owner.kind not in CLASS_KINDS:
        return None
    if not (sides.knows_whole_types or (owner.is_listed and not owner.declaration.bases)):
        return None
    usual_count = 0 if ability in ("made without arguments", "destroyed") else 1
    obstacle = sides.new_abilities.obstacle(owner, ability, by_derived=old.access == "protected")
    if obstacle or len(old.declaration.parameters or ()) > usual_count:
        return None
    if ability == "destroyed":
        if can_be_overridden(old, sides.before) and not may_inherit_virtual_destructor(owner, sides):
            return Finding(VIRTUAL_REMOVED, "the destructor is no longer virtual")
    elif not (owner.is_listed or any(m.access == "private" for m in sides.new.members_of(owner))):
        return Finding(NOT_COMPARABLE, "the compiler declares it, unless it is now private")
    return Finding(STILL_OFFERED, "the compiler declares it")


def _by_overload(old: Symbol, sides: Sides) -> Finding | None:
    overloads = offered_instead(old, sides)
    if old.kind == "friend":
        overloads = [*overloads, *sides.new.named.get(sides.old.key_of(old), ())]
    if can_be_overridden(old, sides.before):
        base = overridden_by(old, sides.before)
        inherited = sides.new.inherited_by(_new_scope(old, sides), old.own_name)
        is_inherited = base and base.access == "private" and inherited and old.access == "private"
        return Finding(STILL_OFFERED, "a base still declares it") if is_inherited else None
    if are_calls_taken(old, overloads, sides):
        return Finding(OVERLOAD_REPLACED, "another overload takes its calls")
    doubt = doubt_on_calls(old, overloads, sides)
    return Finding(NOT_COMPARABLE, doubt) if doubt else None


def _by_standard_template(old: Symbol, sides: Sides) -> Finding | None:
    """Judge a specialization of a function template that is not the site's own, such as `std::swap`."""
    is_foreign = old.declaration.template == () and old.scope == "std"
    return Finding(SPECIALIZATION_REMOVED, "its template takes over") if is_foreign else None


def _by_unknown_base(old: Symbol, sides: Sides) -> Finding | None:
    scope, name = _new_scope(old, sides), old.own_name
    unknown = [base.name for base in sides.new.ancestors(scope) if base.symbol is None]
    # The standard library names all its functions in lower case.
    unknown = [base for base in unknown if name.islower() or not base.startswith("std::")]
    if not unknown or old.is_constructor or sides.new.offered_by(scope, name):
        return None
    specifiers = sides.before.of(old).specifiers
    if "override" in specifiers:
        return Finding(STILL_OFFERED, f"it overrode a function of {unknown[0]}")
    is_new = all(base.name != unknown[0] for base in sides.old.ancestors(sides.old.key(old.scope)))
    words = f"{unknown[0]} may provide it, which the site does not tell"
    return Finding(NOT_COMPARABLE, words) if is_new or "virtual" in specifiers or name == "what" else None


def _by_base_constructor(old: Symbol, sides: Sides) -> Finding | None:
    scope = _new_scope(old, sides)
    members = sides.new.members.get(scope, []) if old.is_constructor else []
    for using in (member for member in members if "constructors" in member.declaration.specifiers):
        key = sides.new.behind_aliases(sides.new.find((using.declaration.type or VOID).name, scope) or "")
        base = sides.new.type_named(key)
        if not base or base.kind == "typedef":
            return Finding(NOT_COMPARABLE, f"it may now be inherited from {using.own_name}")
        if are_calls_taken(old, sides.new.declared_in(key, bare_name(key)), sides):
            return Finding(STILL_OFFERED, f"the constructors of {base.name} are inherited")
    return None


def _by_other_operator(old: Symbol, sides: Sides) -> Finding | None:
    """Judge an operator, which may be a member, a friend or a free function, or come from `<=>`."""
    if not old.own_name.startswith("operator"):
        return None
    operands = _operands(old, sides.before)
    for name in (old.own_name, "operator<=>") if old.own_name in _COMPARISONS else (old.own_name,):
        namesakes = sides.new.by_own_name.get(name, [])
        own = sides.new.declared_in(operands[0].type.name[2:], name) if operands else []
        near = sides.nearest(namesakes, sides.after, sides.before.of(old)._replace(parameters=operands))
        for new in (*near, *sides.nearest(own, sides.after, sides.before.of(old))):
            is_overload = new.name == old.name and new.kind == old.kind
            is_usable = (
                is_function(new) and new.access == "public" and "deleted" not in new.declaration.specifiers
            )
            if is_usable and not is_overload and are_same_types(operands, _operands(new, sides.after)):
                return Finding(OVERLOAD_REPLACED, f"{new.name} takes its uses")
    return None


def _operands(operator: Symbol, meanings: Meanings) -> tuple[Parameter, ...]:
    """Return an operator's operand types without references or `const`. A member's class comes first."""
    taken = [parameter.type.referred.unqualified for parameter in meanings.of(operator).parameters or ()]
    owner = meanings.scopes.owner_of(operator) if operator.kind == "function" else None
    own = [Type("name", f"::{meanings.scopes.key_of(owner)}")] if owner else []
    return tuple(map(Parameter, own + taken))
