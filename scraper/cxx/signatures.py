"""Parses the signatures that Doxygen shows into `Declaration` records.

A signature is not quite C++: it has macros that were not expanded, and no class around a constructor. It is
cut into pieces here that cxxheaderparser can read.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from scraper.cxx.cxxheader import read_member
from scraper.cxx.lexing import end_of_brackets, outermost, split_at, tokens_of
from scraper.model.declaration import TYPENAME, Declaration, Parameter, Tokens, Type

_NAME = "name_"
_SPECIFIERS = frozenset(
    {"static", "virtual", "constexpr", "consteval", "constinit", "inline", "extern", "explicit", "friend"}
    | {"mutable", "export", "thread_local"}
)
_OF_C = {"_Bool": "bool", "register": "", "__restrict": "", "__restrict__": "", "restrict": ""}
_MACRO = re.compile(r"_*+[A-Z][A-Z\d_]*+|__\w++")
# As in `int *__RESTRICT p` and `void (CALLBACK *f)(int)`.
_POINTER_MACRO = re.compile(r"(?<=\* )_*+[A-Z][A-Z_]++(?= [a-z_])|(?<=\( )[A-Z_]++(?= \* \w++ \) \()")
_NO_TYPE = re.compile(r"API|EXPORT|CALL|DECL|INLINE|CONSTEXPR|EXTERN|PUBLIC|^__|^C$")
_MOST_MACROS = 6
_MOST_TOKENS = 2_000


@lru_cache(maxsize=1 << 15)
def parse_declaration(
    kind: str, name: str, signature: str, template: str | None = None, specifiers: tuple[str, ...] = ()
) -> Declaration:
    """Parse a member's signature. This never fails: what can't be parsed is kept in `unparsed`.

    `name` is without its scope. `template` is used if the signature has none.
    """
    tokens = tokens_of(signature)
    if kind == "define":
        found = _macro(signature.partition(f" {name}")[2])
    elif kind == "enumvalue":
        found = Declaration(value=tokens[tokens.index("=") + 1 :] if "=" in tokens else ())
    else:
        if template and tokens[:1] != ("template",):
            tokens = tokens_of(template) + tokens
        cleaned = tokens_of(_POINTER_MACRO.sub("", " ".join(_OF_C.get(token, token) for token in tokens)))
        parsed = _templated(kind, tokens_of(name), cleaned) if len(tokens) < _MOST_TOKENS else None
        found = parsed or Declaration(specifiers=_SPECIFIERS.intersection(tokens), unparsed=tokens)
    told = set(specifiers) - {"const", "volatile", "noexcept"}  # These may be a type's, or conditional.
    if "noexcept" in specifiers and "noexcept" not in tokens:
        told.add("noexcept")
    if "explicit(false)" in signature.replace(" ", ""):
        told.discard("explicit")
    return found._replace(specifiers=found.specifiers | told)


@lru_cache(maxsize=1 << 12)
def parse_type(text: str) -> Type:
    """Parse a type by itself, such as a base class. Text that can't be parsed gets the form `value`."""
    tokens = tokens_of(text)
    found = read_member(("using", _NAME, "=", *tokens)) if len(tokens) < _MOST_TOKENS else None
    return found.type if found and found.type else Type("value", " ".join(tokens))


def _macro(rest: str) -> Declaration:
    if not rest.startswith("("):
        return Declaration(value=tokens_of(rest))
    listed, _, text = rest[1:].partition(")")
    names = filter(None, map(str.strip, listed.split(",")))
    taken = tuple(Parameter(Type("...") if name.endswith("...") else TYPENAME, name) for name in names)
    return Declaration(parameters=taken, value=tokens_of(text))


def _templated(kind: str, name: Tokens, tokens: Tokens) -> Declaration | None:
    template: tuple[Parameter, ...] | None = None
    while tokens[:2] == ("template", "<"):
        end = end_of_brackets(tokens, 0)
        head = read_member((*tokens[:end], "void", _NAME, "(", ")"))
        if head is None:
            return None
        template, tokens = head.template, tokens[end:]
    constraints: list[Tokens] = []
    if tokens[:1] == ("requires",):
        end = _end_of_constraint(tokens)
        constraints, tokens = conjuncts(tokens[1:end]), tokens[end:]
    if kind in ("function", "friend") and "(" in tokens:
        found = _function(name, tokens)
    elif kind in ("variable", "typedef") and "concept" not in tokens:
        found = _variable_or_alias(name, tokens)
    else:
        found = _type_head(tokens)
    return found and found._replace(
        template=(*(template or ()), *found.template) if found.template else template,
        constraints=tuple(dict.fromkeys([*constraints, *found.constraints])),
    )


def conjuncts(constraint: Tokens) -> list[Tokens]:
    """Split a constraint into the parts that must all hold: `(A && B) && C` gives `A`, `B` and `C`."""
    while constraint[:1] == ("(",) and end_of_brackets(constraint, 0) == len(constraint):
        constraint = constraint[1:-1]
    parts = split_at(constraint, "&&", "and")
    if len(parts) == 1 or len(split_at(constraint, "||", "or")) > 1:
        return [constraint] if constraint else []
    return [conjunct for part in parts for conjunct in conjuncts(part)]


def _end_of_constraint(tokens: Tokens) -> int:
    """Return where a leading `requires` clause ends: at the first word that no operator joins to it."""
    joiners = ("requires", "&&", "||", "and", "or", "::", "!")
    for place, token in outermost(tokens):
        if place and token.isidentifier() and token not in joiners and tokens[place - 1] not in joiners:
            return place
    return len(tokens)


def _type_head(tokens: Tokens) -> Declaration:
    """Parse the signature of a class, an enum, a concept or a namespace."""
    if "concept" in tokens and "=" in tokens:
        return Declaration(value=tokens[tokens.index("=") + 1 :])
    specifiers = {"final", "export", "inline"}.intersection(tokens)
    if tokens[:2] in (("enum", "class"), ("enum", "struct")):
        specifiers.add("strong")
    is_based = tokens[:1] == ("enum",) and ":" in tokens
    underlying = parse_type(" ".join(tokens[tokens.index(":") + 1 :])) if is_based else None
    return Declaration(underlying, specifiers=frozenset(specifiers))


def _without_specifiers(tokens: Tokens) -> tuple[Tokens, frozenset[str]]:
    places = {place for place, token in outermost(tokens) if token in _SPECIFIERS}
    words = {tokens[place] for place in places}
    for place in sorted(places):
        if tokens[place : place + 2] == ("explicit", "("):
            end = end_of_brackets(tokens, place)
            places.update(range(place, end))
            words -= {"explicit"} if tokens[place + 2 : end - 1] != ("true",) else set()
        elif tokens[place] == "extern" and "".join(tokens[place + 1 : place + 2]).startswith('"'):
            places.add(place + 1)
    return tuple(token for place, token in enumerate(tokens) if place not in places), frozenset(words)


def _function(name: Tokens, tokens: Tokens) -> Declaration | None:
    starts = (place for place, _ in outermost(tokens) if tokens[place : place + len(name)] == name)
    start = next((p for p in starts if tokens[p + len(name) : p + len(name) + 1] in (("(",), ("<",))), None)
    if start is None:
        return None
    lead, specifiers = _without_specifiers(tokens[:start])
    rest = tokens[start + len(name) :]
    rest, *required = split_at(rest[end_of_brackets(rest, 0) :] if rest[0] == "<" else rest, "requires")
    constraint, *assigned = split_at(tuple(t for part in required for t in ("requires", *part))[1:], "=")
    rest += ("=", *assigned[0]) if assigned else ()
    if name[:1] == ("operator",) and name[1:2] and name[1].isidentifier() and not lead:
        lead = name[1:]  # A conversion's result is in its name.
    closed = end_of_brackets(rest, 0)
    for leading, macros in _readings(lead):
        for trailing, more in _readings(rest[closed:]):
            found = read_member((*(leading or ("void",)), _NAME, *rest[:closed], *trailing))
            if found and found.parameters is not None:
                return found._replace(
                    type=found.type if leading else None,
                    specifiers=found.specifiers | specifiers,
                    constraints=tuple(conjuncts(constraint)),
                    macros=macros + more,
                )
    return None


def _variable_or_alias(name: Tokens, tokens: Tokens) -> Declaration | None:
    if tokens[:1] == ("using",):
        return read_member(tokens)
    cut = next((place for place, token in outermost(tokens) if token in ("=", "{")), len(tokens))
    called = [p + 1 for p, _ in outermost(tokens[:cut]) if tokens[p : p + 2] == (*name, "(")]
    if called and tokens[0] != "typedef":
        cut = called[0]  # A constructor's arguments.
    value = tokens[cut + (tokens[cut : cut + 1] == ("=",)) :]
    declared, *width = split_at(tokens[:cut], ":")
    declared, specifiers = _without_specifiers(declared)
    if value[:1] + value[-1:] in (("{", "}"), ("(", ")")) and end_of_brackets(value, 0) == len(value):
        value = value[1:-1] or ("{", "}")
    places = [place for place, token in enumerate(declared) if (token,) == name][-1:]
    declared = tuple(_NAME if place in places else token for place, token in enumerate(declared))
    for reading, macros in _readings(declared):
        if (found := read_member(reading)) and found.parameters is None:
            return Declaration(found.type, None, specifiers, value=value, width=sum(width, ()), macros=macros)
    return None


def _readings(tokens: Tokens) -> Iterator[tuple[Tokens, tuple[Tokens, ...]]]:
    """Yield the tokens without what may be macros, and those macros, the likeliest choice first."""
    spans = [
        (place, end_of_brackets(tokens, place) if _is_call(tokens, place) else place + 1)
        for place, token in outermost(tokens)
        if _MACRO.fullmatch(token) and not {"::", "<"} & {*tokens[max(place - 1, 0) : place + 2]}
    ][:_MOST_MACROS]
    spans.sort(key=lambda span: bool(_NO_TYPE.search(tokens[span[0]])))

    def without(taken: list[tuple[int, int]]) -> tuple[Tokens, tuple[Tokens, ...]]:
        places = {place for span in taken for place in range(*span)}
        kept = tuple(token for place, token in enumerate(tokens) if place not in places)
        return kept, tuple(tokens[start:end] for start, end in sorted(taken))

    for start, end in spans:
        others = [span for span in spans if span != (start, end)]
        if end > start + 1:  # `EXPORT(int) f()` has its type inside the macro.
            kept, macros = without([*others, (start, start + 2), (end - 1, end)])
            yield kept, tuple(macro[:1] if macro[-1] == "(" else macro for macro in macros if macro != (")",))
        elif not _NO_TYPE.search(tokens[start]):
            yield without(others)
    yield without(spans)
    if spans:
        yield tokens, ()


def _is_call(tokens: Tokens, place: int) -> bool:
    return tokens[place + 1 : place + 2] == ("(",) and tokens[place + 2 : place + 3] not in (("*",), ("&",))
