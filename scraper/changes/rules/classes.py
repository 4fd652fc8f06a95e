"""Rules for a class that both sides have, and for its bases."""

import re
from collections.abc import Iterator

from scraper.changes.rules.meaning import is_same_type
from scraper.changes.rules.scopes import WIDTH, Ancestor
from scraper.changes.rules.sides import Finding, Pair
from scraper.cxx.qualified_names import bare_name
from scraper.cxx.signatures import parse_type

# These only give type names or forbid copies.
_HELPER_BASE = re.compile(r"^std::(?:iterator|unary_function|binary_function)$|(?i:non_?copyable)$")


def class_findings(pair: Pair) -> Iterator[Finding]:
    if pair.gained("final"):
        yield Finding("final-added", "now final")
    if pair.old.bases is not None and pair.new.bases is not None and pair.old.bases != pair.new.bases:
        yield from _bases(pair)


def _is_same_class(was: Ancestor, now: Ancestor, pair: Pair) -> bool:
    if was.symbol and now.symbol:
        return pair.sides.new.behind_aliases(was.name) == now.name
    return bare_name(was.name) == bare_name(now.name)


def _bases(pair: Pair) -> Iterator[Finding]:
    old, new = pair.sides.old.ancestors_of(pair.old), pair.sides.new.ancestors_of(pair.new)
    come = [now for now in new if not any(_is_same_class(was, now, pair) for was in old)]
    for was in old:
        now = next((now for now in new if _is_same_class(was, now, pair)), None)
        if now is None:
            if _is_direct(was, old):
                yield _base_removed(was, come, pair)
        elif was.through.access and now.through.access and was.access != now.access:
            is_narrower = WIDTH[now.access] < WIDTH[was.access]
            yield Finding(
                "base-narrowed" if is_narrower else "base-added", f"base {was.name} is now {now.access}"
            )
        elif _is_direct(was, old) and _is_direct(now, new):
            yield from _same_base(was, now, pair)
    for now in (now for now in come if _is_direct(now, new)):
        words = f"now derives from {now.through.name}"
        # Even where a diff has the base's page, it may lack the listing with its private constructors.
        if not pair.sides.knows_whole_types and not now.name.startswith("std::"):
            yield Finding("not-comparable", f"{words}, which the diff may not show in full")
        else:
            yield Finding("base-added", words)


def _is_direct(ancestor: Ancestor, ancestors: list[Ancestor]) -> bool:
    return ancestor is next(other for other in ancestors if other.through == ancestor.through)


def _base_removed(was: Ancestor, come: list[Ancestor], pair: Pair) -> Finding:
    words = f"no longer derives from {was.through.name}"
    if was.access == "private":
        return Finding("not-for-callers", f"{words}, a private base")
    if _HELPER_BASE.search(was.name):
        return Finding("base-changed", f"{words}, to which callers seldom convert")
    if unknown := [now.name for now in come if now.symbol is None or now.symbol.bases is None]:
        if was.name == "std::exception" and any(name.startswith("std::") for name in unknown):
            return Finding("base-added", f"{words} directly")
        if was.symbol is None or any(map(pair.sides.new_gaps.may_hide_class, unknown)):
            return Finding("not-comparable", f"{words}, unless {unknown[0]} does, which the pages don't tell")
    return Finding("base-removed", words)


def _same_base(was: Ancestor, now: Ancestor, pair: Pair) -> Iterator[Finding]:
    if None not in (was.through.virtual, now.through.virtual) and was.through.virtual != now.through.virtual:
        yield Finding(
            "base-changed", f"base {was.name} is {'now' if now.through.virtual else 'no longer'} virtual"
        )
    if was.through.name != now.through.name:
        old = pair.sides.before.of_type(parse_type(was.through.name), pair.old)
        new = pair.sides.after.of_type(parse_type(now.through.name), pair.new)
        if old.parts and new.parts and not is_same_type(old._replace(name=""), new._replace(name="")):
            yield Finding("base-changed", f"base {was.through.name} is now {now.through.name}")
