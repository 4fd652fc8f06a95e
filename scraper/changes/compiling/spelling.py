"""Writes the types in a site's declarations as code that a caller can use outside their scopes."""

from functools import cached_property

from scraper.changes.rules.standard_library import is_well_known
from scraper.cxx.lexer import tokens_of
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.parsing.declarators import type_or_value
from scraper.cxx.qualified_names import bare_name
from scraper.model.declaration import Parameter, Type
from scraper.model.members import CLASS_KINDS, TAG_KINDS, Symbol

_DEEPEST = 6


class UnspeltError(Exception):
    """A declaration has a type that no caller can write, or template parameters that nothing is found for."""


class TemplateArguments:
    """Finds arguments for the class templates of a site in its own declarations."""

    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes

    @cached_property
    def examples(self) -> dict[str, tuple[Symbol, Type]]:
        """Return, by each template's key, a declaration outside all templates that instantiates it."""
        found: dict[str, tuple[Symbol, Type]] = {}
        for symbol in sorted(self.scopes.symbols, key=lambda each: each.kind != "typedef"):
            around = (symbol, *self.scopes.owners_of(symbol))
            if any(each.declaration.template is not None or each.access != "public" for each in around):
                continue
            for named in (each for whole in symbol.declaration.types for each in whole.walk()):
                if named.form == "name" and named.parts:
                    key = self.scopes.find(named.name, self.scopes.key(symbol.scope))
                    found.setdefault(key or "", (symbol, named))
        return found


class Spelling:
    """Writes the names and types that occur in the declaration of one symbol, `where`.

    `needs` collects the qualified names of the site's symbols that were written. `is_guessed` says that a
    template was given arguments that the site does not use. Methods raise `UnspeltError` where they fail.
    """

    def __init__(self, templates: TemplateArguments, where: Symbol, *, is_c: bool, depth: int = 0) -> None:
        if depth > _DEEPEST:
            raise UnspeltError
        self._templates, self._scopes, self._where = templates, templates.scopes, where
        self.is_c, self._depth = is_c, depth
        self.needs: set[str] = set()
        self.is_guessed = self.has_unknown_names = False
        self._bound: dict[str, str] = {}
        self._instances: dict[str, str] = {}
        for each in (*reversed(self._scopes.owners_of(where)), where):
            self._bind(each)

    def _bind(self, symbol: Symbol) -> None:
        """Choose the template arguments of a symbol, or of a class around it."""
        template, key = symbol.declaration.template or (), self._scopes.key_of(symbol)
        example = self._templates.examples.get(key) if template and symbol.kind in CLASS_KINDS else None
        given = []
        if example:
            other = Spelling(self._templates, example[0], is_c=self.is_c, depth=self._depth + 1)
            given = [other.type(argument) for argument in example[1].parts]
            self.needs |= other.needs
        for place, parameter in enumerate(template):
            if place == len(given) and not parameter.default:
                given.append(_guess(parameter))
                self.is_guessed = True
            is_given = place < len(given)
            self._bound[parameter.name] = given[place] if is_given else self._default(parameter)
        if symbol.declaration.arguments and symbol.kind != "function":
            given = [self.type(argument) for argument in symbol.declaration.arguments]
        if template or symbol.name.endswith(">"):
            self._instances[key] = f"<{', '.join(given)} >"

    def _default(self, parameter: Parameter) -> str:
        try:
            return self.type(type_or_value(parameter.default))
        except UnspeltError:
            return ""

    @property
    def own_arguments(self) -> str:
        """Return the template arguments that were chosen for `where`, in angle brackets, or nothing."""
        return self._instances.get(self._scopes.key_of(self._where), "")

    @property
    def all_own_arguments(self) -> str:
        """Return the template arguments of `where` with the defaults written out, and two for a pack."""
        template = self._where.declaration.template or ()
        given = [self._bound[each.name] for each in template for _ in range(1 + (each.type.form == "..."))]
        return f"<{', '.join(given)} >"

    def name(self, symbol: Symbol) -> str:
        """Return a symbol's name from the root, with the arguments of the templates around it."""
        self.needs.add(symbol.name)
        owner, key = self._scopes.owner_of(symbol), self._scopes.key_of(symbol)
        own = bare_name(symbol.own_name) if symbol.kind in CLASS_KINDS else symbol.own_name
        if self.is_c:
            return f"{self._tag(symbol)}{own}"
        holder = self._scopes.holder_of(symbol)
        if holder and holder.declaration.template and self._scopes.key_of(holder) not in self._instances:
            raise UnspeltError
        outer = self.name(holder) if holder else self.namespace(owner or symbol)
        return f"{outer}::{own}{self._instances.get(key, '') * (symbol.kind != 'function')}"

    def namespace(self, symbol: Symbol) -> str:
        """Return the namespace around a symbol, without the inline ones. The global one is empty."""
        key = self._scopes.namespace_of(symbol)
        return f"::{key}" * bool(key)

    def _tag(self, symbol: Symbol) -> str:
        """Return the `struct` or the like that C needs before a type's name."""
        namesakes = self._scopes.named.get(self._scopes.key_of(symbol), ())
        has_alias = "untagged" in symbol.declaration.specifiers or any(s.kind == "typedef" for s in namesakes)
        return f"{symbol.kind} " if symbol.kind in TAG_KINDS and not has_alias else ""

    def type(self, written: Type, declared: str = "") -> str:
        """Return a type, or with `declared` the declaration of that name with this type."""
        form, parts = written.form, written.parts
        qualifiers = "const " * written.const + "volatile " * written.volatile
        if form in ("*", "&", "&&", "::*"):
            sign = f" {self.type(parts[1]).removeprefix('::')}::*" if form == "::*" else form
            inner = f"{sign}{qualifiers}{declared}"
            return self.type(parts[0], f"({inner})" if parts[0].form in ("[]", "()") else inner)
        if form == "[]":
            element = parts[0]._replace(const=parts[0].const or written.const)
            return self.type(element, f"{declared}[{self.type(parts[1])}]")
        if form == "()":
            parameters = ", ".join(map(self.type, parts[1:])) or "void"
            return self.type(parts[0], f"{declared}({parameters}) {written.name}".rstrip())
        if form == "...":
            return self.type(parts[0], declared) if parts else "..."
        if form == "value":
            return self.expression(tokens_of(written.name))
        if form == "member":
            base = f"{self.type(parts[0])}::{written.name}{self._arguments(parts[1:])}"
        elif alias := self._private_alias(written):
            other = Spelling(self._templates, alias, is_c=self.is_c, depth=self._depth + 1)
            target = alias.declaration.type or written
            text = other.type(target._replace(const=target.const or written.const), declared)
            self.needs |= other.needs
            return text
        else:
            base = self._named(written)
        # A template argument may be a pointer, which a `const` in front would not qualify.
        return (
            f"{base} {qualifiers}{declared}".rstrip()
            if "*" in base
            else f"{qualifiers}{base} {declared}".rstrip()
        )

    def _found(self, name: str) -> Symbol | None:
        scopes = self._scopes
        key = scopes.find(name, scopes.key(self._where.scope)) or "?"
        namesakes = [*scopes.named.get(key, ()), *scopes.forwards.get(key, ())]
        return scopes.type_named(key) or next(iter(namesakes), None)

    def _private_alias(self, written: Type) -> Symbol | None:
        found = None if written.name in self._bound else self._found(written.name)
        return found if found and found.kind == "typedef" and found.access != "public" else None

    def _named(self, written: Type) -> str:
        first, separator, rest = written.name.partition("::")
        arguments = self._arguments(written.parts)
        if first and first in self._bound:
            if not self._bound[first]:
                raise UnspeltError
            return f"{self._bound[first]}{separator}{rest}{arguments}"
        if written.name in ("auto", "decltype") or written.name.startswith("nameless_"):
            raise UnspeltError
        found = self._found(written.name)
        if found and arguments:
            chosen = self._instances.get(self._scopes.key_of(found), "")
            return self.name(found).removesuffix(chosen) + arguments
        if found:
            is_bare = found.declaration.template and self._scopes.key_of(found) not in self._instances
            return self.name(found) + "<>" * bool(is_bare)
        if is_well_known(written) or written.name.startswith("std::") or written.name in self._scopes.named:
            return written.name + arguments
        self.has_unknown_names = True
        is_tag = self.is_c and written.name.islower() and not written.name.endswith("_t")
        return "struct " * is_tag + written.name + arguments

    def _arguments(self, parts: tuple[Type, ...]) -> str:
        return f"< {', '.join(map(self.type, parts))} >" if parts else ""

    def expression(self, tokens: tuple[str, ...]) -> str:
        """Return a constant expression, with its unqualified names written from the root."""
        words = []
        for before, token in zip(("", *tokens), tokens, strict=False):
            found = self._found(token) if token.isidentifier() and before not in ("::", ".") else None
            words.append(
                self._bound.get(token) or (self.name(found) if found and found.kind != "define" else token)
            )
        return " ".join(words)


def _guess(parameter: Parameter) -> str:
    kind = (
        parameter.type.parts[0] if parameter.type.form == "..." and parameter.type.parts else parameter.type
    )
    if kind.name == "typename" and kind.parts:
        raise UnspeltError
    if kind.name == "typename" or not (is_well_known(kind) or kind.form != "name"):
        return "char" if "char" in parameter.name.lower() else "int"
    return "1"
