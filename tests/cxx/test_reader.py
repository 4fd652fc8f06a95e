"""The reader of C and C++ text, by itself."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.cxx.lexer import without_comments
from scraper.cxx.parsing.reader import read_code
from tests.changes.rules.odd_symbols import compare_headers


def read(source):
    return read_code(without_comments(source), "a.h")


def declared(source):
    symbols = (s for s in read(source).symbols if "forward" not in s.declaration.specifiers)
    return [f"{s.kind} {s.name}: {s.signature}" for s in symbols]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int a = 1, *b, c[2];", ["variable a: int a = 1", "variable b: int * b", "variable c: int c[2]"]),
        ("void (*on_heat)(int);", ["variable on_heat: void(* on_heat) (int)"]),
        ("BOOL\nopen(void);", ["function open: BOOL open(void)"]),
        ("BEGIN_DECLS\nint f();\nEND_DECLS\n", ["function f: int f()"]),
        ("int inflate OF((int flush));", ["function inflate: int inflate(int flush)"]),
        ("const Text KEY_LOST(int key) { return {}; }", ["function KEY_LOST: const Text KEY_LOST(int key)"]),
        ("struct point origin(void) { int hidden; }", ["function origin: struct point origin(void)"]),
        ("bool operator <(A a, A b);", ["function operator<: bool operator<(A a, A b)"]),
        ("auto f() -> const char *;", ["function f: auto f() -> const char *"]),
        ("class A; struct B; enum class C : int; template class D<int>;", []),
        ('TEST_CASE("a") { int hidden; } REGISTER(b); static_assert(1 < 2, "c");', []),
        ('const char *s = "};//"; // int no;\n/* int nor; */', ['variable s: const char * s = "};//"']),
        (
            'auto r = R"x(}")x"; char c = \'{\';',
            ['variable r: auto r = R"x(}")x"', "variable c: char c = '{'"],
        ),
        (
            "#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\nint n;",
            ["function f: void f()", "variable n: int n"],
        ),
        ("#if A\nint a;\n#else\nint b;\n#endif", ["variable a: int a", "variable b: int b"]),
        ("enum { A = 1 << 2, B = -1 };", ["enumvalue A: A = 1 << 2", "enumvalue B: B = -1"]),
        ("enum { MORE_VALUES Last, OTHERS(X) MOST };", ["enumvalue Last: Last", "enumvalue MOST: MOST"]),
        ("A < B < !C<T>::value >, (N < 2) > a;", ["variable a: A< B< !C< T >::value >, (N< 2) > a"]),
        ("M<R> f(C &c, R (B::*p)(int));", ["function f: M< R > f(C &c, R(B::*p)(int))"]),
        ("class A {} a;", ["class A: class A", "variable a: class A a"]),
        ("typedef struct {} P, *Q;", ["struct P: struct P", "typedef Q: typedef struct P * Q"]),
        ("typedef struct { int x; } P;", ["struct P: struct P", "variable P::x: int x"]),
        ("template <class T> concept C = true;", ["concept C: template<class T> concept C = true"]),
        ('extern "C" { int f(); } }} int n;', ["function f: int f()", "variable n: int n"]),
        (
            "struct A { A() : a{1}, b(2) {} int a{3}; operator const char *(); };",
            [
                *("struct A: struct A", "function A::A: A()", "variable A::a: int a {3}"),
                "function A::operator const char *: operator const char *()",
            ],
        ),
    ],
)
def test_what_a_source_declares(source, expected):
    assert declared(source) == expected


def test_access_and_specifiers():
    source = """export namespace a::inline b { class C final { C(); virtual void f() const = 0;
        protected slots: explicit(false) C(int) noexcept {} public: static constexpr int n = 1; }; }"""
    assert [(d.name, d.access, " ".join(d.specifiers)) for d in read(source).symbols] == [
        ("a", "public", "export"),
        ("a::b", "public", "export inline"),
        ("a::b::C", "public", "export final"),
        ("a::b::C::C", "private", ""),
        ("a::b::C::f", "private", "const pure virtual"),
        ("a::b::C::C", "protected", "inline noexcept"),
        ("a::b::C::n", "public", "constexpr static"),
    ]


@pytest.mark.parametrize(
    "source",
    [
        "template <class T> requires A<T> && (B<T>) void f(T);",
        "template <class T> void f(T) requires A<T> && (B<T>) {}",
    ],
)
def test_a_constraint_is_part_of_the_template_wherever_it_stands(source):
    (function,) = read(source).symbols
    assert function.template.replace(" ", "") == "template<classT>requiresA<T>&&(B<T>)"


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        ("[[gnu::deprecated]]", ""),
        ('[[nodiscard("not deprecated")]]', None),
        ('__declspec(deprecated("a" "b"))', "ab"),
        ('OLD("1.2", "Go on")', "Go on"),
        ("OLDER", "Fixed"),
        ("LIB_DEPRECATED_FOR(other)", ""),
        ("LIB_DISABLE_DEPRECATED_WARNINGS", None),
        ("LIB_API", None),
    ],
)
def test_what_deprecates(annotation, message):
    macros = '#define OLD(v, m) [[deprecated(m)]]\n#define OLDER OLD("2", "Fixed")\n'
    assert read(f"{macros}{annotation} void f();").symbols[0].deprecated == message


PIECES = [*"(){}<>[];:,=*~\"'\n\\\x01", "[[", "::", "/*", 'R"(', '"7"']
PIECES += ["a", "A_B", "a<", "a::", "a(", "A_B(", "A_B\n", "x{}", "int ", "class ", "enum ", "namespace "]
PIECES += ["template<", "operator", "friend ", "using ", "typedef ", "requires ", "concept ", "public:"]
PIECES += ["\n#if a\n", "\n#else\n", "\n#endif\n", "\n#define a", "\n#include ", "struct a{", "namespace a{"]
PIECES += ["explicit("]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_jumble_is_read(pieces):
    for found in read("".join(pieces)).symbols:
        assert found.name.startswith(found.scope)


@pytest.mark.parametrize(
    "text", [b"struct a) {", b"> friend A<b>;", b"int f());", b"namespace { namespace inline void f() {} }"]
)
def test_what_fuzzing_found_is_compared(text):
    assert compare_headers(b"int kept;", b"int kept;" + text)


def test_defined_gives_one_and_not_the_macros_value():
    source = (
        "#if defined(__GNUC__) + defined(_MSC_VER) == 1\n#define T int\n#else\n#define T long\n#endif\nT f();"
    )
    assert "function f: int f()" in declared(source)
