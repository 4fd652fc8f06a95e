"""Has the rules for the bases of a class that both sides have."""

import re
from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import NOT_COMPARABLE, NOT_FOR_CALLERS, STILL_OFFERED, Finding
from scraper.changes.rules.overriding import FINAL_ADDED
from scraper.changes.rules.sides import Pair
from scraper.changes.rules.standard_library import standard_bases
from scraper.cxx.lookup.meanings import is_same_type
from scraper.cxx.lookup.scopes import WIDTH, Ancestor
from scraper.cxx.qualified_names import bare_name
from scraper.cxx.spacing import type_text

BASE_REMOVED = Rule("base-removed", "breaking", "A class no longer derives from a base.")
BASE_NARROWED = Rule("base-narrowed", "breaking", "A base is now protected or private.")
BASE_CHANGED = Rule(
    "base-changed", "risky", "A base is virtual or no longer so, has other arguments, or was only a helper."
)
BASE_ADDED = Rule("base-added", "safe", "A class has a new base, or one that is more accessible.")

_HELPER_BASE = re.compile(r"^std::(?:iterator|unary_function|binary_function)$|(?i:non_?copyable)$")


def is_helper_base(name: str) -> bool:
    """Tell whether a base only gives type names or forbids copies, so that callers seldom convert to it."""
    return _HELPER_BASE.search(name) is not None


def class_findings(pair: Pair) -> Iterator[Finding]:
    if pair.gained("final"):
        yield Finding(FINAL_ADDED, "now final")
    are_known = pair.was.bases is not None and pair.now.bases is not None
    if are_known and (pair.was.bases != pair.now.bases or pair.old.bases != pair.new.bases):
        yield from _bases(pair)


def _is_same_class(was: Ancestor, now: Ancestor, pair: Pair) -> bool:
    if was.symbol and now.symbol:
        return pair.sides.new.scope_meant_by(was.name) == now.name
    return bare_name(was.name) == bare_name(now.name)


def _shown(base: Ancestor) -> str:
    return type_text(
        base.through.type._replace(name=base.name)
        if base.symbol and "<" not in base.name
        else base.through.type
    )


def _bases(pair: Pair) -> Iterator[Finding]:
    old, new = pair.sides.old.ancestors_of(pair.old), pair.sides.new.ancestors_of(pair.new)
    if pair.old.is_listed != pair.new.is_listed:  # A page leaves out the bases that have no page.
        old, new = (
            [base for base in bases if base.symbol and base.symbol.documented] for bases in (old, new)
        )
    come = [now for now in new if not any(_is_same_class(was, now, pair) for was in old)]
    for was in old:
        now = next((now for now in new if _is_same_class(was, now, pair)), None)
        if now is None:
            if was.is_direct:
                yield _base_removed(was, come, pair)
        elif was.through.access and now.through.access and was.access != now.access:
            is_narrower = WIDTH[now.access] < WIDTH[was.access]
            if was.is_direct or now.is_direct:
                yield Finding(
                    BASE_NARROWED if is_narrower else BASE_ADDED, f"base {was.name} is now {now.access}"
                )
        elif was.is_direct and now.is_direct:
            yield from _same_base(was, now, pair)
    for now in (now for now in come if now.is_direct):
        words = f"now derives from {_shown(now)}"
        # Even where a diff has the base's page, it may lack the listing with its private constructors.
        if not pair.sides.knows_whole_types and not now.name.startswith("std::"):
            yield Finding(NOT_COMPARABLE, f"{words}, which the diff may not show in full")
        else:
            yield Finding(BASE_ADDED, words)


def _base_removed(was: Ancestor, come: list[Ancestor], pair: Pair) -> Finding:
    words = f"no longer derives from {_shown(was)}"
    if was.symbol and pair.sides.new.scope_meant_by(was.name) == pair.sides.new.key_of(pair.new):
        return Finding(STILL_OFFERED, f"{words}, which is now another name for it")
    if was.access == "private":
        return Finding(NOT_FOR_CALLERS, f"{words}, a private base")
    if is_helper_base(was.name):
        return Finding(BASE_CHANGED, f"{words}, to which callers seldom convert")
    if any(was.name in standard_bases(now.name) for now in come):
        return Finding(BASE_ADDED, f"{words} directly")
    unknown = [now.name for now in come if not now.symbol or now.symbol.declaration.bases is None]
    unknown = [name for name in unknown if not standard_bases(name) and name != "std::exception"]
    is_in_doubt = unknown and (not was.symbol or any(map(pair.sides.new_gaps.may_hide_class, unknown)))
    return Finding(BASE_REMOVED, words).unless(f"{unknown[0]} may derive from that" if is_in_doubt else "")


def _same_base(was: Ancestor, now: Ancestor, pair: Pair) -> Iterator[Finding]:
    if None not in (was.through.virtual, now.through.virtual) and was.through.virtual != now.through.virtual:
        yield Finding(
            BASE_CHANGED, f"base {was.name} is {'now' if now.through.virtual else 'no longer'} virtual"
        )
    old = pair.sides.before.of_type(was.through.type, pair.old)
    new = pair.sides.after.of_type(now.through.type, pair.new)
    if old.parts and new.parts and not is_same_type(old._replace(name=""), new._replace(name="")):
        yield Finding(BASE_CHANGED, f"base {_shown(was)} is now {_shown(now)}")
