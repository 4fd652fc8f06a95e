"""Merges a header's declaration and a source file's definition into one member, where Doxygen lists both."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from scraper.cxx.parameters import parameters_of
from scraper.doxygen.assembly.matching import has_linkage
from scraper.model.members import Member
from scraper.model.sourcefiles import is_translation_unit


def without_repeated_definitions(symbols: Iterable[Member]) -> list[Member]:
    overloads: dict[tuple[str, str], list[Member]] = defaultdict(list)
    kept: list[Member] = []
    for symbol in symbols:
        (overloads[symbol.name, symbol.kind] if has_linkage(symbol) else kept).append(symbol)
    for group in overloads.values():
        kept += _merged(group) if len(group) > 1 else group
    return kept


def _types(symbol: Member) -> tuple[str, ...]:
    return parameters_of(symbol.signature, symbol.name).types


def _merged(group: list[Member]) -> list[Member]:
    in_headers = [symbol for symbol in group if symbol.file and not is_translation_unit(symbol.file)]
    in_sources = [symbol for symbol in group if is_translation_unit(symbol.file)]
    if not in_headers or not in_sources:
        return group
    by_types, by_count = {}, defaultdict(list)
    for index, symbol in enumerate(in_headers):
        by_types[_types(symbol)] = index
    defined = {by_types.get(_types(symbol)) for symbol in in_sources}
    for index, symbol in enumerate(in_headers):
        if index not in defined and "inline" not in (symbol.specifiers or ()) and not symbol.template:
            by_count[len(_types(symbol))].append(index)
    apart = [symbol for symbol in group if not symbol.file]
    for definition in in_sources:
        types = _types(definition)
        # Through an alias the types look different: then it is the only declaration that is left for it.
        candidates = [by_types[types]] if types in by_types else by_count[len(types)]
        if len(candidates) == 1:
            in_headers[candidates[0]] = _described(in_headers[candidates[0]], definition)
        else:
            apart.append(definition)
    return in_headers + apart


def _described(declaration: Member, definition: Member) -> Member:
    """Return the declaration, with the definition's description and deprecation where it has none."""
    if not declaration.doc and definition.doc:
        declaration = replace(declaration, brief=definition.brief, doc=definition.doc)
    if declaration.deprecated is None:
        declaration = replace(declaration, deprecated=definition.deprecated)
    return declaration
