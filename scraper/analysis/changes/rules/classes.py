"""Rules for a class that both sides have: its bases, and what its members together allow."""

import re
from collections.abc import Iterator

from scraper.analysis.changes.rules.abilities import ABILITIES, Abilities, is_field
from scraper.analysis.changes.rules.calls import argument_counts, can_be_overridden, have_same_parameters
from scraper.analysis.changes.rules.meaning import is_same_type
from scraper.analysis.changes.rules.scopes import WIDTH, Ancestor, Scopes, class_name, is_constructor
from scraper.analysis.changes.rules.sides import Finding, Pair
from scraper.model.declarations.signatures import parse_type
from scraper.model.symbols import CLASS_KINDS, Symbol

# These only give type names or forbid copies.
_HELPER_BASE = re.compile(r"^std::(?:iterator|unary_function|binary_function)$|(?i:non_?copyable)$")

# A finding on a class, with the new member that caused it, or else the class.
Caused = tuple[Symbol, Finding]


def class_findings(pair: Pair) -> Iterator[Finding]:
    if pair.gained("final"):
        yield Finding("final-added", "now final")
    if pair.old.bases is not None and pair.new.bases is not None and pair.old.bases != pair.new.bases:
        yield from _bases(pair)


def _ancestors(pair: Pair) -> tuple[list[Ancestor], list[Ancestor]]:
    old, new = pair.sides.old, pair.sides.new
    return old.ancestors(old.key_of(pair.old)), new.ancestors(new.key_of(pair.new))


def _is_same_class(was: Ancestor, now: Ancestor, pair: Pair) -> bool:
    if was.symbol and now.symbol:
        return pair.sides.new.behind_aliases(was.name) == now.name
    return class_name(was.name) == class_name(now.name)


def _bases(pair: Pair) -> Iterator[Finding]:
    old, new = _ancestors(pair)
    come = [now for now in new if not any(_is_same_class(was, now, pair) for was in old)]
    for was in old:
        now = next((now for now in new if _is_same_class(was, now, pair)), None)
        if now is None:
            if _is_direct(was, old):
                yield _base_removed(was, come, pair)
        elif was.through.access and now.through.access and was.access != now.access:
            is_narrower = WIDTH[now.access] < WIDTH[was.access]
            yield Finding(
                "base-narrowed" if is_narrower else "base-added", f"base {was.name} is now {now.access}"
            )
        elif _is_direct(was, old) and _is_direct(now, new):
            yield from _same_base(was, now, pair)
    yield from (
        Finding("base-added", f"now derives from {now.through.name}") for now in come if _is_direct(now, new)
    )


def _is_direct(ancestor: Ancestor, ancestors: list[Ancestor]) -> bool:
    return ancestor is next(other for other in ancestors if other.through == ancestor.through)


def _base_removed(was: Ancestor, come: list[Ancestor], pair: Pair) -> Finding:
    words = f"no longer derives from {was.through.name}"
    if was.access == "private":
        return Finding("not-for-callers", f"{words}, a private base")
    if _HELPER_BASE.search(was.name):
        return Finding("base-changed", f"{words}, to which callers seldom convert")
    if unknown := [now.name for now in come if now.symbol is None or now.symbol.bases is None]:
        if was.name == "std::exception" and any(name.startswith("std::") for name in unknown):
            return Finding("base-added", f"{words} directly")
        if was.symbol is None or any(map(pair.sides.new_gaps.may_hide_class, unknown)):
            return Finding("not-comparable", f"{words}, unless {unknown[0]} does, which the pages don't tell")
    return Finding("base-removed", words)


def _same_base(was: Ancestor, now: Ancestor, pair: Pair) -> Iterator[Finding]:
    if None not in (was.through.virtual, now.through.virtual) and was.through.virtual != now.through.virtual:
        yield Finding(
            "base-changed", f"base {was.name} is {'now' if now.through.virtual else 'no longer'} virtual"
        )
    if was.through.name != now.through.name:
        old = pair.sides.before.of_type(parse_type(was.through.name), pair.old)
        new = pair.sides.after.of_type(parse_type(now.through.name), pair.new)
        if old.parts and new.parts and not is_same_type(old._replace(name=""), new._replace(name="")):
            yield Finding("base-changed", f"base {was.through.name} is now {now.through.name}")


def whole_class_findings(pair: Pair) -> Iterator[Caused]:
    """What a class lost through its own members and bases. A loss within a base is reported on that base."""
    sides = pair.sides
    before, after = Abilities(sides.before), Abilities(sides.after)
    old_bases = {ancestor.name for ancestor in _ancestors(pair)[0]}
    old_private, new_private = sides.old.unlisted_members(pair.old), sides.new.unlisted_members(pair.new)
    if (old_private is None) != (new_private is None):
        return
    old_members = {(member.signature, member.access) for member in sides.old.all_members(pair.old)}

    def is_new(cause: Symbol) -> bool:
        if cause.scope == pair.new.name:
            return (cause.signature, cause.access) not in old_members
        base = cause if cause.kind in CLASS_KINDS else sides.new.owner_of(cause)
        return pair.old.bases is not None and base is not None and sides.new.key_of(base) not in old_bases

    was_pure = before.pure_functions(pair.old)
    for key, function in after.pure_functions(pair.new).items():
        is_listed_here = function in sides.new.members.get(sides.new.key_of(pair.new), ())
        if key not in was_pure and is_new(function) and not is_listed_here:
            yield (
                function,
                Finding("pure-virtual-added", f"derived classes must implement {function.own_name}"),
            )
    # Only derived classes can make an abstract class.
    by_derived = bool(was_pure)
    lost: dict[tuple[Symbol, str], list[str]] = {}
    for ability, rule in ABILITIES.items():
        cause = after.obstacle(pair.new, ability, by_derived=by_derived)
        if cause and is_new(cause) and not before.obstacle(pair.old, ability, by_derived=by_derived):
            lost.setdefault((cause, rule), []).append(ability)
    for (cause, rule), abilities in lost.items():
        yield cause, Finding(rule, f"{class_name(pair.new.name)} can no longer be {' or '.join(abilities)}")
    if not before.aggregate_obstacle(pair.old):
        yield from _aggregate(pair, after.aggregate_obstacle(pair.new), is_told=old_private is not None)
    yield from _private_virtuals(pair, old_private or [])


def _aggregate(pair: Pair, obstacle: Symbol | None, *, is_told: bool) -> Iterator[Caused]:
    old, new = _fields(pair.old, pair.sides.old), _fields(pair.new, pair.sides.new)
    if old and obstacle:
        words = f"{class_name(pair.new.name)} can no longer be initialized field by field"
        constructors = filter(is_constructor, pair.sides.new.all_members(pair.new))
        if any(len(old) in argument_counts(made.declaration) for made in constructors):
            yield (
                obstacle,
                Finding("signature-compatible", f"{words}, but a constructor takes as many values"),
            )
        else:
            yield (
                obstacle,
                Finding("aggregate-lost" if is_told or pair.old.kind != "class" else "not-comparable", words),
            )
    elif pair.new.kind != "union" and all(
        field.follows is not None for field in (*old.values(), *new.values())
    ):
        kept = [name for name in new if name in old]
        if kept != [name for name in old if name in new]:
            yield pair.new, Finding("fields-reordered", "fields reordered")
        elif kept and len(kept) == len(old):
            for name in list(new)[: list(new).index(kept[-1])]:
                if name not in old:
                    yield new[name], Finding("fields-reordered", "shifts the fields after it")


def _fields(owner: Symbol, scopes: Scopes) -> dict[str, Symbol]:
    """By name, and in their order as far as it is known."""
    fields = [member for member in scopes.members.get(scopes.key_of(owner), ()) if is_field(member)]
    following = {field.follows: field for field in fields}
    ordered, name = {}, ""
    while field := following.pop(name, None):
        ordered[name := field.own_name] = field
    return ordered | {field.own_name: field for field in fields}


def _private_virtuals(pair: Pair, old_private: list[Symbol]) -> Iterator[Caused]:
    """A private virtual function can't be called, but it can be overridden."""
    sides = pair.sides
    ancestors = filter(None, (ancestor.symbol for ancestor in _ancestors(pair)[1]))
    holders = [pair.new, *ancestors] if any("virtual" in (m.specifiers or ()) for m in old_private) else []
    offered = [member for holder in holders for member in sides.new.all_members(holder)]
    for old in old_private if holders else ():
        if "virtual" in (old.specifiers or ()) and can_be_overridden(old, sides.old) and "~" not in old.name:
            rivals = (Pair(old, new, sides) for new in offered if new.own_name == old.own_name)
            is_kept = any(have_same_parameters(rival.was, rival.now) for rival in rivals)
            if not is_kept and "override" not in old.declaration.specifiers:
                yield (
                    pair.new,
                    Finding("virtual-removed", f"the private {old.signature} can no longer be overridden"),
                )
