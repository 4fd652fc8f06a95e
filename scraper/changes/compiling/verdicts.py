"""Corrects the changes that the rules found by what the compiler said of each use."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scraper.changes.compiling.use import Aspect, Use
from scraper.changes.records import Change
from scraper.changes.rule import LEVELS_WORST_FIRST, Rule
from scraper.changes.rules import additions, classes, enums, functions, overriding, specifiers, whole_classes
from scraper.changes.rules.kinds import KIND_CHANGED
from scraper.changes.rules.macros import MACRO_HIDES_NAME
from scraper.changes.rules.places import CONDITION_CHANGED
from scraper.changes.rules.removals import SYMBOL_REMOVED
from scraper.changes.rules.templates import PARAMETERS_CHANGED
from scraper.changes.rules.values import TYPE_CHANGED
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.qualified_names import split_scope
from scraper.grouping import grouped
from scraper.model.members import CLASS_KINDS, Symbol
from scraper.text import printable

USE_FAILS = Rule(
    "use-fails",
    "breaking",
    "With `--compile`: a use no longer compiles, though no other rule calls the change breaking.",
)
USES_SURVIVE = Rule(
    "uses-survive",
    "risky",
    "With `--compile`: another rule calls it breaking, but all the uses that were tried still compile.",
)

_LONGEST_ERROR = 400
_CALLS = (
    *(functions.PARAMETER_ADDED, functions.PARAMETER_REMOVED, functions.PARAMETER_TYPE_CHANGED),
    *(functions.DEFAULT_REMOVED, functions.QUALIFIER_NARROWED),
    *(functions.EXPLICIT_ADDED, additions.OVERLOAD_AMBIGUOUS),
)
# These are the uses that fail if a rule is right. The break of any other rule stands, whatever survives.
_WITNESSES: dict[Rule, tuple[Aspect, ...]] = {
    **dict.fromkeys(_CALLS, ("call",)),
    **dict.fromkeys((SYMBOL_REMOVED, KIND_CHANGED, specifiers.ACCESS_NARROWED), ("name", "call")),
    **dict.fromkeys((additions.INHERITED_MEMBER_HIDDEN, specifiers.STATIC_REMOVED), ("name", "call")),
    **dict.fromkeys((overriding.VIRTUAL_REMOVED, overriding.VIRTUAL_SIGNATURE_CHANGED), ("override",)),
    **dict.fromkeys((classes.BASE_REMOVED, classes.BASE_NARROWED), ("convert",)),
    functions.RETURN_TYPE_CHANGED: ("result",),
    overriding.FINAL_ADDED: ("override", "derive"),
    overriding.PURE_VIRTUAL_ADDED: ("derive",),
    specifiers.CONSTEXPR_REMOVED: ("constant",),
    whole_classes.DEFAULT_CONSTRUCTOR_LOST: ("make",),
    whole_classes.COPY_LOST: ("copy",),
    whole_classes.DESTRUCTOR_LOST: ("destroy",),
    enums.VALUE_RENUMBERED: ("value",),
    TYPE_CHANGED: ("type",),
    PARAMETERS_CHANGED: ("name",),
}
# A change to a member under one of these rules shows in these uses of its class.
_OF_THE_CLASS: dict[Rule, tuple[Aspect, ...]] = {
    overriding.PURE_VIRTUAL_ADDED: ("derive", "make", "copy"),
    whole_classes.DEFAULT_CONSTRUCTOR_LOST: ("make",),
    whole_classes.COPY_LOST: ("copy",),
    whole_classes.DESTRUCTOR_LOST: ("destroy", "make"),
    whole_classes.AGGREGATE_LOST: ("list",),
}
# An addition under one of these rules can break the uses of anything that has its name.
_BY_NAME_ALONE = (
    *(additions.OVERLOAD_AMBIGUOUS, additions.OVERLOAD_ADDED, additions.INHERITED_MEMBER_HIDDEN),
    *(functions.FUNCTION_DELETED, MACRO_HIDES_NAME, overriding.FINAL_ADDED),
)


class Result(NamedTuple):
    """A use that compiled on the old side, and its `error` on the new side or else None.

    `text` is its code with the `#include` that it needs. Unless it `is_sure`, it can only confirm a break.
    """

    use: Use
    text: str
    error: str | None
    is_sure: bool


class Verdicts:
    """Ties the results of the uses to the changes of one site. `rules` has every rule by its id."""

    def __init__(self, changes: list[Change], old: Scopes, rules: dict[str, Rule]) -> None:
        self._changes = [change for change in changes if change.is_to_symbol]
        self._old, self._rules = old, rules
        self._by_name = grouped(self._changes, lambda change: change.name)
        self._by_own_name = grouped(self._changes, lambda change: split_scope(change.name)[1])
        self._by_scope = grouped(self._changes, lambda change: split_scope(change.name)[0])

    def apply(self, results: list[Result]) -> list[Change]:
        """Confirm, raise or lower the changes in place. Return one for each break that none explains."""
        own: dict[int, list[Result]] = defaultdict(list)
        for result in results:
            for change in self._changes_tried_by(result.use):
                own[id(change)].append(result)
        for change in (change for change in self._changes if change.level == "breaking"):
            self._judge_break(change, own[id(change)])
        found: dict[int, Change] = {}
        for result in (result for result in results if result.error and result.is_sure):
            causes = [*self._changes_tried_by(result.use), *self._indirect_causes(result.use)]
            cause = min(causes, key=lambda change: LEVELS_WORST_FIRST.index(change.level), default=None)
            if cause is None or (cause.level == "safe" and cause.name != result.use.symbol.name):
                found.setdefault(id(result.use.user), _new_change(result))
            elif cause.level != "breaking":
                set_rule(cause, USE_FAILS)
                _set_proof(cause, result)
        return list(found.values())

    def may_confirm_a_break(self, use: Use) -> bool:
        return any(change.level == "breaking" for change in self._changes_tried_by(use))

    def _judge_break(self, change: Change, results: list[Result]) -> None:
        """Confirm a break by a use that fails, or lower it if the uses that would show it all survive."""
        rules = [self._rules[rule] for rule in change.rules if self._rules[rule].level == "breaking"]
        aspects = {aspect for rule in rules for aspect in _WITNESSES.get(rule, ())}
        if failed := [result for result in results if result.error]:
            _set_proof(
                change, min(failed, key=lambda r: (r.use.aspect not in aspects, not r.is_sure, len(r.text)))
            )
            return
        tried = {result.use.aspect for result in results}
        if all(not tried.isdisjoint(_WITNESSES.get(rule, ())) for rule in rules):
            set_rule(change, USES_SURVIVE)
            change.evidence = "compiler"

    def _changes_tried_by(self, use: Use) -> Iterator[Change]:
        """Yield the changes that a use puts to the test."""
        symbol, user = use.symbol, use.user
        for each in {id(symbol): symbol, id(user): user}.values():
            for change in self._by_name[each.name]:
                is_same_overload = (change.old or "").endswith(each.signature)
                if is_same_overload and (
                    each is symbol
                    or each.kind == "using"
                    or self._has(change, classes.BASE_REMOVED, classes.BASE_NARROWED)
                ):
                    yield change
            # The members of a class or an enum that went or became another kind of thing go with it.
            for owner in self._old.owners_of(each):
                for change in self._by_name[owner.name]:
                    if change.change == "removed" or self._has(change, enums.NOW_SCOPED, CONDITION_CHANGED):
                        yield change
        for change in self._by_own_name[symbol.own_name]:
            is_near = split_scope(change.name)[0] in ("", symbol.scope, user.name, *self._bases_of(user))
            if change.change == "added" and is_near and self._has(change, *_BY_NAME_ALONE):
                yield change
        if symbol is user and symbol.kind in CLASS_KINDS:
            for change in self._by_scope[symbol.name]:
                aspects = (
                    a for rule, shown_in in _OF_THE_CLASS.items() if rule.id in change.rules for a in shown_in
                )
                if use.aspect in aspects:
                    yield change

    def _bases_of(self, user: Symbol) -> list[str]:
        ancestors = self._old.ancestors_of(user) if user.kind in CLASS_KINDS else []
        return [ancestor.symbol.name for ancestor in ancestors if ancestor.symbol]

    def _indirect_causes(self, use: Use) -> Iterator[Change]:
        """Yield the changes to what a use spells or relies on: types, their bases, and special members."""
        names = {use.user.name, *use.needs}
        for name in list(names):
            found = self._old.type_named(self._old.behind_aliases(self._old.key(name)))
            names.update([found.name, *self._bases_of(found)] if found else ())
        for name in sorted(names):
            yield from (
                change for change in self._by_name[name] if change.change != "added" or change.level != "safe"
            )
            for change in self._by_scope[name]:
                own_name = split_scope(change.name)[1].lstrip("~")
                is_special = own_name in (split_scope(name)[1], "operator=") or self._has(
                    change, *_OF_THE_CLASS
                )
                is_virtual = (
                    use.aspect in ("derive", "make", "copy") and "virtual" in f"{change.old}{change.new}"
                )
                is_overridden = use.aspect == "override" and own_name == use.symbol.own_name
                if (is_special or is_virtual or is_overridden) and change.level == "breaking":
                    yield change

    def _has(self, change: Change, *rules: Rule) -> bool:
        return any(rule.id in change.rules for rule in rules)


def short_error(message: str) -> str:
    """Return a compiler's message in a length and with characters that fit a report."""
    return printable(message[:_LONGEST_ERROR] + "..." * (len(message) > _LONGEST_ERROR))


def set_rule(change: Change, rule: Rule) -> None:
    """Give a change the rule and the level that the compiler's answer calls for."""
    others = [each for each in change.rules if each not in (USE_FAILS.id, USES_SURVIVE.id)]
    change.rule, change.rules, change.level = rule.id, [rule.id, *others], rule.level
    change.breaking = rule.level == "breaking"


def _set_proof(change: Change, result: Result) -> None:
    change.use, change.error, change.evidence = result.text, result.error, "compiler"


def _new_change(result: Result) -> Change:
    symbol = result.use.user
    change = USE_FAILS.change(
        "class" if symbol.kind in CLASS_KINDS else "member",
        symbol.name,
        old=symbol.signature,
        new=symbol.signature,
        detail="it is declared as before, but a use of it no longer compiles",
        kind=symbol.kind,
        file=symbol.file,
        line=symbol.line,
        page=symbol.link.address,
    )
    _set_proof(change, result)
    return change
