"""Just enough of C and C++ to say how two declarations differ, and whether a caller could notice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scraper.model.qualified import split_scope
from scraper.model.symbols import CLASS_KINDS, Symbol

Tokens = tuple[str, ...]

# An unclosed quote takes the rest, so that no quote is scanned twice.
_TOKEN = re.compile(r"""\w++|::|\.\.\.|->|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|\S""")
_STRING = re.compile(r'"[^"]*+"')
_BUILT_IN = frozenset("void bool char short int long float double signed unsigned auto wchar_t".split())  # noqa: SIM905
_NOT_A_TYPE = frozenset({"const", "volatile", "struct", "class", "enum", "union", "typename", "register"})
# What a declaration promises; taking one away can break a caller, and adding one cannot.
_PROMISES = ("virtual", "constexpr", "noexcept")
_RESTRICTIONS = {"final": "final", "delete": "deleted", "0": "pure virtual"}
_SPECIFIERS = frozenset(
    {"static", "virtual", "constexpr", "inline", "extern", "explicit", "friend", "mutable"}
)
_SUFFIXES = frozenset({"override", "final", "noexcept"})


class Parameter(NamedTuple):
    type: Tokens
    name: str
    default: Tokens


class Declaration(NamedTuple):
    """`type` is all that is not a specifier, a parameter, a function's qualifier or a value."""

    type: Tokens
    specifiers: frozenset[str]
    parameters: tuple[Parameter, ...] | None
    qualifiers: Tokens
    value: Tokens


class Difference(NamedTuple):
    words: str
    breaking: bool


def tokens_of(text: str) -> Tokens:
    return tuple(_TOKEN.findall(text))


def parse(member: Symbol, *, loosely: bool = False) -> Declaration:
    """Never fails. `loosely` drops what one Doxygen prints and another does not, such as scopes."""
    own_name = split_scope(member.name)[1]
    if member.kind in CLASS_KINDS:
        tokens = tokens_of(member.signature)
        return Declaration(
            tuple(t for t in tokens[1:] if t != "final"), frozenset({"final"} & {*tokens}), None, (), ()
        )
    if member.kind == "define":
        rest = member.signature.partition(f" {own_name}")[2]
        takes = tuple(Parameter((), name.strip(), ()) for name in rest.strip("()").split(",") if name.strip())
        if rest.startswith("("):
            return Declaration((), frozenset(), takes, (), ())
        return Declaration((), frozenset(), None, (), tokens_of(rest))
    simplified = _without_scopes if loosely else tuple
    signature = (
        _STRING.sub(_without_escapes, member.signature).replace("template<> ", "")
        if loosely
        else member.signature
    )
    lead, opening, rest = signature.partition(f"{own_name}(")
    if opening and member.kind in ("function", "friend"):
        return _function(simplified(tokens_of(lead)), simplified(tokens_of(rest)))
    if opening and member.kind == "variable":
        signature = f"{lead}{own_name} = ({rest}"  # a constructor's arguments are its value
    declared, value = _split_at_equals(simplified(tokens_of(signature)))
    if member.kind == "typedef":
        # `typedef A B` and `using B = A` say the same.
        declared, value = tuple(t for t in (*declared, *value) if t not in ("typedef", "using", own_name)), ()
    kept = tuple(token for token in declared if token not in _SPECIFIERS)
    return Declaration(kept, _SPECIFIERS.intersection(declared), None, (), value)


def _without_escapes(string: re.Match[str]) -> str:
    """Doxygen 1.8.13 drops the letters of escape sequences."""
    return '"?"' if "\\" in string[0] else string[0]


def _without_scopes(tokens: Tokens) -> Tokens:
    following = (*tokens[1:], "")
    return tuple(
        token
        for token, after in zip(tokens, following, strict=False)
        if token not in ("::", "struct", "class", "typename", "inline", "extern")
        and not (after == "::" and token.isidentifier() and token not in _NOT_A_TYPE)
    )


def _depths(tokens: Tokens) -> Iterator[tuple[int, str, int, int]]:
    """Each token's place, with how many brackets and how many angle brackets are open around it."""
    outer_angles: list[int] = []
    angles = 0
    last_closer = max((place for place, token in enumerate(tokens) if token == ">"), default=-1)
    for place, token in enumerate(tokens):
        yield place, token, len(outer_angles), angles
        if token in ("(", "[", "{"):
            outer_angles.append(angles)
            angles = 0
        elif token in (")", "]", "}"):
            angles = outer_angles.pop() if outer_angles else 0
        elif token == "<" and 0 < place < last_closer and tokens[place - 1].isidentifier():
            angles += 1
        elif token == ">" and angles:
            angles -= 1


def _split_at_equals(tokens: Tokens) -> tuple[Tokens, Tokens]:
    for place, token, brackets, angles in _depths(tokens):
        if token in ("=", "{") and not brackets and not angles:
            return tokens[:place], tokens[place + (token == "=") :]
    return tokens, ()


def _function(lead: Tokens, rest: Tokens) -> Declaration:
    listed: list[Tokens] = []
    start = 0
    for place, token, brackets, angles in _depths(rest):
        if not brackets and (token == ")" or (token == "," and not angles)):
            listed.append(rest[start:place])
            start = place + 1
            if token == ")":
                break
    after, value = _split_at_equals(rest[start:])
    parameters = tuple(_parameter(tokens) for tokens in listed if tokens not in ((), ("void",)))
    return Declaration(
        tuple(token for token in lead if token not in _SPECIFIERS),
        _SPECIFIERS.intersection(lead) | _SUFFIXES.intersection(after) | frozenset(value[:1]),
        parameters,
        tuple(token for token in after if token not in _SUFFIXES),
        (),
    )


def _parameter(tokens: Tokens) -> Parameter:
    declared, default = _split_at_equals(tokens)
    place = _name_place(declared)
    if place is None:
        return Parameter(declared, "", default)
    return Parameter(declared[:place] + declared[place + 1 :], declared[place], default)


def _name_place(tokens: Tokens) -> int | None:
    place = len(tokens) - 1
    for index, token, brackets, angles in _depths(tokens):
        if token == "[" and not brackets and not angles:
            place = index - 1
            break
        if token == ")" and brackets == 1 and tokens[index + 1 : index + 2] in (("(",), ("[",)):
            place = index - 1  # as in `void (*name)(int)`
            break
    if place < 1 or not tokens[place].isidentifier() or tokens[place] in _BUILT_IN | _NOT_A_TYPE:
        return None
    return None if tokens[place - 1] == "::" or _NOT_A_TYPE.issuperset(tokens[:place]) else place


def differences(old: Declaration, new: Declaration, kind: str) -> Iterator[Difference]:
    if old.type != new.type:
        what = "template parameters" if kind in CLASS_KINDS else "type"
        yield Difference(f"{'return type' if kind == 'function' else what} changed", True)
    if (old.parameters is None) != (new.parameters is None):
        yield Difference("parameters changed", True)
    else:
        yield from _parameter_differences(old.parameters or (), new.parameters or ())
    if old.qualifiers != new.qualifiers:
        only_const = new.qualifiers == ("const", *old.qualifiers) and "virtual" not in old.specifiers
        yield Difference("now const" if only_const else "qualifiers changed", not only_const)
    for word in sorted(old.specifiers - new.specifiers):
        yield Difference(f"no longer {_RESTRICTIONS.get(word, word)}", word in (*_PROMISES, "static"))
    for word in sorted(new.specifiers - old.specifiers):
        yield Difference(f"now {_RESTRICTIONS.get(word, word)}", word in _RESTRICTIONS)
    if old.value != new.value:
        yield Difference("value changed", kind == "enumvalue")


def _parameter_differences(old: tuple[Parameter, ...], new: tuple[Parameter, ...]) -> Iterator[Difference]:
    if len(new) < len(old):
        yield Difference("parameter removed", True)
        return
    if any(_passed_as(was) != _passed_as(now) for was, now in zip(old, new, strict=False)):
        yield Difference("parameter type changed" if len(old) == len(new) else "parameter inserted", True)
        return
    for added in new[len(old) :]:
        optional = bool(added.default) or added.type == ("...",)
        yield Difference(f"new parameter {'with' if optional else 'without'} a default", not optional)
    for was, now in zip(old, new, strict=False):
        if was.default != now.default:
            verb = "changed" if was.default and now.default else "added" if now.default else "removed"
            yield Difference(f"default {verb}", not now.default)
        if was.type != now.type:
            yield Difference("const on a parameter passed by value", False)
        if was.name != now.name:
            yield Difference("parameter renamed", False)


def _passed_as(parameter: Parameter) -> Tokens:
    """The type without its outermost `const`, which is no part of a function's type."""
    tokens = parameter.type
    if tokens[-1:] == ("const",):
        return tokens[:-1]
    return tokens[1:] if tokens[:1] == ("const",) and not {"*", "&", "["} & {*tokens} else tokens
