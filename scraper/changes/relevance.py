"""Decides which changes concern the reader: whether each is public, ignored, or used by the reader's code."""

from collections.abc import Container
from fnmatch import fnmatchcase

from scraper.changes.public_files import PublicFiles
from scraper.changes.records import Change
from scraper.config.settings import IgnoreSettings
from scraper.cxx.lexing import outermost, tokens_of
from scraper.cxx.qualified_names import bare_name, split_scope


def mark_public(change: Change, public: PublicFiles) -> None:
    """Set a change's `public`. A change that is not public is never `breaking`."""
    # The same edit in several files is public if any of them is.
    files = [change.file, *(change.also if change.file == change.name else ())]
    change.public = any(file in public for file in files)
    change.breaking &= change.public


def is_ignored(change: Change, ignore: IgnoreSettings) -> bool:
    """Tell whether the settings ignore all of a change's rules, or all of its names.

    A glob that matches a class or a namespace also matches everything in it.
    """
    globs = [*ignore.names, *(f"{glob}::*" for glob in ignore.names)]
    return set(change.rules) <= set(ignore.rules) or all(
        any(fnmatchcase(name, glob) for glob in globs) for name in (change.name, *change.also)
    )


def is_used(change: Change, mentioned: Container[str]) -> bool:
    """Tell whether a change could affect a user's code, given the identifiers and headers that it names."""
    if not change.is_to_symbol:
        names = (change.name, *change.also)
        return any(name.rpartition("/")[2] in mentioned or _own_word(name) in mentioned for name in names)
    scope, own_name = split_scope(change.name)
    # Nobody spells out an operator, a method that did not exist, or the fields that braces fill in order.
    is_used_without_name = (
        own_name.startswith("operator") or change.change == "added" or change.level == "risky"
    )
    return (
        _own_word(change.name) in mentioned
        or (is_used_without_name and change.level != "safe" and (not scope or _own_word(scope) in mentioned))
        or (change.change == "removed" and any(_declared(text) in mentioned for text in change.members))
    )


def _own_word(name: str) -> str:
    """Return the identifier that code must spell to use a name: `Box` for `a::Box< T >` or `a::Box::~Box`."""
    word = bare_name(name).removeprefix("~")
    return word if word.isidentifier() and word != "operator" else ""


def _declared(signature: str) -> str:
    """Return the name that a signature declares.

    The name stands before the parameters, the size, the width or the value, or in `(*name)`.
    """
    tokens = (*tokens_of(signature), "=")
    end = next((place for place, token in outermost(tokens) if token in ("(", "[", "{", ":", "=")), 0)
    return tokens[end + 2] if tokens[end : end + 2] == ("(", "*") else tokens[end - 1]
