"""Which changes concern the reader: those to the public API, less those that are ignored or not used."""

import re
from collections.abc import Collection, Container
from fnmatch import fnmatchcase

from scraper.config.settings import IgnoreSettings
from scraper.model.changes import Change
from scraper.model.qualified import split_scope
from scraper.model.sourcefiles import is_translation_unit
from scraper.text import matches_any

_FIRST_WORD = re.compile(r"\w+")
_DECLARED_NAME = re.compile(r"(\w+)\s*(?:[(=\[{]|$)")


def is_public(file: str | None, globs: Collection[str]) -> bool:
    """Without globs, every header is. So is what has no known file, or a break could pass unseen."""
    if file is None:
        return True
    return matches_any(file, globs) if globs else not is_translation_unit(file)


def mark_public(change: Change, globs: Collection[str]) -> None:
    change.public = is_public(change.file, globs)
    change.breaking &= change.public


def is_ignored(change: Change, ignore: IgnoreSettings) -> bool:
    """A name stands for all that is in its scope too."""
    return change.rule in ignore.rules or any(
        fnmatchcase(change.name, glob) or fnmatchcase(change.name, f"{glob}::*") for glob in ignore.names
    )


def is_used(change: Change, mentioned: Container[str]) -> bool:
    """Whether sources that mention just these identifiers and header names could notice the change."""
    if change.subject not in ("class", "member"):
        return change.name.rpartition("/")[2] in mentioned or _own_word(change.name) in mentioned
    scope, own_name = split_scope(change.name)
    # Nobody spells out an operator, a method that did not exist, or the fields that braces fill in order.
    is_unspoken = own_name.startswith("operator") or change.change == "added" or change.level == "risky"
    return (
        _own_word(change.name) in mentioned
        or (is_unspoken and change.level != "safe" and (not scope or _own_word(scope) in mentioned))
        or (change.change == "removed" and any(_declared(text) in mentioned for text in change.members))
    )


def _own_word(name: str) -> str:
    """`Box` for `a::Box< T >` and for `a::Box::~Box`."""
    own_name = split_scope(name)[1]
    found = _FIRST_WORD.search(own_name)
    return found[0] if found and found[0] != "operator" and " " not in own_name.partition("<")[0] else ""


def _declared(signature: str) -> str:
    found = _DECLARED_NAME.search(signature)
    return found[1] if found else ""
