"""Takes the spelling out of declarations, so that equal meanings compare as equal.

A name that the site has is written from the root, as `::a::B`, and aliases are replaced. A symbol's own
template parameters are `$0`, `$1` and so on, and those of the classes around it are `^0.0`, `^0.1`.
"""

import re

from scraper.cxx.lexer import tokens_of
from scraper.cxx.lookup.numbers import Numbers
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.lookup.standard_types import in_one_spelling, member_type
from scraper.cxx.parsing.declarators import type_or_value
from scraper.cxx.qualified_names import qualified
from scraper.cxx.spacing import type_text
from scraper.cxx.words import BUILT_IN_TYPES
from scraper.model.declaration import TYPENAME, VOID, Declaration, Parameter, Tokens, Type
from scraper.model.members import TAG_KINDS, Symbol

ANY_TYPE = "?"
_STANDARD_CONCEPT = re.compile(r"std::(?!\w+_t$|enable_if)")
_SPECIFIERS_IN_MACROS = ("constexpr", "noexcept", "override", "final", "explicit", "virtual", "inline")
_DEEPEST = 8  # This limits aliases within aliases.
_LARGEST = 200  # An alias for a type with more parts than this is not replaced.


class Meanings:
    """Resolves the names and aliases in one site's declarations.

    With `later`, a name stands for what code that still spells that name gets in the later site.
    """

    def __init__(self, scopes: Scopes, later: "Meanings | None" = None) -> None:
        self.scopes = scopes
        self.numbers = Numbers(scopes)
        self._later = later
        self._known: dict[tuple[Symbol, bool], Declaration] = {}
        self._targets: dict[str, Type | None] = {}

    def of(self, symbol: Symbol, *, is_inherited: bool = False) -> Declaration:
        """Return what a symbol's declaration means.

        If it `is_inherited`, the template parameters of its class may be any types.
        """
        if (symbol, is_inherited) not in self._known:
            self._known[symbol, is_inherited] = self._resolved(symbol, is_inherited)
        return self._known[symbol, is_inherited]

    def of_type(self, written: Type, where: Symbol) -> Type:
        """Return what a type means in the declaration of the symbol `where`."""
        return self._meant(written, self.scopes.key(where.scope), self._placeholders(where, False), 0)

    def of_name(self, own_name: str, scope: str) -> Type:
        """Return the type that an unqualified name stands for in the scope with this key."""
        return self._meant(Type("name", own_name), scope, {}, 0)

    def _resolved(self, symbol: Symbol, is_inherited: bool) -> Declaration:
        written, scope = symbol.declaration, self.scopes.key(symbol.scope)
        placeholders = self._placeholders(symbol, is_inherited)

        def meant(each: Type, is_tagged: bool = False) -> Type:
            in_c = self._tag_or_alias(each, is_tagged) if self.scopes.is_c else None
            return in_c or self._meant(each, scope, placeholders, 0)

        def renamed(tokens: Tokens) -> Tokens:
            return tuple(placeholders.get(token, token) for token in tokens)

        constraints = list(map(renamed, written.constraints))
        template = []
        for place, (kind, name, default, _) in enumerate(written.template or ()):
            pattern = kind.parts[0] if kind.form == "..." and kind.parts else kind
            if self._is_concept(pattern, scope):  # `Small T` is `class T` with `Small<T>`.
                arguments = (token for part in pattern.parts for token in (",", *tokens_of(type_text(part))))
                constraints.append((*tokens_of(pattern.name), "<", f"${place}", *renamed((*arguments,)), ">"))
                kind = kind._replace(parts=(TYPENAME,)) if kind.form == "..." else TYPENAME
            template.append(Parameter(meant(kind), name, renamed(default)))
        result = written.type
        if result and written.parameters is not None and (enabled := _enable_if_arguments(result)):
            constraints.append(renamed(tokens_of(type_text(enabled[0]))))
            result = enabled[1] if len(enabled) > 1 else VOID
        parameters = written.parameters and tuple(
            Parameter(as_passed(meant(p.type, p.is_tagged)), p.name, renamed(p.default))
            for p in written.parameters
        )
        result = result and meant(result, "tagged" in written.specifiers)
        return written._replace(
            type=_with_tag_declared(result, scope) if result and "tagged" in written.specifiers else result,
            parameters=parameters,
            specifiers=written.specifiers | self._specifiers_in(written.macros),
            template=written.template and tuple(template),
            arguments=tuple(map(meant, written.arguments)),
            constraints=tuple(constraints),
            value=renamed(written.value),
        )

    def _tag_or_alias(self, written: Type, is_tagged: bool) -> Type | None:
        """Return what a type of C means if `struct a` and the typedef `a` are two things, or else None."""
        if written.form in ("*", "[]", "()"):
            inner = self._tag_or_alias(written.parts[0], is_tagged)
            return inner and written._replace(parts=(inner, *self._meant(written, "", {}, 0).parts[1:]))
        namesakes = self.scopes.named.get(written.name, ())
        target = next((each.declaration.type for each in namesakes if each.kind == "typedef"), None)
        if not target or target == Type("name", written.name):
            return None
        if is_tagged:
            return written._replace(name=f"::{written.name}")
        has_tag = any(each.kind in TAG_KINDS for each in namesakes)
        return with_qualifiers(self._meant(target, "", {}, 0), written) if has_tag else None

    def _is_concept(self, named: Type, scope: str) -> bool:
        found = self.scopes.named.get(self.scopes.find(named.name, scope) or "", ())
        return any(symbol.kind == "concept" for symbol in found) or bool(_STANDARD_CONCEPT.match(named.name))

    def _specifiers_in(self, macros: tuple[Tokens, ...]) -> set[str]:
        """Return the specifiers that unexpanded macros stand for, by their names or their definitions."""
        words: set[str] = set()
        for name, *_ in macros:
            words.update(re.findall("[a-z]+", name.lower()), self.numbers.expanded((name,)))
        return words.intersection(_SPECIFIERS_IN_MACROS)

    def _placeholders(self, symbol: Symbol, is_inherited: bool) -> dict[str, str]:
        found = {}
        for depth, owner in enumerate(reversed(self.scopes.owners_of(symbol))):
            for place, parameter in enumerate(owner.declaration.template or ()):
                found[parameter.name] = ANY_TYPE if is_inherited else f"^{depth}.{place}"
        found |= {p.name: f"${place}" for place, p in enumerate(symbol.declaration.template or ())}
        found.pop("", None)
        return found

    def _meant(self, written: Type, scope: str, placeholders: dict[str, str], depth: int) -> Type:
        parts = tuple(self._meant(part, scope, placeholders, depth) for part in written.parts)
        first, separator, rest = written.name.partition("::")
        if written.form == "value":
            tokens = tuple(placeholders.get(token, token) for token in tokens_of(written.name))
            number = self.numbers.of_expression(tokens, scope)
            return written._replace(
                name=" ".join(self.numbers.expanded(tokens)) if number is None else str(number)
            )
        if written.form == "()":
            return written._replace(parts=(parts[0], *map(as_passed, parts[1:])))
        if written.form == "member":
            return with_qualifiers(member_type(parts[0], written.name, parts[1:]), written)
        if written.form in ("&", "&&") and parts[0].form in ("&", "&&"):
            return parts[0] if written.form == "&&" else parts[0]._replace(form="&")
        if written.form != "name" or not written.name or written.name.rpartition(" ")[2] in BUILT_IN_TYPES:
            return written._replace(parts=parts)
        if first in placeholders:
            return written._replace(name=placeholders[first] + separator + rest, parts=parts)
        return with_qualifiers(self._named(written.name, parts, scope, depth), written)

    def _named(self, name: str, arguments: tuple[Type, ...], scope: str, depth: int) -> Type:
        """Return what a name with these template arguments means: a type, or a constant's value."""
        site, key = self, self.scopes.find(name, scope)
        found = self.scopes.type_named(key or "")
        if self._later and key and not (found and found.access == "private"):
            later_key = self._later.scopes.find(f"::{key}", "")
            if later_key and (found is None) == (self._later.scopes.type_named(later_key) is None):
                site, key = self._later, later_key
        if not found and (number := self.numbers.of_expression(tokens_of(name), scope)) is not None:
            return Type("value", str(number))
        if target := site._target_of(key or name, depth):
            return (
                in_one_spelling(target._replace(parts=arguments))
                if not (found or target.parts)
                else _substituted(target, arguments)
            )
        outer, _, own_name = name.rpartition("::")
        if (
            not key
            and outer.count("::") < _DEEPEST
            and outer
            and (holder := self._named(outer, (), scope, depth)).name.startswith("std::")
        ) and ((member := member_type(holder, own_name, arguments)).form != "member" or holder.parts):
            return member
        if not key:
            return in_one_spelling(Type("name", name, arguments))
        return Type("name", f"::{key}", arguments and site._with_defaults(key, arguments, depth))

    def _with_defaults(self, key: str, arguments: tuple[Type, ...], depth: int) -> tuple[Type, ...]:
        """Return the arguments of a class template, followed by the defaults of those that are left out."""
        for template in (*self.scopes.named.get(key, ()), *self.scopes.forwards.get(key, ())):
            for parameter in (template.declaration.template or ())[len(arguments) :]:
                if not parameter.default or depth > _DEEPEST // 2:
                    break
                scope, placeholders = self.scopes.key(template.scope), self._placeholders(template, False)
                default = self._meant(type_or_value(parameter.default), scope, placeholders, depth + 1)
                arguments += (_substituted(default, arguments),)
        return arguments

    def _target_of(self, key: str, depth: int) -> Type | None:
        """Return what the alias, the using-declaration or the macro with this key stands for."""
        alias = self.scopes.type_named(key) or next(iter(self.scopes.named.get(key, ())), None)
        if alias is None or alias.kind not in ("typedef", "using", "define") or depth > _DEEPEST:
            return None
        if key not in self._targets:
            self._targets[key] = None
            written = alias.declaration.type
            if alias.kind == "define":
                written = type_or_value(alias.declaration.value)
            elif alias.kind == "using" and written:
                written = written._replace(name=qualified(written.name, alias.own_name))
            if written and written.form != "value":
                scope = self.scopes.key(alias.scope)
                target = self._meant(written, scope, self._placeholders(alias, False), depth + 1)
                if "tagged" in alias.declaration.specifiers:
                    target = _with_tag_declared(target, scope)
                is_small = all(place < _LARGEST for place, _ in enumerate(target.walk()))
                self._targets[key] = target if is_small else None
        return self._targets[key]


def with_qualifiers(meant: Type, written: Type) -> Type:
    """Return a type with the `const` and `volatile` of the name that was written for it."""
    return meant._replace(const=meant.const or written.const, volatile=meant.volatile or written.volatile)


def _with_tag_declared(target: Type, scope: str) -> Type:
    """Return the target of `typedef struct a *b`, which by itself declares the struct."""
    if target.form == "*":
        return target._replace(parts=(_with_tag_declared(target.parts[0], scope),))
    is_unknown = target.form == "name" and "::" not in target.name
    return target._replace(name=f"::{qualified(scope, target.name)}") if is_unknown else target


def _enable_if_arguments(result: Type) -> tuple[Type, ...]:
    """Return the condition and the type in a result such as `std::enable_if_t<C, T>`, or else nothing."""
    outer = result.parts[0] if result.form == "member" and result.name == "type" else result
    return outer.parts if outer.form == "name" and outer.name.endswith(("enable_if", "enable_if_t")) else ()


def _substituted(pattern: Type, arguments: tuple[Type, ...]) -> Type:
    """Return the target of an alias template with these arguments in place of its parameters."""
    place = pattern.name[1:]
    if pattern.name.startswith("$") and place.isdigit() and int(place) < len(arguments):
        argument = arguments[int(place)]
        is_small = all(count < _LARGEST for count, _ in enumerate(argument.walk()))
        return with_qualifiers(argument, pattern) if is_small else pattern
    return pattern._replace(parts=tuple(_substituted(part, arguments) for part in pattern.parts))


def as_passed(declared: Type) -> Type:
    """Return a parameter's type as it counts in its function's: no array, function or outermost `const`."""
    if declared.form == "[]":
        return Type("*", parts=(with_qualifiers(declared.parts[0], declared),))
    return Type("*", parts=(declared,)) if declared.form == "()" else declared.unqualified


def is_same_type(one: Type | None, other: Type | None) -> bool:
    """Tell whether two resolved types are the same.

    A name that the site lacks is the same as one that only adds scopes to it.
    """
    if one is None or other is None:
        return one is other
    if one == other or one.name.startswith(ANY_TYPE) or other.name.startswith(ANY_TYPE):
        return True
    if (one.form, one.const, one.volatile) != (other.form, other.const, other.volatile):
        return False
    shorter, longer = sorted((one.name, other.name), key=len)
    if shorter != longer and (shorter.startswith("::") or not longer.endswith(f"::{shorter}")):
        return False
    if one.form == "name" and longer.startswith("::") and not (one.parts and other.parts):
        return True  # Within a class template, its name needs no arguments.
    return len(one.parts) == len(other.parts) and all(map(is_same_type, one.parts, other.parts))


def without_scopes(meant: Type) -> Type:
    """Return a type with only the last part of each name, as a key under which the same types meet."""
    name = meant.name.rpartition("::")[2] if meant.form == "name" else meant.name
    return Type(meant.form, name, tuple(map(without_scopes, meant.parts)), meant.const, meant.volatile)
