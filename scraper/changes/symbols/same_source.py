"""Checks in the source text that Doxygen shows whether the author changed a symbol, or only Doxygen did."""

from msgspec.structs import replace

from scraper.changes.rules.listings import ListedFile
from scraper.changes.rules.sides import Sides
from scraper.cxx.declared import Declared
from scraper.model.members import Member


def _files(old: Member | None, new: Member | None, sides: Sides) -> set[str | None]:
    """Return the old paths of the files that declare either symbol."""
    files = {sides.old.file_of(old)} if old else set()
    return files | ({sides.files.old_path(sides.new.file_of(new))} if new else set())


def is_caused_by_doxygen(old: Member | None, new: Member | None, sides: Sides) -> bool:
    """Tell whether a symbol seems added or removed only because of what Doxygen chose to list.

    The source code then has the symbol in both releases, or in neither.
    """
    return is_in_unchanged_code(old, new, sides) or (
        sides.is_by_other_doxygen and is_written_alike(old, new, sides)
    )


def is_in_unchanged_code(old: Member | None, new: Member | None, sides: Sides) -> bool:
    """Tell whether the files that declare these symbols have the same code in both releases.

    If no file is known for them, all the site's files must have the same code.
    """
    if not any(scopes.file_of(symbol) for scopes, symbol in ((sides.old, old), (sides.new, new)) if symbol):
        return sides.files.have_only_same_code
    files = _files(old, new, sides) - {None}
    return bool(files) and all(map(sides.files.has_same_code, files))


def is_written_alike(old: Member | None, new: Member | None, sides: Sides) -> bool:
    """Tell whether both releases' source declares a symbol in the same words, though other code differs."""
    symbols = [symbol for symbol in (old, new) if symbol]
    if any(sides.old.key_of(symbol) != sides.new.key_of(symbol) for symbol in symbols):
        return False  # A namespace around the symbol is inline on one side only.
    for file in _files(old, new, sides):
        before = sides.old.listings.listed(file)
        after = sides.files.new_listing(file)
        if not before or not after or not all(_is_alike(symbol, before, after) for symbol in symbols):
            return False
    return True


def _is_alike(symbol: Member, before: ListedFile, after: ListedFile) -> bool:
    was, now = before.declarations_of(symbol), after.declarations_of(symbol)
    if was or now:
        return _without_order(was) == _without_order(now)
    # The symbol is a macro, or Doxygen made it up or put it in another scope than the source does.
    name = symbol.own_name.partition("<")[0].strip(" ~")
    was, now = before.declarations_named(name), after.declarations_named(name)
    if was or now:
        return _without_order(was) == _without_order(now)
    return before.lines_with(name) == after.lines_with(name) and (
        symbol.kind != "define" or before.conditions == after.conditions
    )


def _without_order(declarations: list[Declared]) -> list[Declared]:
    return [replace(declared, follows=None) for declared in declarations]
