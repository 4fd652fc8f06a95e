"""Has the rules for a symbol's access, specifiers, linkage, attributes and undefined macros."""

import re
from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.functions import SIGNATURE_COMPATIBLE
from scraper.changes.rules.sides import Pair
from scraper.changes.rules.unread import UNEXPLAINED
from scraper.cxx.deprecation import ATTRIBUTE_NAMES, has_deprecating_name
from scraper.cxx.lexer import is_word
from scraper.cxx.lookup.scopes import WIDTH
from scraper.cxx.parsing.statements import C_LINKAGE
from scraper.cxx.spacing import spaced
from scraper.model.declaration import Tokens

ACCESS_NARROWED = Rule("access-narrowed", "breaking", "It is now protected or private.")
STATIC_REMOVED = Rule("static-removed", "breaking", "A member now needs an object.")
CONSTEXPR_REMOVED = Rule(
    "constexpr-removed", "breaking", "It can no longer be used in a constant expression, or only there."
)
EXPORT_REMOVED = Rule("export-removed", "breaking", "Its module no longer exports it.")
LINKAGE_LOST = Rule(
    "linkage-lost", "breaking", 'It is no longer `extern "C"`, so callers in C++ look for another name.'
)
ACCESS_WIDENED = Rule("access-widened", "safe", "It is now protected or public.")
SPECIFIER_CHANGED = Rule(
    "specifier-changed",
    "safe",
    "A specifier such as `override` or an advisory attribute came or went, and all uses still compile.",
)

_SHOWN = [
    "static",
    "virtual",
    "constexpr",
    "consteval",
    "constinit",
    "noexcept",
    "explicit",
    "override",
    "final",
]
_SHOWN += ["pure", "deleted", "default", "mutable", "export", "inline", "extern", "thread_local", C_LINKAGE]
# These attributes and macros only give warnings or hints, or say what a shared library exports.
_HARMLESS = re.compile(
    r"api|export|import|visib|deprecated|nodiscard|unused|inline|noreturn|constexpr|noexcept|override|nothrow"
    r"|format|printf|nonnull|nullable|malloc|alloc_size|^pure$|^const$|^cold$|^hot$|^leaf$|sentinel|restrict"
    r"|extension|register|likely|lifetimebound|diagnostic|warning|^(?:in|out|inout)_?(?:opt)?_?z?$",
    re.IGNORECASE,
)
_AROUND_ATTRIBUTES = frozenset({"__attribute__", "__attribute", "__declspec", "gnu", "clang", "msvc"})


def access_findings(pair: Pair) -> Iterator[Finding]:
    if pair.old.access != pair.new.access:
        is_narrower = WIDTH[pair.new.access] < WIDTH[pair.old.access]
        yield Finding(ACCESS_NARROWED if is_narrower else ACCESS_WIDENED, f"now {pair.new.access}")


def specifier_findings(pair: Pair) -> Iterator[Finding]:
    is_member = bool(pair.sides.old.owner_of(pair.old) and pair.sides.new.owner_of(pair.new))
    if is_member and pair.lost("static"):
        yield Finding(STATIC_REMOVED, "no longer static")
    elif is_member and pair.gained("static"):
        yield Finding(SIGNATURE_COMPATIBLE, "now static")
    if pair.gained("consteval"):
        yield Finding(CONSTEXPR_REMOVED, "now consteval")
    elif pair.lost("constexpr") and not _is_constant_anyway(pair):
        yield Finding(CONSTEXPR_REMOVED, "no longer constexpr")
    if pair.lost("export"):
        yield Finding(EXPORT_REMOVED, "no longer exported")
    if pair.lost(C_LINKAGE) and pair.now.specifiers.isdisjoint(("defined", "static")):
        macro = pair.sides.unread.new_macro_in(pair.new.file)
        macros = [each[0] for each in pair.now.macros if each not in pair.was.macros]
        unknown = macro.tokens[0] if macro else next(iter(macros), "")
        yield Finding(LINKAGE_LOST, f"no longer {C_LINKAGE}").unless(
            unknown and f"{unknown} may stand for that"
        )
    yield from _macros(pair)
    if pair.are_listed and pair.was.attributes != pair.now.attributes:
        yield from _attributes(pair)


def other_specifier_findings(pair: Pair, said: str) -> Iterator[Finding]:
    """Report each specifier that a symbol gained or lost, unless the text `said` already names it."""
    # A body in a class is inline, and an override is virtual, without saying so.
    implied = (
        {"inline"} if ("defined" in pair.was.specifiers) != ("defined" in pair.now.specifiers) else set()
    )
    if not pair.are_listed or pair.gained("override") or pair.lost("override"):
        implied.add("virtual")
    for word in _SHOWN:
        if word not in said and word not in implied and (pair.gained(word) or pair.lost(word)):
            words = f"{'now' if pair.gained(word) else 'no longer'} {word.replace('pure', 'pure virtual')}"
            yield Finding(SPECIFIER_CHANGED, words)


def _is_constant_anyway(pair: Pair) -> bool:
    now = pair.now
    if now.parameters is not None or not now.type:
        return "default" in now.specifiers
    is_number = pair.sides.conversions.gives_number(now.type)
    return now.type.const and is_number and now.type.name not in ("float", "double") and bool(now.value)


def _macros(pair: Pair) -> Iterator[Finding]:
    """Report the undefined macros that came into a declaration or left it."""
    old, new = set(pair.was.macros), set(pair.now.macros)
    for macro in () if pair.may_be_shown_otherwise else sorted(old ^ new):
        name = macro[0]
        words = f"{'now' if macro in new else 'no longer'} has {spaced(macro[:12])}"
        if _HARMLESS.search(name.strip("_")) or (not pair.are_listed and name in pair.sides.new.named):
            yield from [] if has_deprecating_name(name) else [Finding(SPECIFIER_CHANGED, words)]
        else:
            yield Finding(UNEXPLAINED, f"{words}, a macro that the site does not define")


def _attributes(pair: Pair) -> Iterator[Finding]:
    old, new = set(pair.was.attributes), set(pair.now.attributes)
    # If a macro stands for another attribute than before, that is one change, to the macro.
    is_edited = not pair.sides.files.has_same_code(pair.old.file)
    for attribute in sorted(old ^ new):
        words = f"{'now' if attribute in new else 'no longer'} has {spaced(attribute[:20])}"
        names = _names_in(attribute)
        if not all(_HARMLESS.search(name.strip("_")) for name in names) or attribute[0] == "noexcept":
            yield Finding(UNEXPLAINED, words)
        elif attribute in old and '"default"' in attribute and _lacks_export(pair, attribute):
            yield Finding(UNEXPLAINED, f"{words}, so a shared library may not export it")
        elif is_edited and ATTRIBUTE_NAMES.isdisjoint(names):
            yield Finding(SPECIFIER_CHANGED, words)


def _lacks_export(pair: Pair, attribute: Tokens) -> bool:
    """Tell whether a symbol that needs the library lost the mark that exports it, which others still have."""
    owners = pair.sides.new.owners_of(pair.new)
    is_covered = "defined" in pair.now.specifiers or any(
        attribute in o.declaration.attributes for o in owners
    )
    return not is_covered and attribute in pair.sides.new_attributes


def _names_in(attribute: Tokens) -> list[str]:
    """Return the names of the attributes in `[[a, b(1)]]` or `__attribute__((a, b(1)))`."""
    if attribute[0] == "_Pragma":
        return list(attribute[2:3])
    outer = 2 if attribute[0].startswith("__attribute") else 1 if attribute[0] == "__declspec" else 0
    names, depth = [], 0
    for token in attribute:
        depth += (token == "(") - (token == ")")
        if depth <= outer and is_word(token) and token not in _AROUND_ATTRIBUTES:
            names.append(token)
    return names
