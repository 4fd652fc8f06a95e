"""Parses what stands before the brace of a class, an enum or a namespace, and the values of an enum."""

from typing import cast

from scraper.cxx.brackets import outermost, split_at
from scraper.cxx.lexer import is_word
from scraper.cxx.parsing.cursor import NotUnderstoodError
from scraper.cxx.parsing.declarators import (
    template_arguments,
    type_or_value,
)
from scraper.cxx.parsing.statements import StatementParser
from scraper.cxx.spacing import spaced
from scraper.cxx.words import CLASS_KEYS, looks_like_attribute, looks_like_macro
from scraper.model.declaration import Base, Tokens
from scraper.model.members import ACCESSES, Access, BaseClass, Kind, Symbol, access_among


def type_head(statement: StatementParser, specifiers: set[str]) -> Symbol:
    """Parse what stands before the brace of a class or an enum. The name is empty if it has none."""
    parser = statement.parser
    lead = parser.up_to(*CLASS_KEYS)
    parser.macros += [(word,) for _, word in outermost(lead) if looks_like_macro(word)]
    key = parser.take(*CLASS_KEYS)
    if key == "enum" and parser.take("class", "struct"):
        specifiers.add("strong")
    place, tokens = _name_of_type(statement)
    specifiers.update(filter(None, [parser.take("final")]))
    listed = parser.up_to() if parser.take(":") else ()
    if not key or parser.token:
        raise NotUnderstoodError
    *outer, own = split_at(tokens, "::")
    for part in filter(None, outer):
        statement.enter(part)
    name = spaced(own)
    if key == "enum":
        signature = f"enum {'class ' * ('strong' in specifiers)}{name}" + f" : {spaced(listed)}" * bool(
            listed
        )
        underlying = type_or_value(listed) if listed else None
        return statement.symbol(name, place, "enum", signature, specifiers, type=underlying)
    names = [p.name + "..." * (p.type.form == "...") for p in statement.template or () if len(own) == 1]
    shown = f"< {', '.join(n or 'typename' for n in names)} >" if names else ""
    signature = f"{key} {name}{shown}{' final' * ('final' in specifiers)}"
    bases = [_base(part, default_access(key)) for part in split_at(listed, ",") if part]
    fields = {"bases": tuple(base for base, _ in bases), "arguments": template_arguments(own[2:-1])}
    written = tuple(BaseClass(text, base.access, base.virtual) for base, text in bases)
    return statement.symbol(name, place, cast(Kind, key), signature, specifiers, written, **fields)


def _name_of_type(statement: StatementParser) -> tuple[int, Tokens]:
    """Move past a class's name and the macros around it. Return the name's position and its tokens."""
    parser = statement.parser
    names: list[tuple[int, Tokens]] = []
    while (is_word(parser.token) or parser.token == "::") and (parser.token != "final" or not names):
        if parser.tokens[parser.at + 1] == "(":
            if not looks_like_macro(parser.token):
                raise NotUnderstoodError
            parser.skip_macro()
            continue
        start = parser.at
        parser.name()
        names.append((start, parser.tokens[start : parser.at]))
    ranks = [
        (len(t) > 1 or not looks_like_macro(t[0]), not looks_like_attribute(t[0]), at) for at, t in names
    ]
    chosen = max(zip(ranks, names, strict=True))[1] if names else (0, ())
    parser.macros += [tokens for place, tokens in names if place != chosen[0]]
    return chosen


def enum_value(statement: StatementParser) -> Symbol:
    """Parse one value of an enum, with its number if it has one."""
    parser = statement.parser
    names = []
    while is_word(parser.token):
        if parser.tokens[parser.at + 1] == "(":
            parser.skip_macro()
        else:
            names.append((parser.at, parser.take(parser.token)))
    if not names or parser.token not in ("", "="):
        raise NotUnderstoodError
    # A macro before the name may stand for more values, and one after it for an attribute.
    place, name = next((each for each in names if not looks_like_macro(each[1])), names[0])
    parser.macros += [(word,) for at, word in names if at != place]
    value = parser.up_to() if parser.take("=") else ()
    return statement.symbol(
        name, place, "enumvalue", f"{name} = {spaced(value)}" if value else name, set(), value=value
    )


def namespaces(statement: StatementParser) -> list[Symbol]:
    """Return the named namespaces that a statement opens. `namespace a::inline b` opens two."""
    parser = statement.parser
    is_inline = "inline" in parser.up_to("namespace")
    parser.at += 1
    symbols = []
    while parser.token:
        is_inline |= bool(parser.take("inline"))
        place, name = parser.at, parser.take(parser.token)
        if parser.token == "(":  # A macro makes the name.
            name += f"({spaced(parser.group())})"
        parser.skip_macros()
        if not is_word(parser.tokens[place]) or (parser.token and not parser.take("::")):
            raise NotUnderstoodError
        symbols.append(
            statement.symbol(name, place, "namespace", f"namespace {name}", {*["inline"] * is_inline})
        )
        statement.scope, is_inline = statement.scope._replace(name=symbols[-1].name), False
    return symbols


def default_access(key: str) -> Access:
    return "private" if key == "class" else "public"


def _base(tokens: Tokens, default: Access) -> tuple[Base, str]:
    """Parse one base of a class. Also return its name as it is written."""
    name = tuple(token for token in tokens if token not in (*ACCESSES, "virtual"))
    return Base(type_or_value(name), access_among(tokens, default), "virtual" in tokens), spaced(name)
