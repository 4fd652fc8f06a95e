"""The words in which a report describes an edit. The verdicts are tested in tests/changes/rules/."""

import pytest

from scraper.changes.symbols.verdicts import ONLY_RENAMED
from tests.changes.support import compared

BREAKS, SAFE = True, False
CONVERTS = "parameter type changed, and the old arguments convert"
CASES = [
    ("void f(int a);", "void f(int b);", [("changed", SAFE, ONLY_RENAMED)]),
    ("void f(int a);", "void f(int);", [("changed", SAFE, ONLY_RENAMED)]),
    ("void f(unsigned a);", "void f(unsigned long);", [("changed", SAFE, CONVERTS)]),
    ("void f(const A);", "void f(const B);", [("changed", BREAKS, "parameter type changed")]),
    ("void f(a::B);", "void f(a::C);", [("changed", BREAKS, "parameter type changed")]),
    ("void f(int (*g)(int));", "void f(int (*h)(int));", [("changed", SAFE, ONLY_RENAMED)]),
    ("void f(int a[3]);", "void f(int b[3]);", [("changed", SAFE, ONLY_RENAMED)]),
    ("void f(M<A, B> a);", "void f(M<A, B> b);", [("changed", SAFE, ONLY_RENAMED)]),
    (
        "void f(int a);",
        "void f(const int a);",
        [("changed", SAFE, "written otherwise, with the same meaning")],
    ),
    ("void f(const int* a);", "void f(int* a);", [("changed", BREAKS, "parameter type changed")]),
    ("void f();", "void f(int a);", [("changed", BREAKS, "new parameter without a default")]),
    ("void f();", 'void f(S a = ",)");', [("changed", SAFE, "new parameter with a default")]),
    ("void f(int a);", "void f(char b, int a);", [("changed", BREAKS, "parameter inserted")]),
    ("void f(int a);", "void f();", [("changed", BREAKS, "parameter removed")]),
    ("void f(int a = 1);", "void f(int a);", [("changed", BREAKS, "default removed")]),
    ("void f(int a = 1);", "void f(int a = 2);", [("changed", SAFE, "default changed")]),
    ("int f();", "S f();", [("changed", BREAKS, "return type changed")]),
    ("int f() const;", "int f();", [("changed", BREAKS, "no longer const")]),
    ("int f();", "int f() const;", [("changed", SAFE, "now const")]),
    ("int f();", "int f() noexcept;", [("changed", SAFE, "now noexcept")]),
    ("static int f();", "int f();", [("changed", BREAKS, "no longer static")]),
    ("virtual int f();", "virtual int f() = 0;", [("changed", BREAKS, "now pure virtual")]),
    ("int f();", "int f() = delete;", [("changed", BREAKS, "now deleted")]),
    ("int f();", "protected: int f();", [("changed", BREAKS, "now protected")]),
    ("protected: int f();", "int f();", [("changed", SAFE, "now public")]),
    ("int f();", "private: int f();", [("changed", BREAKS, "now private")]),
    ("int v;", "S v;", [("changed", BREAKS, "type changed")]),
    ("int v = 1;", "int v = 2;", [("changed", SAFE, "value changed")]),
    ("int v;", "int v();", [("changed", BREAKS, "now a function")]),
    ("using T = int;", "using T = S;", [("changed", BREAKS, "type changed")]),
    ("enum E { A = 1 };", "enum E { A = 2 };", [("changed", BREAKS, "value changed from 1 to 2")]),
    ("enum E { A };", "enum E { A, B };", [("added", SAFE, None)]),
    ("int v;", "int v; enum E { A, B };", [("added", SAFE, None)]),
    ("int operator()(int a);", "int operator()(int b);", [("changed", SAFE, ONLY_RENAMED)]),
    ("bool operator<(int a);", "bool operator<(S a);", [("changed", BREAKS, "parameter type changed")]),
    ("void f(int a);", "void f(int a); void f(char a);", [("added", SAFE, "may compete with void f(int a)")]),
    ("void f(int a); void f(S a);", "void f(S a);", [("removed", BREAKS, "was not deprecated")]),
    (
        "void f(int a); void f(char c); void f(S s);",
        "void f(S s); void f(char c, int n = 0); void f(int b);",
        [("changed", SAFE, "new parameter with a default"), ("changed", SAFE, ONLY_RENAMED)],
    ),
    ("void f(void);", "void f();", []),
    ("typedef int T;", "using T = int;", []),
    ("void f(int   *a);", "void\nf(int* a);", []),
    ("int a; int b();", "int b(); int a;", []),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    old, new = (
        {
            "a.h": "struct A {}; struct B {}; struct S {}; namespace a { struct B {}; struct C {}; }\n"
            + "".join(f"class C{number} {{ public: {case[side]} }};\n" for number, case in enumerate(CASES))
        }
        for side in (0, 1)
    )
    return compared(tmp_path_factory.mktemp("members"), old, new)


@pytest.mark.parametrize("number", range(len(CASES)), ids=[f"{old} to {new}" for old, new, _ in CASES])
def test_a_declaration(report, number):
    found = [c for c in report.changes if c.subject == "member" and c.name.startswith(f"C{number}::")]
    assert [(c.change, c.breaking, c.detail) for c in found] == CASES[number][2]


def test_what_no_other_file_can_call_breaks_nothing(tmp_path):
    old = {"a.c": "static int f(void) { return 0; }\n#define N 1\n", "a.h": "int g(void);\n#define M(a) a\n"}
    report = compared(tmp_path, old, {"a.c": "\n", "a.h": "#define M(a, b) a\n"})
    breaking = {c.name: c.breaking for c in report.changes if c.subject == "member"}
    assert breaking == {"f": False, "N": False, "g": True, "M": True}
