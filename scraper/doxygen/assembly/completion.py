"""Adds to the members in Doxygen's tables what only the source listings (the pages of code) tell.

It also corrects the members that Doxygen misread because of a macro.
"""

from collections.abc import Hashable, Iterator
from typing import cast

from msgspec.structs import replace

from scraper.cxx.code import is_c_family
from scraper.cxx.declared import Declared
from scraper.cxx.deprecation import Deprecations
from scraper.cxx.outline import outline_of
from scraper.cxx.parameters import parameters_text
from scraper.cxx.qualified_names import bare_name, qualified
from scraper.cxx.spacing import squeezed
from scraper.doxygen.assembly.facts import PageFacts
from scraper.doxygen.assembly.false_members import WITH_MEMBERS, FalseMembers
from scraper.doxygen.assembly.matching import matches
from scraper.doxygen.assembly.signature_choice import (
    TYPED_KINDS,
    is_better_listed,
    is_misread,
    is_unbalanced,
    type_wrappers,
    unwrapped,
)
from scraper.model.members import CLASS_KINDS, Kind, Member
from scraper.model.sourcefiles import is_translation_unit


def completed_from_listings(symbols: list[Member], pages: list[PageFacts]) -> Iterator[Member]:
    return _Listings(symbols, pages).completed_symbols()


class _Listings:
    def __init__(self, symbols: list[Member], pages: list[PageFacts]) -> None:
        outlines = [(page.name, page.source.outline) for page in pages if page.source]
        macros = [macro for _, outline in outlines for macro in outline.macros]
        macro_names = {macro.name for macro in macros} | {s.name for s in symbols if s.kind == "define"}
        self._symbols = symbols
        self._files = {file for file, _ in outlines}
        self._listed = [replace(d, file=file) for file, outline in outlines for d in outline.declarations]
        self._deprecations = Deprecations(macros)
        self._wrappers = type_wrappers(macros)
        self._false_members = FalseMembers(self._listed, macro_names)

    def completed_symbols(self) -> Iterator[Member]:
        found = matches(self._symbols, self._listed)
        from_signatures = []
        for index, symbol in enumerate(self._symbols):
            if self._false_members.is_forward_declaration(symbol):
                continue
            if index in found:
                yield self._completed(self._corrected(symbol, found[index]), found[index])
            elif not self._false_members.rejects(symbol):
                yield self._without_listing(symbol)
            elif symbol.file not in self._files:
                from_signatures += _declared_by_signature(symbol)
        yield from self._restored(found, from_signatures)

    def _restored(self, found: dict[int, Declared], from_signatures: list[Declared]) -> Iterator[Member]:
        shows_private = any(symbol.access == "private" for symbol in self._symbols)
        classes = {symbol.name: symbol for symbol in self._symbols if symbol.kind in WITH_MEMBERS}
        taken = {id(declared) for declared in found.values()}

        def is_lost(declared: Declared) -> bool:
            return id(declared) not in taken and (shows_private or declared.access != "private")

        restored = list(self._false_members.restored(self._listed + from_signatures, is_lost, classes))
        # A declaration can be repeated, as in two branches of `#if`, or as a prototype and a definition.
        names = {symbol.name for symbol, _ in restored}
        known = {_duplicate_key(declared) for declared in found.values() if declared.name in names}
        for symbol, declared in restored:
            if _duplicate_key(declared) not in known:
                known.add(_duplicate_key(declared))
                yield self._completed(symbol, declared)

    def _corrected(self, symbol: Member, declared: Declared) -> Member:
        """Return a member with the file, access and signature from its source, where Doxygen's are wrong."""
        if is_translation_unit(symbol.file) and not is_translation_unit(declared.file):
            symbol = replace(symbol, file=declared.file)
        if symbol.kind in CLASS_KINDS and declared.access == "protected":
            symbol = replace(symbol, access=declared.access)  # A class's own page often lacks the label.
        if symbol.signature == declared.signature:
            return symbol
        if is_misread(symbol, declared):
            self._false_members.note(symbol)
            return replace(symbol, kind=cast(Kind, declared.kind), signature=declared.signature)
        if symbol.kind == declared.kind and is_better_listed(symbol, declared):
            return replace(symbol, signature=declared.signature)
        return symbol

    def _completed(self, symbol: Member, declared: Declared) -> Member:
        signature, message = symbol.signature, None
        if declared.annotations:
            message = self._deprecations.message(declared.annotations)
            marks = [text for text in declared.annotations if self._deprecations.message([text]) is not None]
            signature = " ".join(word for word in signature.split(" ") if word not in marks)
            signature = unwrapped(signature, declared, self._wrappers)
        # The table's order of an enum's values comes first: it has those that a macro stands for.
        has_order = symbol.follows is not None and not self._false_members.is_macro_in(
            symbol.scope, symbol.follows
        )
        return replace(
            symbol,
            signature=signature,
            file=None if symbol.kind == "namespace" else symbol.file or declared.file or None,
            specifiers=_specifiers(symbol, declared),
            bases=declared.bases if symbol.kind in CLASS_KINDS else None,
            template=declared.template,
            deprecated=symbol.deprecated or (symbol.deprecated if message is None else message),
            follows=symbol.follows if has_order else declared.follows,
        )

    def _without_listing(self, symbol: Member) -> Member:
        """Complete a member whose declaration was not found in the source code, from its signature alone.

        The signature tells a template, some specifiers and maybe a deprecation.
        """
        if symbol.kind in TYPED_KINDS and is_c_family(symbol.file or ""):
            for declared in _declared_by_signature(symbol):
                if declared.name == symbol.name:
                    completed = self._completed(symbol, declared)
                    return replace(completed, specifiers=None) if symbol.specifiers is None else completed
        return symbol


def _duplicate_key(declared: Declared) -> Hashable:
    parameters = squeezed(parameters_text(declared.signature, declared.name))
    return declared.name, declared.kind, parameters, declared.template


def _specifiers(symbol: Member, declared: Declared) -> tuple[str, ...]:
    if not symbol.specifiers and not declared.specifiers:
        return ()
    specifiers = {*(symbol.specifiers or ()), *declared.specifiers}
    if symbol.kind == "function" and specifiers & {"override", "final", "pure"}:
        specifiers.add("virtual")
    if "noexcept(" in declared.signature and "noexcept" not in declared.specifiers:
        specifiers.discard("noexcept")  # Doxygen's label ignores the condition.
    if "default" not in declared.specifiers and not symbol.signature.endswith("=default"):
        specifiers.discard("default")  # The label may come from the definition.
    return tuple(sorted(specifiers))


def _declared_by_signature(symbol: Member) -> list[Declared]:
    """Parse a member's signature as source text, and return what it declares."""
    if is_unbalanced(symbol.signature):
        return []
    holder = bare_name(symbol.scope) or "_"  # It tells a constructor by its name.
    found = outline_of(f"struct {holder} {{ {symbol.signature}; }};").declarations[1:]
    for declared in found:
        declared.name = qualified(symbol.scope, declared.name.removeprefix(f"{holder}::"))
        declared.scope, declared.access, declared.follows = symbol.scope, symbol.access, None
        declared.file = symbol.file or ""
    return found
