"""Finds the classes and members that were added, removed or changed, and what that does to their callers."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from scraper.changes.generators import Regeneration
from scraper.changes.records import Change
from scraper.changes.rules.additions import SYMBOL_ADDED, addition_findings
from scraper.changes.rules.findings import NOT_COMPARABLE, Finding
from scraper.changes.rules.kept import declaration_findings, deprecation
from scraper.changes.rules.places import condition_findings, place_findings, removed_forwards
from scraper.changes.rules.removals import removal_finding
from scraper.changes.rules.sides import Pair, Sides
from scraper.changes.rules.whole_classes import whole_class_findings
from scraper.changes.symbols.indirect import ChangedNames
from scraper.changes.symbols.namespaces import namespace_finding
from scraper.changes.symbols.overloads import form_of
from scraper.changes.symbols.pairs import SymbolPairs
from scraper.changes.symbols.unseen import is_read_otherwise
from scraper.changes.symbols.verdicts import SOURCE_FILE_ONLY, Judged, for_callers, verdict
from scraper.cxx.preprocessing.condition_texts import are_exclusive
from scraper.cxx.spacing import squeezed
from scraper.model.members import CLASS_KINDS, Member, Symbol
from scraper.model.sourcefiles import is_c_family, is_translation_unit
from scraper.sites.site import Site

_PARTIAL = "The rules are those of C and C++, so the verdicts on code in other languages are partial."


class SymbolChange(NamedTuple):
    """A change, with the rows of `members.jsonl` that it is about.

    In `old` and in `new`, the first row is the subject of the change, and the rest are its members. A change
    to code that has no row, such as a call of an undefined macro, has none.
    """

    change: Change
    old: list[Member]
    new: list[Member]


class SymbolComparison(NamedTuple):
    """The result of comparing the symbols of two sites.

    `pairs` has every old row that still exists with its new version, changed or not. `notes` are sentences on
    what limits the verdicts.
    """

    changes: list[SymbolChange]
    pairs: list[tuple[Member, Member]]
    notes: list[str]


def symbol_changes(old: Site, new: Site, regeneration: Regeneration | None = None) -> SymbolComparison:
    """Return the changes to the classes and members of two sites, each rated by whether it breaks callers.

    A symbol that a cut, unreadable or absent page may declare is never reported as added or removed.
    """
    regeneration = regeneration or Regeneration(old, new)
    old_rows, new_rows = _Rows(old), _Rows(new)
    changes: list[SymbolChange] = []
    pairs: list[tuple[Member, Member]] = []
    for folder in sorted(old.declared_by_folder.keys() | new.declared_by_folder.keys()):
        sides = Sides(old, new, regeneration, folder)
        paired = SymbolPairs(sides)
        for was, now in (*paired.kept, *paired.namespaces):
            pairs += zip(old_rows.of([was]), new_rows.of([now]), strict=False)
        for judged in _only_with_rows(_judged(paired, sides), paired, sides, old_rows, new_rows):
            shown = judged._replace(old=old_rows.among(judged.old), new=new_rows.among(judged.new))
            changes.append(
                SymbolChange(verdict(shown, sides), old_rows.of(judged.old), new_rows.of(judged.new))
            )
        changes += (
            SymbolChange(each, [], []) for each in (*sides.unread.changes(), *removed_forwards(sides))
        )
    is_partial = bool(changes) and any(map(_is_of_another_language, (*old.symbols, *new.symbols)))
    return SymbolComparison(changes, pairs, [_PARTIAL] if is_partial else [])


class _Rows:
    """Finds the rows of `members.jsonl` for the symbols of one site."""

    def __init__(self, site: Site) -> None:
        self._rows = {self._key(row): row for row in site.symbols}

    def _key(self, item: Member) -> Hashable:
        line = None if item.kind == "namespace" else item.line
        return item.name, item.signature, item.page, item.anchor, line

    def of(self, symbols: list[Symbol]) -> list[Member]:
        return [row for symbol in symbols if (row := self._rows.get(self._key(symbol)))]

    def among(self, symbols: list[Symbol]) -> list[Symbol]:
        """Return the first of these symbols, and those of the others that have rows."""
        return symbols[:1] + [symbol for symbol in symbols[1:] if self._key(symbol) in self._rows]


def _is_of_another_language(symbol: Member) -> bool:
    is_declared = symbol.kind in CLASS_KINDS or symbol.kind == "function"
    return symbol.kind == "interface" or (is_declared and not is_c_family(symbol.file or ""))


def _only_with_rows(
    found: Iterator[Judged], paired: SymbolPairs, sides: Sides, old_rows: _Rows, new_rows: _Rows
) -> list[Judged]:
    """Leave out what is safe and has no row, such as a private field. The rest of that goes to its class."""
    kept, moved = [], []
    for judged in (each._replace(findings=for_callers(each, sides)) for each in found):
        if old_rows.of(judged.old[:1]) or new_rows.of(judged.new[:1]):
            kept.append(judged)
        elif unsafe := [finding for finding in judged.findings if finding.rule.level != "safe"]:
            moved.append(judged._replace(findings=unsafe))
    classes = {sides.new.key_of(new): (old, new) for old, new in paired.kept if new.kind in CLASS_KINDS}
    on_pairs = {id(each.old[0]): each for each in reversed(kept) if each.old and each.new}
    for was, now, findings in moved:
        symbol, scopes = (now[0], sides.new) if now else (was[0], sides.old)
        if pair := classes.get(scopes.key(symbol.scope)):
            if id(pair[0]) not in on_pairs:
                kept.append(on_pairs.setdefault(id(pair[0]), Judged([pair[0]], [pair[1]], [])))
            words = f"{'new ' * (not was)}{symbol.access} {symbol.signature}"
            on_pairs[id(pair[0])].findings.extend(f._replace(words=f"{words}: {f.words}") for f in findings)
        else:
            kept.append(Judged(was, now, findings))
    return kept


def _judged(paired: SymbolPairs, sides: Sides) -> Iterator[Judged]:
    """Yield the old and the new symbols of each change, with the rules that apply to it."""
    names = ChangedNames(paired, sides)
    changes = [
        Judged([old], [new], found) for old, new in paired.kept if (found := _on_pair(old, new, sides, names))
    ]
    additions = [Judged([], group, _on_addition(group[0], sides)) for group in paired.added]
    changes += _on_whole_classes([*changes, *additions], paired, sides)
    yield from changes
    for old, new in paired.kept:
        if (old.deprecated is None) != (new.deprecated is None) and (
            finding := deprecation(Pair(old, new, sides))
        ):
            yield Judged([old], [new], [finding])
    for old, new in paired.namespaces:
        if finding := namespace_finding(old, new):
            yield Judged([old], [new], [finding])
    for group in paired.removed:
        is_local = is_translation_unit(sides.old.file_of(group[0]))
        yield Judged(group, [], [Finding(SOURCE_FILE_ONLY) if is_local else removal_finding(group[0], sides)])
    yield from (each._replace(findings=each.findings or [Finding(SYMBOL_ADDED)]) for each in additions)


def _on_pair(old: Symbol, new: Symbol, sides: Sides, names: ChangedNames) -> list[Finding]:
    """Return the rules that apply to the differences between a symbol's old and new version."""
    is_same_form = form_of(old) == form_of(new) and old.bases == new.bases
    is_in_place = (old.file, old.also_in, old.scope, old.follows) == (
        new.file,
        new.also_in,
        new.scope,
        new.follows,
    )
    is_affected = is_same_form and names.are_in(new)
    if is_same_form and is_in_place and not is_affected:
        return []
    pair = Pair(old, new, sides)
    if is_read_otherwise(old.file, sides) or (not pair.are_listed and _is_shown_alike(pair)):
        return [] if pair.are_listed or pair.is_partly_lost else list(place_findings(pair))
    found = []
    if is_affected or old.kind == "enumvalue" or not is_same_form:
        found = (
            []
            if are_exclusive(old.declaration.condition, new.declaration.condition)
            else declaration_findings(pair)
        )
    if is_affected:  # A name that is no longer known is reported where it was declared.
        found = [finding for finding in found if finding.rule is not NOT_COMPARABLE]
    elif old.file in sides.unread.read_with_other_macros:
        doubt = "only one side shows the header with a macro that its file uses"
        found = [finding.unless(doubt) if finding.rule.level == "breaking" else finding for finding in found]
    return [*found, *condition_findings(pair), *place_findings(pair)]


def _is_shown_alike(pair: Pair) -> bool:
    """Tell whether two symbols, which are not both from listings, differ only in how they were read."""
    old, new = pair.old, pair.new
    if pair.sides.files.has_same_code(old.file):
        return True
    if not (old.is_listed or new.is_listed or pair.is_partly_lost):
        return False
    is_labelled_alike = (
        pair.is_partly_lost
        or None in (old.specifiers, new.specifiers)
        or (
            {*(old.specifiers or ())} ^ {*(new.specifiers or ())}
            <= {"inline", "extern", "const", "nodiscard"}
        )
    )
    is_same = squeezed(old.shown or old.signature) == squeezed(new.shown or new.signature)
    return (
        is_same
        and is_labelled_alike
        and (old.kind not in CLASS_KINDS or pair.is_partly_lost)
        and old.access == new.access
    )


def _on_addition(new: Symbol, sides: Sides) -> list[Finding]:
    return [] if is_translation_unit(new.file) else list(addition_findings(new, sides))


def _on_whole_classes(changes: list[Judged], paired: SymbolPairs, sides: Sides) -> list[Judged]:
    """Judge what each class as a whole allows, such as that it can't be copied any more.

    Each finding is added to the change of the member that caused it, or else to that of the class. Return the
    changes that had to be made for that.
    """
    by_symbol = {id(each.new[0]): each for each in changes}
    made = []
    for old, new in paired.kept:
        if old.kind not in CLASS_KINDS or new.kind not in CLASS_KINDS or is_translation_unit(old.file):
            continue
        pair = Pair(old, new, sides)
        is_told = pair.are_listed or (sides.knows_whole_types and not pair.is_partly_lost)
        if not is_told or is_read_otherwise(old.file, sides):
            continue
        for cause, finding in whole_class_findings(pair):
            subject = cause if cause.scope == new.name and id(cause) in by_symbol else new
            if id(subject) not in by_symbol:
                made.append(by_symbol.setdefault(id(new), Judged([old], [new], [])))
            by_symbol[id(subject)].findings.append(finding)
    return made
