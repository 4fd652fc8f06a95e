"""Works out which part of a semantic version number the changes between two sites call on to be raised."""

from collections.abc import Iterable
from typing import get_args

from scraper.changes.header_folders import has_header_ending
from scraper.changes.records import Bump, Change
from scraper.changes.rules import additions, classes, functions, kept, specifiers, templates
from scraper.changes.source_files import SOURCE_FILE_ADDED

# Under these safe rules, callers get something new or are told to move on.
_FEATURES = {
    rule.id
    for rule in (
        *(additions.SYMBOL_ADDED, classes.BASE_ADDED, functions.DEFAULT_CHANGED, kept.DEPRECATED),
        *(specifiers.ACCESS_WIDENED, templates.TEMPLATE_WIDENED),
    )
}


def version_step(changes: Iterable[Change]) -> Bump:
    """Return the largest step that any of these changes calls for."""
    steps: tuple[Bump, ...] = get_args(Bump)
    return min(map(_step, changes), key=steps.index, default="none")


def is_to_api(change: Change) -> bool:
    """Tell whether a change is to what the public headers offer, and not to text, pictures or other files."""
    is_new_header = change.rule == SOURCE_FILE_ADDED.id and has_header_ending(change.name)
    return change.public and (change.is_to_symbol or change.level != "safe" or is_new_header)


def _step(change: Change) -> Bump:
    if not is_to_api(change):
        return "patch"
    if change.level == "breaking":
        return "major"
    is_feature = change.level == "risky" or not change.is_to_symbol or not _FEATURES.isdisjoint(change.rules)
    return "minor" if is_feature else "patch"
