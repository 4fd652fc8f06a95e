"""Which classes and members were added, removed or declared otherwise, and what that does to callers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scraper.analysis.changes.overloads import match_overloads
from scraper.analysis.changes.rules import RULES
from scraper.analysis.changes.rules.additions import addition_findings
from scraper.analysis.changes.rules.classes import whole_class_findings
from scraper.analysis.changes.rules.kept import declaration_findings, place_findings
from scraper.analysis.changes.rules.removals import listed_like, offered_instead, removal_finding
from scraper.analysis.changes.rules.scopes import Scopes, inline_namespaces
from scraper.analysis.changes.rules.sides import Finding, Pair, Sides
from scraper.analysis.changes.same_source import is_in_unchanged_code, is_written_alike
from scraper.analysis.changes.verdicts import SymbolChange, symbol_change
from scraper.cxx.source import is_c_family
from scraper.model.links import site_of
from scraper.model.site import Site
from scraper.model.sourcefiles import is_translation_unit
from scraper.model.symbols import CLASS_KINDS, Symbol

_PARTIAL = "The rules are those of C and C++, so the verdicts on code in other languages are partial."


class SymbolComparison(NamedTuple):
    """`pairs` has every old symbol that is still there with the new one that it is, changed or not.

    `notes` are sentences on what limits the verdicts.
    """

    changes: list[SymbolChange]
    pairs: list[tuple[Symbol, Symbol]]
    notes: list[str]


def symbol_changes(old: Site, new: Site) -> SymbolComparison:
    """What a page that is cut, unreadable or absent may declare is never added or removed."""
    by_folder: dict[str, tuple[list[Symbol], list[Symbol]]] = defaultdict(lambda: ([], []))
    for side, site in enumerate((old, new)):
        for symbol in site.symbols:
            by_folder[site_of(symbol.page)][side].append(symbol)
    changes: list[SymbolChange] = []
    pairs = []
    for folder, symbols in sorted(by_folder.items()):
        comparison = _Comparison(Sides(old, new, folder, *symbols))
        changes += comparison.changes()
        pairs += comparison.pairs()
    is_partial = bool(changes) and any(map(_is_of_another_language, (*old.symbols, *new.symbols)))
    return SymbolComparison(changes, pairs, [_PARTIAL] if is_partial else [])


def _is_of_another_language(symbol: Symbol) -> bool:
    return symbol.kind == "interface" or (
        symbol.kind in CLASS_KINDS | {"function"} and not is_c_family(symbol.file or "")
    )


def _form(symbol: Symbol) -> tuple[object, ...]:
    return symbol.kind, symbol.signature, symbol.access, symbol.specifiers, symbol.bases, symbol.template


class _Comparison:
    """That of one site."""

    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._pairs: list[tuple[Symbol, Symbol]] = []
        self._repeats: dict[Symbol, list[Symbol]] = {}
        self._removed: list[Symbol] = []
        self._added: list[Symbol] = []
        self._findings: dict[tuple[Symbol | None, Symbol], list[Finding]] = defaultdict(list)

    def changes(self) -> Iterator[SymbolChange]:
        for change, old, new in self._changes():
            yield SymbolChange(change, self._with_repeats(old), self._with_repeats(new))

    def pairs(self) -> Iterator[tuple[Symbol, Symbol]]:
        """Call it after `changes`."""
        for pair in self._pairs:
            yield pair
            repeats = [self._repeats.get(symbol, []) for symbol in pair] if self._repeats else [[], []]
            yield from zip(repeats[0], [*repeats[1], *pair[1:] * len(repeats[0])], strict=False)

    def _with_repeats(self, symbols: list[Symbol]) -> list[Symbol]:
        return symbols + [repeat for symbol in symbols for repeat in self._repeats.get(symbol, ())]

    def _changes(self) -> Iterator[SymbolChange]:
        sides = self._sides
        for key in sorted(sides.old.named.keys() | sides.new.named.keys()):
            self._match(sides.old.named.get(key, []), sides.new.named.get(key, []))
        for old, new in self._pairs:
            self._judge_pair(old, new)
        removed, added = _under_owners(self._removed, sides.old), _under_owners(self._added, sides.new)
        for new, *_ in added:
            if not is_translation_unit(new.file):
                self._judge_addition(new)
        self._judge_classes()
        for (was, now), findings in self._findings.items():
            if was and findings:
                yield symbol_change([was], [now], findings, sides)
        yield from self._deprecations()
        yield from self._namespaces()
        for group in removed:
            yield symbol_change(group, [], [removal_finding(group[0], sides)], sides)
        for group in added:
            yield symbol_change([], group, self._findings[None, group[0]] or [Finding("symbol-added")], sides)

    def _match(self, was: list[Symbol], now: list[Symbol]) -> None:
        sides = self._sides
        offered = [] if now or self._is_generators(was[0], None) else offered_instead(was[0], sides)
        for old, new in match_overloads(self._distinct(was), self._distinct(now) or offered, sides):
            if old and new:
                self._pairs.append((old, new))
            elif old and not self._is_unknown(old) and not self._is_generators(old, None):
                self._removed.append(old)
            elif new and now and not sides.old_gaps.may_hide(new) and not self._is_generators(None, new):
                self._added.append(new)

    def _distinct(self, symbols: list[Symbol]) -> list[Symbol]:
        """A declaration that several pages list counts once."""
        if len(symbols) < 2:
            return symbols
        groups = defaultdict(list)
        for symbol in sorted(symbols, key=lambda symbol: -len(symbol.scope)):
            groups[_form(symbol), symbol.file].append(symbol)
        self._repeats |= {first: rest for first, *rest in groups.values() if rest}
        return [first for first, *_ in groups.values()]

    def _is_unknown(self, old: Symbol) -> bool:
        """Whether a lost page may hold it: its own, or that of a class that now provides it."""
        gaps, scopes = self._sides.new_gaps, self._sides.new
        if not gaps.exist:
            return False
        scope = scopes.scope_meant_by(self._sides.old.key(old.scope))
        holders = [ancestor.name for ancestor in scopes.ancestors(scope)]
        alias = scopes.type_named(scope)
        holders += [alias.declaration.type.name] if alias and alias.declaration.type else []
        classes = [s for s in (old, *self._sides.old.owners_of(old)) if s.kind in CLASS_KINDS]
        return (
            gaps.may_hide(old)
            or any(map(gaps.may_hide_class, holders))
            or any(map(self._may_be_alias, classes))
        )

    def _may_be_alias(self, old: Symbol) -> bool:
        """Whether a class that is gone may now be an alias, on the lost page of the scope around it."""
        sides = self._sides
        if sides.old.key_of(old) in sides.new.named or not sides.new_gaps.has_scope_of(old):
            return False
        source = sides.files.new_listing(old.file)
        return bool(source.declarations_of(old) if source else sides.files.new_path(old.file))

    def _is_generators(self, old: Symbol | None, new: Symbol | None) -> bool:
        sides = self._sides
        return is_in_unchanged_code(old, new, sides) or (
            sides.is_regenerated and is_written_alike(old, new, sides)
        )

    def _judge_pair(self, old: Symbol, new: Symbol) -> None:
        sides = self._sides
        is_same_form = _form(old) == _form(new)
        if is_same_form and (old.file, old.scope, old.follows) == (new.file, new.scope, new.follows):
            return
        if is_in_unchanged_code(old, new, sides):
            return
        pair = Pair(old, new, sides)
        is_uncertain = sides.old_gaps.may_hide(new) or sides.new_gaps.may_hide(old)
        if is_uncertain and old.signature == new.signature:
            return
        found = [] if is_same_form and old.kind != "enumvalue" else declaration_findings(pair)
        if (
            found
            and old.kind != "enumvalue"
            and not pair.has_other_scope
            and is_written_alike(old, new, sides)
        ):
            words = "the pages show it otherwise, but its source declares it as before"
            is_grave = not sides.is_regenerated and any(RULES[f.rule].level != "safe" for f in found)
            found = (
                [Finding("still-in-listing", words)] if is_grave else [] if sides.is_regenerated else found
            )
        if pair.has_other_scope and sides.new.scope_meant_by(sides.old.key(old.scope)) != sides.new.key(
            new.scope
        ):
            is_other_enum = old.kind == "enumvalue" and (sides.old.owner_of(old) or old).kind == "enum"
            found.append(
                Finding(
                    "type-convertible" if is_other_enum else "still-offered", f"now provided by {new.name}"
                )
            )
        if found := [*found, *place_findings(pair)]:
            self._findings[old, new] += found

    def _judge_addition(self, new: Symbol) -> None:
        sides = self._sides
        found = list(addition_findings(new, sides))
        if found and listed_like(new, sides.files.old_path(new.file), sides.before):
            found = []  # Only its documentation is new.
        self._findings[None, new] += found

    def _judge_classes(self) -> None:
        sides = self._sides
        if sides.is_excerpt:
            return
        entries = {now: (was, now) for was, now in self._findings}
        touched = {now.name if now.kind in CLASS_KINDS else now.scope for now in entries}
        touched |= {new.scope for old, new in self._pairs if old.follows != new.follows}
        for old, new in self._pairs:
            if old.kind not in CLASS_KINDS or new.kind not in CLASS_KINDS or is_translation_unit(old.file):
                continue
            if (
                sides.files.has_same_code(old.file)
                or sides.old_gaps.may_hide(new)
                or sides.new_gaps.may_hide(old)
            ):
                continue
            if new.name in touched or _private_forms(old, sides.old) != _private_forms(new, sides.new):
                for cause, finding in whole_class_findings(Pair(old, new, sides)):
                    is_own = cause.scope == new.name and cause in entries
                    self._findings[entries[cause] if is_own else (old, new)].append(finding)

    def _deprecations(self) -> Iterator[SymbolChange]:
        sides = self._sides
        for old, new in self._pairs:
            if (old.deprecated is None) == (new.deprecated is None):
                continue
            # A listing or a lost page may be all that tells of it.
            is_listed = [
                bool(side.listings.code_of(side.file_of(s)))
                for side, s in ((sides.old, old), (sides.new, new))
            ]
            if sides.old_gaps.may_hide(new) or sides.new_gaps.may_hide(old) or sides.is_excerpt:
                continue
            if new.deprecated is None and is_listed != [True, False]:
                yield symbol_change(
                    [old], [new], [Finding("deprecation-withdrawn", "no longer deprecated")], sides
                )
            elif new.deprecated is not None and is_listed != [False, True]:
                words = f"now deprecated: {new.deprecated}".removesuffix(": ")
                yield symbol_change([old], [new], [Finding("deprecated", words)], sides)

    def _namespaces(self) -> Iterator[SymbolChange]:
        """Pairs them. Only an inline one with another name is a change, as its members show none."""
        sides = self._sides
        was, now = (
            {s.name: s for s in side.symbols if s.kind == "namespace"} for side in (sides.old, sides.new)
        )
        self._pairs += [(old, now[name]) for name, old in was.items() if name in now]
        come = {now[name].scope: now[name] for name in sorted(inline_namespaces(now.values()) - was.keys())}
        for name in sorted(inline_namespaces(was.values()) - now.keys()):
            if new := come.get(was[name].scope):
                self._pairs.append((was[name], new))
                yield symbol_change(
                    [was[name]], [new], [Finding("inline-namespace-changed", f"was {name}")], sides
                )


def _private_forms(owner: Symbol, scopes: Scopes) -> list[tuple[object, ...]]:
    return [_form(member) for member in scopes.unlisted_members(owner) or ()]


def _under_owners(symbols: list[Symbol], scopes: Scopes) -> list[list[Symbol]]:
    """A class or an enum that comes or goes takes its members with it. A nested class stands alone."""
    groups: dict[Symbol, list[Symbol]] = {}
    among = set(symbols)
    for symbol in symbols:
        head = symbol
        for owner in scopes.owners_of(symbol):
            if head.kind in CLASS_KINDS or owner not in among:
                break
            head = owner
        groups.setdefault(head, [head]).extend([symbol] if symbol is not head else [])
    return list(groups.values())
