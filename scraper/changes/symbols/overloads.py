"""Tells which of the old symbols of one name became which of the new ones."""

from collections.abc import Callable, Iterator

from scraper.changes.rules.calls import have_same_parameters, have_same_qualifiers, special_role
from scraper.changes.rules.sides import Pair, Sides
from scraper.cxx.lexing import tokens_of
from scraper.model.members import CLASS_KINDS, Member
from scraper.model.sourcefiles import is_translation_unit

# Beyond this many changed overloads of one name, pairing them by likeness would be slow and arbitrary.
_MOST_PAIRS = 10_000

Matched = tuple[Member | None, Member | None]


def form_of(symbol: Member) -> tuple[object, ...]:
    """Return all the fields that make up a symbol's declaration, for comparing it with another."""
    return symbol.kind, symbol.signature, symbol.access, symbol.specifiers, symbol.bases, symbol.template


def match_overloads(old: list[Member], new: list[Member], sides: Sides) -> Iterator[Matched]:
    """Yield pairs of an old overload of one name and the new overload that it became.

    A removed or an added overload is paired with None. Every old symbol is yielded once. One that repeats
    another, as a definition repeats its declaration, is paired with the same new symbol.
    """
    gone, come = dict(enumerate(old)), dict(enumerate(new))
    keys: tuple[Callable[[Member], object], ...] = (
        lambda symbol: (form_of(symbol), symbol.file),
        lambda symbol: (symbol.kind, symbol.signature, symbol.template, symbol.file),
        lambda symbol: (symbol.kind, symbol.signature, is_translation_unit(symbol.file)),
    )
    for key in keys:
        places = {key(symbol): place for place, symbol in come.items()}
        for place, symbol in list(gone.items()):
            if (partner := places.pop(key(symbol), None)) is not None:
                yield gone.pop(place), come.pop(partner)
    if len(gone) * len(new) + len(come) * len(old) > _MOST_PAIRS:
        yield from ((symbol, None) for symbol in gone.values())
        yield from ((None, symbol) for symbol in come.values())
        return
    pairs = {(a, b): Pair(was, now, sides) for a, was in gone.items() for b, now in come.items()}
    ranked = sorted(
        (places for places in pairs if _may_be_same(pairs[places])), key=lambda p: _rank(pairs[p])
    )
    for is_exact in (True, False):
        for a, b in ranked:
            if a in gone and b in come and (not is_exact or _is_same_overload(pairs[a, b])):
                yield gone.pop(a), come.pop(b)
        if is_exact:
            for a, was in list(gone.items()):
                if twin := next((now for now in new if _is_repeat(Pair(was, now, sides), was, now)), None):
                    yield gone.pop(a), twin
            for b, now in list(come.items()):
                if any(_is_repeat(Pair(was, now, sides), now, was) for was in old):
                    del come[b]
    yield from ((symbol, None) for symbol in gone.values())
    yield from ((None, symbol) for symbol in come.values())


def _is_repeat(pair: Pair, spare: Member, kept: Member) -> bool:
    """Tell whether `spare`, an overload with no match in the other release, only declares `kept` again."""
    # Two source files may each have a function of their own with the same signature.
    if spare.kind != kept.kind or (is_translation_unit(kept.file) and spare.file != kept.file):
        return False
    if (
        spare.signature.count(",") != kept.signature.count(",")
        and "<" not in spare.signature + kept.signature
    ):
        return False  # The numbers of parameters differ, so there is no need to parse the signatures.
    return _is_same_overload(pair) and pair.was.constraints == pair.now.constraints


def _is_same_overload(pair: Pair) -> bool:
    if pair.was.unparsed or pair.now.unparsed:
        return pair.was.unparsed == pair.now.unparsed
    are_alike = (pair.was.parameters is None) == (pair.now.parameters is None)
    return are_alike and have_same_parameters(pair.was, pair.now) and have_same_qualifiers(pair.was, pair.now)


def _may_be_same(pair: Pair) -> bool:
    """Tell whether the new symbol of a pair could be an edited version of the old one."""
    old, new = pair.old, pair.new
    if old.file != new.file and is_translation_unit(old.file) and is_translation_unit(new.file):
        return _is_same_overload(pair) and "static" not in pair.was.specifiers
    if old.kind not in ("function", "friend") or new.kind not in ("function", "friend"):
        return True
    is_specialization = pair.was.template == () or pair.now.template == ()
    if is_specialization or "deleted" in pair.was.specifiers | pair.now.specifiers:
        return have_same_parameters(pair.was, pair.now)
    return special_role(old, pair.was) == special_role(new, pair.now)


def _rank(pair: Pair) -> tuple[bool, bool, bool, float]:
    """Return a sort key that puts the pairs first whose symbols are most alike."""
    old, new = pair.old, pair.new
    was, now = pair.was.parameters or (), pair.now.parameters or ()
    same_types = sum(a.type == b.type for a, b in zip(was, now, strict=False))
    old_words, new_words = set(tokens_of(old.signature)), set(tokens_of(new.signature))
    likeness = (
        2 * (same_types == len(was))
        + 2 * same_types / max(len(was), len(now), 1)
        + (pair.was.specifiers == pair.now.specifiers)
        + 2 * len(old_words & new_words) / (len(old_words | new_words) or 1)
    )
    return (
        old.kind != new.kind and not {old.kind, new.kind} <= CLASS_KINDS,
        is_translation_unit(old.file) != is_translation_unit(new.file),
        pair.was.constraints != pair.now.constraints,
        -likeness,
    )
