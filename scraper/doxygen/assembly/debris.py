"""What Doxygen makes of a macro that it did not expand, and the true declarations behind that."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scraper.cxx.declared import Declared
from scraper.cxx.parameters import parameters_in
from scraper.cxx.source import Code, is_c_family
from scraper.cxx.spacing import squeezed
from scraper.cxx.tokens import is_macro_name
from scraper.doxygen.assembly.matching import Listed, parameters_text
from scraper.model.qualified import split_scope
from scraper.model.symbols import CLASS_KINDS, Symbol

_WORD = re.compile(r"\w++")
_CALLED = re.compile(r"(?<![\w~])(~?\w++|operator[^\w(]++)\s*+\(")
_FORWARD_DECLARATION = re.compile(r"(?:class|struct|union) (\w++) \w++")
_FROM_EXPANSION = frozenset({"static", "virtual", "constexpr", "const", "friend", "typedef", "template"})


def is_unbalanced(signature: str) -> bool:
    if signature.count("(") == signature.count(")"):
        return False
    code = Code(signature).text
    return code.count("(") != code.count(")")


def is_garbled(symbol: Symbol, declared: Declared) -> bool:
    """Whether the table's signature has text that is no part of the declaration, or lacks its end."""
    if symbol.kind not in ("function", "variable", "typedef", "friend"):
        return False
    if symbol.signature == declared.signature:
        return False
    if is_unbalanced(symbol.signature):
        return True
    shown, written = set(_WORD.findall(symbol.signature)), set(_WORD.findall(declared.signature))
    if any(word.partition("(")[0] in shown - written for word in declared.annotations):
        return True
    shown_lead, written_lead = (_words_before(item.signature, symbol.own_name) for item in (symbol, declared))
    extra = len(shown_lead) - len(written_lead)
    has_leftovers = extra > 0 and shown_lead[extra:] == written_lead and not declared.template
    return has_leftovers and bool(written_lead) and not _FROM_EXPANSION.issuperset(shown_lead[:extra])


def _words_before(signature: str, name: str) -> list[str]:
    return _WORD.findall(f" {signature}".partition(f" {name}")[0])


def _macro_calls(declared: Declared) -> list[str]:
    return [word.partition("(")[0] for word in declared.annotations if word[-1] == ")"]


class Debris:
    """Sorts out the symbols that no listing declares, and then says which declarations they stood for."""

    def __init__(self, listed: list[Listed], macros: set[str]) -> None:
        self._macros = macros
        self._annotations: set[tuple[str, str]] = set()
        self._parameters: set[tuple[str, str]] = set()
        for _, declared in listed:
            scope = squeezed(declared.scope)
            self._annotations.update((scope, word.partition("(")[0]) for word in declared.annotations)
            if declared.parameters and _macro_calls(declared):
                self._parameters.update((scope, name) for name in parameters_in(declared.parameters).names)
        self._classes: set[str] = set()
        self._rows: dict[tuple[str, str], list[Symbol]] = defaultdict(list)

    def takes(self, symbol: Symbol) -> bool:
        """Whether this symbol, which no listing declares, is debris. Ask for a class before its members."""
        if not self._is_debris(symbol):
            return False
        if symbol.kind in CLASS_KINDS or symbol.kind == "enum":
            self._classes.add(symbol.name)
        self.note(symbol)
        return True

    def note(self, symbol: Symbol) -> None:
        """Remember a garbled row as a sign of the declarations that it mentions."""
        for word in {symbol.own_name, *_CALLED.findall(symbol.signature)}:
            self._rows[squeezed(symbol.scope), word].append(symbol)

    def _is_debris(self, symbol: Symbol) -> bool:
        if symbol.scope in self._classes:
            return True
        if symbol.kind in ("define", "enumvalue", "namespace") or not is_c_family(symbol.file or ""):
            return False
        scope, name = squeezed(symbol.scope), symbol.own_name
        if (scope, name) in self._annotations or is_unbalanced(symbol.signature):
            return True
        if symbol.kind == "variable":
            forward = _FORWARD_DECLARATION.fullmatch(symbol.signature)
            return (scope, name) in self._parameters or bool(forward and forward[1] in self._macros)
        if symbol.kind != "function" or name == split_scope(symbol.scope)[1].partition("<")[0]:
            return False
        lacks_type = all(map(is_macro_name, _words_before(symbol.signature, name)))
        return lacks_type and (name in self._macros or is_macro_name(name)) and symbol.signature[0] != "~"

    def lost(self, unmatched: list[Listed]) -> Iterator[tuple[Listed, Symbol, bool]]:
        """The declarations without a row that the debris stood for.

        With each comes a row of debris, and whether that is its very own, so that it has its description.
        """
        classes: dict[str, Symbol] = {}
        for entry in unmatched:
            declared, scope = entry.declared, squeezed(entry.declared.scope)
            row = classes.get(declared.scope)
            own_row = None
            if not row and (scope, split_scope(declared.name)[1]) in self._rows:
                row = own_row = self._own_row(declared)
            if not row and not declared.is_conditional:
                is_class = declared.kind in CLASS_KINDS or declared.kind == "enum"
                words = [word.partition("(")[0] for word in declared.annotations]
                macros = words if is_class else _macro_calls(declared)
                row = next((rows[0] for word in macros if (rows := self._rows.get((scope, word)))), None)
            if row:
                if declared.kind in CLASS_KINDS or declared.kind == "enum":
                    classes[declared.name] = row
                yield entry, row, row is own_row

    def _own_row(self, declared: Declared) -> Symbol | None:
        """The row that starts as this declaration does. Doxygen cuts it at a comma."""
        written = squeezed(declared.parameters or "")
        for row in self._rows[squeezed(declared.scope), split_scope(declared.name)[1]]:
            shown = squeezed(parameters_text(row.signature, declared.name))
            if shown and (written.startswith(shown) or (written and shown.startswith(written))):
                return row
        return None
