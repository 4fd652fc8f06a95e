"""Finds the declarations that read as before but may mean something else, since a name in them changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from scraper.changes.rules.sides import Sides
from scraper.changes.symbols.overloads import form_of
from scraper.changes.symbols.pairs import SymbolPairs
from scraper.model.members import Symbol
from scraper.model.sourcefiles import is_translation_unit

_NAMELESS_IN_TYPES = ("function", "friend", "guide")


class ChangedNames:
    """The unqualified names of the types, constants and macros that came, went or changed, at any remove."""

    def __init__(self, paired: SymbolPairs, sides: Sides) -> None:
        changed = [
            old for old, new in paired.kept if (form_of(old), old.follows) != (form_of(new), new.follows)
        ]
        changed += (symbol for group in (*paired.removed, *paired.added) for symbol in group)
        self._names = {symbol.own_name for symbol in _nameable(changed)}
        users = defaultdict(list)
        for symbol in _nameable(sides.new.symbols) if self._names else ():
            words = (
                *symbol.declaration.value,
                *(_words_in_types(symbol) if symbol.kind == "typedef" else ()),
            )
            for word in (symbol.follows,) if symbol.kind == "enumvalue" and not words else words:
                users[word].append(symbol.own_name)
        waiting = list(self._names)
        for name in waiting:
            more = set(users.pop(name, ())) - self._names
            self._names |= more
            waiting += more

    def are_in(self, symbol: Symbol) -> bool:
        """Tell whether a header's declaration has one of the names in its types, its width or its number."""
        if not self._names or is_translation_unit(symbol.file):
            return False
        value = symbol.declaration.value if symbol.kind == "enumvalue" else ()
        return not self._names.isdisjoint((*value, *symbol.declaration.width, *_words_in_types(symbol)))


def _nameable(symbols: Iterable[Symbol]) -> Iterator[Symbol]:
    return (s for s in symbols if s.kind not in _NAMELESS_IN_TYPES and not is_translation_unit(s.file))


def _words_in_types(symbol: Symbol) -> Iterator[str]:
    for whole in symbol.declaration.types:
        for each in whole.walk():
            yield from each.name.split(" " if each.form == "value" else "::")
