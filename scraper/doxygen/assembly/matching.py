"""Finds, for each symbol of the tables, its declaration in the listings."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from scraper.cxx.declared import Declared
from scraper.cxx.parameters import Parameters, parameters_in
from scraper.cxx.spacing import squeezed
from scraper.model.qualified import qualified, split_scope
from scraper.model.sourcefiles import is_translation_unit
from scraper.model.symbols import CLASS_KINDS, Symbol

# Doxygen may take a function for a variable, and it gives `interface` for a class.
_FAMILIES = {"variable": "function", **dict.fromkeys(CLASS_KINDS, "class")}


class Listed(NamedTuple):
    """A declaration, and the file whose listing has it."""

    file: str
    declared: Declared


def parameters_text(signature: str, name: str) -> str:
    """A function's signature from its parameter list on. `name` may be qualified."""
    own_name = split_scope(name)[1]
    start = signature.find(f"{own_name}(")
    return signature[start + len(own_name) :] if start >= 0 else ""


def _parameters(item: Symbol | Declared) -> Parameters:
    return parameters_in(parameters_text(item.signature, item.name))


# Overloads are paired by the first of these on which they agree.
_LIKENESSES: tuple[Callable[[Symbol | Declared], Hashable], ...] = (
    lambda item: squeezed(item.signature),
    lambda item: squeezed(parameters_text(item.signature, item.name)),
    lambda item: (_parameters(item).types, _parameters(item).qualifiers),
    lambda item: _parameters(item).types,
    lambda item: len(_parameters(item).types),
)


def matches(symbols: list[Symbol], listed: list[Listed]) -> dict[int, Listed]:
    """The declaration of each symbol that has one, by the symbol's index."""
    by_own_name = defaultdict(list)
    for entry in listed:
        for name in filter(None, (split_scope(entry.declared.name)[1], entry.declared.alias)):
            by_own_name[squeezed(name), _FAMILIES.get(entry.declared.kind, entry.declared.kind)].append(entry)
    by_name = defaultdict(list)
    for (own_name, family), entries in by_own_name.items():
        for entry in entries:
            by_name[squeezed(qualified(entry.declared.scope, own_name)), family].append(entry)
    groups = defaultdict(list)
    for index, symbol in enumerate(symbols):
        groups[squeezed(symbol.name), _FAMILIES.get(symbol.kind, symbol.kind), symbol.file].append(index)
    found: dict[int, Listed] = {}
    for (name, family, file), indexes in groups.items():
        symbol = symbols[indexes[0]]
        candidates = by_name.get((name, family)) or [
            entry
            for entry in by_own_name.get((squeezed(symbol.own_name), family), ())
            if entry.file == file and _is_within(entry.declared.scope, symbol.scope)
        ]
        if candidates:
            found |= _in_group({index: symbols[index] for index in indexes}, candidates, file)
    return found


def _is_within(written: str, shown: str) -> bool:
    """Whether the scopes agree but for namespaces that a macro opens or names, or that have no name."""
    remaining = iter(squeezed(shown).split("::"))
    return all(part in remaining for part in squeezed(written).split("::") if part and not part.isupper())


def _in_group(symbols: dict[int, Symbol], candidates: list[Listed], file: str | None) -> dict[int, Listed]:
    """Pair the overloads of one name in one file. A header's declaration goes before a definition."""
    own = [entry for entry in candidates if entry.file == file]
    in_headers = [entry for entry in candidates if not is_translation_unit(entry.file)]
    if len(symbols) == 1 and len(candidates) == 1 and (own or not file):
        return dict.fromkeys(symbols, candidates[0])
    found: dict[int, Listed] = {}
    first = next(iter(symbols.values()))
    if is_translation_unit(file) and first.kind in ("function", "variable"):
        shared = {index: symbol for index, symbol in symbols.items() if "static " not in symbol.signature}
        found |= _paired(
            shared, [entry for entry in in_headers if not entry.declared.has_body], _LIKENESSES[:3]
        )
    for entries in (own, in_headers) if file else (in_headers, candidates):
        left = {index: symbol for index, symbol in symbols.items() if index not in found}
        if entries is own and len(left) == len(own) == 1:
            found |= dict.fromkeys(left, own[0])
        elif entries is own or not is_translation_unit(file):
            taken = {id(entry) for entry in found.values()}
            found |= _paired(left, [entry for entry in entries if id(entry) not in taken], _LIKENESSES)
    return found


def _paired(
    symbols: dict[int, Symbol],
    entries: list[Listed],
    likenesses: Iterable[Callable[[Symbol | Declared], Hashable]],
) -> dict[int, Listed]:
    found: dict[int, Listed] = {}
    entries = sorted(entries, key=lambda entry: entry.declared.is_conditional)
    for likeness in likenesses:
        if len(found) == len(symbols) or not entries:
            break
        waiting = defaultdict(list)
        for entry in reversed(entries):
            waiting[likeness(entry.declared)].append(entry)
        for index, symbol in symbols.items():
            if index not in found and (alike := waiting.get(likeness(symbol))):
                found[index] = alike.pop()
        entries = [entry for alike in waiting.values() for entry in reversed(alike)]
    return found
