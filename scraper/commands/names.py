"""Finds the symbols and files that a user means by a name, for `history` and `show`."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from scraper.text import some_of

_INNERMOST_ARGUMENTS = re.compile(r"(?<=\w)(?<!operator)<[^<>]*>")
_ENUM = re.compile(r"\b\w++::(?=\w++$)")


def names_meant(given: str, names: Iterable[str], enum_values: Iterable[str]) -> set[str]:
    """Return those of the `names` that `given` stands for. A scope's name also stands for its members."""
    wanted = _as_wanted(given)
    found = next(filter(None, _readings(wanted, {name: name.replace(" ", "") for name in names})), None)
    # C and C++ spell the value of a plain enum without the enum's name.
    return found or {name for name in enum_values if f"::{_ENUM.sub('', name)}".endswith(f"::{wanted}")}


def _as_wanted(given: str) -> str:
    return given.replace(" ", "").replace("\\", "/").removeprefix("./")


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


def near_misses(given: str, names: Iterable[str]) -> str:
    """Return a "did you mean" clause with the nearest names, or an empty string if none is near."""
    from difflib import get_close_matches

    wanted = _as_wanted(given)
    depth = wanted.count("::") + 1
    by_ending: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        ending = "::".join(_without_arguments(name.replace(" ", "")).split("::")[-depth:]).rpartition("/")[2]
        by_ending.setdefault(ending.lower(), []).append(name)
    nearest = get_close_matches(wanted.lower().rpartition("/")[2], by_ending, n=5, cutoff=0.7)
    found = [name for ending in nearest for name in by_ending[ending]]
    return f"; did you mean {some_of(found, 5)}?" if found else ""
