"""Pairs the namespaces of two sites, and has the rules for them. Their contents are judged apart."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.sides import Sides
from scraper.cxx.lookup.scopes import Scopes, unspelt_namespaces
from scraper.cxx.qualified_names import split_scope
from scraper.model.members import Symbol
from scraper.model.sourcefiles import is_translation_unit

INLINE_NAMESPACE_CHANGED = Rule(
    "inline-namespace-changed",
    "safe",
    "An inline namespace, which callers do not spell, has another name, or a namespace is now inline.",
)


def paired_namespaces(sides: Sides) -> Iterator[tuple[Symbol | None, Symbol | None]]:
    """Pair namespaces by name, and an inline one that is gone with a new inline one in the same scope.

    One that only one side has is yielded only if it is empty. Otherwise its contents tell that it came or
    went.
    """
    was, now = ({s.name: s for s in side.symbols if s.kind == "namespace"} for side in (sides.old, sides.new))
    yield from ((old, now[name]) for name, old in was.items() if name in now)
    inline = [
        s for name in sorted(unspelt_namespaces(now.values()) - was.keys()) if _is_inline(s := now[name])
    ]
    come = {new.scope: new for new in inline}
    for name in sorted(was.keys() - now.keys()):
        if _is_inline(was[name]) and (new := come.get(was[name].scope)):
            yield was[name], new
    yield from ((old, None) for old in _empty(sides.old) if not _has(sides.new, sides.old.key(old.name)))
    yield from ((None, new) for new in _empty(sides.new) if not _has(sides.old, sides.new.key(new.name)))


def _has(scopes: Scopes, key: str) -> bool:
    return key in scopes.namespaces or scopes.find(f"::{key}", "") is not None


def _is_inline(namespace: Symbol) -> bool:
    return "inline" in namespace.declaration.specifiers


def _empty(scopes: Scopes) -> Iterator[Symbol]:
    """Yield the namespaces that a header opens and that hold nothing but forward declarations."""
    filled = {*scopes.members, *(split_scope(key)[0] for key in scopes.namespaces), ""}
    for symbol in scopes.symbols:
        is_shown = symbol.kind == "namespace" and symbol.is_listed and not is_translation_unit(symbol.file)
        if is_shown and scopes.key(symbol.name) not in filled:
            yield symbol


def namespace_finding(old: Symbol, new: Symbol) -> Finding | None:
    if old.name != new.name:
        return Finding(INLINE_NAMESPACE_CHANGED, f"was {old.name}")
    is_now_inline = old.is_listed and _is_inline(new) and not _is_inline(old)
    return Finding(INLINE_NAMESPACE_CHANGED, "now inline") if is_now_inline else None
