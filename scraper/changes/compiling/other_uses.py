"""Writes the uses of everything but functions: classes as a whole, variables, aliases, enums and macros."""

from collections.abc import Callable, Iterator

from scraper.changes.compiling.spelling import Spelling
from scraper.changes.compiling.use import Written
from scraper.changes.rules.classes import is_helper_base
from scraper.changes.rules.enums import has_number_of_its_own
from scraper.cxx.lexer import is_literal
from scraper.cxx.lookup.meanings import Meanings
from scraper.model.declaration import SHARED_PLACE, Type
from scraper.model.members import Symbol


def class_uses(
    symbol: Symbol, spelling: Spelling, meanings: Meanings, is_public: Callable[[Symbol], bool]
) -> Iterator[Written]:
    """Yield what callers do with a class as a whole. The compiler will tell which of it the class allows."""
    name, scopes = spelling.name(symbol), meanings.scopes
    yield Written("name", f"enum {{ size@ = sizeof({name}) }};")
    if spelling.is_c:
        return
    if any(parameter.is_optional for parameter in symbol.declaration.template or ()):
        whole = name.removesuffix(spelling.own_arguments) + spelling.all_own_arguments
        yield Written("name", f"typedef {whole} Type@;", only_confirms=True)
    yield Written("make", f"void use@() {{ {name} made; }}")
    yield Written("make", f"void use@() {{ new {name}; }}")
    # An abstract class without a virtual destructor can't rightly be destroyed by its callers.
    allowed = 'static_assert(!__is_abstract(Type@) || __has_virtual_destructor(Type@), "");'
    yield Written("destroy", f"using Type@ = {name}; {allowed} void use@(Type@ &self) {{ self.~Type@(); }}")
    for given, value in ((f"const {name} &", "other"), (f"{name} &", f"static_cast<{name} &&>(other)")):
        yield Written("copy", f"void use@({given}other) {{ new {name}({value}); }}")
        yield Written("copy", f"void use@({name} &self, {given}other) {{ self = {value}; }}")
    for base in scopes.ancestors_of(symbol):
        is_meant = not is_helper_base(base.name) and (not base.symbol or is_public(base.symbol))
        if base.is_direct and base.access != "private":
            target = spelling.type(base.through.type, "*base")
            inside = f"struct Derived@ : {name} {{ void use() {{ {target} = this; }} }};"
            code = f"void use@({name} *self) {{ {target} = self; }}" if base.access == "public" else inside
            yield Written("convert", code, only_confirms=not is_meant)
    members = sorted(scopes.members_of(symbol), key=lambda member: member.line or 0)
    if (fields := [m for m in members if m.is_field]) and not any(m.is_constructor for m in members):
        values = ", ".join(f"other.{field.own_name}" for field in fields[:1])
        yield Written(
            "list", f"void use@({name} &other) {{ {name} made = {{{values}}}; }}", only_confirms=True
        )


def variable_uses(symbol: Symbol, spelling: Spelling, meanings: Meanings, owner: str) -> Iterator[Written]:
    """Yield code that reads a variable or a field, and code that sets it."""
    written, meant, is_c = symbol.declaration.type, meanings.of(symbol), spelling.is_c
    is_inside, has_object = symbol.access == "protected", bool(owner) and symbol.is_field
    holder = "Derived@" if is_inside else owner
    path = ".".join(filter(None, [meant.holder.strip(SHARED_PLACE), symbol.own_name]))
    place = (
        f"self->{path}"
        if has_object
        else f"{owner}::{path}{spelling.own_arguments}"
        if owner
        else spelling.name(symbol)
    )

    def function(body: str, *parameters: str, is_const: bool = False) -> str:
        taken = ", ".join([f"{'const ' * is_const}{holder} *self"] * has_object + [*parameters]) or "void"
        code = f"void use@({taken}) {{ {body} }}"
        return f"struct Derived@ : {owner} {{ static {code} }};" if is_inside else code

    yield Written("name", function(f"(void){place};"))
    if not written or not meant.type:
        return
    resolved = meant.type.referred
    if written.form == "[]":
        pointer = spelling.type(Type("*", parts=(written.parts[0],)), "first")
        yield Written("type", function(f"{pointer} = {place};"), only_confirms=True)
    while written.form == "[]":
        place, written, resolved = f"{place}[0]", written.parts[0], resolved.parts[0]
    plain = written.referred.unqualified
    kept = plain if is_c else Type("&", parts=(written.referred._replace(const=True),))
    yield Written("type", function(f"{spelling.type(kept, 'value')} = {place};"))
    if not resolved.const and "constexpr" not in meant.specifiers:
        given = spelling.type(kept, "value")
        yield Written("type", function(f"{place} = value;", given, is_const="mutable" in meant.specifiers))
    elif not is_c and not has_object:
        yield Written("constant", function(f"constexpr auto value = {place};"))


def alias_uses(symbol: Symbol, spelling: Spelling, meanings: Meanings) -> Iterator[Written]:
    """Yield code that names a typedef, and code that mixes its values with those of its target."""
    name, target = spelling.name(symbol), symbol.declaration.type
    yield Written("name", f"typedef {name} Type@;")
    if target and target.form not in ("[]", "()", "&", "&&"):
        is_c = spelling.is_c
        kept = target if is_c else Type("&", parts=(target._replace(const=True),))
        own = name if is_c else f"const {name} &"
        body = f"{spelling.type(kept, 'one')} = a; {own} other = b;"
        # Callers spell the alias, so they don't notice if a class behind it is renamed.
        is_behind = (
            len(spelling.needs - {symbol.name, *(o.name for o in meanings.scopes.owners_of(symbol))}) > 0
        )
        yield Written(
            "type", f"void use@({own} a, {spelling.type(kept, 'b')}) {{ {body} }}", only_confirms=is_behind
        )


def enum_value_uses(symbol: Symbol, spelling: Spelling, meanings: Meanings) -> Iterator[Written]:
    name, scopes = spelling.name(symbol), meanings.scopes
    owner = scopes.owner_of(symbol)
    is_scoped = owner is not None and "strong" in owner.declaration.specifiers
    yield Written("name", f"void use@(void) {{ {'auto' if is_scoped else 'long long'} value = {name}; }}")
    number = meanings.numbers.of_symbol(symbol)
    if number is not None and has_number_of_its_own(symbol, scopes):
        word = "_Static_assert" if spelling.is_c else "static_assert"
        yield Written("value", f'{word}((long long){name} == {number}, "the value changed");')


def macro_uses(symbol: Symbol) -> Iterator[Written]:
    """Yield code that uses a macro's value, that gives it its arguments, or that tests for it."""
    name, parameters, value = symbol.name, symbol.declaration.parameters, symbol.declaration.value
    is_value = parameters is None and any(map(is_literal, value)) and value[0] not in ("[", "__attribute__")
    if is_value:
        yield Written("name", f"void use@(void) {{ (void)({name}); }}")
    test = f"#ifndef {name}\n#error {name} is not defined\n#endif"
    yield Written("name", test, only_confirms=True)
    if parameters is not None:
        arguments = ", ".join(f"a{place}" for place, _ in enumerate(parameters))
        code = f"#define DROP@(...)\n#define EXPAND@(...) DROP@(__VA_ARGS__)\nEXPAND@({name}({arguments}))"
        yield Written("call", f"{test}\n{code}", only_confirms=True)


def name_uses(symbol: Symbol, spelling: Spelling) -> Iterator[Written]:
    """Yield code that names an enum, a concept, a namespace, or what a using-declaration in one provides."""
    if symbol.kind == "enum":
        yield Written("name", f"typedef {spelling.name(symbol)} Type@;")
    elif symbol.kind == "concept":
        yield Written("name", f"constexpr bool holds@ = {spelling.name(symbol)};")
    elif (
        symbol.kind in ("alias", "namespace") and not {"inline", "anonymous"} & symbol.declaration.specifiers
    ):
        yield Written("name", f"namespace other@ = {spelling.name(symbol)};", symbol.kind == "namespace")
    elif symbol.kind == "using" and not symbol.is_directive:
        yield Written("name", f"namespace own@ {{ using {spelling.name(symbol)}; }}")
