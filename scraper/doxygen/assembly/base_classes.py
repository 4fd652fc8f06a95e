"""Gives each base class the name that it has on the site, however its derived class spells it."""

import re

from msgspec.structs import replace

from scraper.cxx.qualified_names import qualified, split_scope
from scraper.cxx.spacing import spaced
from scraper.cxx.tokens import is_name, split_at, split_at_commas, tokens_of
from scraper.model.members import CLASS_KINDS, Member

_WORD = re.compile(r"\w++")
_MOST_ALIASES = 8


def with_qualified_bases(symbols: list[Member]) -> list[Member]:
    """Return the members with each base class under its qualified name, if the site documents it."""
    types = {symbol.name: symbol for symbol in symbols if symbol.kind == "typedef"}
    types |= {symbol.name: symbol for symbol in symbols if symbol.kind in CLASS_KINDS}
    return [_with_qualified_bases(symbol, types) if symbol.bases else symbol for symbol in symbols]


def _with_qualified_bases(derived: Member, types: dict[str, Member]) -> Member:
    parameters = _template_parameters(derived)
    bases = [
        base if base.name in parameters else replace(base, name=_class_meant(base.name, derived, types))
        for base in derived.bases or ()
    ]
    return replace(derived, bases=tuple(bases))


def _class_meant(written: str, user: Member, types: dict[str, Member]) -> str:
    """Return the qualified name of the base class that the class `user` spells as `written`.

    Aliases are followed if they lead to a class of the site. An unknown name stays as it is.
    """
    names = []
    for _ in range(_MOST_ALIASES):
        name, bracket, arguments = written.partition("<")
        found = _looked_up(name, user, types, is_template=bool(bracket))
        if not found:
            break
        names.append(found.name + bracket + arguments)
        if found.kind != "typedef":
            return names[-1]
        written, user = _alias_target(found, arguments[:-1]), found
    return names[0] if names else written.removeprefix("::")


def _looked_up(name: str, user: Member, types: dict[str, Member], *, is_template: bool) -> Member | None:
    """Find the type that a name means as C++ does, from the scope of `user` outward."""
    scope = "" if name.startswith("::") else user.scope
    while True:
        found = types.get(qualified(scope, name.removeprefix("::")))
        if found and (is_template or found.name != user.name):
            return found
        if not scope:
            return None
        scope = split_scope(scope)[0]


def _alias_target(alias: Member, arguments: str) -> str:
    """Return the type that an alias stands for with these template arguments.

    Return an empty string unless that type is a plain name.
    """
    before, is_using, target = alias.signature.partition(f"using {alias.own_name} = ")
    if not is_using:
        target = before.removeprefix("typedef ").removesuffix(f" {alias.own_name}")
    values = [spaced(" ".join(part)) for part in split_at_commas(tokens_of(arguments))]
    parameters = _template_parameters(alias)
    if len(values) != len(parameters) or len(tokens_of(target)) != 1:
        return ""
    given = dict(zip(parameters, values, strict=True))
    return spaced(_WORD.sub(lambda word: given.get(word[0], word[0]), target))


def _template_parameters(symbol: Member) -> list[str]:
    head = next(iter(tokens_of(symbol.template or "")), "")
    parts = (split_at(part, "=")[0] for part in split_at_commas(tokens_of(head.partition("<")[2][:-1])))
    return [part[-1] if part and is_name(part[-1]) else "" for part in parts]
