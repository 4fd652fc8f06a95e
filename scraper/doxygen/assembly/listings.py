"""Adds to the symbols of the tables what only the source listings tell, and corrects what macros garbled."""

from typing import cast

from msgspec.structs import replace

from scraper.cxx.declared import Declared
from scraper.cxx.deprecation import Deprecations
from scraper.cxx.outline import outline_of
from scraper.cxx.source import is_c_family
from scraper.cxx.spacing import squeezed
from scraper.doxygen.assembly.debris import Debris, is_garbled, is_unbalanced
from scraper.doxygen.assembly.facts import PageFacts
from scraper.doxygen.assembly.matching import Listed, matches
from scraper.model.qualified import qualified
from scraper.model.sourcefiles import is_translation_unit
from scraper.model.symbols import CLASS_KINDS, Kind, Symbol


def completed_from_listings(symbols: list[Symbol], pages: list[PageFacts]) -> list[Symbol]:
    listings = [(page.name, page.listing) for page in pages if page.listing and page.kind == "listing"]
    listed = [Listed(file, declared) for file, listing in listings for declared in listing.declarations]
    macros = [macro for _, listing in listings for macro in listing.macros]
    deprecations = Deprecations(macros)
    debris = Debris(listed, {name for name, _ in macros} | {s.name for s in symbols if s.kind == "define"})
    found = matches(symbols, listed)
    completed, dropped = [], []
    for index, symbol in enumerate(symbols):
        if entry := found.get(index):
            if is_garbled(symbol, entry.declared):
                debris.note(symbol)
                symbol = replace(
                    symbol, kind=cast(Kind, entry.declared.kind), signature=entry.declared.signature
                )
            completed.append(_completed(symbol, entry, deprecations))
        elif debris.takes(symbol):
            dropped.append(symbol)
        else:
            completed.append(_without_listing(symbol, deprecations))
    # A declaration can be repeated, as in two branches of `#if`, or as a prototype and a definition.
    known = {_sameness(entry.declared) for entry in found.values()}
    shows_private = any(symbol.access == "private" for symbol in completed)
    unmatched = [entry for entry in listed if shows_private or entry.declared.access != "private"]
    files_listed = {file for file, _ in listings}
    unmatched += [entry for row in dropped if row.file not in files_listed for entry in _read_again(row)]
    for entry, row, is_own_row in debris.lost(unmatched):
        if _sameness(entry.declared) not in known:
            known.add(_sameness(entry.declared))
            completed.append(_completed(_recovered(entry, row, is_own_row), entry, deprecations))
    return completed


def _sameness(declared: Declared) -> tuple[str, str, str, str | None]:
    return declared.name, declared.kind, squeezed(declared.parameters or ""), declared.template


def _completed(symbol: Symbol, entry: Listed, deprecations: Deprecations) -> Symbol:
    declared = entry.declared
    specifiers = {*(symbol.specifiers or ()), *declared.specifiers}
    if symbol.kind == "function" and specifiers & {"override", "final", "pure"}:
        specifiers.add("virtual")
    if "noexcept(" in declared.signature and "noexcept" not in declared.specifiers:
        specifiers.discard("noexcept")  # Doxygen's label ignores the condition.
    is_header_first = is_translation_unit(symbol.file) and not is_translation_unit(entry.file)
    signature = declared.signature if is_header_first else symbol.signature
    message = deprecations.message(declared.annotations) if declared.annotations else None
    if message is not None:
        signature = _without_deprecation(signature, declared, deprecations)
    return replace(
        symbol,
        signature=signature,
        file=None
        if symbol.kind == "namespace"
        else entry.file
        if is_header_first
        else symbol.file or entry.file,
        specifiers=tuple(sorted(specifiers)),
        bases=declared.bases if symbol.kind in CLASS_KINDS else None,
        template=declared.template,
        deprecated=symbol.deprecated or (symbol.deprecated if message is None else message),
        follows=symbol.follows if declared.follows is None else declared.follows,
    )


def _without_deprecation(signature: str, declared: Declared, deprecations: Deprecations) -> str:
    macros = [word for word in declared.annotations if deprecations.message([word]) is not None]
    return " ".join(word for word in signature.split(" ") if word not in macros)


def _without_listing(symbol: Symbol, deprecations: Deprecations) -> Symbol:
    """The signature by itself tells a template, some specifiers, and maybe a deprecation."""
    if symbol.kind not in ("function", "variable", "typedef", "friend") or not is_c_family(symbol.file or ""):
        return symbol
    for entry in _read_again(symbol):
        if entry.declared.name == symbol.name:
            completed = _completed(symbol, entry, deprecations)
            specifiers = None if symbol.specifiers is None else completed.specifiers
            return replace(completed, file=symbol.file, specifiers=specifiers)
    return symbol


def _read_again(symbol: Symbol) -> list[Listed]:
    """What a row's signature declares, read as source text."""
    if is_unbalanced(symbol.signature):
        return []
    is_in_class = symbol.own_name.lstrip("~") == symbol.scope.rpartition("::")[2]
    source = (
        f"struct {symbol.own_name.lstrip('~')} {{ {symbol.signature}; }};"
        if is_in_class
        else f"{symbol.signature};"
    )
    return [
        Listed(
            symbol.file or "",
            replace(
                declared,
                name=qualified(symbol.scope, declared.name.removeprefix(f"{declared.scope}::")),
                scope=symbol.scope,
                access=symbol.access,
                follows=None,
            ),
        )
        for declared in outline_of(source).declarations[is_in_class:]
    ]


def _recovered(entry: Listed, row: Symbol, is_own_row: bool) -> Symbol:
    declared = entry.declared
    symbol = Symbol(
        declared.name,
        declared.scope,
        cast(Kind, declared.kind),
        declared.signature,
        declared.access,
        row.page,
        None,
    )
    if is_own_row:
        symbol = replace(symbol, anchor=row.anchor, brief=row.brief, doc=row.doc, deprecated=row.deprecated)
    return symbol
