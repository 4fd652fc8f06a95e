"""Merges the declarations that declare one thing again, such as a function's prototype and its definition."""

from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from scraper.cxx.lookup.meanings import Meanings, is_same_type, without_scopes
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.preprocessing.condition_texts import either
from scraper.grouping import grouped
from scraper.model.declaration import Declaration, Type
from scraper.model.members import CLASS_KINDS, TAG_KINDS, Symbol
from scraper.model.sourcefiles import is_translation_unit

# A later declaration may add these to the first one.
_ADDED_SPECIFIERS = frozenset({"defined", "inline"})
_QUALIFIERS = frozenset({"const", "volatile", "&", "&&", "deleted"})
_MOST_COMPARED = 8


def merged(symbols: list[Symbol]) -> list[Symbol]:
    """Return one symbol for each thing that these symbols of a site declare.

    Declarations that differ in substance, as they may in two branches of an `#if`, stay apart. So do the
    definitions of a macro, and the forward declarations in different headers.
    """
    scopes = Scopes(symbols)
    meanings = Meanings(scopes)
    namespaces = grouped((symbol for symbol in symbols if symbol.kind == "namespace"), lambda s: s.name)
    result = [_merged_namespace(same) for same in namespaces.values()]
    for key, same in scopes.named.items():
        forwards = scopes.forwards.get(key) or scopes.forwards.get(
            key.partition("<")[0] if key[-1] == ">" else ""
        )
        if forwards and (access := forwards[0].access) != "public":
            # A nested class that is defined outside its class has the access of its declaration inside.
            same = [replace(s, access=access) if s.kind in TAG_KINDS else s for s in same]
        result += same if len(same) == 1 else map(_merged_group, _groups(same, meanings))
    for same in scopes.forwards.values():
        in_headers = (symbol for symbol in same if not is_translation_unit(symbol.file))
        result += (first for first, *_ in grouped(in_headers, lambda symbol: symbol.file).values())
    return result


def _merged_namespace(same: list[Symbol]) -> Symbol:
    """Return a namespace as its first header opens it. It is inline if any of its parts says so."""
    first = min(same, key=lambda s: ("inline" not in s.declaration.specifiers, is_translation_unit(s.file)))
    declaration = first.declaration._replace(condition=(), is_usual=True, attributes=(), macros=())
    deprecated = next((symbol.deprecated for symbol in same if symbol.deprecated is not None), None)
    return replace(first, declaration=declaration, deprecated=deprecated)


def _groups(namesakes: list[Symbol], meanings: Meanings) -> Iterator[list[Symbol]]:
    """Sort the symbols of one name into groups that each declare one thing."""
    first = namesakes[0]
    is_in_one_place = len({(symbol.file, symbol.declaration.condition) for symbol in namesakes}) == 1
    if is_in_one_place and meanings.scopes.owner_of(first):  # A class declares no member twice.
        yield from ([symbol] for symbol in namesakes)
        return
    for alike in grouped(namesakes, lambda symbol: _outline(symbol, meanings)).values():
        groups: list[list[Symbol]] = []
        for symbol in alike:
            others = (g for g in groups[:_MOST_COMPARED] if _have_same_types(g[0], symbol, meanings))
            if group := next(others, None):
                group.append(symbol)
            else:
                groups.append([symbol])
        yield from groups


def _outline(symbol: Symbol, meanings: Meanings) -> Hashable:
    """Return what all declarations of one thing agree on, without the scopes of the types in them."""
    if symbol.kind == "define":
        return id(symbol)
    meant = meanings.of(symbol)
    has_linkage = symbol.kind in ("function", "variable") and "static" not in meant.specifiers
    is_local = is_translation_unit(symbol.file) and not has_linkage
    has_own_value = symbol.kind != "variable" or (meant.condition and not is_translation_unit(symbol.file))
    return (
        "class" if symbol.kind in CLASS_KINDS else symbol.kind,
        symbol.access,
        symbol.file if is_local else None,
        meant.specifiers & _QUALIFIERS,
        () if symbol.kind == "typedef" else tuple(map(without_scopes, _telling_types(symbol, meant))),
        len(meant.template or ()),
        meant.constraints,
        tuple(
            parameter.default for parameter in meant.template or () if "enable_if" in str(parameter.default)
        ),
        meant.value if has_own_value else (),
        meant.holder,
    )


def _telling_types(symbol: Symbol, meant: Declaration) -> list[Type]:
    """Return the types that tell two declarations apart. An array's size may be left to the definition."""
    is_array = symbol.kind == "variable" and meant.type and meant.type.form == "[]"
    return [meant.type.parts[0]] if meant.type and is_array else meant.types


def _have_same_types(one: Symbol, other: Symbol, meanings: Meanings) -> bool:
    return all(map(is_same_type, *(_telling_types(symbol, meanings.of(symbol)) for symbol in (one, other))))


def _merged_group(same: list[Symbol]) -> Symbol:
    """Return the first declaration, with what the others in headers add to it."""
    first, *others = [symbol for symbol in same if not is_translation_unit(symbol.file)] or same
    if not others:
        return first
    declarations = [symbol.declaration for symbol in sorted((first, *others), key=lambda s: (s.file, s.line))]
    added = _ADDED_SPECIFIERS.intersection(word for each in declarations for word in each.specifiers)
    parameters = first.declaration.parameters and tuple(
        versions[0]._replace(default=next((each.default for each in versions if each.default), ()))
        for versions in zip(*(s.declaration.parameters or () for s in (first, *others)), strict=False)
    )
    declaration = first.declaration._replace(
        parameters=parameters,
        specifiers=first.declaration.specifiers | added,
        attributes=tuple(sorted({mark for each in declarations if each.is_usual for mark in each.attributes}))
        or first.declaration.attributes,
        condition=either(each.condition for each in declarations),
    )
    return replace(
        first,
        declaration=declaration,
        specifiers=tuple(sorted({*(first.specifiers or ()), *added - {"defined"}})),
        deprecated=next((s.deprecated for s in (first, *others) if s.deprecated is not None), None),
        also_in=tuple(sorted({symbol.file for symbol in others if symbol.file} - {first.file})),
    )
