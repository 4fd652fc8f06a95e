"""Answers questions on a function's type: how many arguments it takes, and which function it overrides."""

from collections.abc import Hashable

from scraper.cxx.lookup.meanings import Meanings, is_same_type, without_scopes
from scraper.cxx.qualified_names import bare_name
from scraper.model.declaration import Declaration, Parameter
from scraper.model.members import Symbol

QUALIFIERS = ("const", "volatile", "&", "&&")


def is_function(symbol: Symbol) -> bool:
    """Tell whether a symbol is a function, be it a friend."""
    return symbol.kind == "function" or (
        symbol.kind == "friend" and symbol.declaration.parameters is not None
    )


def have_same_parameters(one: Declaration, other: Declaration) -> bool:
    return are_same_types(one.parameters or (), other.parameters or ())


def have_same_qualifiers(one: Declaration, other: Declaration) -> bool:
    return (one.specifiers ^ other.specifiers).isdisjoint(QUALIFIERS)


def are_same_types(one: tuple[Parameter, ...], other: tuple[Parameter, ...]) -> bool:
    return len(one) == len(other) and all(
        is_same_type(a.type, b.type) for a, b in zip(one, other, strict=True)
    )


def overload_key(function: Declaration) -> Hashable:
    """Return what tells a resolved function from its overloads, without the scopes of its types."""
    types = tuple(without_scopes(parameter.type) for parameter in function.parameters or ())
    return types, function.specifiers.intersection(QUALIFIERS)


def argument_counts(function: Declaration) -> range:
    """Return how many arguments a call may have. A `...` counts as one."""
    parameters = function.parameters or ()
    return range(sum(not parameter.is_optional for parameter in parameters), len(parameters) + 1)


def special_role(symbol: Symbol, function: Declaration) -> str | None:
    """Return `copy` or `move` for such a constructor or assignment, and otherwise None."""
    if 1 not in argument_counts(function) or not function.parameters or function.template:
        return None
    first = function.parameters[0].type
    # The class's old name may now be an alias of another class, so the name counts as written too.
    names = (each.referred.name for each in (first, (symbol.declaration.parameters or ())[0].type))
    is_own_class = any(bare_name(name.removeprefix("::")) == bare_name(symbol.scope) for name in names)
    if is_own_class and (symbol.is_constructor or symbol.own_name == "operator="):
        return "move" if first.form == "&&" else "copy"
    return None


def overrides(function: Symbol, base: Symbol, meanings: Meanings) -> bool:
    """Tell whether a function has the parameters and the qualifiers of a namesake in a base class."""
    own, inherited = meanings.of(function), meanings.of(base, is_inherited=True)
    return (
        base.kind == "function"
        and have_same_qualifiers(own, inherited)
        and have_same_parameters(own, inherited)
    )


def overridden_by(symbol: Symbol, meanings: Meanings) -> Symbol | None:
    """Return the virtual function of the nearest base that a function overrides."""
    scopes = meanings.scopes
    for ancestor in scopes.ancestors(scopes.key(symbol.scope)):
        for member in scopes.declared_in(ancestor.name, symbol.own_name):
            if "virtual" in member.declaration.specifiers and overrides(symbol, member, meanings):
                return member
    return None


def is_virtual(symbol: Symbol, meanings: Meanings) -> bool:
    is_marked = not meanings.of(symbol).specifiers.isdisjoint(("virtual", "override", "pure", "final"))
    return symbol.kind == "function" and (is_marked or overridden_by(symbol, meanings) is not None)


def can_be_overridden(symbol: Symbol, meanings: Meanings) -> bool:
    owner = meanings.scopes.owner_of(symbol)
    if not owner or not is_virtual(symbol, meanings):
        return False
    return "final" not in meanings.of(symbol).specifiers | meanings.of(owner).specifiers


def is_told_by_arguments(place: int, function: Declaration) -> bool:
    """Tell whether a call's arguments tell the template parameter in this place."""
    given = (parameter.type for parameter in function.parameters or () if not parameter.default)
    return any(each.name == f"${place}" for whole in given for each in whole.walk())
