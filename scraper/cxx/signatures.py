"""Reads the signature in a page's table of members as code, for a file whose listing the site lacks."""

import re
from functools import lru_cache

from msgspec.structs import asdict, replace

from scraper.cxx.lexer import tokens_of, without_comments
from scraper.cxx.parsing.declarators import type_or_value
from scraper.cxx.parsing.reader import read_code
from scraper.cxx.qualified_names import bare_name, qualified
from scraper.cxx.spacing import squeezed
from scraper.cxx.words import looks_like_macro
from scraper.model.declaration import Base, Declaration
from scraper.model.members import CLASS_KINDS, TAG_KINDS, Member, Symbol
from scraper.model.sourcefiles import is_c_family


def symbol_in_row(row: Member) -> Symbol | None:
    """Return a table's row with its typed declaration, or None if the row is only a misread macro.

    Doxygen names the row for `API(int) open(int a)` after the macro. The symbol is then named `open`.
    """
    symbol = Symbol(**asdict(row), is_listed=False)
    labels = frozenset(row.specifiers or ())
    if row.kind == "namespace":
        is_anonymous = row.own_name.startswith("anonymous_namespace{")
        return replace(symbol, declaration=Declaration(specifiers=labels | {*["anonymous"] * is_anonymous}))
    found = _read(row)
    if not found:
        is_misread = is_c_family(row.file or "") and _is_misread(row)
        unparsed = Declaration(specifiers=labels, unparsed=tokens_of(row.signature))
        return None if is_misread else replace(symbol, declaration=unparsed)
    declaration = found.declaration._replace(specifiers=found.declaration.specifiers | labels)
    if row.kind in CLASS_KINDS:
        bases = (Base(type_or_value(tokens_of(b.name)), b.access, b.virtual) for b in row.bases or ())
        declaration = declaration._replace(bases=None if row.bases is None else tuple(bases))
        return replace(symbol, declaration=declaration)
    if row.kind not in TAG_KINDS and not _has_name_of(found, row):
        symbol = replace(symbol, name=qualified(row.scope, found.own_name), signature=found.signature)
    elif found.deprecated is not None:
        symbol = replace(symbol, signature=found.signature)
    if "noexcept" not in found.declaration.specifiers and any(
        "noexcept" in a for a in declaration.attributes
    ):
        declaration = declaration._replace(
            specifiers=declaration.specifiers - {"noexcept"}
        )  # It has a condition.
        labels -= {"noexcept"}
    return replace(
        symbol,
        kind=found.kind,
        template=found.template,
        specifiers=None if row.specifiers is None else tuple(sorted({*labels, *(found.specifiers or ())})),
        deprecated=row.deprecated or (row.deprecated if found.deprecated is None else found.deprecated),
        declaration=declaration,
    )


def _has_name_of(found: Symbol, row: Member) -> bool:
    return squeezed(found.own_name) in (squeezed(row.own_name), bare_name(row.own_name))


def _read(row: Member) -> Symbol | None:
    """Write the code that a row stands for, and return what that declares."""
    signature = row.signature
    if row.kind == "define":
        return _only_symbol(signature, 0)
    if row.kind == "enumvalue":
        return _only_symbol(f"enum E {{ {signature} }};", 1)
    if row.kind == "enum":
        return _only_symbol(f"{signature} {{}};", 0)
    if row.kind in CLASS_KINDS:
        # Where a page lacks a class's `template<...>`, its title still names the parameters.
        names = [] if "<" in row.own_name else re.findall(r"\w++", signature.partition("<")[2])
        template = row.template or f"template<class {', class '.join(names)}>" * bool(names)
        return _only_symbol(f"{template} struct A{row.own_name[len(bare_name(row.own_name)) :]} {{}};", 0)
    if row.kind == "concept":
        return _only_symbol(f"{row.template or ''} {signature};", 0)
    found = _only_symbol(f"struct {bare_name(row.scope) or '_'} {{ {signature}; }};", 1)
    # The row of a variable whose type has no name, `union tag`, reads like a forward declaration.
    return None if found and found.kind in TAG_KINDS else found


@lru_cache(maxsize=1 << 12)
def _only_symbol(code: str, place: int) -> Symbol | None:
    reading = read_code(without_comments(code))
    return reading.symbols[place] if len(reading.symbols) == place + 1 else None


def _is_misread(row: Member) -> bool:
    """Tell whether Doxygen made a row out of a macro's call, or out of a piece of a declaration."""
    tokens = tokens_of(row.signature)
    is_call = row.kind in ("function", "variable") and tokens[:1] == (row.own_name,)
    return tokens.count("(") != tokens.count(")") or (is_call and looks_like_macro(row.own_name))
