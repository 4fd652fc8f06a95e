"""Tells the differences in symbols that Doxygen made from those that the author did, by the listings."""

from msgspec.structs import replace

from scraper.changes.rules.listings import ListedFile
from scraper.changes.rules.sides import Sides
from scraper.cxx.declared import Declared
from scraper.model.members import Member


def _files(old: Member | None, new: Member | None, sides: Sides) -> set[str | None]:
    """The old paths of the files that declare either."""
    files = {sides.old.file_of(old)} if old else set()
    return files | ({sides.files.old_path(sides.new.file_of(new))} if new else set())


def is_generators_doing(old: Member | None, new: Member | None, sides: Sides) -> bool:
    """Whether a symbol that only one side lists is in the source of both, or of neither."""
    return is_in_unchanged_code(old, new, sides) or (
        sides.is_by_other_doxygen and is_written_alike(old, new, sides)
    )


def is_in_unchanged_code(old: Member | None, new: Member | None, sides: Sides) -> bool:
    """Whether it is declared in files with the same code on both sides. With no file, all must be such."""
    if not any(scopes.file_of(symbol) for scopes, symbol in ((sides.old, old), (sides.new, new)) if symbol):
        return sides.files.have_only_same_code
    files = _files(old, new, sides) - {None}
    return bool(files) and all(map(sides.files.has_same_code, files))


def is_written_alike(old: Member | None, new: Member | None, sides: Sides) -> bool:
    """Whether the listings of both sides declare the name in the same words, though other code differs."""
    symbols = [symbol for symbol in (old, new) if symbol]
    if any(sides.old.key_of(symbol) != sides.new.key_of(symbol) for symbol in symbols):
        return False  # A namespace around it is no longer inline.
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
    # Doxygen has it in another scope than the source, or made it up, or it is a macro.
    name = symbol.own_name.partition("<")[0].strip(" ~")
    was, now = before.declarations_named(name), after.declarations_named(name)
    if was or now:
        return _without_order(was) == _without_order(now)
    return before.lines_with(name) == after.lines_with(name) and (
        symbol.kind != "define" or before.conditions == after.conditions
    )


def _without_order(declarations: list[Declared]) -> list[Declared]:
    return [replace(declared, follows=None) for declared in declarations]
