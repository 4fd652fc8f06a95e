"""Works out which compilers take a branch of `#if`.

The *usual compiler* is a current GCC in C++20 mode on 64-bit Linux, without any `-D`. Its branch is read
where only one can be. The *current compilers* are GCC from version 9, Clang from 12, MSVC from 2019 and any
other, in C99 or C++11 and later, with any options. A branch that none of them takes is no part of the API.
"""

from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from scraper.cxx.expressions import Number, value_of
from scraper.cxx.preprocessing.macros import Expander, Macro, MacroLookup
from scraper.model.declaration import Tokens

_MAKES: list[dict[str, int]] = [
    *({"__GNUC__": major, "__GNUC_MINOR__": 2, "__GNUC_PATCHLEVEL__": 0} for major in range(9, 17)),
    *(
        {"__GNUC__": 4, "__GNUC_MINOR__": 2, "__clang__": 1, "__clang_major__": major}
        for major in (12, 16, 22)
    ),
    *({"_MSC_VER": version} for version in (1920, 1930, 1950)),
    {"_MSC_VER": 1930, "__clang__": 1, "__clang_major__": 16},
    {},
]
_LANGUAGES = [
    *({"__cplusplus": year} for year in (201103, 201402, 201703, 202002, 202302, 202400)),
    *({"__STDC_VERSION__": year} for year in (199901, 201112, 202311)),
]
_COMPILERS = [make | language for make, language in product(_MAKES, _LANGUAGES)]
_PREDEFINED = {name for compiler in _COMPILERS for name in compiler}
# Only tools that compile nothing define these, or compilers that are long gone.
_NEVER_DEFINED = {"SWIG", "Q_QDOC", "Q_MOC_RUN", "__BORLANDC__", "__WATCOMC__", "__MWERKS__", "__DMC__"}

_USUAL = {"__cplusplus": 202002, "__GNUC__": 12, "__GNUG__": 12, "__GNUC_MINOR__": 2, "__CHAR_BIT__": 8}
_USUAL |= {"__SIZEOF_POINTER__": 8, "__SIZEOF_LONG__": 8, "__SIZEOF_INT__": 4, "__SIZEOF_INT128__": 16}
_USUAL |= {"__BYTE_ORDER__": 1234, "__ORDER_LITTLE_ENDIAN__": 1234, "__ORDER_BIG_ENDIAN__": 4321}
_USUAL |= dict.fromkeys(
    ("__linux__", "__linux", "__unix__", "__unix", "__x86_64__", "__LP64__", "__ELF__"), 1
)
_USUAL |= dict.fromkeys(("__STDC__", "__EXCEPTIONS", "__GXX_RTTI", "__GXX_EXPERIMENTAL_CXX0X__"), 1)
_USUAL |= dict.fromkeys(("__has_include", "__has_attribute", "__has_builtin"), 1)
_USUAL["__has_cpp_attribute"] = 202002

# A set of current compilers is a number with one bit for each.
ALL_COMPILERS = (1 << len(_COMPILERS)) - 1
CXX_COMPILERS = sum(1 << bit for bit, compiler in enumerate(_COMPILERS) if "__cplusplus" in compiler)
# `defined(X)` becomes a name that starts with this, unless the project defines X.
_DEFINED = "__defined_"


class Outcome(NamedTuple):
    """The result of a condition: whether the usual compiler finds it true, and two sets of current compilers.

    A compiler whose answer depends on its platform or its options is in neither set.
    """

    is_usual: bool
    true_for: int
    false_for: int


def outcome_of(condition: Tokens, macro: MacroLookup) -> Outcome:
    """Evaluate the condition of an `#if`, given the macros that the project has defined so far."""

    def usual(name: str) -> Macro | None:
        return found if (found := macro(name)) and found.is_usual else None

    def certain(name: str) -> Macro | None:
        return found if (found := macro(name)) and found.is_certain else None

    is_usual = bool(value_of(_expanded(condition, usual), _usual_value))
    return Outcome(is_usual, *_true_and_false_for(_expanded(condition, certain)))


def _expanded(condition: Tokens, macro: MacroLookup) -> Tokens:
    expander = Expander(macro)
    expander.put_back(*condition)
    tokens = []
    while token := expander.expanded():
        if token == "defined":
            name = expander.written()
            name = "".join(expander.rest_of_group(name)[1:-1]) if name == "(" else name
            token = "1" if macro(name) else _DEFINED + name
        tokens.append(token)
    return tuple(tokens)


def _usual_value(name: str) -> Number:
    plain = name.removeprefix(_DEFINED).removesuffix("()")
    value = _USUAL.get(plain, 202002 if plain.startswith("__cpp_") else 0)
    return int(bool(value)) if name.startswith(_DEFINED) else value


@lru_cache(maxsize=1 << 12)
def _true_and_false_for(condition: Tokens) -> tuple[int, int]:
    names = sorted({token.removeprefix(_DEFINED) for token in condition} & _PREDEFINED)
    values: dict[tuple[int, ...], Number] = {}
    true_for = false_for = 0
    for bit, compiler in enumerate(_COMPILERS):
        key = tuple(compiler.get(name, -1) for name in names)
        if key not in values:
            values[key] = value_of(condition, partial(_value_for, compiler))
        true_for |= bool(values[key]) << bit
        false_for |= (values[key] == 0) << bit
    return true_for, false_for


def _value_for(compiler: dict[str, int], name: str) -> Number:
    plain = name.removeprefix(_DEFINED)
    if plain in _PREDEFINED:
        return compiler.get(plain, 0) if plain == name else int(plain in compiler)
    return 0 if plain in _NEVER_DEFINED or "DOXYGEN" in plain.upper() else None
