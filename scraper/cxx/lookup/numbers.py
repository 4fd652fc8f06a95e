"""Works out the values of a site's enums and integer constants, through its macros and other constants."""

from scraper.cxx.expressions import Number, value_of
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.preprocessing.macros import Expander, Macro
from scraper.model.declaration import Tokens
from scraper.model.members import Symbol
from scraper.model.sourcefiles import is_translation_unit


class Numbers:
    """The constants of one site. Each method returns None for a value that the site does not tell."""

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._known: dict[Symbol, Number] = {}

    def of_expression(self, tokens: Tokens, scope: str) -> Number:
        """Return the value of an expression that is written in the scope with this key."""
        return value_of(self.expanded(tokens), lambda name: self._of_name(name, scope))

    def expanded(self, tokens: Tokens) -> Tokens:
        """Return these tokens with the site's macros expanded."""
        return tuple(map(str, Expander(self._macro).all_of(tokens)))

    def of_symbol(self, symbol: Symbol) -> Number:
        """Return the number of an enum's value, a constant or a macro."""
        chain = []  # These are the values before it that have no number of their own.
        while symbol not in self._known:
            self._known[symbol] = None
            scope = self._scopes.key(symbol.scope)
            if value := symbol.declaration.value:
                self._known[symbol] = self.of_expression(value, scope)
            elif symbol.kind == "enumvalue" and symbol.follows == "":
                self._known[symbol] = 0
            elif symbol.kind == "enumvalue" and (
                before := self._scopes.declared_in(scope, symbol.follows or "")
            ):
                chain.append(symbol)
                symbol = before[0]
        number = self._known[symbol]
        for later in reversed(chain):
            self._known[later] = number = None if number is None else number + 1
        return number

    def _macro(self, name: str) -> Macro | None:
        for symbol in self._scopes.named.get(name, ()):
            if symbol.kind == "define" and not is_translation_unit(symbol.file):
                parameters = symbol.declaration.parameters
                names = None if parameters is None else tuple(parameter.name for parameter in parameters)
                return Macro(name, names, symbol.declaration.value)
        return None

    def _of_name(self, name: str, scope: str) -> Number:
        found = self._scopes.named.get(self._scopes.find(name, scope) or "")
        return self.of_symbol(found[0]) if found and _is_constant(found[0]) else None


def _is_constant(symbol: Symbol) -> bool:
    declared, specifiers = symbol.declaration.type, symbol.declaration.specifiers
    is_fixed = "constexpr" in specifiers or bool(declared and declared.const)
    return symbol.kind == "enumvalue" or (symbol.kind == "variable" and is_fixed)
