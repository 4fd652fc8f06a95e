"""Holds what the rules know of the standard library's types: which can be copied, and which convert."""

import re
from collections.abc import Callable

from scraper.cxx.lookup.meanings import is_same_type
from scraper.cxx.lookup.standard_types import DURATION
from scraper.model.declaration import VOID, Type

STRINGS = ("std::string", "std::string_view", "std::filesystem::path")

_ARITHMETIC = re.compile(
    r"(?:(?:unsigned|signed|short|long|int|char|bool|float|double|__int64|__int128) ?)++"
    r"|std::stream(?:size|off)"
    r"|(?:u?int(?:_fast|_least)?\d++|u?int(?:ptr|max)|s?size|ptrdiff|off(?:64)?|time|clock|wchar|char\d++)_t"
    r"|(?:[pug]id|mode|socklen|dev|ino|wint|useconds)_t"
)
_MOVE_ONLY = re.compile(
    r"std::(?:unique_ptr|unique_lock|j?thread|future|promise|w?[io]{0,2}f?(?:string)?stream)"
)
_FIXED = re.compile(r"std::(?:\w*mutex|atomic\w*|condition_variable\w*|once_flag|lock_guard)")
_CONTAINER = re.compile(r"std::(?:vector|array|deque|\w*list|\w*map|\w*set|optional|pair|tuple|queue|stack)")
_OTHERS = re.compile(
    r"std::(?:(?:w|u\d++)?string(?:_view)?|filesystem::path|(?:shared|weak)_ptr|function|span|variant|any|byte"
    r"|reference_wrapper|complex|shared_future|chrono::(?:duration|time_point)|exception(?:_ptr)?|\w+_error"
    r"|error_code|regex|locale|\w+::\w*iterator)|void|FILE|va_list|nullptr_t|typename"
)
# These are the types on 64-bit Linux. On other platforms they are different ones.
_ON_SOME_PLATFORMS = {
    **dict.fromkeys(("int64_t", "ssize_t", "ptrdiff_t", "intptr_t", "intmax_t", "off_t", "time_t"), "long"),
    **dict.fromkeys(("uint64_t", "size_t", "uintptr_t", "uintmax_t"), "unsigned long"),
}
_STREAMS = ("istream", "ostream", "iostream")
_BASES = {
    f"std::{name}": [f"std::{base}" for base in bases]
    for name, bases in {
        **dict.fromkeys(("ifstream", "istringstream"), _STREAMS[:1]),
        **dict.fromkeys(("ofstream", "ostringstream"), _STREAMS[1:2]),
        **dict.fromkeys(("iostream", "fstream", "stringstream"), _STREAMS),
        **dict.fromkeys(("runtime_error", "logic_error", "bad_alloc", "bad_cast"), ("exception",)),
        **dict.fromkeys(
            ("system_error", "range_error", "overflow_error", "underflow_error"),
            ("runtime_error", "exception"),
        ),
        **dict.fromkeys(
            ("invalid_argument", "domain_error", "length_error", "out_of_range"), ("logic_error", "exception")
        ),
    }.items()
}


def is_arithmetic(given: Type) -> bool:
    return given.form == "name" and _ARITHMETIC.fullmatch(given.name) is not None


def is_well_known(named: Type) -> bool:
    """Tell whether a type is built in, or is one of the standard library whose conversions are known here."""
    patterns = (_ARITHMETIC, _MOVE_ONLY, _FIXED, _CONTAINER, _OTHERS)
    return named.form == "name" and any(pattern.fullmatch(named.name) for pattern in patterns)


def are_same_on_some_platforms(one: Type, other: Type) -> bool:
    """Tell whether two integer types are the same on 64-bit Linux, as `int64_t` and `long` are."""
    return len(
        {_ON_SOME_PLATFORMS.get(each.name, each.name) for each in (one, other)}
    ) == 1 and is_arithmetic(one)


def standard_bases(name: str) -> list[str]:
    """Return the direct and indirect bases of a stream or an exception of the standard library."""
    return _BASES.get(name, [])


def is_standard_uncopyable(held: Type) -> bool:
    """Tell whether a type of the standard library can't be copied, or is a container of such a type."""
    if _CONTAINER.fullmatch(held.name) or held.form == "[]":
        return any(map(is_standard_uncopyable, held.parts))
    return bool(_MOVE_ONLY.fullmatch(held.name)) or is_standard_immovable(held)


def is_standard_immovable(held: Type) -> bool:
    return bool(_FIXED.fullmatch(held.name))


def is_text(given: Type) -> bool:
    return given.name in STRINGS or (given.form == "*" and given.parts[0].name == "char")


def is_finer_duration(given: Type, wanted: Type) -> bool:
    """Tell whether both types are units of time, and the wanted one holds the other without loss."""
    if not (given.name == wanted.name == DURATION and len(given.parts) == 2 and wanted.parts):
        return False
    lengths = [each.parts[-1].name for each in (given, wanted)]
    is_finer = all(map(str.isdecimal, lengths)) and int(lengths[0]) % max(int(lengths[1]), 1) == 0
    return is_finer or wanted.parts[0].name in ("double", "float")


def constructs_standard(given: Type, wanted: Type, converts: Callable[[Type, Type], bool]) -> bool:
    """Tell whether a type of the standard library has an implicit constructor that takes a `given`.

    `converts` tells the same for the types that it holds.
    """
    name, first = wanted.name.removeprefix("std::"), wanted.parts[0] if wanted.parts else VOID
    if wanted.name in STRINGS:
        return is_text(given) and (given.name not in STRINGS[1:] or name == "filesystem::path")
    if name in ("wstring", "wstring_view"):
        return given.name == "std::wstring" or (given.form == "*" and given.parts[0].name == "wchar_t")
    if name in ("optional", "variant"):
        held = given.parts[0] if given.name == wanted.name == "std::optional" and given.parts else given
        return any(converts(held, part) for part in wanted.parts)
    if name.endswith("::const_iterator"):
        return given.name == wanted.name.replace("const_", "") and all(
            map(is_same_type, given.parts, wanted.parts)
        )
    if name == "function":
        return given.form == "*" and is_same_type(given.parts[0], first)
    if name == "pair" and given.name == wanted.name:
        return len(given.parts) == len(wanted.parts) and all(map(converts, given.parts, wanted.parts))
    if name == "span":
        is_array = given.name in ("std::vector", "std::array", "std::span") and bool(given.parts)
        return is_array and first.const and is_same_type(given.parts[0].unqualified, first.unqualified)
    if given.name == "std::initializer_list" and _CONTAINER.fullmatch(wanted.name):
        return bool(given.parts) and is_same_type(given.parts[0], first)
    return wanted.name == "std::any"
