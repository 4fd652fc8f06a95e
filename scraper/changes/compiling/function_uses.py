"""Writes the uses of a function: calls with and without its defaults, a kept result, and an override."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, get_args

from scraper.changes.compiling.spelling import Spelling, UnspeltError
from scraper.changes.compiling.use import Aspect, Written
from scraper.changes.rules.function_types import (
    QUALIFIERS,
    argument_counts,
    can_be_overridden,
    is_told_by_arguments,
)
from scraper.changes.rules.standard_library import is_arithmetic
from scraper.cxx.lookup.meanings import Meanings, as_passed
from scraper.model.declaration import VOID, Type
from scraper.model.members import Symbol

# A caller copies or moves an object that is taken by value, and gives a literal for a string.
_Passing = Literal["copied", "moved", "literal"]
_STRINGS = ("std::string", "std::string_view")
_PREFIX_SIGNS = ("+", "-", "*", "&", "!", "~", "++", "--")


class FunctionUses:
    """The uses of one function. `owner` is the class through which callers reach it, as code, or is empty."""

    def __init__(self, symbol: Symbol, spelling: Spelling, meanings: Meanings, owner: str) -> None:
        self._symbol, self._spelling, self._meanings, self._owner = symbol, spelling, meanings, owner
        self._declaration, self._meant = symbol.declaration, meanings.of(symbol)
        self._is_c = spelling.is_c

    def calls(self, *, is_abstract: bool = False) -> Iterator[Written]:
        """Yield the calls. `is_abstract` says that only a derived class can call a constructor."""
        symbol, counts = self._symbol, argument_counts(self._declaration)
        if symbol.own_name.startswith(("~", "operator new", "operator delete", 'operator""', "operator co_")):
            return
        for count in counts:
            ways = {way: self._arguments(count, way) for way in get_args(_Passing)}
            for parameters, arguments in dict.fromkeys(ways.values()):
                if symbol.is_constructor:
                    yield from self._constructions(parameters, arguments, is_abstract)
                else:
                    yield from self._calls(parameters, arguments)
        types = [parameter.type for parameter in self._meant.parameters or ()]
        is_free = not self._owner or "static" in self._meant.specifiers or symbol.is_constructor
        if "constexpr" in self._meant.specifiers and is_free and all(map(is_arithmetic, types)):
            called = self._owner if symbol.is_constructor else self._name()
            yield Written("constant", f"constexpr auto value@ = {called}({', '.join(['1'] * len(types))});")

    def overrides(self) -> Iterator[Written]:
        if can_be_overridden(self._symbol, self._meanings):
            yield Written("override", f"struct Derived@ : {self._owner} {{ {self.override()} }};")

    def override(self) -> str:
        """Return the declaration by which a class named `Derived@` overrides the function."""
        if self._symbol.own_name.startswith("~"):
            return "~Derived@() override;"
        parameters = ", ".join(self._spelling.type(p.type) for p in self._declaration.parameters or ())
        words = [word for word in (*QUALIFIERS, "noexcept") if word in self._meant.specifiers]
        result = self._declaration.type or VOID
        if self._symbol.is_conversion:
            return " ".join([f"operator {self._spelling.type(result)}()", *words, "override;"])
        declared = " ".join([f"{self._symbol.own_name}({parameters})", *words])
        return f"{self._spelling.type(result, declared)} override;"

    def _arguments(self, count: int, way: _Passing) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the parameters of a function that makes a call with so many arguments, and the arguments."""
        parameters, arguments = [], []
        both = list(zip(self._declaration.parameters or (), self._meant.parameters or (), strict=False))
        # A pack is given two arguments, unless the call leaves out what it can.
        is_packed = bool(both) and both[-1][0].type.form == "..." and count >= len(both)
        for place, (parameter, resolved) in enumerate(both[:count] + both[-1:] * is_packed):
            given, name = as_passed(parameter.type), f"a{place}"
            if given.form == "...":
                given = given.parts[0] if given.parts else Type("name", "int")
            is_object = given.form in ("name", "member") and "::" in resolved.type.name and not self._is_c
            is_read = resolved.type.form == "name" or resolved.type.referred.const
            if way == "literal" and is_read and resolved.type.referred.name in _STRINGS:
                arguments.append('"text"')
                continue
            if given.form == "&&" or (is_object and way == "moved"):
                given = Type("&&", parts=(given.referred,))
                arguments.append(f"static_cast<{self._spelling.type(given)}>({name})")
            else:
                given = Type("&", parts=(given._replace(const=True),)) if is_object else given
                arguments.append(name)
            parameters.append(self._spelling.type(given, name))
        return tuple(parameters), tuple(arguments)

    def _constructions(
        self, parameters: Sequence[str], arguments: Sequence[str], is_abstract: bool
    ) -> Iterator[Written]:
        taken, given = ", ".join(parameters), ", ".join(arguments)
        if is_abstract or self._symbol.access == "protected":
            made = f"Derived@({taken}) : Base@({given}) {{}}"
            yield Written("call", f"using Base@ = {self._owner}; struct Derived@ : Base@ {{ {made} }};")
            return
        yield Written("call", f"void use@({taken}) {{ new {self._owner}({given}); }}")
        if "explicit" not in self._meant.specifiers:
            value = given if len(arguments) == 1 else f"{{{given}}}"
            code = f"void use@({taken}) {{ {self._owner} made = {value}; }}"
            yield Written("call", code, only_confirms=not arguments)

    def _calls(self, parameters: Sequence[str], arguments: Sequence[str]) -> Iterator[Written]:
        specifiers = self._meant.specifiers
        is_member = self._symbol.kind == "function" and bool(self._owner) and "static" not in specifiers
        is_inside = self._symbol.access == "protected"
        qualifiers = "const " * ("const" in specifiers) + "volatile " * ("volatile" in specifiers)
        owner = "Derived@" if is_inside else self._owner
        taken = ", ".join([f"{qualifiers}{owner} &self"] * is_member + [*parameters]) or "void"
        temporary = f"static_cast<{qualifiers}{owner} &&>(self)"
        target = (temporary if "&&" in specifiers else "self") if is_member else ""
        statements = [
            each for call in self._expressions(target, arguments) for each in self._statements(call)
        ]
        if target == "self" and "&" not in specifiers:
            calls = self._expressions(temporary, arguments)
            statements += [Written("temporary", f"(void)({call});", only_confirms=True) for call in calls]
        for statement in statements:
            function = f"void use@({taken}) {{ {statement.code} }}"
            code = f"struct Derived@ : {self._owner} {{ static {function} }};" if is_inside else function
            yield statement._replace(code=code)

    def _expressions(self, target: str, arguments: Sequence[str]) -> Iterator[str]:
        """Yield the call as callers write it. `target` is the object for a member function, or is empty."""
        symbol, given = self._symbol, ", ".join(arguments)
        sign, operands = symbol.own_name.removeprefix("operator"), [target] * bool(target) + [*arguments]
        if symbol.is_conversion:
            is_explicit = "explicit" in self._meant.specifiers
            yield (
                f"static_cast<{self._spelling.type(self._declaration.type or VOID)} >({target})"
                if is_explicit
                else target
            )
        elif sign == symbol.own_name or sign.replace("_", "a").isalnum() or sign == "->":
            called = f"{target}.{symbol.own_name}" if target else self._name()
            yield f"{called}{'' if self._is_deduced() else self._spelling.own_arguments}({given})"
        elif sign in ("()", "[]"):
            yield f"{target}{sign[0]}{given}{sign[1]}"
        elif len(operands) == 1 and sign in _PREFIX_SIGNS:
            yield f"{sign}{operands[0]}"
        elif len(operands) == 2:
            yield f"{operands[0]}{sign}" if sign in ("++", "--") else f"({operands[0]} {sign} {operands[1]})"

    def _name(self) -> str:
        if self._symbol.kind == "friend":
            return self._symbol.own_name  # Only its arguments' classes lead to it.
        return f"{self._owner}::{self._symbol.own_name}" if self._owner else self._spelling.name(self._symbol)

    def _is_deduced(self) -> bool:
        """Tell whether a call's arguments tell all the template parameters that have no default."""
        template = enumerate(self._meant.template or ())
        return all(p.is_optional or is_told_by_arguments(place, self._meant) for place, p in template)

    def _statements(self, call: str) -> Iterator[Written]:
        """Yield statements that make a call, and that keep its result in a variable of the result's type."""
        result, meant = self._declaration.type, (self._meant.type or VOID).referred
        if not self._symbol.is_conversion:
            yield Written("call", f"(void)({call});")
        if not result or meant == VOID:
            return
        with suppress(UnspeltError):
            aspect: Aspect = "call" if self._symbol.is_conversion else "result"
            yield Written(aspect, f"{self._spelling.type(result, 'result')} = {call};")
            is_object = meant.form == "name" and not is_arithmetic(meant.unqualified) and not self._is_c
            if is_object and not self._symbol.is_conversion:
                # This needs the result to be of its class, as a use of its members would.
                kept = self._spelling.type(Type("*", parts=(result.referred._replace(const=True),)), "kept")
                yield Written("result", f"auto &&result = {call}; {kept} = &result;", only_confirms=True)
