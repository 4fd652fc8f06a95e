"""Gives each base class the name that it has on the site, however its derived class spells it."""

from msgspec.structs import replace

from scraper.cxx.lookup.meanings import with_qualifiers
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.spacing import type_text
from scraper.model.declaration import Type
from scraper.model.members import BaseClass, Symbol

_MOST_ALIASES = 8


def with_qualified_bases(symbols: list[Symbol]) -> list[Symbol]:
    """Return the symbols with each base class under its qualified name, if the site declares it."""
    scopes = Scopes(symbols)
    return [replace(symbol, bases=_bases(symbol, scopes)) if symbol.bases else symbol for symbol in symbols]


def _bases(derived: Symbol, scopes: Scopes) -> tuple[BaseClass, ...]:
    parameters = {parameter.name for parameter in derived.declaration.template or ()}
    bases = []
    for shown, base in zip(derived.bases or (), derived.declaration.bases or (), strict=False):
        meant = None if base.type.name in parameters else _class_meant(base.type, derived, scopes)
        bases.append(replace(shown, name=type_text(meant) if meant else shown.name.removeprefix("::")))
    return tuple(bases)


def _class_meant(written: Type, user: Symbol, scopes: Scopes) -> Type | None:
    """Return the base class that the class `user` spells as `written`, or None if the site lacks it.

    Aliases are followed if they lead to a class of the site.
    """
    first = None
    for _ in range(_MOST_ALIASES):
        key = scopes.find(written.name, scopes.key(user.scope)) if written.form == "name" else None
        found = scopes.type_named(key) if key else None
        if not found or (found is user and not written.parts):
            break
        first = first or written._replace(name=found.name)
        if found.kind != "typedef":
            return written._replace(name=found.name)
        names = [parameter.name for parameter in found.declaration.template or ()]
        if len(names) != len(written.parts) or not found.declaration.type:
            break
        written, user = _filled(found.declaration.type, dict(zip(names, written.parts, strict=True))), found
    return first


def _filled(pattern: Type, arguments: dict[str, Type]) -> Type:
    filled = pattern._replace(parts=tuple(_filled(part, arguments) for part in pattern.parts))
    return with_qualifiers(arguments.get(pattern.name, filled), pattern) if pattern.name else filled
