"""Applies the rules to a symbol that both sides have, and judges its deprecation."""

from collections.abc import Callable, Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.classes import class_findings
from scraper.changes.rules.enums import enum_findings, enum_value_findings
from scraper.changes.rules.findings import NOT_COMPARABLE, RESPELT, Finding
from scraper.changes.rules.functions import function_findings
from scraper.changes.rules.kinds import KIND_COMPATIBLE, kind_of, other_kind_findings
from scraper.changes.rules.macros import macro_findings
from scraper.changes.rules.overriding import overriding_findings
from scraper.changes.rules.removals import SYMBOL_REMOVED
from scraper.changes.rules.sides import Pair
from scraper.changes.rules.specifiers import access_findings, other_specifier_findings, specifier_findings
from scraper.changes.rules.templates import template_findings
from scraper.changes.rules.usings import alias_findings, lost_using_finding
from scraper.changes.rules.values import plain_spelling, type_findings, value_findings
from scraper.cxx.deprecation import deprecation_message
from scraper.cxx.lookup.meanings import is_same_type
from scraper.model.declaration import Declaration
from scraper.model.members import CLASS_KINDS, Symbol

DEPRECATED = Rule("deprecated", "safe", "It is newly deprecated.")
DEPRECATION_WITHDRAWN = Rule("deprecation-withdrawn", "safe", "It is no longer deprecated.")


def _using_findings(pair: Pair) -> Iterator[Finding]:
    if not is_same_type(pair.was.type, pair.now.type):
        yield lost_using_finding(pair.old, pair.sides) or Finding(
            SYMBOL_REMOVED, "it now names something else"
        )


_CHECKS: dict[str, tuple[Callable[[Pair], Iterator[Finding]], ...]] = {
    "function": (function_findings, overriding_findings, template_findings),
    "guide": (function_findings, template_findings),
    "macro with parameters": (function_findings, macro_findings),
    "variable": (type_findings, value_findings, template_findings),
    "typedef": (type_findings, template_findings),
    "define": (macro_findings,),
    "enum": (enum_findings,),
    "enumvalue": (enum_value_findings,),
    "class": (class_findings, template_findings),
    "concept": (template_findings,),
    "using": (_using_findings,),
    "alias": (alias_findings,),
}


def declaration_findings(pair: Pair) -> list[Finding]:
    """Return a finding for each difference between two declarations."""
    was, now = pair.was, pair.now
    found = [*access_findings(pair)]
    if kind_of(pair.old) != kind_of(pair.new):
        return [*found, *other_kind_findings(pair)]
    if was.unparsed or now.unparsed:
        # Versions of Doxygen put the name of a pointer to a function in different places.
        order = sorted if pair.sides.is_by_other_doxygen else list
        if order(plain_spelling(was.unparsed)) != order(plain_spelling(now.unparsed)):
            found.append(Finding(NOT_COMPARABLE, "declared otherwise, in a way that can't be parsed"))
        return found
    if pair.old.kind != pair.new.kind and pair.old.kind in CLASS_KINDS:
        is_alike = {pair.old.kind, pair.new.kind} == {"class", "struct"}
        found.append(Finding(RESPELT if is_alike else KIND_COMPATIBLE, f"now a {pair.new.kind}"))
    for check in (*_CHECKS.get(kind_of(pair.new), ()), specifier_findings):
        found += check(pair)
    found += other_specifier_findings(pair, " ".join(finding.words for finding in found))
    is_same_place = not pair.may_be_shown_otherwise and not pair.has_other_scope
    if not found and is_same_place and _spelling(pair.old) != _spelling(pair.new):
        found.append(Finding(RESPELT, "written otherwise, with the same meaning"))
    return found


def _spelling(symbol: Symbol) -> Declaration:
    """Return the parts of a declaration that no other check reports if they only read differently."""
    written = symbol.declaration
    return Declaration(
        written.type,
        written.parameters,
        template=written.template,
        arguments=written.arguments,
        constraints=written.constraints,
        bases=written.bases or None,
        value=written.value,
        width=written.width,
    )


def deprecation(pair: Pair) -> Finding | None:
    """Report that a symbol became deprecated or stopped being so.

    Return None if one side could not have told: it lacks the code with the mark, or a page with the comment.
    """
    marked, other = (pair.new, pair.old) if pair.new.deprecated is not None else (pair.old, pair.new)
    is_in_code = deprecation_message([*marked.declaration.attributes, *marked.declaration.macros]) is not None
    if is_in_code and marked.is_listed:
        is_told = other.is_listed and pair.old.file not in pair.sides.unread.read_with_other_macros
    else:
        is_told = other.documented and not pair.is_partly_lost and pair.sides.knows_whole_types
    if not is_told:
        return None
    if marked is pair.old:
        return Finding(DEPRECATION_WITHDRAWN, "no longer deprecated")
    return Finding(DEPRECATED, f"now deprecated: {marked.deprecated}".removesuffix(": "))
