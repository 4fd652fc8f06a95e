"""Parses the statements that open no scope: functions, variables, aliases, friends and `using`."""

from scraper.cxx.brackets import group_end, outermost, place_of
from scraper.cxx.lexer import is_word
from scraper.cxx.parsing.cursor import NotUnderstoodError
from scraper.cxx.parsing.declarators import (
    Declarator,
    function_type,
    type_or_value,
)
from scraper.cxx.parsing.heads import type_head
from scraper.cxx.parsing.statements import LONGEST_SHOWN_VALUE, StatementParser
from scraper.cxx.spacing import spaced
from scraper.cxx.words import CLASS_KEYS, looks_like_attribute
from scraper.model.declaration import Tokens, Type
from scraper.model.members import Kind, Symbol

_DEFINITIONS = {"0": "pure", "delete": "deleted", "default": "default"}


def declared_by(
    statement: StatementParser, *, has_body: bool = False, is_after_type: bool = False
) -> list[Symbol]:
    """Return what a statement declares that opens no scope. Defining a member outside its class gives none.

    `is_after_type` says that the names follow the closing brace of a class or an enum.
    """
    parser = statement.parser
    if parser.token == "using":
        return _using(statement)
    if parser.token in ("concept", "namespace") and "=" in parser.tokens:
        return [_concept_or_alias(statement)]
    if "friend" in parser.tokens and "(" not in (token for _, token in outermost(parser.tokens)):
        return [_friend_class(statement)]
    if parser.token in CLASS_KEYS and not is_after_type and (forward := _forward_declaration(statement)):
        return [forward]
    if "template" in parser.tokens[parser.at : parser.at + 2] or parser.token.endswith("tatic_assert"):
        raise NotUnderstoodError
    start = parser.at
    base = parser.base_type()
    lead = _shown(statement, start, parser.at)
    symbols = [_declared(statement, base, lead, has_body)]
    while parser.take(","):
        symbols.append(_declared(statement, base, lead, has_body))
    if parser.token:
        raise NotUnderstoodError
    return [symbol for symbol in symbols if symbol]


def _shown(statement: StatementParser, start: int, end: int) -> list[str]:
    """Return the tokens between two positions that a signature shows."""
    parser = statement.parser
    return [parser.tokens[place] for place in range(start, end) if place not in parser.left_out]


def _declared(
    statement: StatementParser, base: Type | None, lead: list[str], has_body: bool
) -> Symbol | None:
    """Parse one declarator with its value, and return its symbol."""
    parser, start = statement.parser, statement.parser.at
    found = parser.declarator(base)
    is_friend = "friend" in parser.specifiers
    if not found.name:
        raise NotUnderstoodError
    parser.skip_macros()
    before = spaced(
        [
            *sorted(lead, key=("static", "virtual").__contains__, reverse=True),
            *_shown(statement, start, found.start),
        ]
    )
    after = spaced(_shown(statement, found.end, parser.at))
    own = found.name + _arguments_text(parser.tokens[found.own : found.end], found)
    is_wrapped = before.endswith("(")
    signature = (
        f"{before}{'' if is_wrapped else ' '}{own}{after if is_wrapped else _after_name(after)}".strip()
    )
    if found.function and "typedef" not in parser.specifiers:
        symbol = _function(statement, found, signature, has_body)
    elif has_body or not found.type:
        raise NotUnderstoodError
    else:
        symbol = _variable_or_typedef(statement, found, signature)
    if found.own == found.start or is_friend:
        return symbol
    if statement.template == () and found.arguments:  # It specializes a member template outside its class.
        raise NotUnderstoodError
    return None


def _function(statement: StatementParser, found: Declarator, signature: str, has_body: bool) -> Symbol:
    parser, function = statement.parser, found.function
    assert function
    specifiers = {*function.specifiers, *["defined"] * has_body}
    if parser.take("requires"):
        statement.require(parser.up_to("=", ":", "try"))
    if parser.take("="):
        word = parser.take(*_DEFINITIONS)
        if not word:
            raise NotUnderstoodError
        specifiers.add(_DEFINITIONS[word])
        signature += f"{' ' * signature.endswith('const')}={word}"
        parser.up_to(",")  # `delete` may give a reason.
    elif has_body and parser.token in (":", "try"):
        parser.up_to()  # The initializers of a constructor count as its body.
    if parser.tokens[found.end : found.end + 2] == ("(", ")") and not statement.scope.class_name:
        specifiers.add("unprototyped")
    if has_body and statement.scope.class_name:
        specifiers.add("inline")
    if specifiers & {"override", "final", "pure"}:
        specifiers.add("virtual")
    kind: Kind = "friend" if "friend" in parser.specifiers else "function"
    is_special = found.name.lstrip("~") == statement.scope.class_name or found.own != found.start
    if function.result and "auto" not in parser.tokens[: found.start]:
        kind = "guide"
    elif not found.type and not is_special:
        raise NotUnderstoodError
    parser.remarks += function.remarks
    fields = {"type": found.type, "parameters": function.parameters, "arguments": found.arguments}
    return statement.symbol(found.name, found.own, kind, signature, specifiers, **fields)


def _variable_or_typedef(statement: StatementParser, found: Declarator, signature: str) -> Symbol:
    parser = statement.parser
    assert found.type
    whole = function_type(found.type, found.function) if found.function else found.type
    if "typedef" in parser.specifiers:
        return statement.symbol(found.name, found.own, "typedef", signature, set(), type=whole)
    width = parser.up_to(",", "=", "{") if parser.take(":") else ()
    signature += f": {spaced(width)}" if width else ""
    if parser.token not in ("", ",", "=", "{", "("):
        raise NotUnderstoodError
    equals = parser.take("=")
    value = parser.up_to(",")
    if value and len(text := spaced(value)) <= LONGEST_SHOWN_VALUE:
        signature += f" = {text}" if equals else f" {text}" if value[0] == "{" else text
    if value[:1] in (("{",), ("(",)) and group_end(value, 0) == len(value):
        value = value[1:-1] or ("{", "}")
    fields = {"type": whole, "value": value, "width": width, "arguments": found.arguments}
    return statement.symbol(found.name, found.own, "variable", signature, set(), **fields)


def _using(statement: StatementParser) -> list[Symbol]:
    parser = statement.parser
    parser.at += 1
    if place_of(parser.tokens, "=", start=parser.at) < len(parser.tokens):
        place, name = parser.at, parser.take(parser.token)
        parser.skip_macros()
        if not is_word(name) or not parser.take("="):
            raise NotUnderstoodError
        target = parser.up_to()
        signature = f"using {name} = {spaced(target)}"
        return [statement.symbol(name, place, "typedef", signature, set(), type=type_or_value(target))]
    symbols = [_used_name(statement)]
    while parser.take(","):
        symbols.append(_used_name(statement))
    return symbols


def _used_name(statement: StatementParser) -> Symbol:
    """Parse `a::b`, `namespace a` or `enum E` after `using`. The last two are named by all their words."""
    parser = statement.parser
    word = parser.take("namespace", "enum", "typename")
    place, tokens = parser.at, parser.up_to(",")
    signature = f"using {spaced([word, *tokens] if word else tokens)}"
    if word in ("namespace", "enum"):
        return statement.symbol(signature, place, "using", signature, {word}, type=type_or_value(tokens))
    end = place_of(tokens, "operator")
    last = max((at for at, token in outermost(tokens[:end]) if token == "::"), default=None)
    if last is None or not (name := spaced([token for token in tokens[last + 1 :] if token != "..."])):
        raise NotUnderstoodError
    holder = type_or_value(tokens[:last]) if last else Type("name")
    is_constructor = statement.scope.class_name and holder.name.rpartition("::")[2] == name
    specifiers = {*["constructors"] * bool(is_constructor)}
    return statement.symbol(name, place + last + 1, "using", signature, specifiers, type=holder)


def _concept_or_alias(statement: StatementParser) -> Symbol:
    parser = statement.parser
    word, place = parser.take(parser.token), parser.at
    head = parser.up_to("=")
    if not head or not is_word(head[-1]) or not parser.take("="):
        raise NotUnderstoodError
    value = parser.up_to()
    signature = f"{word} {head[-1]} = {spaced(value)}"
    if word == "concept":
        return statement.symbol(head[-1], place, "concept", signature, set(), value=value)
    return statement.symbol(head[-1], place, "alias", signature, set(), type=type_or_value(value))


def _friend_class(statement: StatementParser) -> Symbol:
    parser = statement.parser
    tokens = parser.up_to()
    words = [(place, token) for place, token in outermost(tokens) if is_word(token)]
    if len(words) < 2:
        raise NotUnderstoodError
    place = words[-1][0]
    keys = [token for token in tokens[:place] if token in CLASS_KEYS][:1]
    name = spaced(tokens[place:])
    signature = " ".join(["friend", *keys, name])
    return statement.symbol(name, parser.at - 1, "friend", signature, set(), value=tokens)


def _forward_declaration(statement: StatementParser) -> Symbol | None:
    """Parse `class A;` or `enum class E : int;`. Return None if the statement declares a variable."""
    parser = statement.parser
    head = parser.tokens[parser.at + 1 : place_of(parser.tokens, ":", "", start=parser.at)]
    words = [token for _, token in outermost(head) if token not in ("(", "<", *CLASS_KEYS)]
    marks = [word for word in words[:-1] if looks_like_attribute(word) or parser.token == "class"]
    is_plain = len(words) == len(marks) + 1 and all(map(is_word, words)) and head[-1] != ")"
    return type_head(statement, {"forward"}) if is_plain else None


def _arguments_text(name: Tokens, found: Declarator) -> str:
    return spaced(name)[len(found.name) :] if found.arguments else ""


def _after_name(text: str) -> str:
    """Return the text after a name, with the space that Doxygen puts in `int(* f) (int)`."""
    return f") {text[1:]}" if text.startswith(")(") else text
