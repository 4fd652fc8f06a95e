"""Tells whether one side may declare a symbol that it does not show, so that it was not added or removed."""

from scraper.changes.gaps import Gaps
from scraper.changes.rules.sides import Sides
from scraper.model.members import CLASS_KINDS, Symbol


def may_be_unseen_now(old: Symbol, sides: Sides) -> bool:
    """Tell whether the new side may still declare an old symbol that it does not show."""
    file = sides.old.file_of(old)
    path, gaps = sides.files.new_path(file), sides.new_gaps
    if _is_not_the_authors(old, file, sides) or _may_hide(old, path, sides.files.new_code, gaps):
        return True
    is_told = path in sides.files.new_code and not gaps.has_lost_code
    return gaps.exist and not is_told and _may_be_provided(old, sides)


def may_be_unseen_before(new: Symbol, sides: Sides) -> bool:
    """Tell whether the old side may already have declared a new symbol without showing it."""
    file = sides.new.file_of(new)
    path = sides.files.old_path(file)
    is_not_the_authors = (path or not file) and _is_not_the_authors(new, path, sides)
    return bool(is_not_the_authors) or _may_hide(new, path, sides.files.old_code, sides.old_gaps)


def is_read_otherwise(old_path: str | None, sides: Sides) -> bool:
    """Tell whether a file's code is unchanged, but only one side has the header with some macro in it."""
    return sides.files.has_same_code(old_path) and old_path in sides.unread.read_with_other_macros


def _is_not_the_authors(symbol: Symbol, old_path: str | None, sides: Sides) -> bool:
    """Tell whether only one side may have a symbol though the code that declares it is the same."""
    if symbol.is_listed:
        return is_read_otherwise(old_path, sides)
    gaps = sides.old_gaps, sides.new_gaps
    if any(side.has_listing_of(symbol) if symbol.file else side.has_lost_code for side in gaps):
        return True  # Doxygen may have made it up, which the lost listing would show.
    return sides.files.has_same_code(old_path) if old_path else sides.files.have_only_same_code


def _may_hide(symbol: Symbol, path: str | None, code: dict[str | None, str], gaps: Gaps) -> bool:
    """Tell whether a side may hide a symbol of the other. `path` is its file, and `code` the listing."""
    if path in code:
        return gaps.has_lost_code and gaps.may_hide(symbol)
    is_only_in_code = symbol.is_listed and symbol.shown is None
    lacks_listing = path is not None or (gaps.has_pages and not code and gaps.knows_whole_types)
    return (is_only_in_code and lacks_listing) or gaps.may_hide(symbol)


def _may_be_provided(old: Symbol, sides: Sides) -> bool:
    """Tell whether a base or an alias that would provide an old symbol may be on a page that is now lost."""
    gaps, scopes = sides.new_gaps, sides.new
    scope = scopes.scope_meant_by(sides.old.key(old.scope))
    holders = [ancestor.name for ancestor in scopes.ancestors(scope)]
    alias = scopes.type_named(scope)
    aliased = alias and alias.declaration.type
    if any(map(gaps.may_hide_class, [*holders, aliased.name] if aliased else holders)):
        return True
    classes = (s for s in (old, *sides.old.owners_of(old)) if s.kind in CLASS_KINDS)
    return any(
        sides.old.key_of(each) not in scopes.named and gaps.has_scope_of(each) and _lacks_listing(each, sides)
        for each in classes
    )


def _lacks_listing(old: Symbol, sides: Sides) -> bool:
    path = sides.files.new_path(old.file)
    return path is not None and path not in sides.files.new_code
