"""Tells which of the old symbols of one name became which of the new ones, in time linear in their number."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator

from scraper.changes.rules.function_types import have_same_parameters, is_function, overload_key, special_role
from scraper.changes.rules.kinds import kind_of
from scraper.changes.rules.sides import Pair, Sides
from scraper.cxx.lookup.meanings import Meanings
from scraper.grouping import grouped
from scraper.model.declaration import SHARED_PLACE
from scraper.model.members import Symbol
from scraper.model.sourcefiles import is_translation_unit

Matched = tuple[Symbol | None, Symbol | None]
_Key = Callable[[Symbol, Meanings], Hashable]


def form_of(symbol: Symbol) -> Hashable:
    """Return all that makes up a symbol's declaration, for comparing it with another."""
    return symbol.kind, symbol.access, symbol.declaration


def _identity(symbol: Symbol, meanings: Meanings) -> Hashable:
    """Return what makes a symbol one thing among its namesakes, however it is written."""
    meant = meanings.of(symbol)
    is_overloaded = is_function(symbol) or symbol.kind in ("guide", "using")
    own = (
        (overload_key(meant), meant.arguments, symbol.kind == "using" and meant.type) if is_overloaded else ()
    )
    return (
        kind_of(symbol),
        is_translation_unit(symbol.file),
        meant.holder.strip(SHARED_PLACE),
        meant.unparsed,
        own,
    )


def _exact_identity(symbol: Symbol, meanings: Meanings) -> Hashable:
    meant = meanings.of(symbol)
    types = tuple(parameter.type for parameter in (*(meant.parameters or ()), *(meant.template or ())))
    defaults = tuple(parameter.default for parameter in meant.template or ())
    return _identity(symbol, meanings), symbol.kind, types, defaults, meant.constraints


# Symbols are paired by the first of these keys on which they agree.
_KEYS: tuple[_Key, ...] = (
    lambda symbol, _: (form_of(symbol), symbol.file),
    lambda symbol, _: (form_of(symbol), is_translation_unit(symbol.file)),
    lambda symbol, meanings: (_exact_identity(symbol, meanings), symbol.declaration.condition),
    lambda symbol, meanings: (
        _exact_identity(symbol, meanings),
        symbol.declaration.type,
        symbol.declaration.value,
    ),
    _exact_identity,
    _identity,
)


def match_overloads(old: list[Symbol], new: list[Symbol], sides: Sides) -> Iterator[Matched]:
    """Yield pairs of an old overload of one name and the new overload that it became.

    A removed or an added overload is paired with None. If the branches of an `#if` declare one thing more
    often on one side than on the other, the spare declarations are paired with one that is already paired.
    """
    gone, come = old, new
    for key in _KEYS:
        if gone and come:
            pairs, gone, come = _paired_by(key, gone, come, sides)
            yield from pairs
    if any(map(_may_be_repeated, (*gone, *come))):
        was = {_identity(symbol, sides.before): symbol for symbol in reversed(old)}
        now = {_identity(symbol, sides.after): symbol for symbol in reversed(new)}
        twins = [(s, now.get(_identity(s, sides.before)) if _may_be_repeated(s) else None) for s in gone]
        new_twins = [(was.get(_identity(s, sides.after)) if _may_be_repeated(s) else None, s) for s in come]
        yield from (pair for pair in (*twins, *new_twins) if all(pair))
        gone, come = [s for s, twin in twins if not twin], [s for twin, s in new_twins if not twin]
    yield from _paired_by_likeness(gone, come, sides)


def _may_be_repeated(symbol: Symbol) -> bool:
    return symbol.kind == "define" or (
        bool(symbol.declaration.condition) and symbol.declaration.template is None
    )


def _paired_by(
    key: _Key, gone: list[Symbol], come: list[Symbol], sides: Sides
) -> tuple[list[Matched], list[Symbol], list[Symbol]]:
    """Pair the symbols that have the same key. Return the pairs, and each side's other symbols."""
    waiting = {value: deque(same) for value, same in grouped(come, lambda s: key(s, sides.after)).items()}
    pairs: list[Matched] = []
    left = []
    for old in gone:
        same = waiting.get(key(old, sides.before))
        if same and _may_be_in_both(old, same[0]):
            pairs.append((old, same.popleft()))
        else:
            left.append(old)
    taken = {id(new) for _, new in pairs}
    return pairs, left, [new for new in come if id(new) not in taken]


def _may_be_in_both(old: Symbol, new: Symbol) -> bool:
    """Tell whether two symbols may be one though their files differ. Each source file may have its own."""
    are_local = is_translation_unit(old.file) and is_translation_unit(new.file)
    is_moved = are_local and (old.file or "").rpartition("/")[2] != (new.file or "").rpartition("/")[2]
    return not (is_moved and "static" in old.declaration.specifiers)


def _paired_by_likeness(gone: list[Symbol], come: list[Symbol], sides: Sides) -> Iterator[Matched]:
    pairs = (
        Pair(old, new, sides)
        for old in (gone if come else ())
        for new in sides.nearest(come, sides.after, sides.before.of(old))
    )
    taken: set[int] = set()
    for pair in sorted(filter(_may_be_same, pairs), key=_rank):
        if taken.isdisjoint((id(pair.old), id(pair.new))):
            taken.update((id(pair.old), id(pair.new)))
            yield pair.old, pair.new
    yield from ((symbol, None) for symbol in gone if id(symbol) not in taken)
    yield from ((None, symbol) for symbol in come if id(symbol) not in taken)


def _may_be_same(pair: Pair) -> bool:
    """Tell whether the new symbol of a pair could be an edited version of the old one."""
    old, new = pair.old, pair.new
    are_local = is_translation_unit(old.file) and is_translation_unit(new.file)
    if are_local and pair.sides.files.new_path(old.file) != new.file:
        return False
    if old.kind != new.kind and {old.kind, new.kind} & {"using", "guide"}:
        return False
    if not (is_function(old) and is_function(new)):
        return True
    is_specialization = pair.was.template == () or pair.now.template == ()
    is_barred = "deleted" in pair.was.specifiers | pair.now.specifiers or "private" in (
        old.access,
        new.access,
    )
    if is_specialization or (is_barred and not old.access == new.access == "private"):
        return have_same_parameters(pair.was, pair.now)
    return special_role(old, pair.was) == special_role(new, pair.now)


def _rank(pair: Pair) -> tuple[bool, bool, bool, float]:
    """Return a sort key that puts the pairs first whose symbols are most alike."""
    was, now = pair.was.parameters or (), pair.now.parameters or ()
    same_types = sum(a.type == b.type for a, b in zip(was, now, strict=False))
    old_words, new_words = _words(pair.old), _words(pair.new)
    likeness = (
        2 * (same_types == len(was))
        + 2 * same_types / max(len(was), len(now), 1)
        + (pair.was.specifiers == pair.now.specifiers)
        + 2 * len(old_words & new_words) / (len(old_words | new_words) or 1)
    )
    return (
        kind_of(pair.old) != kind_of(pair.new),
        is_translation_unit(pair.old.file) != is_translation_unit(pair.new.file),
        pair.was.constraints != pair.now.constraints,
        -likeness,
    )


def _words(symbol: Symbol) -> set[str]:
    declaration = symbol.declaration
    names = (each.name or each.form for whole in declaration.types for each in whole.walk())
    return {*names, *(parameter.name for parameter in declaration.parameters or ())}
