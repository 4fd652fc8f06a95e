"""Has the rules for where a symbol is declared: in which scope, in which header, and under which `#if`."""

from collections.abc import Iterator

from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.rules.findings import RESPELT, STILL_OFFERED, Finding
from scraper.changes.rules.function_types import is_function
from scraper.changes.rules.macros import is_of_one_sort
from scraper.changes.rules.removals import SYMBOL_REMOVED, undocumented_finding
from scraper.changes.rules.sides import Pair, Sides
from scraper.changes.rules.values import TYPE_CONVERTIBLE, VALUE_CHANGED
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.preprocessing.condition_texts import Condition, either, in_one_text
from scraper.model.members import Symbol
from scraper.model.sourcefiles import is_translation_unit

HEADER_CHANGED = Rule("header-changed", "risky", "It moved to a header that the old one does not include.")
CONDITION_CHANGED = Rule(
    "condition-changed",
    "risky",
    "The `#if` around it changed, so some compilers or options may no longer see it.",
)
FORWARD_REMOVED = Rule(
    "forward-declaration-removed",
    "risky",
    "A header lost the forward declaration of a class, on which its users may have relied.",
)


def place_findings(pair: Pair) -> Iterator[Finding]:
    """Report that a symbol is now in another scope or another header."""
    sides, old, new = pair.sides, pair.old, pair.new
    scope = sides.old.key(old.scope)
    if pair.has_other_scope and sides.new.scope_meant_by(scope) != sides.new.key(new.scope):
        left_its_enum = (sides.old.owner_of(old) or old).kind == "enum"
        yield Finding(TYPE_CONVERTIBLE if left_its_enum else STILL_OFFERED, f"now provided by {new.name}")
    if not sides.old.owner_of(old):
        yield from _header(pair)


def _header(pair: Pair) -> Iterator[Finding]:
    """Report that a caller who includes one of the old headers no longer gets the symbol."""
    sides, files, new = pair.sides, pair.sides.files, pair.new.file
    if not new or not pair.old.file or is_translation_unit(pair.old.file):
        return
    # A using-declaration or an alias may keep the name in the old header.
    namesakes = sides.new.named.get(sides.old.key_of(pair.old), []) if not is_function(pair.old) else []
    paths = [path for symbol in (pair.new, *namesakes) for path in (symbol.file, *symbol.also_in) if path]
    for old in (pair.old.file, *pair.old.also_in):
        if files.new_path(old) in paths or files.has_same_code(old):
            continue
        if is_translation_unit(new):
            is_told = files.new_path(old) in files.new_code or not files.new_path(old)
            removed = Finding(SYMBOL_REMOVED, f"now declared only in {new}")
            yield undocumented_finding(pair.old, sides) or removed.unless(
                "" if is_told else f"{old} has no listing"
            )
        elif not any(files.now_includes(old, path) for path in paths):
            yield Finding(
                HEADER_CHANGED, f"moved to {new}" if old == pair.old.file else f"no longer in {old}"
            )


def condition_findings(pair: Pair) -> Iterator[Finding]:
    """Report that a symbol is under another `#if`. That of its class is reported for the class alone."""
    sides, was, now = pair.sides, pair.old.declaration, pair.new.declaration
    if not pair.are_listed or (was.condition, was.is_usual) == (now.condition, now.is_usual):
        return
    old_owner, new_owner = sides.old.owner_of(pair.old), sides.new.owner_of(pair.new)
    old, new = _own_condition(was.condition, old_owner), _own_condition(now.condition, new_owner)
    branches = _branches(pair.old, sides.old), _branches(pair.new, sides.new)
    covered = [either(each.declaration.condition for each in same) for same in branches]
    if len(branches[0]) == 1 < len(branches[1]):  # One declaration became several, which may cover as much.
        new = _own_condition(covered[1], new_owner)
    elif (
        pair.new.kind == "define"
        and len(branches[1]) > 1
        and set(covered[1]) <= set(covered[0])
        and is_of_one_sort(branches[1], sides.after.numbers)
    ):
        yield Finding(VALUE_CHANGED, "other compilers or options get this definition")
        return
    if was.is_usual and not now.is_usual and was.condition == now.condition and not old_owner:
        yield Finding(CONDITION_CHANGED, f"its condition no longer holds by default: {in_one_text(new)}")
    if not set(new) <= set(old):
        yield Finding(CONDITION_CHANGED, f"now only declared if {in_one_text(new)}")
    elif set(new) != set(old):
        yield Finding(RESPELT, f"no longer needs {in_one_text(tuple(t for t in old if t not in new))}")


def _own_condition(condition: Condition, owner: Symbol | None) -> Condition:
    return tuple(text for text in condition if not owner or text not in owner.declaration.condition)


def _branches(symbol: Symbol, scopes: Scopes) -> list[Symbol]:
    """Return each declaration in one file of a name that can't be overloaded, in their order."""
    namesakes = [] if is_function(symbol) else scopes.named.get(scopes.key_of(symbol), [])
    alike = (each for each in namesakes if (each.file, each.kind) == (symbol.file, symbol.kind))
    return sorted(alike, key=lambda each: each.line or 0) or [symbol]


def removed_forwards(sides: Sides) -> Iterator[Change]:
    """Yield a change for each `class A;` that a header lost without getting that name in another way."""
    files = sides.files
    for key, forwards in sides.old.forwards.items():
        providers = [*sides.new.forwards.get(key, ()), *sides.new.named.get(key, ())]
        if key in sides.old.named and key not in sides.new.named:
            continue  # The removal of the class itself is reported.
        for old in forwards:
            if not old.file or old.access == "private" or sides.old.owner_of(old):
                continue
            if not files.is_listed_twice(old.file) or files.has_same_code(old.file):
                continue
            paths = (path for symbol in providers for path in (symbol.file, *symbol.also_in) if path)
            if not any(files.now_includes(old.file, path) for path in paths) and sides.knows_whole_types:
                fields = {"file": old.file, "line": old.line, "page": old.page, "files": [old.page]}
                shown = f"{old.kind} {old.name}"
                yield FORWARD_REMOVED.change(
                    "page", old.file, old=shown, detail=f"{shown};", evidence="source", **fields
                )
