"""Joins what a site's source code declares with what its pages say about it.

Where the site shows a file's code, that code says what the file declares, and the rows of the pages' tables
only add a place and a description. For any other file the rows stand in.
"""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.parsing.reader import Reading
from scraper.cxx.parsing.statements import SHOWN_SPECIFIERS
from scraper.cxx.redeclarations import merged
from scraper.cxx.signatures import symbol_in_row
from scraper.cxx.spacing import squeezed
from scraper.cxx.words import looks_like_macro
from scraper.doxygen.assembly.base_classes import with_qualified_bases
from scraper.doxygen.assembly.matching import Match, matches
from scraper.grouping import grouped
from scraper.model.members import TAG_KINDS, Member, Symbol, UnreadCode
from scraper.model.sourcefiles import is_translation_unit

# The code settles these specifiers, and Doxygen's labels for them may be wrong. Other labels are kept.
_FROM_CODE = SHOWN_SPECIFIERS - {"inline", "virtual"}
_WORD = re.compile(r"[^\W\d]\w*+")


def symbols_of(
    rows: list[Member], readings: Mapping[str, Reading], listings: Mapping[str, str]
) -> list[Symbol]:
    """Return all that one site declares. `readings` and `listings` have each file's code and its page.

    A `using` in a file such as a `.cpp` is left out, since it holds for no other file.
    """
    listed = Scopes(
        merged(
            [replace(s, file=file, page=listings[file]) for file in readings for s in readings[file].symbols]
        )
    )
    found = grouped(matches(rows, listed), lambda match: id(match.symbol))
    matched = {id(match.row) for same in found.values() for match in same}
    spare = [row for row in rows if id(row) not in matched]
    misread = _by_misread_rows(spare, [s for s in listed.symbols if id(s) not in found], listed)
    symbols = [
        _described(symbol, found[id(symbol)]) if id(symbol) in found else misread.get(id(symbol), symbol)
        for symbol in listed.symbols
    ]
    symbols += _stand_ins(spare, listed, readings)
    needed = [s for s in symbols if s.documented or s.kind != "using" or not is_translation_unit(s.file)]
    return with_qualified_bases(needed)


def _described(symbol: Symbol, found: list[Match]) -> Symbol:
    """Return a declaration with the place of its best row, and with the first description among its rows."""
    found.sort(key=lambda match: (is_translation_unit(match.row.file), not match.row.doc, match.doubt))
    row = found[0].row
    described = next((match.row for match in found if match.row.doc), row)
    messages = [each.deprecated for each in (*(match.row for match in found), symbol)]
    labels = set(row.specifiers or ()) - _FROM_CODE
    return replace(
        symbol,
        page=row.page,
        anchor=row.anchor,
        brief=described.brief,
        doc=described.doc,
        specifiers=tuple(sorted(labels.union(symbol.specifiers or ()))) if labels else symbol.specifiers,
        deprecated=next(filter(None, messages), "" if "" in messages else None),
        documented=True,
        shown=row.signature if row.signature != symbol.signature else "",
    )


def _by_misread_rows(rows: list[Member], symbols: list[Symbol], listed: Scopes) -> dict[int, Symbol]:
    """Give declarations the place of a row that Doxygen named after a macro in them, and return them by id.

    Outside a class, Doxygen makes one row of all the functions that start with the same macro call. So there
    the row's description counts only if no other function of the file lacks a row, and its deprecation never.
    """
    waiting = grouped((s for s in symbols if s.kind != "define"), lambda s: (listed.key(s.scope), s.own_name))
    functions = grouped((s for s in symbols if s.kind == "function"), lambda symbol: symbol.file)
    found: dict[int, Symbol] = {}
    for row in rows:
        scope, signature = listed.key(row.scope), squeezed(row.signature)
        named = (s for word in _WORD.findall(row.signature) for s in waiting.get((scope, word), ()))
        fitting = (s for s in named if id(s) not in found and _is_start_of(signature, s, row))
        if symbol := next(fitting, None):
            found[id(symbol)] = placed = replace(symbol, page=row.page, anchor=row.anchor, documented=True)
            if listed.owner_of(symbol) or len(functions[symbol.file]) < 2:
                deprecated = (listed.owner_of(symbol) and row.deprecated) or symbol.deprecated
                found[id(symbol)] = replace(placed, brief=row.brief, doc=row.doc, deprecated=deprecated)
    return found


def _is_start_of(shown: str, symbol: Symbol, row: Member) -> bool:
    """Tell whether a row's signature has the symbol's name, followed by its parameters or by a macro."""
    after, written = (
        text.partition(f"{symbol.own_name}(")[2] for text in (shown, squeezed(symbol.signature))
    )
    if after and written:
        return written.startswith(after) or after.startswith(written.partition(")")[0] + ")")
    return f"{symbol.own_name}{row.own_name}" in shown and row.own_name.isupper()


def _stand_ins(rows: list[Member], listed: Scopes, readings: Mapping[str, Reading]) -> Iterator[Symbol]:
    """Yield a symbol for each row whose file has no listing, or whose code there could not be read."""
    unread = {file: _Unread(reading.unread, listed) for file, reading in readings.items() if reading.unread}
    kept: dict[str, bool] = {}  # This says for each class, by name, whether its row stands in.
    symbols: list[Symbol] = []
    for row in sorted(rows, key=lambda row: (row.kind == "namespace", len(row.name))):
        if row.kind == "namespace":
            is_wanted = not readings or any(f"{s.scope}::".startswith(f"{row.name}::") for s in symbols)
        elif row.scope in kept:
            is_wanted = kept[row.scope]
        elif row.file in readings:
            is_wanted = row.file in unread and unread[row.file].may_declare(row)
        else:
            is_wanted = bool(row.file) or not _is_covered(row, listed, readings)
        symbol = symbol_in_row(row) if is_wanted else None
        if row.kind in TAG_KINDS:
            kept[row.name] = bool(symbol) or kept.get(row.name, False)
        if symbol and not (row.file in readings and symbol.name != row.name):
            symbols.append(symbol)
    return _without_twins(symbols)


def _is_covered(row: Member, listed: Scopes, readings: Mapping[str, Reading]) -> bool:
    """Tell whether a row that names no file only repeats or misreads something that the listings declare."""
    owner = listed.type_named(listed.key(row.scope))
    return bool(readings) and bool(owner or listed.by_own_name.get(row.own_name))


class _Unread:
    """The code of one file that could not be read, and that Doxygen may have understood."""

    def __init__(self, pieces: list[UnreadCode], listed: Scopes) -> None:
        self._listed = listed
        code = [
            piece for piece in pieces if piece.tokens[:1] != ("#",) and "static_assert" not in piece.tokens
        ]
        self._names = {(listed.key(piece.scope), token) for piece in code for token in piece.tokens[1:]}
        includes = (piece for piece in pieces if piece.tokens[:2] == ("#", "include"))
        self._with_includes = {key for piece in includes if listed.type_named(key := listed.key(piece.scope))}

    def may_declare(self, row: Member) -> bool:
        scope = self._listed.key(row.scope)
        if (
            self._listed.offered_by(scope, row.own_name)
            or row.kind == "define"
            or (looks_like_macro(row.own_name) and row.kind != "enumvalue")
        ):
            return False
        return (scope, row.own_name) in self._names or scope in self._with_includes


def _without_twins(symbols: list[Symbol]) -> Iterator[Symbol]:
    """Merge the rows that stand for one declaration, such as those of a prototype and of its definition."""
    described = grouped((s for s in symbols if s.doc), lambda symbol: (symbol.name, symbol.kind))
    kept = merged(symbols)
    places = {(symbol.page, symbol.anchor) for symbol in kept}
    for symbol in kept:
        count = len(symbol.declaration.parameters or ())
        others = (s for s in described[symbol.name, symbol.kind] if (s.page, s.anchor) not in places)
        twin = (
            None
            if symbol.doc
            else next((s for s in others if len(s.declaration.parameters or ()) == count), None)
        )
        yield replace(symbol, brief=twin.brief, doc=twin.doc) if twin else symbol
