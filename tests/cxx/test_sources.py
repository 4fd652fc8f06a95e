"""The files of a site are read with each other's macros, and their includes are resolved among them."""

import pytest

from scraper.doxygen.assembly import assemble, facts_of_source


def read(files):
    return assemble([[facts_of_source(path, text.encode()) for path, text in files.items()]], {})


def names(files):
    return sorted(symbol.name for symbol in read(files).symbols if symbol.kind not in ("define", "namespace"))


OPENERS = "#define LIB_BEGIN namespace lib {\n#define LIB_END }\n"


@pytest.mark.parametrize("include", ['#include "base.h"\n', '#include "between.h"\n', ""])
def test_a_macro_of_another_header_opens_a_namespace(include):
    files = {
        "base.h": OPENERS,
        "between.h": '#include "base.h"\n',
        "a.h": f"{include}LIB_BEGIN int f(); LIB_END",
    }
    assert names(files) == ["lib::f"]


def test_the_included_header_wins_and_a_source_file_defines_nothing_for_others():
    files = {f"{name}.h": f"#define NAME {name}\n" for name in ("one", "two")}
    files |= {"a.h": '#include "two.h"\nint NAME(); int other();', "a.cpp": "#define other local\n"}
    assert names(files) == ["other", "two"]


def test_features_are_presumed_if_the_generated_header_for_them_is_absent():
    text = "#ifdef LIB_HAVE_NAMESPACES\n#define BEGIN namespace lib {\n"
    text += "#else\n#define BEGIN {\n#endif\nBEGIN int f(); }"
    assert names({"a.h": '#include "lib/config.h"\n' + text}) == ["lib::f"]


def test_a_file_that_is_included_into_a_scope_declares_its_things_there():
    files = {"a.h": 'namespace n { class A {\npublic:\n#include "more.inl"\n}; }', "more.inl": "void f();"}
    assert names(files) == ["n::A", "n::A::f"]


def test_each_branch_counts_unless_no_current_compiler_takes_it():
    conditions = ["defined(_WIN32)", "0", "__GNUC__ && __GNUC__ < 3", "defined(DOXYGEN_RUNNING)", "LEVEL > 2"]
    text = "".join(f"#if {condition}\nint f{n}();\n#endif\n" for n, condition in enumerate(conditions))
    assert names({"a.h": text}) == ["f0", "f4"]


def test_a_prototype_and_its_definition_are_one_row_on_the_line_of_the_first():
    files = {
        "a.h": "typedef int N;\n\nint f(N a = 1);\ninline int f(int b) { return b; }",
        "a.cpp": "int g() {}",
    }
    assert [(s.signature, s.line, s.documented) for s in read(files).symbols if s.kind == "function"] == [
        ("int f(N a=1)", 3, False)
    ]


def test_what_cannot_be_read_is_kept_with_its_line():
    (piece,) = read({"a.h": "struct A {\n  NO_COPIES(A);\n};"}).unread
    assert (piece.scope, piece.tokens, piece.line) == ("A", ("NO_COPIES", "(", "A", ")"), 2)


@pytest.mark.parametrize(
    ("include", "target"),
    [
        ("#include <time.h>", None),
        ("#include <sys/time.h>", None),
        ('#include "time.h"', "lib/util/time.h"),
        ("#include <lib/util/time.h>", "lib/util/time.h"),
        ('#include "../b.h"', "lib/b.h"),
        ("#define NEXT <lib/b.h>\n#include NEXT", "lib/b.h"),
        ("#include <other/b.h>", None),
    ],
)
def test_the_target_of_an_include(include, target):
    (row,) = read({"lib/util/a.h": f"{include}\n", "lib/util/time.h": "", "lib/b.h": ""}).includes
    assert row.target == target
