"""Finds the classes and members that were added, removed or changed, and what that does to their callers."""

from collections.abc import Iterator
from typing import NamedTuple

from scraper.changes.generators import Regeneration
from scraper.changes.rules.additions import addition_findings
from scraper.changes.rules.kept import declaration_findings, deprecation, place_findings
from scraper.changes.rules.removals import listed_like, removal_finding
from scraper.changes.rules.sides import Finding, Pair, Sides
from scraper.changes.rules.symbol_rules import RULES
from scraper.changes.rules.whole_classes import whole_class_findings
from scraper.changes.symbols.overloads import form_of
from scraper.changes.symbols.pairs import SymbolPairs
from scraper.changes.symbols.same_source import is_in_unchanged_code, is_written_alike
from scraper.changes.symbols.verdicts import SymbolChange, verdict
from scraper.cxx.code import is_c_family
from scraper.grouping import side_by_side
from scraper.model.links import site_of
from scraper.model.members import CLASS_KINDS, Member
from scraper.model.sourcefiles import is_translation_unit
from scraper.sites.site import Site

_PARTIAL = "The rules are those of C and C++, so the verdicts on code in other languages are partial."

# The findings of each change, by its old and its new symbol. An addition has no old symbol.
_Findings = dict[tuple[Member | None, Member], list[Finding]]


class SymbolComparison(NamedTuple):
    """The result of comparing the symbols of two sites.

    `pairs` has every old symbol that still exists with its new version, changed or not. `notes` are sentences
    on what limits the verdicts.
    """

    changes: list[SymbolChange]
    pairs: list[tuple[Member, Member]]
    notes: list[str]


def symbol_changes(old: Site, new: Site, regeneration: Regeneration | None = None) -> SymbolComparison:
    """Return the changes to the classes and members of two sites, each rated by whether it breaks callers.

    A symbol that a cut, unreadable or absent page may declare is never reported as added or removed.
    """
    regeneration = regeneration or Regeneration(old, new)
    changes: list[SymbolChange] = []
    pairs: list[tuple[Member, Member]] = []
    for folder, symbols in sorted(side_by_side(old.symbols, new.symbols, lambda s: site_of(s.page)).items()):
        sides = Sides(old, new, regeneration, folder, *symbols)
        paired = SymbolPairs(sides)
        pairs += paired.all_kept()
        for was, now, findings in _judged(paired, sides):
            change = verdict(was, now, findings, sides)
            changes.append(SymbolChange(change, paired.with_repeats(was), paired.with_repeats(now)))
    is_partial = bool(changes) and any(map(_is_of_another_language, (*old.symbols, *new.symbols)))
    return SymbolComparison(changes, pairs, [_PARTIAL] if is_partial else [])


def _is_of_another_language(symbol: Member) -> bool:
    return symbol.kind == "interface" or (
        symbol.kind in CLASS_KINDS | {"function"} and not is_c_family(symbol.file or "")
    )


def _judged(paired: SymbolPairs, sides: Sides) -> Iterator[tuple[list[Member], list[Member], list[Finding]]]:
    """Yield the old and the new symbols of each change, with the compatibility rules that apply to it."""
    found: _Findings = {
        (old, new): of_pair for old, new in paired.kept if (of_pair := _findings_on_pair(old, new, sides))
    }
    found |= {(None, new): _findings_on_addition(new, sides) for new, *_ in paired.added}
    if sides.knows_whole_types:
        _add_whole_classes(found, paired, sides)
    yield from (([old], [new], findings) for (old, new), findings in found.items() if old)
    for old, new in paired.kept:
        if (old.deprecated is None) != (new.deprecated is None) and (
            finding := deprecation(Pair(old, new, sides))
        ):
            yield [old], [new], [finding]
    for old, new in paired.namespaces:
        if old.name != new.name:
            yield [old], [new], [Finding("inline-namespace-changed", f"was {old.name}")]
    yield from ((group, [], [removal_finding(group[0], sides)]) for group in paired.removed)
    yield from (([], group, found[None, group[0]] or [Finding("symbol-added")]) for group in paired.added)


def _findings_on_pair(old: Member, new: Member, sides: Sides) -> list[Finding]:
    """Return the compatibility rules that apply to the differences between a symbol's old and new version."""
    is_same_form = form_of(old) == form_of(new)
    if is_same_form and (old.file, old.scope, old.follows) == (new.file, new.scope, new.follows):
        return []
    pair = Pair(old, new, sides)
    if is_in_unchanged_code(old, new, sides) or (pair.is_partly_lost and old.signature == new.signature):
        return []
    if old.kind == "enumvalue":  # An enum value's number also depends on the values before it.
        found = declaration_findings(pair)
    else:
        found = [] if is_same_form else _checked_against_source(declaration_findings(pair), pair)
    return [*found, *place_findings(pair)]


def _checked_against_source(found: list[Finding], pair: Pair) -> list[Finding]:
    """Return the differences `found` in a declaration, unless its source text turns out to be unchanged.

    Such a declaration differs on the pages only through Doxygen, or through a macro. If Doxygen's version
    changed, nothing is returned. Otherwise a breaking or risky result is replaced by a remark that says so.
    """
    is_doubted = any(
        pair.sides.is_by_other_doxygen or RULES[finding.rule].level != "safe" for finding in found
    )
    if not is_doubted or pair.has_other_scope or not is_written_alike(pair.old, pair.new, pair.sides):
        return found
    if pair.sides.is_by_other_doxygen:
        return []
    return [Finding("still-in-listing", "the pages show it otherwise, but its source declares it as before")]


def _findings_on_addition(new: Member, sides: Sides) -> list[Finding]:
    """Return the ways in which a new symbol can break callers, unless the old source already had it."""
    found = [] if is_translation_unit(new.file) else list(addition_findings(new, sides))
    was_only_undocumented = found and listed_like(new, sides.files.old_path(new.file), sides.before)
    return [] if was_only_undocumented else found


def _add_whole_classes(found: _Findings, paired: SymbolPairs, sides: Sides) -> None:
    """Add to `found` the changes in what a class as a whole allows, such as that it can't be copied any more.

    Each goes to the change of the member that caused it, or else to the change of the class.
    """
    keys = {new: (old, new) for old, new in found}
    classes = (
        Pair(old, new, sides)
        for old, new in paired.kept
        if old.kind in CLASS_KINDS and new.kind in CLASS_KINDS
    )
    for pair in classes:
        old, new = pair.old, pair.new
        if is_translation_unit(old.file) or sides.files.has_same_code(old.file) or pair.is_partly_lost:
            continue
        for cause, finding in whole_class_findings(pair):
            key = keys[cause] if cause.scope == new.name and cause in keys else (old, new)
            found.setdefault(key, []).append(finding)
