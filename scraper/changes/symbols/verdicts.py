"""Combines all the compatibility rules that apply to a symbol into one change for the report."""

from typing import NamedTuple

from scraper.changes.records import Change
from scraper.changes.rules.calls import can_be_overridden
from scraper.changes.rules.scopes import Scopes
from scraper.changes.rules.sides import Finding, Sides
from scraper.changes.rules.symbol_rules import RULES
from scraper.cxx.declarations import declaration_of
from scraper.model.members import CLASS_KINDS, Member
from scraper.model.sourcefiles import is_translation_unit

ONLY_RENAMED = "only a parameter's name changed"
_SEVERITY_ORDER = {rule: place for place, rule in enumerate(RULES)}
# These rules apply even to a private member, since it changes what others can do with its class.
_EVEN_IF_PRIVATE = (
    "pure-virtual-added",
    "default-constructor-lost",
    "copy-lost",
    "destructor-lost",
    "aggregate-lost",
)


class SymbolChange(NamedTuple):
    """A change, with the symbols that it is about.

    In `old` and in `new`, the first symbol is the subject of the change, and the rest are its members or its
    copies.
    """

    change: Change
    old: list[Member]
    new: list[Member]


def verdict(old: list[Member], new: list[Member], findings: list[Finding], sides: Sides) -> Change:
    """Return the report's change for a symbol, given the compatibility rules that apply to it (`findings`).

    The most severe one gives the change its `rule`, and `detail` describes them all.
    """
    subject, scopes = (old[0], sides.old) if old else (new[0], sides.new)
    shown = (new or old)[0]
    findings = sorted(
        (_for_callers(f, subject, scopes, is_new=not old) for f in findings),
        key=lambda f: _SEVERITY_ORDER[f.rule],
    )
    words = list(dict.fromkeys(finding.words for finding in findings if finding.words))
    level = RULES[findings[0].rule].level
    if not new and (advice := _deprecation(subject, scopes)) is not None:
        words.append(f"was deprecated: {advice}".removesuffix(": "))
    elif not new and level == "breaking":
        words.append("was not deprecated")
    return Change(
        subject="class" if CLASS_KINDS & {subject.kind, shown.kind} else "member",
        change="changed" if old and new else "removed" if old else "added",
        name=shown.name if shown.kind == "namespace" else subject.name,
        old=_shown(old[0], new[:1]) if old else None,
        new=_shown(new[0], old[:1]) if new else None,
        breaking=level == "breaking",
        detail=ONLY_RENAMED if words == ["parameter renamed"] else "; ".join(words) or None,
        members=[member.signature for member in (*old[1:], *new[1:])],
        rule=findings[0].rule,
        rules=list(dict.fromkeys(finding.rule for finding in findings)),
        level=level,
        kind=shown.kind,
        file=scopes.file_of(subject),
        page=shown.link.address,
    )


def _shown(symbol: Member, others: list[Member]) -> str:
    """Return a symbol's signature, with its template in front if that differs and the signature lacks it."""
    differs = any(other.template != symbol.template for other in others)
    is_apart = symbol.template and differs and not symbol.signature.startswith("template")
    return f"{symbol.template} {symbol.signature}" if is_apart else symbol.signature


def _deprecation(symbol: Member, scopes: Scopes) -> str | None:
    """Return the deprecation message of a symbol or of a class around it, or None if there is none."""
    return next((s.deprecated for s in (symbol, *scopes.owners_of(symbol)) if s.deprecated is not None), None)


def _for_callers(finding: Finding, subject: Member, scopes: Scopes, *, is_new: bool) -> Finding:
    """Rate a breaking or risky difference as safe if no caller could use the symbol.

    That is so if the symbol is private, for example, or is declared in a `.cpp` file.
    """
    if RULES[finding.rule].level == "safe":
        return finding
    if is_translation_unit(scopes.file_of(subject)):
        return finding._replace(rule="source-file-only")
    owners = scopes.owners_of(subject)
    is_hidden = any(map(_is_hidden, owners, [*owners[1:], None]))
    if not is_hidden and not is_new and finding.rule not in _EVEN_IF_PRIVATE:
        is_hidden = _is_hidden(subject, next(iter(owners), None)) and not can_be_overridden(subject, scopes)
        is_hidden |= "delete" in subject.signature and "deleted" in declaration_of(subject).specifiers
        is_hidden |= subject.kind == "friend" and "(" not in subject.signature
    return finding._replace(rule="not-for-callers") if is_hidden else finding


def _is_hidden(symbol: Member, owner: Member | None) -> bool:
    """Tell whether a symbol is private, protected in a final class, or in an anonymous namespace."""
    if symbol.access == "protected":
        return owner is not None and "final" in declaration_of(owner).specifiers
    return symbol.access == "private" or "anonymous_namespace{" in symbol.name
