"""Signatures as Doxygen writes them, and as nothing should."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scraper.changes.symbols.compare import symbol_changes
from scraper.cxx.signatures import symbol_in_row
from scraper.model.declaration import Parameter, Type
from tests.changes.rules.odd_symbols import KINDS, compare_signatures, site_of, symbol

INT = Type("name", "int")


def parsed(signature, kind="function", name="f"):
    return symbol_in_row(symbol(name, kind, signature)).declaration


def test_the_parts_of_a_function():
    found = parsed(
        "template<class T > requires Small< T > static const int * f(T &&t, int n=1+2) const noexcept"
    )
    assert found.type == Type("*", parts=(INT._replace(const=True),))
    assert found.parameters == (
        Parameter(Type("&&", parts=(Type("name", "T"),)), "t"),
        Parameter(INT, "n", ("1", "+", "2")),
    )
    assert found.specifiers == {"static", "const", "noexcept"}
    assert [parameter.name for parameter in found.template] == ["T"]
    assert found.constraints == (("Small", "<", "T", ">"),)


@pytest.mark.parametrize(
    ("signature", "macros"),
    [
        ("LIB_API int f(int *p)", ["LIB_API"]),
        ("EXTERN(int) f(int *p)", ["EXTERN"]),
        ("int CALL f(int *p) NONNULL(1)", ["CALL", "NONNULL"]),
        ("int f(int *__RESTRICT p)", ["__RESTRICT"]),
        ("signed f(signed int *restrict p)", []),
        ("auto f(int *p) -> int", []),
    ],
)
def test_spellings_of_one_function(signature, macros):
    found = parsed(signature)
    assert (found.type, found.parameters) == (INT, (Parameter(Type("*", parts=(INT,)), "p"),))
    assert [macro[0] for macro in found.macros] == macros


def test_a_type_in_capitals_is_no_macro():
    found = parsed("LIB_API HANDLE f(FILE *file)")
    assert (found.type.name, found.parameters[0].type.parts[0].name) == ("HANDLE", "FILE")


def test_a_constructor_has_no_result_and_a_conversion_has():
    assert parsed("A(int)", name="A::A").type is None
    assert parsed("operator int() const", name="A::operator int").type == INT
    assert parsed("int operator()(int)", name="A::operator()").parameters == (Parameter(INT),)


def test_what_cannot_be_parsed_is_kept_and_is_risky():
    assert parsed('f("a" @)').unparsed == ("f", "(", '"a"', "@", ")")
    ((change, _, _),) = compare_signatures("function", 'f("a" @)', "function", 'f("b" @)')
    assert (change.rule, change.level) == ("not-comparable", "risky")


WORDS = (
    "f f A T int const virtual template requires operator using typedef enum concept API explicit 1 0x 09 ''"
)
SIGNS = "( ) ( ) < > [ ] { } , = * & && :: ... : ; -> ~ # \" ' / << \\ \n \0 é"
PIECES = st.lists(st.sampled_from([*WORDS.split(), *SIGNS.split(" ")]), max_size=10).map(" ".join)
FORMS = [
    "{}",
    "int f({})",
    "{} f()",
    "void f() {}",
    "template<{}> int f()",
    "f = {}",
    "using f = {}",
    "#define f{}",
]
SIGNATURES = st.builds(str.format, st.sampled_from(FORMS), PIECES)


@settings(max_examples=300)
@given(st.sampled_from(KINDS), SIGNATURES, st.sampled_from([None, *KINDS[:3]]), SIGNATURES)
def test_no_signature_makes_the_rules_fail(kind, old, other_kind, new):
    changes = compare_signatures(kind, old, other_kind or kind, new)
    assert all(change.name.partition("::")[0] == "A" for change, _, _ in changes)


@pytest.mark.parametrize("piece", ["(", "A< ", "*", "A::", "int, ", "1 + ", "API "])
def test_an_enormous_signature_is_a_change_like_any_other(piece):
    for count in (600, 50_000):
        assert compare_signatures("function", "void f()", "function", f"void f({piece * count}int)")


def test_a_long_enum_is_numbered():
    def values(first):
        names = [f"V{number}" for number in range(3000)]
        before = ["", *names]
        last = symbol("E::Z", "enumvalue", f"Z{first}", follows=names[-1])
        return site_of(
            last, *(symbol(f"E::{n}", "enumvalue", n, follows=b) for n, b in zip(names, before, strict=False))
        )

    assert [change.rule for change, _, _ in symbol_changes(values(""), values(" = 3000")).changes] == [
        "respelt"
    ]
