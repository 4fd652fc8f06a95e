"""Declarations with their spelling taken out, so that equal meanings compare as equal.

A name that the site has is written from the root, as `::a::B`, and aliases are replaced. A symbol's own
template parameters are `$0`, `$1` and so on, and those of the classes around it `^0.0`, `^0.1`.
"""

import re

from scraper.changes.rules.numbers import Numbers
from scraper.changes.rules.scopes import Scopes
from scraper.cxx.declarations import declaration_of
from scraper.cxx.lexing import tokens_of
from scraper.cxx.signatures import parse_type
from scraper.model.declaration import TYPENAME, Declaration, Parameter, Tokens, Type
from scraper.model.members import Member

ANY_TYPE = "?"
_FROM_C = re.compile(r"^(?:::)?(?:std::(?=\w+_t$|FILE$|va_list$))?")
_STANDARD_ALIASES = {"std::basic_string": "std::string", "std::basic_string_view": "std::string_view"}
_STANDARD_CONCEPT = re.compile(r"std::(?!\w+_t$)")
_SPECIFIERS_IN_MACROS = ("constexpr", "noexcept", "override", "final", "explicit", "virtual", "inline")
_DEEPEST = 8  # of aliases within aliases


class Meanings:
    """Resolves the names and aliases in one site's declarations, so that equal types compare as equal.

    With `later`, a name stands for what code that still spells that name gets in the later site.
    """

    def __init__(self, scopes: Scopes, later: "Meanings | None" = None) -> None:
        self.scopes = scopes
        self.numbers = Numbers(scopes)
        self._later = later
        self._known: dict[tuple[Member, bool], Declaration] = {}
        self._targets: dict[Member, Type | None] = {}

    def of(self, symbol: Member, *, is_inherited: bool = False) -> Declaration:
        """The parameters of an inherited member's class may be any types."""
        if (symbol, is_inherited) not in self._known:
            self._known[symbol, is_inherited] = self._resolved(symbol, is_inherited)
        return self._known[symbol, is_inherited]

    def of_type(self, written: Type, where: Member) -> Type:
        return self._expanded(self._qualified(written, where, self._placeholders(where, False)), 0)

    def _resolved(self, symbol: Member, is_inherited: bool) -> Declaration:
        written = declaration_of(symbol)
        placeholders = self._placeholders(symbol, is_inherited)

        def meant(type_: Type) -> Type:
            return self._expanded(self._qualified(type_, symbol, placeholders), 0)

        def renamed(tokens: Tokens) -> Tokens:
            return tuple(placeholders.get(token, token) for token in tokens)

        constraints = list(map(renamed, written.constraints))
        template = []
        for place, (type_, name, default) in enumerate(written.template or ()):
            pattern = type_.parts[0] if type_.form == "..." else type_
            if self._is_concept(pattern, symbol):  # `Small T` is `class T` with `Small<T>`.
                arguments = (token for part in pattern.parts for token in (",", *tokens_of(part.name)))
                constraints.append((*tokens_of(pattern.name), "<", f"${place}", *renamed((*arguments,)), ">"))
                type_ = type_._replace(parts=(TYPENAME,)) if type_.form == "..." else TYPENAME
            template.append(Parameter(meant(type_), name, renamed(default)))
        return written._replace(
            type=written.type and meant(written.type),
            parameters=written.parameters
            and tuple(
                Parameter(_as_passed(meant(p.type)), p.name, renamed(p.default)) for p in written.parameters
            ),
            specifiers=written.specifiers | self._specifiers_in(written.macros),
            template=written.template and tuple(template),
            constraints=tuple(constraints),
            value=renamed(written.value),
        )

    def _is_concept(self, named: Type, where: Member) -> bool:
        found = self.scopes.named.get(self.scopes.find(named.name, self.scopes.key(where.scope)) or "", ())
        return any("concept" in s.signature.split() for s in found) or bool(
            _STANDARD_CONCEPT.match(named.name)
        )

    def _specifiers_in(self, macros: tuple[Tokens, ...]) -> set[str]:
        """A macro's name counts too, as Doxygen seldom takes the branch of `#if` that a compiler does."""
        words = set()
        for name, *_ in macros:
            words.update(re.findall("[a-z]+", name.lower()))
            words.update(
                word for macro in self.scopes.named.get(name, ()) for word in declaration_of(macro).value
            )
        return words.intersection(_SPECIFIERS_IN_MACROS)

    def _placeholders(self, symbol: Member, is_inherited: bool) -> dict[str, str]:
        found = {}
        for depth, owner in enumerate(reversed(self.scopes.owners_of(symbol))):
            for place, name in enumerate(_template_names(owner)):
                found[name] = ANY_TYPE if is_inherited else f"^{depth}.{place}"
        return found | {
            p.name: f"${place}" for place, p in enumerate(declaration_of(symbol).template or ()) if p.name
        }

    def _qualified(self, written: Type, where: Member, placeholders: dict[str, str]) -> Type:
        parts = tuple(self._qualified(part, where, placeholders) for part in written.parts)
        scope, name = self.scopes.key(where.scope), written.name
        first, separator, rest = name.partition("::")
        if written.form == "value":
            tokens = tuple(placeholders.get(token, token) for token in tokens_of(name))
            number = self.numbers.of_expression(tokens, scope)
            name = "".join(tokens) if number is None else str(number)
        elif written.form == "name" and first and first in placeholders:
            name = placeholders[first] + separator + rest
        elif written.form == "name" and name:
            key = self.scopes.find(name, scope) or self.scopes.find_undocumented(name, where)
            if not self.scopes.type_named(key or "") and (
                number := self.numbers.of_expression((name,), scope)
            ):
                return Type("value", str(number))
            name = f"::{key}" if key and self.scopes.type_named(key) else _FROM_C.sub("", name)
        return written._replace(name=name, parts=parts)

    def _expanded(self, named: Type, depth: int) -> Type:
        parts = tuple(self._expanded(part, depth) for part in named.parts)
        if named.form == "()":
            parts = (parts[0], *map(_as_passed, parts[1:]))
        elif named.form == "name" and depth < _DEEPEST:
            if named.name in _STANDARD_ALIASES and parts == (Type("name", "char"),):
                return named._replace(name=_STANDARD_ALIASES[named.name], parts=())
            key = named.name.removeprefix("::")
            site = self._later if self._later and key in self._later.scopes.named else self
            if target := site._target_of(named.name):
                target = self._expanded(_substituted(target, parts), depth + 1)
                return target._replace(
                    const=target.const or named.const, volatile=target.volatile or named.volatile
                )
        return named._replace(parts=parts)

    def _target_of(self, name: str) -> Type | None:
        """What an alias or a macro of this name stands for."""
        is_known = name.startswith("::")
        alias = (
            self.scopes.type_named(name[2:])
            if is_known
            else next(iter(self.scopes.named.get(name, ())), None)
        )
        if alias is None or alias.kind != ("typedef" if is_known else "define"):
            return None
        if alias not in self._targets:
            written = (
                declaration_of(alias).type if is_known else parse_type(" ".join(declaration_of(alias).value))
            )
            target = written and self._qualified(written, alias, self._placeholders(alias, False))
            self._targets[alias] = (
                target if target and target.name != name and target.form != "value" else None
            )
        return self._targets[alias]


def _template_names(owner: Member) -> list[str]:
    """Where the pages lack a class's `template<...>`, its title still names the parameters."""
    if declaration_of(owner).template is None and "<" not in owner.name:
        return re.findall(r"\w++", owner.signature.partition("<")[2])
    return [parameter.name for parameter in declaration_of(owner).template or ()]


def _substituted(pattern: Type, arguments: tuple[Type, ...]) -> Type:
    place = pattern.name[1:]
    if pattern.name.startswith("$") and place.isdigit() and int(place) < len(arguments):
        return arguments[int(place)]._replace(const=pattern.const or arguments[int(place)].const)
    return pattern._replace(parts=tuple(_substituted(part, arguments) for part in pattern.parts))


def _as_passed(declared: Type) -> Type:
    """A parameter's type as it counts in its function's: no array, no function and no outermost `const`."""
    if declared.form == "[]":
        element = declared.parts[0]
        return Type("*", parts=(element._replace(const=element.const or declared.const),))
    return Type("*", parts=(declared,)) if declared.form == "()" else declared.unqualified


def is_same_type(one: Type | None, other: Type | None) -> bool:
    """A name that the site lacks is the same as one that only adds scopes to it."""
    if one is None or other is None:
        return one is other
    if one.name.startswith(ANY_TYPE) or other.name.startswith(ANY_TYPE):
        return True
    if (one.form, one.const, one.volatile) != (other.form, other.const, other.volatile):
        return False
    shorter, longer = sorted((one.name, other.name), key=len)
    if shorter != longer and not longer.endswith(f"::{shorter}"):
        return False
    if one.form == "name" and longer.startswith("::") and not (one.parts and other.parts):
        return True  # Within a class template, its name needs no arguments.
    return len(one.parts) == len(other.parts) and all(map(is_same_type, one.parts, other.parts))
