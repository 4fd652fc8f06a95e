"""Has the rules for what a class's members and bases allow. A base's loss is reported on that base."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.abilities import Ability
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.function_types import argument_counts
from scraper.changes.rules.functions import SIGNATURE_COMPATIBLE
from scraper.changes.rules.overriding import PURE_VIRTUAL_ADDED, was_required
from scraper.changes.rules.sides import Pair
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.qualified_names import bare_name
from scraper.model.declaration import SHARED_PLACE
from scraper.model.members import Symbol

DEFAULT_CONSTRUCTOR_LOST = Rule(
    "default-constructor-lost",
    "breaking",
    "A class can't be made without arguments, as after its first constructor.",
)
COPY_LOST = Rule("copy-lost", "breaking", "A class can no longer be copied, moved or assigned.")
DESTRUCTOR_LOST = Rule("destructor-lost", "breaking", "A class can no longer be destroyed by its users.")
AGGREGATE_LOST = Rule(
    "aggregate-lost", "breaking", "A struct can no longer be made from a list of its fields."
)
FIELDS_REORDERED = Rule(
    "fields-reordered", "risky", "An aggregate's fields have other places in a list that initializes it."
)

_RULE_BY_ABILITY: dict[Ability, Rule] = {
    "made without arguments": DEFAULT_CONSTRUCTOR_LOST,
    "copied": COPY_LOST,
    "moved": COPY_LOST,
    "assigned": COPY_LOST,
    "move-assigned": COPY_LOST,
    "destroyed": DESTRUCTOR_LOST,
}

# This is a finding on a class, with the new member that caused it, or else the class.
Caused = tuple[Symbol, Finding]


def whole_class_findings(pair: Pair) -> Iterator[Caused]:
    old, new = pair.sides.old, pair.sides.new
    was, now = old.members_of(pair.old), new.members_of(pair.new)
    had, has = [*map(_form, was)], [*map(_form, now)]
    is_in_order = [member.follows for member in was] == [member.follows for member in now]
    has_same_bases = pair.old.bases is None or pair.old.bases == pair.new.bases
    if (had == has and is_in_order and has_same_bases) or pair.old.is_listed != pair.new.is_listed:
        return
    known = set(had)
    come = {member for member, form in zip(now, has, strict=True) if form not in known}
    if not has_same_bases:
        before = {ancestor.name for ancestor in old.ancestors_of(pair.old)}
        bases = {a.symbol for a in new.ancestors_of(pair.new) if a.symbol and a.name not in before}
        yield from _pure_functions(pair, bases)
        come |= bases
    if come:
        yield from _abilities(pair, come)
    yield from _aggregate(pair, is_told=pair.are_listed or any(member.access == "private" for member in was))


def _form(member: Symbol) -> Hashable:
    return member.own_name, member.access, member.declaration


def _pure_functions(pair: Pair, new_bases: set[Symbol]) -> Iterator[Caused]:
    """Report the pure virtual functions that come with a new base. Any other is a change of its own."""
    sides = pair.sides
    for namesakes in sides.new_abilities.pure_functions(pair.new).values():
        for function in namesakes:
            if sides.new.owner_of(function) in new_bases and not was_required(function, pair.old, sides):
                yield (
                    function,
                    Finding(PURE_VIRTUAL_ADDED, f"derived classes must implement {function.own_name}"),
                )


def _abilities(pair: Pair, come: set[Symbol]) -> Iterator[Caused]:
    before, after = pair.sides.old_abilities, pair.sides.new_abilities
    lost = defaultdict(list)
    for ability, rule in _RULE_BY_ABILITY.items():
        if not after.may_be_prevented(ability, come):
            continue
        # Only derived classes can make an abstract class.
        by_derived = bool(before.pure_functions(pair.old))
        cause = after.obstacle(pair.new, ability, by_derived=by_derived)
        if cause in come and not before.obstacle(pair.old, ability, by_derived=by_derived):
            lost[cause, rule].append(ability)
    for (cause, rule), abilities in lost.items():
        listed = " or ".join(filter(None, [", ".join(abilities[:-1]), abilities[-1]]))
        finding = Finding(rule, f"{bare_name(pair.new.name)} can no longer be {listed}")
        macro = pair.sides.unread.old_macro_in(pair.old)
        yield cause, finding.unless(f"{macro.tokens[0]} may have prevented that before" if macro else "")


def _aggregate(pair: Pair, *, is_told: bool) -> Iterator[Caused]:
    """Judge a struct that a list could initialize. `is_told` says that its private members are known."""
    sides = pair.sides
    old, new = _fields(pair.old, sides.old), _fields(pair.new, sides.new)
    if not old or sides.old_abilities.aggregate_obstacle(pair.old):
        return
    obstacle = sides.new_abilities.aggregate_obstacle(pair.new)
    if obstacle is None:
        yield from _order(pair, old, new)
        return
    finding = Finding(
        AGGREGATE_LOST, f"{bare_name(pair.new.name)} can no longer be initialized field by field"
    )
    constructors = (member for member in sides.new.members_of(pair.new) if member.is_constructor)
    if any(len(old) in argument_counts(made.declaration) for made in constructors):
        yield (
            obstacle,
            Finding(SIGNATURE_COMPATIBLE, f"{finding.words}, but a constructor takes as many values"),
        )
    else:
        yield (
            obstacle,
            finding.unless("" if is_told or pair.old.kind != "class" else "it may have had private fields"),
        )


def _order(pair: Pair, old: dict[str, Symbol], new: dict[str, Symbol]) -> Iterator[Caused]:
    if pair.new.kind == "union" or any(field.follows is None for field in (*old.values(), *new.values())):
        return
    for name in old.keys() & new.keys():
        if (old[name].declaration.holder == SHARED_PLACE) != (new[name].declaration.holder == SHARED_PLACE):
            yield pair.new, Finding(FIELDS_REORDERED, "other fields share one place in an anonymous union")
            return
    kept = [name for name in new if name in old]
    if kept != [name for name in old if name in new]:
        yield pair.new, Finding(FIELDS_REORDERED, "fields reordered")
    elif len(kept) == len(old):
        for name in list(new)[: list(new).index(kept[-1])]:
            if name not in old and new[name].declaration.holder != SHARED_PLACE:
                yield new[name], Finding(FIELDS_REORDERED, "shifts the fields after it")


def _fields(owner: Symbol, scopes: Scopes) -> dict[str, Symbol]:
    """Return a class's fields by name, in their order of declaration as far as that is known."""
    fields = [member for member in scopes.members_of(owner) if member.is_field]
    following = {field.follows: field for field in reversed(fields)}
    ordered, name = {}, ""
    while field := following.pop(name, None):
        ordered[name := field.own_name] = field
    return ordered | {field.own_name: field for field in fields if field.own_name not in ordered}
