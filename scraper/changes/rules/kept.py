"""The rules for a symbol that both sides have. Those for one kind of symbol are in their own modules."""

import re
from collections.abc import Callable, Iterator

from scraper.changes.rules.classes import class_findings
from scraper.changes.rules.conversions import Conversions
from scraper.changes.rules.functions import function_findings
from scraper.changes.rules.kinds import kind_of, other_kind_finding
from scraper.changes.rules.numbers import plain_spelling
from scraper.changes.rules.removals import undocumented_finding
from scraper.changes.rules.scopes import WIDTH
from scraper.changes.rules.sides import Finding, Pair
from scraper.changes.rules.templates import template_findings
from scraper.changes.rules.values import enum_findings, enum_value_findings, type_findings, value_findings
from scraper.cxx.declarations import declaration_of
from scraper.model.members import CLASS_KINDS
from scraper.model.sourcefiles import is_translation_unit

_Check = Callable[[Pair], Iterator[Finding]]
_CHECKS: dict[str, tuple[_Check, ...]] = {
    "function": (function_findings, template_findings),
    "macro with parameters": (function_findings,),
    "variable": (type_findings, value_findings, template_findings),
    "typedef": (type_findings, template_findings),
    "define": (value_findings,),
    "enum": (enum_findings,),
    "enumvalue": (enum_value_findings,),
    "class": (class_findings, template_findings),
    "concept": (template_findings,),
}
_HARMLESS_MACRO = re.compile(
    r"API|EXPORT|DEPRECATED|NODISCARD|UNUSED|INLINE|NORETURN|CONSTEXPR|NOEXCEPT|OVERRIDE"
)
_SHOWN_SPECIFIERS = (
    "static virtual constexpr noexcept explicit override final pure deleted default mutable export"
)


def declaration_findings(pair: Pair) -> list[Finding]:
    """All that differs between the two declarations."""
    was, now = pair.was, pair.now
    found = [*_access(pair)]
    if kind_of(pair.old) != kind_of(pair.new):
        return [*found, other_kind_finding(pair)]
    if was.unparsed or now.unparsed:
        # Versions of Doxygen put the name of a pointer to a function in different places.
        order = sorted if pair.sides.is_by_other_doxygen else list
        if order(plain_spelling(was.unparsed)) != order(plain_spelling(now.unparsed)):
            found.append(Finding("not-comparable", "declared otherwise, in a way that can't be parsed"))
        return found
    if pair.old.kind != pair.new.kind and pair.old.kind in CLASS_KINDS:
        is_alike = {pair.old.kind, pair.new.kind} == {"class", "struct"}
        found.append(Finding("respelt" if is_alike else "kind-compatible", f"now a {pair.new.kind}"))
    found += [
        finding
        for check in (*_CHECKS.get(kind_of(pair.new), ()), _specifiers, _macros)
        for finding in check(pair)
    ]
    found += _other_specifiers(pair, " ".join(finding.words for finding in found))
    if not found and not pair.sides.is_by_other_doxygen and _is_respelt(pair):
        found.append(Finding("respelt", "written otherwise, with the same meaning"))
    return found


def _other_specifiers(pair: Pair, said: str) -> Iterator[Finding]:
    """Report each specifier that a symbol gained or lost, unless the text `said` already names it."""
    for word in _SHOWN_SPECIFIERS.split():
        # Doxygen also calls a function virtual that overrides one, if it knows the base.
        is_implied = word == "virtual" and (word in pair.old.signature) == (word in pair.new.signature)
        if word not in said and not is_implied and (pair.gained(word) or pair.lost(word)):
            words = f"{'now' if pair.gained(word) else 'no longer'} {word.replace('pure', 'pure virtual')}"
            yield Finding("specifier-changed", words)


def _is_respelt(pair: Pair) -> bool:
    old, new = (declaration_of(symbol)._replace(specifiers=frozenset()) for symbol in (pair.old, pair.new))
    return old != new and not pair.has_other_scope


def _access(pair: Pair) -> Iterator[Finding]:
    if pair.old.access != pair.new.access:
        is_narrower = WIDTH[pair.new.access] < WIDTH[pair.old.access]
        yield Finding("access-narrowed" if is_narrower else "access-widened", f"now {pair.new.access}")


def _specifiers(pair: Pair) -> Iterator[Finding]:
    is_member = pair.sides.old.owner_of(pair.old) is not None
    if is_member and pair.lost("static"):
        yield Finding("static-removed", "no longer static")
    elif is_member and pair.gained("static"):
        yield Finding("signature-compatible", "now static")
    if pair.gained("consteval"):
        yield Finding("constexpr-removed", "now consteval")
    elif pair.lost("constexpr") and not _is_constant_anyway(pair):
        yield Finding("constexpr-removed", "no longer constexpr")
    if pair.lost("export"):
        yield Finding("export-removed", "no longer exported")


def _is_constant_anyway(pair: Pair) -> bool:
    now = pair.now
    if now.parameters is not None or not now.type:
        return "default" in now.specifiers
    is_number = Conversions(pair.sides.after).gives_number(now.type)
    return now.type.const and is_number and now.type.name not in ("float", "double") and bool(now.value)


def _macros(pair: Pair) -> Iterator[Finding]:
    old, new = ({macro[0] for macro in meant.macros} for meant in (pair.was, pair.now))
    for name in sorted(old ^ new):
        words = f"{'now' if name in new else 'no longer'} has {name}"
        if name in pair.sides.old.named or name in pair.sides.new.named or _HARMLESS_MACRO.search(name):
            yield Finding("specifier-changed", words)
        elif not pair.sides.is_by_other_doxygen:
            yield Finding("not-comparable", f"{words}, a macro that the pages don't define")


def deprecation(pair: Pair) -> Finding | None:
    """Report that a symbol became deprecated or stopped being so.

    Return None if a site may only seem to differ, because it lacks the source listing or a page.
    """
    sides, message = pair.sides, pair.new.deprecated
    was_listed = bool(sides.old.listings.code_of(sides.old.file_of(pair.old)))
    is_listed = bool(sides.new.listings.code_of(sides.new.file_of(pair.new)))
    if pair.is_partly_lost or not sides.knows_unchanged_listings:
        return None
    if message is None:
        return Finding("deprecation-withdrawn", "no longer deprecated") if is_listed >= was_listed else None
    words = f"now deprecated: {message}".removesuffix(": ")
    return Finding("deprecated", words) if was_listed >= is_listed else None


def place_findings(pair: Pair) -> Iterator[Finding]:
    """Whether it is now in another scope or another header."""
    sides, old, new = pair.sides, pair.old, pair.new
    scope = sides.old.key(old.scope)
    if pair.has_other_scope and sides.new.scope_meant_by(scope) != sides.new.key(new.scope):
        left_its_enum = (sides.old.owner_of(old) or old).kind == "enum"
        yield Finding("type-convertible" if left_its_enum else "still-offered", f"now provided by {new.name}")
    yield from _header(pair)


def _header(pair: Pair) -> Iterator[Finding]:
    """Whether a caller who includes the old header still gets it."""
    sides, old, new = pair.sides, pair.old.file, pair.new.file
    if not old or not new or sides.files.new_path(old) == new or is_translation_unit(old):
        return
    if sides.old.owner_of(pair.old) or sides.files.has_same_code(old):
        return
    source = sides.files.new_listing(old)
    if source and any(declared.kind == pair.new.kind for declared in source.declarations_of(pair.new)):
        return
    if is_translation_unit(new):
        is_told = source or not sides.files.new_path(old)
        removed = Finding("symbol-removed" if is_told else "not-comparable", f"now declared only in {new}")
        yield undocumented_finding(pair.old, sides) or removed
    elif not sides.files.now_includes(old, new):
        yield Finding("header-changed", f"moved to {new}")
