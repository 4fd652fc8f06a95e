"""Whether the calls that a function took are taken by another, or by one of several."""

from collections.abc import Iterable

from scraper.changes.rules.conversions import Conversions, is_deduced
from scraper.changes.rules.meaning import is_same_type
from scraper.changes.rules.scopes import WIDTH, Scopes, is_constructor
from scraper.changes.rules.sides import Pair, Sides
from scraper.cxx.declarations import declaration_of
from scraper.cxx.qualified_names import bare_name
from scraper.model.declaration import Declaration, Parameter, Type
from scraper.model.members import Member

QUALIFIERS = ("const", "volatile", "&", "&&")


def have_same_parameters(one: Declaration, other: Declaration) -> bool:
    return are_same_types(one.parameters or (), other.parameters or ())


def have_same_qualifiers(one: Declaration, other: Declaration) -> bool:
    return (one.specifiers ^ other.specifiers).isdisjoint(QUALIFIERS)


def are_same_types(one: tuple[Parameter, ...], other: tuple[Parameter, ...]) -> bool:
    return len(one) == len(other) and all(
        is_same_type(a.type, b.type) for a, b in zip(one, other, strict=True)
    )


def argument_counts(function: Declaration) -> range:
    """How many arguments a call may have. A `...` counts as one."""
    parameters = function.parameters or ()
    return range(sum(not parameter.is_optional for parameter in parameters), len(parameters) + 1)


def special_role(symbol: Member, function: Declaration) -> str | None:
    """`copy` or `move` for such a constructor or assignment."""
    if 1 not in argument_counts(function) or not function.parameters or function.template:
        return None
    first = function.parameters[0].type
    is_own_class = bare_name(first.referred.name.removeprefix("::")) == bare_name(symbol.scope)
    if is_own_class and (is_constructor(symbol) or symbol.own_name == "operator="):
        return "move" if first.form == "&&" else "copy"
    return None


def overridden_by(symbol: Member, scopes: Scopes) -> Member | None:
    """The nearest base's virtual function that has the same name and as many parameters."""
    shape = _shape(symbol)
    for ancestor in scopes.ancestors(scopes.key(symbol.scope)):
        for member in scopes.declared_in(ancestor.name, symbol.own_name):
            if _shape(member) == shape and {"virtual", "override"} & declaration_of(member).specifiers:
                return member
    return None


def _shape(function: Member) -> tuple[int, bool]:
    return len(declaration_of(function).parameters or ()), "const" in declaration_of(function).specifiers


def is_virtual(symbol: Member, scopes: Scopes) -> bool:
    marks = {"virtual", "override", "pure", "final"}
    return symbol.kind == "function" and bool(
        marks & declaration_of(symbol).specifiers or overridden_by(symbol, scopes)
    )


def can_be_overridden(symbol: Member, scopes: Scopes) -> bool:
    owner = scopes.owner_of(symbol)
    if not owner or not is_virtual(symbol, scopes):
        return False
    return "final" not in declaration_of(symbol).specifiers | declaration_of(owner).specifiers


def takes_arguments(function: Declaration, given: tuple[Parameter, ...], conversions: Conversions) -> bool:
    taken = function.parameters or ()
    if taken and taken[-1].type.form == "...":
        taken += taken[-1:] * (len(given) - len(taken))
    if not argument_counts(function).start <= len(given) <= len(taken):
        return False
    return all(conversions.takes(new.type, old.type) for new, old in zip(taken, given, strict=False))


def can_be_called_on_same_objects(was: Declaration, now: Declaration) -> bool:
    old, new = was.specifiers, now.specifiers
    if "static" in new:
        return True
    if {"const", "volatile"} & (old - new):
        return False
    if "&" in new and "const" not in new:
        return "&" in old
    return "&&" not in new or "&&" in old


def are_calls_taken(old: Member, candidates: Iterable[Member], sides: Sides) -> bool:
    """Whether each call of the old function, with any number of its defaults, picks one that serves."""
    was, conversions = sides.before.of(old), Conversions(sides.after)
    pairs = [Pair(old, new, sides) for new in candidates if new.kind in ("function", "friend")]
    for count in argument_counts(was):
        given = (was.parameters or ())[:count]
        viable = [
            pair
            for pair in pairs
            if takes_arguments(pair.now, given, conversions) and can_be_called_on_same_objects(was, pair.now)
        ]
        best = min((_distance(pair.now, given) for pair in viable), default=None)
        chosen = [pair for pair in viable if _distance(pair.now, given) == best]
        ways = {tuple(p.type.referred.unqualified for p in (c.now.parameters or ())[:count]) for c in chosen}
        if len(ways) > 1 or not any(_serves(pair, conversions) for pair in chosen):
            return False
    return bool(pairs) and was.parameters is not None


def _distance(function: Declaration, given: tuple[Parameter, ...]) -> tuple[int, int, bool]:
    """Overload resolution in short: fewer conversions win, and then what is no template."""
    types = [(new.type, old.type) for new, old in zip(function.parameters or (), given, strict=False)]
    converted = [(new, old) for new, old in types if not _is_exact(new.referred, old.referred)]
    by_class = sum(new.referred.form == "name" and "::" in new.referred.name for new, _ in converted)
    return by_class, len(converted), function.template is not None


def _is_exact(new: Type, old: Type) -> bool:
    return is_deduced(new) or is_same_type(new.unqualified, old.unqualified)


def _serves(pair: Pair, conversions: Conversions) -> bool:
    was, now = pair.was, pair.now
    return (
        "deleted" not in now.specifiers
        and WIDTH[pair.new.access] >= WIDTH[pair.old.access]
        and not pair.gained("explicit")
        and not (pair.lost("static") and pair.sides.old.owner_of(pair.old))
        and (not was.type or not now.type or is_deduced(now.type) or conversions.gives(now.type, was.type))
    )
