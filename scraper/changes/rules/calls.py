"""Tells whether the calls that a function took are taken by another, or by one of several."""

from scraper.changes.rules.conversions import Conversions, is_deduced
from scraper.changes.rules.function_types import argument_counts, is_function
from scraper.changes.rules.sides import Pair, Sides
from scraper.cxx.lookup.meanings import is_same_type
from scraper.cxx.lookup.scopes import WIDTH
from scraper.model.declaration import Declaration, Parameter, Type
from scraper.model.members import Symbol


def _with_arguments(function: Declaration, given: tuple[Parameter, ...]) -> list[tuple[Type, Type]] | None:
    """Pair the type of each parameter with that of its argument. Return None if their numbers don't fit."""
    taken = function.parameters or ()
    if taken and taken[-1].type.form == "...":
        taken += taken[-1:] * (len(given) - len(taken))
    if not argument_counts(function).start <= len(given) <= len(taken):
        return None
    return [(new.type, old.type) for new, old in zip(taken, given, strict=False)]


def takes_arguments(function: Declaration, given: tuple[Parameter, ...], conversions: Conversions) -> bool:
    types = _with_arguments(function, given)
    return types is not None and all(conversions.takes(new, old) for new, old in types)


def doubt_on_arguments(function: Declaration, given: tuple[Parameter, ...], conversions: Conversions) -> str:
    """Say why a function that seems to reject these arguments might take them, or return nothing."""
    types = _with_arguments(function, given) or []
    doubts = [conversions.doubt(old, new) for new, old in types if not conversions.takes(new, old)]
    return doubts[0] if doubts and all(doubts) else ""


def can_be_called_on_same_objects(was: Declaration, now: Declaration) -> bool:
    old, new = was.specifiers, now.specifiers
    if "static" in new:
        return True
    if {"const", "volatile"} & (old - new):
        return False
    if "&" in new and "const" not in new:
        return "&" in old
    return "&&" not in new or "&&" in old


def _callable_pairs(old: Symbol, overloads: list[Symbol], sides: Sides) -> list[Pair]:
    nearest = sides.nearest(overloads, sides.after, sides.before.of(old))
    pairs = (Pair(old, new, sides) for new in nearest if is_function(new))
    return [pair for pair in pairs if can_be_called_on_same_objects(pair.was, pair.now)]


def are_calls_taken(old: Symbol, overloads: list[Symbol], sides: Sides) -> bool:
    """Tell whether each call of an old function, with any number of its defaults, finds one that serves."""
    was, pairs = sides.before.of(old), _callable_pairs(old, overloads, sides)
    for count in argument_counts(was):
        given = (was.parameters or ())[:count]
        viable = [pair for pair in pairs if takes_arguments(pair.now, given, sides.conversions)]
        best = min((_distance(pair.now, given) for pair in viable), default=None)
        chosen = [pair for pair in viable if _distance(pair.now, given) == best]
        ways = {tuple(p.type.referred.unqualified for p in (c.now.parameters or ())[:count]) for c in chosen}
        if len(ways) > 1 or not any(_is_usable(pair) and _gives_result(pair) for pair in chosen):
            return False
    return bool(pairs) and was.parameters is not None


def doubt_on_calls(old: Symbol, overloads: list[Symbol], sides: Sides) -> str:
    """Say why these overloads might take the calls of an old function after all, or return nothing."""
    was, conversions = sides.before.of(old), sides.conversions
    pairs = list(filter(_is_usable, _callable_pairs(old, overloads, sides)))
    doubts = []
    for count in argument_counts(was):
        given, found = (was.parameters or ())[:count], []
        for pair in pairs:
            doubt = doubt_on_arguments(pair.now, given, conversions)
            if not (doubt or takes_arguments(pair.now, given, conversions)):
                continue
            if _gives_result(pair):
                found.append(doubt)
            elif (
                pair.was.type
                and pair.now.type
                and (result := conversions.doubt(pair.was.type, pair.now.type))
            ):
                found.append(doubt or result)
        if not found:
            return ""
        doubts.append(min(found))
    return f"an overload may take its calls: {max(doubts)}" if any(doubts) else ""


def _distance(function: Declaration, given: tuple[Parameter, ...]) -> tuple[int, int, bool]:
    """Return a rank for overload resolution: fewer conversions win, and then what is no template."""
    types = [(new.type, old.type) for new, old in zip(function.parameters or (), given, strict=False)]
    converted = [(new, old) for new, old in types if not _is_exact(new.referred, old.referred)]
    by_class = sum(new.referred.form == "name" and "::" in new.referred.name for new, _ in converted)
    return by_class, len(converted), function.template is not None


def _is_exact(new: Type, old: Type) -> bool:
    return is_deduced(new) or is_same_type(new.unqualified, old.unqualified)


def _is_usable(pair: Pair) -> bool:
    return (
        "deleted" not in pair.now.specifiers
        and WIDTH[pair.new.access] >= WIDTH[pair.old.access]
        and not pair.gained("explicit")
        and not (pair.lost("static") and pair.sides.old.owner_of(pair.old))
    )


def _gives_result(pair: Pair) -> bool:
    old, new = pair.was.type, pair.now.type
    return not old or not new or is_deduced(new) or pair.sides.conversions.gives(new, old)
