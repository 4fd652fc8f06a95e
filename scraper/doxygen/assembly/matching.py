"""Finds, for each member in Doxygen's tables, its declaration in the source code that the site shows."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from scraper.cxx.declared import Declared
from scraper.cxx.parameters import parameters_of
from scraper.cxx.qualified_names import qualified, split_scope
from scraper.cxx.spacing import squeezed
from scraper.model.members import CLASS_KINDS, Member
from scraper.model.sourcefiles import is_translation_unit

# Around a macro, Doxygen takes one of these kinds for another.
_FAMILIES = {"variable": "function", "typedef": "function", **dict.fromkeys(CLASS_KINDS, "class")}
_DROPPED_BY_DOXYGEN = re.compile(r"\b(?:typename|struct|class|enum|union) ")
_TYPEDEF_OF_TAG = re.compile(r"typedef (?:struct|union|enum) (\w++) \w++")

_Likeness = Callable[[Member | Declared], Hashable]


def spelling(item: Member | Declared) -> str:
    """Return a signature without spaces, and without the keywords that Doxygen may leave out."""
    return squeezed(_DROPPED_BY_DOXYGEN.sub("", item.signature))


def _is_specialization(item: Member | Declared) -> bool:
    return item.signature.startswith(("template<>", "template "))


def _template_and_types(item: Member | Declared) -> Hashable:
    head = item.signature.partition(f" {split_scope(item.name)[1]}(")[0]
    return squeezed(_DROPPED_BY_DOXYGEN.sub("", head)), _types_and_qualifiers(item)


def _types_and_qualifiers(item: Member | Declared) -> Hashable:
    parameters = parameters_of(item.signature, item.name)
    return _is_specialization(item), parameters.types, parameters.qualifiers


def _count(item: Member | Declared) -> Hashable:
    return _is_specialization(item), len(parameters_of(item.signature, item.name).types)


# Overloads are paired by the first of these on which they agree.
_SURE: tuple[_Likeness, ...] = (spelling, _template_and_types, _types_and_qualifiers)
_LIKELY = (*_SURE, _count)


def matches(symbols: list[Member], listed: list[Declared]) -> dict[int, Declared]:
    """Return the declaration of each member that has one, by the member's index in `symbols`."""
    by_name, by_own_name = defaultdict(list), defaultdict(list)
    aliases = _typedef_names(listed)
    for declared in listed:
        family = _FAMILIES.get(declared.kind, declared.kind)
        own_name = split_scope(declared.name)[1]
        names = {declared.name}
        if aliases:
            names.update(qualified(scope, own_name) for scope in aliases.get(declared.scope, ()))
            names.update(aliases.get(declared.name, ()) if declared.has_body else ())
        for name in names:
            by_name[squeezed(name), family].append(declared)
        by_own_name[squeezed(own_name), family, declared.file].append(declared)
    groups = defaultdict(list)
    for index, symbol in enumerate(symbols):
        groups[squeezed(symbol.name), _FAMILIES.get(symbol.kind, symbol.kind), symbol.file].append(index)
    found: dict[int, Declared] = {}
    for (name, family, file), indexes in groups.items():
        symbol = symbols[indexes[0]]
        candidates = by_name.get((name, family)) or [
            entry
            for entry in by_own_name.get((squeezed(symbol.own_name), family, file or ""), ())
            if _is_within(entry.scope, symbol.scope)
        ]
        if len(indexes) == len(candidates) == 1 and file in (None, candidates[0].file):
            found[indexes[0]] = candidates[0]
        elif candidates:
            found |= _in_group({index: symbols[index] for index in indexes}, candidates, file)
    return found


def _typedef_names(listed: list[Declared]) -> dict[str, list[str]]:
    """Return the typedefs of each struct, union or enum. TYPEDEF_HIDES_STRUCT names it after one of them."""
    names = defaultdict(list)
    for declared in listed:
        if declared.kind == "typedef" and (tagged := _TYPEDEF_OF_TAG.fullmatch(declared.signature)):
            names[qualified(declared.scope, tagged[1])].append(declared.name)
    return names


def _is_within(written: str, shown: str) -> bool:
    """Tell whether two scopes agree, apart from namespaces that are nameless or come from a macro."""
    remaining = iter(squeezed(shown).split("::"))
    parts = squeezed(written).split("::")
    return all(part in remaining for part in parts if part and not (part.isupper() and "_" in part))


def _in_group(
    symbols: dict[int, Member], candidates: list[Declared], file: str | None
) -> dict[int, Declared]:
    """Pair the overloads of one name in one file. A header's declaration goes before a definition."""
    own = [entry for entry in candidates if entry.file == file]
    in_headers = [entry for entry in candidates if not is_translation_unit(entry.file)]
    found: dict[int, Declared] = {}
    if is_translation_unit(file):
        shared = {index: symbol for index, symbol in symbols.items() if has_linkage(symbol)}
        _pair(found, shared, [entry for entry in in_headers if not entry.has_body], _SURE)
        _pair(found, symbols, own, _LIKELY)
    else:
        _pair(found, symbols, own or in_headers, _LIKELY)
        _pair(found, symbols, in_headers if file else candidates, _SURE)
    if len(symbols) == len(own) == 1 and not found:
        return dict.fromkeys(symbols, own[0])
    return found


def has_linkage(symbol: Member) -> bool:
    """Tell whether one file can declare this member and another define it."""
    return symbol.kind in ("function", "variable") and "static " not in symbol.signature


def _pair(
    found: dict[int, Declared], symbols: dict[int, Member], entries: list[Declared], by: Sequence[_Likeness]
) -> None:
    """Match members with source declarations that no member has yet, and add the pairs to `found`.

    `by` has the functions to try in turn. Two items match if a function gives both the same value.
    """
    entries = sorted(entries, key=lambda entry: entry.is_conditional)
    for likeness in by:
        taken = {id(entry) for entry in found.values()}
        entries = [entry for entry in entries if id(entry) not in taken]
        left = [index for index in symbols if index not in found]
        if not left or not entries:
            return
        waiting = defaultdict(list)
        for entry in reversed(entries):
            waiting[likeness(entry)].append(entry)
        for index in left:
            if alike := waiting.get(likeness(symbols[index])):
                found[index] = alike.pop()
