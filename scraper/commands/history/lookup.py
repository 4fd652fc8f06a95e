"""Finds the symbols and files, each with its history, that match the name that a user gave to `history`."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from scraper.commands.history.records import Timeline
from scraper.errors import UsageError
from scraper.text import some_of

_INNERMOST_ARGUMENTS = re.compile(r"(?<=\w)(?<!operator)<[^<>]*>")
_ENUM = re.compile(r"\b\w++::(?=\w++$)")


def timelines_named(given: str, timelines: list[Timeline]) -> list[Timeline]:
    """Return the history of each symbol or file that matches a name, or raise `UsageError` with suggestions.

    A scope's name also matches its members, and a file's name matches its includes.
    """
    names = {name: name.replace(" ", "") for each in timelines for name in (each.name, *each.former_names)}
    wanted = given.replace(" ", "").replace("\\", "/").removeprefix("./")
    for found in _readings(wanted, names):
        if found:
            return [
                each for each in timelines if each.name in found or not found.isdisjoint(each.former_names)
            ]
    # C and C++ spell the value of a plain enum without the enum's name.
    values = (each for each in timelines if each.kind == "enumvalue")
    if spelt := [each for each in values if f"::{_ENUM.sub('', each.name)}".endswith(f"::{wanted}")]:
        return spelt
    raise UsageError(f"no release has anything named {given!r}{_suggestions(wanted, names)}")


def _readings(wanted: str, names: dict[str, str]) -> Iterator[set[str]]:
    """Yield the sets of names that `wanted` could mean: as a full name, as a name's end, and as a glob."""
    if wanted == "*":
        yield set(names)
    wanted = wanted.removeprefix("::")
    if not wanted.endswith("operator()"):
        wanted = re.sub(r"\([^()]*\)(?:const)?$", "", wanted)
    last_word = _without_arguments(wanted).rpartition("::")[2]
    near = {
        name: (f"{text}::", f"{_without_arguments(text)}::")
        for name, text in names.items()
        if last_word in text
    }
    yield {name for name, texts in near.items() if any(text.startswith(f"{wanted}::") for text in texts)}
    yield {
        name
        for name, texts in near.items()
        if any(f"::{wanted}::" in text or text.endswith(f"/{wanted}::") for text in texts)
    }
    globs = wanted, f"*::{wanted}", f"*/{wanted}"
    yield {name for name, text in names.items() if any(fnmatchcase(text, glob) for glob in globs)}


def _without_arguments(name: str) -> str:
    """Return a name without its template arguments, such as `Box::size` for `Box<T>::size`."""
    count = name.count("<")
    while count:
        name, count = _INNERMOST_ARGUMENTS.subn("", name)
    return name


def _suggestions(wanted: str, names: dict[str, str]) -> str:
    """Return a "did you mean" clause with the nearest names, or an empty string if none is near."""
    from difflib import get_close_matches

    depth = wanted.count("::") + 1
    by_ending: dict[str, list[str]] = {}
    for name, text in names.items():
        ending = "::".join(_without_arguments(text).split("::")[-depth:]).rpartition("/")[2]
        by_ending.setdefault(ending.lower(), []).append(name)
    nearest = get_close_matches(wanted.lower().rpartition("/")[2], by_ending, n=5, cutoff=0.7)
    found = [name for ending in nearest for name in by_ending[ending]]
    return f"; did you mean {some_of(found, 5)}?" if found else ""
