"""Indexes the old version of a library by the words with which code can use its declarations."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.qualified_names import bare_name
from scraper.grouping import grouped
from scraper.model.members import CLASS_KINDS, Symbol
from scraper.model.sourcefiles import is_translation_unit

# The language and the standard library use members and functions of these names without the caller's saying.
_UNSPOKEN = frozenset(
    name
    for names in (
        "begin end cbegin cend rbegin rend size data empty get swap push_back push_front insert what",
        "lock unlock try_lock lock_shared unlock_shared allocate deallocate min max now type value",
        "value_type difference_type size_type reference const_reference pointer iterator const_iterator",
        "iterator_category element_type result_type is_transparent make_error_code make_error_condition",
        "promise_type await_ready await_suspend await_resume",
    )
    for name in names.split()
)


class Library:
    """The declarations in the old version's headers, indexed once for all units."""

    def __init__(self, scopes: Scopes) -> None:
        symbols = [s for s in scopes.symbols if s.kind != "namespace" and not is_translation_unit(s.file)]
        self.by_name = grouped(symbols, word_of)
        self._names = sorted(self.by_name)
        classes = (symbol for symbol in symbols if symbol.kind in CLASS_KINDS)
        self.specializations = grouped(classes, lambda s: (scopes.key(s.scope), word_of(s)))
        # These are the operators and the specializations that each type brings into play, by its key.
        self.tied_to: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in symbols:
            if is_unspoken(symbol) and (symbol.kind == "friend" or not scopes.owner_of(symbol)):
                for key in operand_keys(symbol, scopes) or [""]:
                    self.tied_to[key].append(symbol)

    def names_made_of(self, pieces: set[str]) -> Iterator[tuple[str, list[str]]]:
        """Yield each declared name that several of these pieces make up, with those pieces."""
        names = self._names

        def first_from(start: str) -> str:
            at = bisect_left(names, start)
            return names[at] if at < len(names) and names[at].startswith(start) else ""

        ordered = sorted(pieces)
        starts = {piece: [piece] for piece in ordered if first_from(piece)}
        waiting = list(starts)
        for start in waiting:
            for word, piece in ((start + piece, piece) for piece in ordered):
                if word not in starts and (name := first_from(word)):
                    starts[word] = [*starts[start], piece]
                    waiting.append(word)
                    if name == word:
                        yield name, starts[word]


def word_of(symbol: Symbol) -> str:
    """Return the word that code spells to use a symbol: `Box` for `a::Box< T >`."""
    return symbol.own_name if symbol.own_name.startswith("operator") else bare_name(symbol.own_name)


def is_unspoken(symbol: Symbol) -> bool:
    """Tell whether code can use a symbol without its name, as it does an operator or `std::hash<A>`."""
    word = word_of(symbol)
    is_operator = word.startswith("operator") and not word.isidentifier()
    return is_operator or word in _UNSPOKEN or bool(symbol.declaration.arguments) or symbol.name.endswith(">")


def operand_keys(symbol: Symbol, scopes: Scopes) -> list[str]:
    """Return the keys of the site's types that a function takes, or that a specialization is for."""
    declaration, scope = symbol.declaration, scopes.key(symbol.scope)
    types = [*(parameter.type for parameter in declaration.parameters or ()), *declaration.arguments]
    keys = (scopes.find(each.name, scope) for whole in types for each in whole.walk() if each.form == "name")
    return [scopes.behind_aliases(key) for key in keys if key]
