"""Combines all the rules that apply to a symbol into one change for the report."""

from typing import NamedTuple

from scraper.changes.records import Change
from scraper.changes.rule import LEVELS_WORST_FIRST, Rule
from scraper.changes.rules import whole_classes
from scraper.changes.rules.findings import NOT_FOR_CALLERS, Finding
from scraper.changes.rules.function_types import can_be_overridden, is_function
from scraper.changes.rules.overriding import PURE_VIRTUAL_ADDED
from scraper.changes.rules.removals import offered_instead
from scraper.changes.rules.sides import Sides
from scraper.cxx.lookup.scopes import TYPE_KINDS, Scopes
from scraper.model.members import CLASS_KINDS, Symbol
from scraper.model.sourcefiles import is_translation_unit

SOURCE_FILE_ONLY = Rule("source-file-only", "safe", "It is declared only in a source file.")

ONLY_RENAMED = "only a parameter's name changed"
# These rules apply even to a private member, since it changes what others can do with its class.
_EVEN_IF_PRIVATE = (
    PURE_VIRTUAL_ADDED,
    whole_classes.DEFAULT_CONSTRUCTOR_LOST,
    whole_classes.COPY_LOST,
    whole_classes.DESTRUCTOR_LOST,
    whole_classes.AGGREGATE_LOST,
)


class Judged(NamedTuple):
    """The rules that apply to one change. `old` and `new` each have its subject, and then its members."""

    old: list[Symbol]
    new: list[Symbol]
    findings: list[Finding]


def verdict(judged: Judged, sides: Sides) -> Change:
    """Return the report's change. The worst finding gives its `rule`, and `detail` describes them all."""
    old, new, findings = judged
    subject, scopes = (old[0], sides.old) if old else (new[0], sides.new)
    shown, file = (new or old)[0], scopes.file_of(subject)
    findings = sorted(findings, key=lambda finding: LEVELS_WORST_FIRST.index(finding.rule.level))
    words = list(dict.fromkeys(finding.words for finding in findings if finding.words))
    rule = findings[0].rule
    advice = _deprecation(new[0], sides.new) if new else None
    advice = _deprecation(old[0], sides.old) if old and advice is None else advice
    if not new and advice is not None:
        words.append(f"was deprecated: {advice}".removesuffix(": "))
    elif not new and rule.level == "breaking":
        words.append("was not deprecated")
    return rule.change(
        "class" if CLASS_KINDS & {subject.kind, shown.kind} else "member",
        shown.name if shown.kind == "namespace" else subject.name,
        change="changed" if old and new else "removed" if old else "added",
        old=_shown(old[0], new[:1]) if old else None,
        new=_shown(new[0], old[:1]) if new else None,
        detail=ONLY_RENAMED if words == ["parameter renamed"] else "; ".join(words) or None,
        members=[member.signature for member in (*old[1:], *new[1:])],
        rules=list(dict.fromkeys(finding.rule.id for finding in findings)),
        kind=shown.kind,
        file=file,
        page=shown.link.address,
        line=shown.line if shown.file in (file, sides.files.new_path(file)) else None,
        evidence="source" if all(symbol.is_listed for symbol in (*old[:1], *new[:1])) else "pages",
        deprecation=advice,
        overloads=[] if new else _remaining_overloads(subject, sides),
    )


def _remaining_overloads(old: Symbol, sides: Sides) -> list[str]:
    offered = offered_instead(old, sides) if is_function(old) else []
    usable = (s for s in offered if s.access != "private" and "deleted" not in s.declaration.specifiers)
    return list(dict.fromkeys(symbol.signature for symbol in usable if is_function(symbol)))


def _shown(symbol: Symbol, others: list[Symbol]) -> str:
    """Return a symbol's signature, with its template in front if that differs and the signature lacks it."""
    differs = any(other.template != symbol.template for other in others)
    is_apart = symbol.template and differs and not symbol.signature.startswith("template")
    return f"{symbol.template} {symbol.signature}" if is_apart else symbol.signature


def _deprecation(symbol: Symbol, scopes: Scopes) -> str | None:
    """Return the deprecation message of a symbol or of a class around it, or None if there is none."""
    return next((s.deprecated for s in (symbol, *scopes.owners_of(symbol)) if s.deprecated is not None), None)


def for_callers(judged: Judged, sides: Sides) -> list[Finding]:
    """Return a change's findings, with those that no caller could notice rated as safe.

    That is so if the symbol is private, for example, or is declared in a `.cpp` file.
    """
    old, new, findings = judged
    subject, meanings = (old[0], sides.before) if old else (new[0], sides.after)
    if all(finding.rule.level == "safe" for finding in findings):
        return findings
    owners = meanings.scopes.owners_of(subject)
    is_in_hidden = any(map(_is_hidden, owners, [*owners[1:], None]))
    is_unusable = bool(old) and (
        (_is_hidden(subject, next(iter(owners), None)) and not can_be_overridden(subject, meanings))
        or "deleted" in subject.declaration.specifiers
        or _only_grants_access(subject, meanings.scopes)
    )

    def rule_for(finding: Finding) -> Rule:
        if finding.rule.level == "safe":
            return finding.rule
        if is_translation_unit(meanings.scopes.file_of(subject)):
            return SOURCE_FILE_ONLY
        is_noticed = not is_unusable or (finding.rule in _EVEN_IF_PRIVATE and subject.kind not in TYPE_KINDS)
        return finding.rule if is_noticed and not is_in_hidden else NOT_FOR_CALLERS

    return [finding._replace(rule=rule_for(finding)) for finding in findings]


def _only_grants_access(symbol: Symbol, scopes: Scopes) -> bool:
    """Tell whether a symbol is a friend that is a class, or a function that is declared elsewhere too."""
    if symbol.kind != "friend" or not is_function(symbol):
        return symbol.kind == "friend"
    namesakes = scopes.by_own_name.get(symbol.own_name, ())
    count = len(symbol.declaration.parameters or ())
    others = (s for s in namesakes if s.kind == "function" and s.scope != symbol.scope)
    is_repeated = not symbol.own_name.startswith("operator") and any(
        len(other.declaration.parameters or ()) == count for other in others
    )
    return is_repeated and "defined" not in symbol.declaration.specifiers


def _is_hidden(symbol: Symbol, owner: Symbol | None) -> bool:
    """Tell whether a symbol is private, or is protected in a final class."""
    is_final = owner is not None and "final" in owner.declaration.specifiers
    return symbol.access == "private" or (symbol.access == "protected" and is_final)
