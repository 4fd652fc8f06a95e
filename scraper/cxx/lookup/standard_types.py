"""Gives one spelling to the types of the standard library that have several."""

import re

from scraper.model.declaration import Type

_FROM_C = re.compile(
    r"^(?:::)?(?:std::(?=\w+_t$|FILE$|va_list$)(?!\w+_\w+_t$|void_t|decay_t|conditional_t))?"
)
# These are the same type under every current compiler.
_BUILT_IN = {"int8_t": "signed char", "int16_t": "short", "int32_t": "int"}
_BUILT_IN |= {"uint8_t": "unsigned char", "uint16_t": "unsigned short", "uint32_t": "unsigned"}
_CHARACTERS = {"char": "", "wchar_t": "w", "char16_t": "u16", "char32_t": "u32"}
_OF_CHARACTERS = re.compile(r"std::basic_(\w++)")
# Each unit is given in nanoseconds.
_DURATIONS = {"nanoseconds": 1, "microseconds": 10**3, "milliseconds": 10**6, "seconds": 10**9}
_DURATIONS |= {"minutes": 60 * 10**9, "hours": 3600 * 10**9}
_CONTAINER = re.compile(r"std::(?:vector|array|deque|list|\w*map|\w*set|w?string(?:_view)?|span)")
_SIZES = {"size_type": "size_t", "difference_type": "ptrdiff_t"}
DURATION = "std::chrono::duration"


def in_one_spelling(named: Type) -> Type:
    """Return a type that the site does not declare, so that `std::int32_t` and `int` are equal.

    A unit of time becomes a `DURATION` whose second argument is its length in nanoseconds.
    """
    name = _FROM_C.sub("", named.name)
    if not name.startswith("std::"):
        return named._replace(name=_BUILT_IN.get(name, name))
    of_characters = _OF_CHARACTERS.fullmatch(name)
    if of_characters and len(named.parts) == 1 and named.parts[0].name in _CHARACTERS:
        return named._replace(name=f"std::{_CHARACTERS[named.parts[0].name]}{of_characters[1]}", parts=())
    if length := _DURATIONS.get(name.removeprefix("std::chrono::")):
        return named._replace(name=DURATION, parts=(Type("name", "int64_t"), Type("value", str(length))))
    return named._replace(name=name)


def member_type(outer: Type, name: str, arguments: tuple[Type, ...]) -> Type:
    """Return the type `outer::name`. A container's iterator is named like `std::list::iterator`."""
    if _CONTAINER.fullmatch(outer.name):
        if name in _SIZES:
            return Type("name", _SIZES[name])
        if name.endswith("iterator"):
            return Type("name", f"{outer.name}::{name}", outer.parts)
        if name == "value_type" and outer.parts and not outer.name.endswith("map"):
            return outer.parts[0]
    return Type("member", name, (outer, *arguments))
