"""Parses the types, names and parameters of a declaration from its tokens.

A macro that the project does not define is told from a type by its place and its name.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from scraper.cxx.brackets import group_end, outermost, split_at
from scraper.cxx.lexer import is_word
from scraper.cxx.parsing.cursor import Cursor, NotUnderstoodError
from scraper.cxx.spacing import spaced
from scraper.cxx.words import (
    BUILT_IN_TYPES,
    CLASS_KEYS,
    RESERVED,
    SPECIFIERS,
    TYPE_OPERATORS,
    looks_like_attribute,
    looks_like_macro,
)
from scraper.model.declaration import TYPENAME, VOID, Parameter, Tokens, Type

_POINTERS = ("*", "&", "&&", "^")
_QUALIFIERS = ("const", "volatile")
_AFTER_PARAMETERS = (
    *_QUALIFIERS,
    "&",
    "&&",
    "noexcept",
    "throw",
    "override",
    "final",
    "->",
    "requires",
    "try",
)
_AFTER_A_NAME = ("", ",", "=", ":", "[", "{", ")")
_SIZES_IN_ORDER = ("unsigned", "signed", "short", "long")


class Function(NamedTuple):
    """A function's parameters, and what follows them. `remarks` are parts such as `noexcept(N > 0)`."""

    parameters: tuple[Parameter, ...]
    specifiers: frozenset[str]
    remarks: tuple[Tokens, ...]
    result: Type | None


class Declarator(NamedTuple):
    """One declared name with its type. For a function, `type` is the result.

    The name's tokens are those from `start` to `end`, and the last of its parts starts at `own`. A nameless
    parameter has an empty `name`. `arguments` are the template arguments after the name.
    """

    name: str
    start: int
    own: int
    end: int
    arguments: tuple[Type, ...]
    type: Type | None
    function: Function | None


class Parser(Cursor):
    """Parses the parts of one declaration. `class_name` is the class around it, if any.

    `specifiers` and `remarks` collect words such as `static`, and parts such as `explicit(N > 0)`.
    """

    def __init__(self, tokens: Sequence[str], class_name: str = "") -> None:
        super().__init__(tokens)
        self._class_name = class_name
        self.specifiers: set[str] = set()
        self.remarks: list[Tokens] = []

    def name(self) -> Type:
        """Parse a qualified name with its template arguments."""
        found = Type("name") if self.take("::") else None
        while True:
            self.take("template")
            word = self.token
            if not is_word(word) or word in RESERVED:
                raise NotUnderstoodError
            self.at += 1
            parts: tuple[Type, ...] = ()
            if word in TYPE_OPERATORS and self.token == "(":
                word, parts = (
                    word if word == "_Atomic" else "decltype",
                    (Type("value", " ".join(self.group())),),
                )
            elif self.token == "<":
                parts = template_arguments(self.group())
            if found is None:
                found = Type("name", word, parts)
            elif found.parts:
                found = Type("member", word, (found, *parts))
            else:
                found = Type("name", f"{found.name}::{word}", parts)
            following = self.tokens[self.at + 1]
            if self.token != "::" or not is_word(following) or following == "operator":
                return found
            self.at += 1

    def base_type(self) -> Type | None:
        """Parse all that stands before the first declarator, and return the type in it.

        A constructor, a destructor and a conversion have none.
        """
        words: list[str] = []
        names: list[tuple[int, int, Type]] = []
        calls: list[tuple[int, int]] = []
        qualifiers = set()
        while is_word(token := self.token) or token == "::":
            if token in BUILT_IN_TYPES:
                words.append(self.take(token))
            elif token in _QUALIFIERS:
                qualifiers.add(self.take(token))
            elif token in SPECIFIERS and self.tokens[self.at + 1] not in _AFTER_A_NAME:
                self._specifier()
            elif (token in CLASS_KEYS or token == "typename") and self.tokens[
                self.at + 1
            ] not in _AFTER_A_NAME:
                self.specifiers.update({self.take(token)} & CLASS_KEYS)
            elif not self._type_or_macro(bool(words), names, calls):
                break
        found = self._chosen_type(words, names, calls)
        if found and qualifiers:
            return found._replace(
                const=found.const or "const" in qualifiers, volatile="volatile" in qualifiers
            )
        return found

    def _specifier(self) -> None:
        start, word = self.at, self.take(self.token)
        if word == "extern" and self.token.startswith('"'):
            self.specifiers.add(f"extern {self.take(self.token)}")
        elif word == "explicit" and self.token == "(" and (condition := self.group()) != ("true",):
            word = ""
            self.remarks += [self.tokens[start : self.at]] * (condition != ("false",))
        self.specifiers.update(filter(None, [word]))
        if word not in ("static", "virtual", "constexpr", "consteval", "constinit", "typedef", "friend"):
            self.left_out.update(range(start, self.at))

    def _type_or_macro(
        self, has_words: bool, names: list[tuple[int, int, Type]], calls: list[tuple[int, int]]
    ) -> bool:
        """Move past a name that is a type or a macro, and note its place. Tell whether there was one."""
        start, word = self.at, self.token
        if word == "operator":
            return False
        if self.tokens[start + 1] == "::" and looks_like_attribute(word) and "_" in word.strip("_"):
            self.skip_macro()
            return True
        named = self.name()
        is_typed = has_words or any(not _is_macro_like(other) for _, _, other in names)
        may_be_typed = is_typed or bool(calls) or any(not _is_annotation(other) for _, _, other in names)
        if self.token == "(" and not self._encloses_declarator(self.at, may_be_typed):
            if self._is_macro_call(named, is_typed or bool(names or calls)):
                self.group()
                calls.append((start, self.at))
                return True
        elif not self._is_declared_name(named, is_typed, may_be_typed):
            names.append((start, self.at, named))
            return True
        self.at = start
        return False

    def _is_macro_call(self, named: Type, has_lead: bool) -> bool:
        """Tell whether a name before a `(` is a macro, and not the function that is being declared."""
        *scopes, own = named.name.split("::")
        if own in (self._class_name, *scopes[-1:]) or scopes or named.parts or named.form != "name":
            return False
        end = min(group_end(self.tokens, self.at), len(self.tokens) - 3)
        if not has_lead:
            return self.tokens[end] != "->"  # A deduction guide has no type either.
        return looks_like_macro(own) and not self._has_only_marks(end, _AFTER_PARAMETERS)

    def _is_declared_name(self, named: Type, is_typed: bool, may_be_typed: bool) -> bool:
        """Tell whether the name that was just parsed is the one being declared, and not a type or a macro."""
        if self.token == "::":
            return self.tokens[self.at + 1] != "*" or may_be_typed
        if self.token in _AFTER_A_NAME:
            return may_be_typed
        if self.token == "(":
            return False
        may_be_name = (is_typed or (may_be_typed and looks_like_attribute(self.token))) and not named.parts
        if _is_macro_like(named) and not looks_like_attribute(self.token):
            return False
        return may_be_name and self._has_only_marks(self.at, ())

    def _has_only_marks(self, start: int, words: Tokens) -> bool:
        """Tell whether the declarator ends at `start`, apart from macros and these words."""
        for _, token in outermost(self.tokens, start):
            if token in _AFTER_A_NAME or token in ("->", "requires"):
                break
            if not (token == "(" or token in words or looks_like_macro(token)):
                return False
        return True

    def _encloses_declarator(self, start: int, is_typed: bool) -> bool:
        """Tell whether the `(` at `start` is like the first one in `int (*f)(int)` or `int (max)(int)`."""
        end = min(group_end(self.tokens, start), len(self.tokens) - 3)
        inside = self.tokens[start + 1 : end]
        if self.tokens[start + 1] in _POINTERS or self._is_member_pointer(start + 1):
            return True
        is_followed = self.tokens[end] == "(" or (self.tokens[end] == "[" and "*" in inside)
        return is_followed and (not is_typed or "*" in inside or len(inside) == 2)

    def _chosen_type(
        self, words: list[str], names: list[tuple[int, int, Type]], calls: list[tuple[int, int]]
    ) -> Type | None:
        """Return the type among the words and names before a declarator, and note the others as macros."""
        chosen = None
        if names and not words and not self._needs_no_type():
            ranks = ((not _is_macro_like(n), not looks_like_attribute(n.name), s) for s, _, n in names)
            chosen = max(zip(ranks, names, strict=True))[1]
        found = _built_in(words) if words else chosen[2] if chosen else None
        if calls and not self._needs_no_type() and (not found or looks_like_attribute(found.name)):
            start, end = calls[-1]  # In `EXPORT(int) f()` the macro holds the type.
            if self.token and (inner := type_or_value(self.tokens[start + 2 : end - 1])).form != "value":
                found, chosen, calls = inner, None, calls[:-1]
                self.macros.append((self.tokens[start], "(", "type", ")"))
                self.left_out.update((start, start + 1, end - 1))
        for start, end in sorted([*calls, *(name[:2] for name in names if name is not chosen)]):
            if end - start > 1 and (start, end) not in calls:
                raise NotUnderstoodError
            self._note_macro(start, end)
        return found

    def _needs_no_type(self) -> bool:
        """Tell whether a constructor, a destructor or a conversion is declared here."""
        token, following = self.token, self.tokens[self.at + 1]
        return token in ("~", "operator") or (token == self._class_name != "" and following in ("(", "<"))

    def declarator(self, base: Type | None) -> Declarator:
        """Parse a name with the `*`, `&`, brackets and parameters around it. The name may be missing."""
        found, steps = self._declarator_steps()
        base = base or found.type
        function = steps.pop() if steps and isinstance(steps[-1], Function) else None
        assert function is None or isinstance(function, Function)
        for step in steps:
            if base is None:
                raise NotUnderstoodError
            base = (
                function_type(base, step)
                if isinstance(step, Function)
                else step._replace(parts=(base, *step.parts))
            )
        return found._replace(type=(function and function.result) or base, function=function)

    def _declarator_steps(self) -> tuple[Declarator, list[Type | Function]]:
        """Parse a declarator. Return its name, and the steps that lead from the base type to its own type."""
        steps: list[Type | Function] = [*self._pointers()]
        inner: list[Type | Function] = []
        if self.token == "(" and self._encloses_declarator(self.at, False):
            self.at += 1
            found, inner = self._declarator_steps()
            if not self.take(")"):
                raise NotUnderstoodError
        else:
            found = self._declared_name()
        suffixes: list[Type | Function] = []
        while True:
            if self.token == "[":
                suffixes.append(Type("[]", parts=(Type("value", " ".join(self.group())),)))
            elif self.token != "(" or not (function := self._function()):
                return found, [*steps, *reversed(suffixes), *inner]
            else:
                suffixes.append(function)

    def _pointers(self) -> list[Type]:
        steps: list[Type] = []
        while True:
            token, following = self.token, self.tokens[self.at + 1]
            if self.take(*_POINTERS):
                steps.append(Type("&&" if token == "&&" else "&" if token == "&" else "*"))
            elif steps and self.take(*_QUALIFIERS):
                steps[-1] = (
                    steps[-1]._replace(const=True) if token == "const" else steps[-1]._replace(volatile=True)
                )
            elif is_word(token) and following in ("::", "<") and self._is_member_pointer(self.at):
                steps.append(Type("::*", parts=(self.name(),)))
                self.at += 2
            elif is_word(token) and token != "operator" and self._is_macro_before_name(following):
                self._note_macro(self.at, self.at + 1)
                self.at += 1
            else:
                return steps

    def _is_macro_before_name(self, following: str) -> bool:
        """Tell whether the word here is a macro, as in `char *CALL f()` or `void (CALL *f)()`."""
        if following == "*" or following.startswith("operator"):
            return True
        is_mark = looks_like_macro(self.token) and not looks_like_attribute(following)
        return is_word(following) and (is_mark or not self._has_only_marks(self.at + 1, ()))

    def _is_member_pointer(self, start: int) -> bool:
        """Tell whether a class's name and `::*` begin at `start`."""
        before = ""
        for _, token in outermost(self.tokens, start):
            if not (token in ("::", "<") or (is_word(token) and before in ("", "::"))):
                return token == "*" and before == "::"
            before = token
        return False

    def _declared_name(self) -> Declarator:
        self.take("...")
        start = own = self.at
        name, converted = "", None
        arguments: tuple[Type, ...] = ()
        self.take("::")
        while is_word(self.token) or self.token == "~" or self.token.startswith("operator"):
            own = self.at
            name = self.take("~") + self.take(self.token)
            if name in RESERVED or name == "~":
                raise NotUnderstoodError
            if name == "operator" and (is_word(self.token) or self.token == "::"):
                tokens = self._converted_type()
                name, converted = f"operator {spaced(tokens)}", type_or_value(tokens)
            arguments = template_arguments(self.group()) if self.token == "<" else ()
            if not self.take("::"):
                break
            self.take("template")
        return Declarator(name, start, own, self.at, arguments, converted, None)

    def _converted_type(self) -> Tokens:
        tokens = self.up_to("(")
        if tokens and tokens[-1] in TYPE_OPERATORS:
            tokens = (*tokens, "(", *self.group(), ")", *self.up_to("("))
        return tokens

    def _function(self) -> Function | None:
        """Parse a parameter list and what follows it. Return None if the brackets hold a value instead."""
        start = self.at
        try:
            parameters, macros = _parameters(self.group())
        except NotUnderstoodError:
            self.at = start
            return None
        self.macros += macros
        specifiers, remarks, result = set(), [], None
        while True:
            start = self.at
            if word := self.take("noexcept", "throw"):
                condition = self.group() if self.token == "(" else ()
                if condition in ((), ("true",)):
                    specifiers.add("noexcept")
                elif condition != ("false",):
                    remarks.append(self.tokens[start : self.at])
            elif word := self.take(*_QUALIFIERS, "&", "&&", "override", "final"):
                specifiers.add(word)
            elif self.take("->"):
                result = type_or_value(self.up_to("override", "final", "requires", "=", ",", ")", "try"))
            elif looks_like_macro(self.token):
                self.skip_macro()
            else:
                return Function(parameters, frozenset(specifiers), tuple(remarks), result)


def _is_macro_like(named: Type) -> bool:
    return not named.parts and looks_like_macro(named.name)


def _is_annotation(named: Type) -> bool:
    """Tell whether a name is spelt like `_In_`, which no type is."""
    return named.name.startswith("_") and named.name.endswith("_")


def _built_in(words: list[str]) -> Type:
    sizes = [word for size in _SIZES_IN_ORDER for word in words if word == size]
    rest = ["bool" if word == "_Bool" else word for word in words if word not in (*_SIZES_IN_ORDER, "int")]
    if "char" not in rest and "signed" in sizes:
        sizes.remove("signed")
    return Type("name", " ".join([*sizes, *rest]) or "int")


def function_type(result: Type, function: Function) -> Type:
    words = [*sorted(function.specifiers), *map(spaced, function.remarks)]
    return Type("()", " ".join(words), (function.result or result, *(p.type for p in function.parameters)))


def _typed_name(tokens: Tokens) -> tuple[Parameter, list[Tokens]]:
    """Parse a parameter, or a type by itself. Also return the macros in it."""
    if tokens == ("...",):
        return Parameter(Type("...")), []
    parser = Parser(tokens)
    if parser.take("this"):
        parser.macros.append(("this",))
    if (base := parser.base_type()) is None:
        raise NotUnderstoodError
    found = parser.declarator(base)
    is_pack = parser.tokens[found.start - 1] == "..." or bool(parser.take("..."))
    parser.skip_macros()
    if parser.token not in ("", "=") or found.type is None or found.own != found.start:
        raise NotUnderstoodError
    whole = function_type(found.type, found.function) if found.function else found.type
    default = parser.tokens[parser.at + 1 : -3]
    whole = Type("...", parts=(whole,)) if is_pack else whole
    return Parameter(whole, found.name, default, not CLASS_KEYS.isdisjoint(parser.specifiers)), parser.macros


_parameter = lru_cache(maxsize=1 << 13)(_typed_name)


def _parameters(tokens: Tokens) -> tuple[tuple[Parameter, ...], list[Tokens]]:
    parsed = [_parameter(part) for part in split_at(tokens, ",")] if tokens else []
    parameters = tuple(parameter for parameter, _ in parsed)
    is_empty = parameters == (Parameter(VOID),)
    return () if is_empty else parameters, [macro for _, macros in parsed for macro in macros]


def type_or_value(tokens: Tokens) -> Type:
    """Parse a type by itself, such as a template argument. Any other tokens give the form `value`."""
    try:
        parameter, macros = _parameter(tokens)
        if not (parameter.name or parameter.default or macros):
            return parameter.type
    except NotUnderstoodError:
        pass
    return Type("value", " ".join(tokens))


def template_arguments(tokens: Tokens) -> tuple[Type, ...]:
    return tuple(map(type_or_value, split_at(tokens, ","))) if tokens else ()


def template_parameters(tokens: Tokens) -> tuple[Parameter, ...]:
    """Parse what stands between the angle brackets after `template`."""
    return tuple(map(_template_parameter, split_at(tokens, ","))) if tokens else ()


def _template_parameter(tokens: Tokens) -> Parameter:
    parser, kind = Parser(tokens), TYPENAME
    if parser.take("template") and parser.token == "<":
        kind = TYPENAME._replace(parts=tuple(inner.type for inner in template_parameters(parser.group())))
    if parser.take("class", "typename"):
        is_pack = parser.take("...")
        name = parser.take(parser.token) if is_word(parser.token) else ""
        if parser.token in ("", "="):
            return Parameter(Type("...", parts=(kind,)) if is_pack else kind, name, tokens[parser.at + 1 :])
    try:
        return _parameter(tokens)[0]
    except NotUnderstoodError:
        return Parameter(Type("value", " ".join(tokens)))
