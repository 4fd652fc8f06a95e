"""Rules for what a class's members and bases together allow. A base's loss is reported on that base."""

from collections import defaultdict
from collections.abc import Iterator

from scraper.changes.rules.abilities import ABILITIES, Abilities, is_field
from scraper.changes.rules.calls import argument_counts, can_be_overridden, have_same_parameters
from scraper.changes.rules.scopes import Scopes, is_constructor
from scraper.changes.rules.sides import Finding, Pair
from scraper.cxx.declarations import declaration_of
from scraper.cxx.qualified_names import bare_name
from scraper.model.members import Member

# A finding on a class, with the new member that caused it, or else the class.
Caused = tuple[Member, Finding]


def whole_class_findings(pair: Pair) -> Iterator[Caused]:
    old, new = pair.sides.old, pair.sides.new
    is_alike = _structure(pair.old, old) == _structure(pair.new, new)
    if is_alike and not pair.sides.files.differ_in_private(pair.old.file, pair.new.file):
        return
    old_private, new_private = old.unlisted_members(pair.old), new.unlisted_members(pair.new)
    if (old_private is None) != (new_private is None):
        return
    had = {(member.signature, member.access) for member in old.all_members(pair.old)}
    come = {member for member in new.all_members(pair.new) if (member.signature, member.access) not in had}
    if pair.old.bases is not None and pair.old.bases != pair.new.bases:
        was, now = old.ancestors_of(pair.old), new.ancestors_of(pair.new)
        come.update(a.symbol for a in now if a.symbol and all(a.name != other.name for other in was))
    if come:
        yield from _pure_functions(pair, come)
        yield from _abilities(pair, come)
    yield from _aggregate(pair, is_told=old_private is not None)
    yield from _private_virtuals(pair, old_private or [])


def _structure(owner: Member, scopes: Scopes) -> list[object]:
    """Return a class's bases, and the members on its page that affect how it is constructed and copied."""
    members = scopes.members_of(owner)
    names = (name := bare_name(owner.name), f"~{name}", "operator=")
    parts = [(m.signature, m.access, m.follows) for m in members if is_field(m) or m.own_name in names]
    return [owner.bases, any(member.signature.startswith("virtual") for member in members), *parts]


def _pure_functions(pair: Pair, come: set[Member]) -> Iterator[Caused]:
    """Report a class's new pure virtual functions that are private, or that come with a new base.

    Any other new pure virtual function is reported as a change of its own.
    """
    scopes = pair.sides.new
    listed = scopes.members_of(pair.new)
    if all(part in listed for part in come):
        return
    had = Abilities(pair.sides.before).pure_functions(pair.old)
    for key, function in Abilities(pair.sides.after).pure_functions(pair.new).items():
        if key not in had and function not in listed and come & {function, scopes.owner_of(function)}:
            words = f"derived classes must implement {function.own_name}"
            yield function, Finding("pure-virtual-added", words)


def _abilities(pair: Pair, come: set[Member]) -> Iterator[Caused]:
    before, after = Abilities(pair.sides.before), Abilities(pair.sides.after)
    lost = defaultdict(list)
    for ability, rule in ABILITIES.items():
        if not after.may_be_prevented(ability, come):
            continue
        # Only derived classes can make an abstract class.
        by_derived = bool(before.pure_functions(pair.old))
        cause = after.obstacle(pair.new, ability, by_derived=by_derived)
        if cause in come and not before.obstacle(pair.old, ability, by_derived=by_derived):
            lost[cause, rule].append(ability)
    for (cause, rule), abilities in lost.items():
        listed = " or ".join(filter(None, [", ".join(abilities[:-1]), abilities[-1]]))
        yield cause, Finding(rule, f"{bare_name(pair.new.name)} can no longer be {listed}")


def _aggregate(pair: Pair, *, is_told: bool) -> Iterator[Caused]:
    """`is_told` says that the private members are known."""
    sides = pair.sides
    old, new = _fields(pair.old, sides.old), _fields(pair.new, sides.new)
    if not old or Abilities(sides.before).aggregate_obstacle(pair.old):
        return
    obstacle = Abilities(sides.after).aggregate_obstacle(pair.new)
    if obstacle is None:
        yield from _order(pair, old, new)
        return
    words = f"{bare_name(pair.new.name)} can no longer be initialized field by field"
    rule = "aggregate-lost" if is_told or pair.old.kind != "class" else "not-comparable"
    constructors = filter(is_constructor, sides.new.all_members(pair.new))
    if any(len(old) in argument_counts(declaration_of(made)) for made in constructors):
        rule, words = "signature-compatible", f"{words}, but a constructor takes as many values"
    yield obstacle, Finding(rule, words)


def _order(pair: Pair, old: dict[str, Member], new: dict[str, Member]) -> Iterator[Caused]:
    if pair.new.kind == "union" or any(field.follows is None for field in (*old.values(), *new.values())):
        return
    kept = [name for name in new if name in old]
    if kept != [name for name in old if name in new]:
        yield pair.new, Finding("fields-reordered", "fields reordered")
    elif len(kept) == len(old):
        for name in list(new)[: list(new).index(kept[-1])]:
            if name not in old:
                yield new[name], Finding("fields-reordered", "shifts the fields after it")


def _fields(owner: Member, scopes: Scopes) -> dict[str, Member]:
    """Return a class's fields by name, in their order of declaration as far as that is known."""
    fields = [member for member in scopes.members_of(owner) if is_field(member)]
    following = {field.follows: field for field in fields}
    ordered, name = {}, ""
    while field := following.pop(name, None):
        ordered[name := field.own_name] = field
    return ordered | {field.own_name: field for field in fields}


def _private_virtuals(pair: Pair, old_private: list[Member]) -> Iterator[Caused]:
    """A private virtual function can't be called, but it can be overridden."""
    sides = pair.sides
    kept = {member.signature for member in sides.new.all_members(pair.new)}
    for old in old_private:
        marks = {"virtual", "override"}.intersection(old.specifiers or ())
        if (
            marks != {"virtual"}
            or old.signature in kept
            or "~" in old.name
            or not can_be_overridden(old, sides.old)
        ):
            continue
        holders = [
            pair.new,
            *filter(None, (ancestor.symbol for ancestor in sides.new.ancestors_of(pair.new))),
        ]
        offered = (member for holder in holders for member in sides.new.all_members(holder))
        rivals = (Pair(old, new, sides) for new in offered if new.own_name == old.own_name)
        if not any(have_same_parameters(rival.was, rival.now) for rival in rivals):
            words = f"the private {old.signature} can no longer be overridden"
            yield pair.new, Finding("virtual-removed", words)
