"""What `--compile` adds to a report, and how it copes with incomplete headers and wrong settings."""

import json
import subprocess

import pytest

import scraper
from tests.changes.support import checked
from tests.support.tools import program, run

REMOVAL = {"a.hpp": "namespace a { void f(int); void g(); }"}, {"a.hpp": "namespace a { void g(); }"}
NEEDS_DEPENDENCY = "#include <other/big.hpp>\nnamespace a { other::Big make(); %s }"


def compiled(old, new, **options):
    return checked(scraper.diff(old, new, compile=True, jobs=1, **options))


def verdicts(report):
    return [(c.name, c.rule, c.evidence) for c in report.changes if c.public and c.level != "safe"]


def test_a_break_has_its_use_and_the_error(sides, each_compiler):
    report = compiled(*sides(*REMOVAL))
    (change,) = (change for change in report.changes if change.breaking)
    assert (change.rule, change.evidence) == ("symbol-removed", "compiler")
    assert change.use == "#include <a.hpp>\nvoid use(int a0) { (void)(::a::f(a0)); }"
    assert "'f'" in change.error
    assert report.summary.compiled.checked == report.summary.compiled.declarations == 3


def test_a_break_that_no_rule_sees_is_found(sides, each_compiler):
    text = "template <class T> struct Box { T get() { return %s; } }; Box<int> make();"
    report = compiled(*sides({"a.hpp": text % "T()"}, {"a.hpp": text % "T::first()"}))
    assert verdicts(report) == [("Box::get", "use-fails", "compiler")]


def test_an_error_for_which_the_compiler_names_no_use_is_traced(sides, each_compiler):
    text = "template <class T> class B { virtual void f() final { %s } }; struct D : B<int> {}; void g();"
    report = compiled(*sides({"a.hpp": text % ""}, {"a.hpp": text % "T::first();"}))
    assert [(c.rule, "int" in c.error) for c in report.changes if c.breaking][:1] == [("use-fails", True)]


def test_no_use_counts_as_compiling_beside_an_error_that_was_not_traced(sides, monkeypatch):
    monkeypatch.setenv("CXX", program("g++"))
    monkeypatch.setattr("scraper.changes.compiling.check._MOST_TRACED", 0)
    text = "template <class T> class B { virtual void f() final { %s } }; struct D : B<int> {}; void g();"
    report = compiled(*sides({"a.hpp": text % ""}, {"a.hpp": text % "T::first();"}))
    assert report.summary.compiled.checked == 0 < report.summary.compiled.declarations


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("struct h *", "h", []), ("h", "struct h", [("f", "parameter-type-changed", "source")])],
)
def test_c_may_have_a_tag_and_another_type_of_one_name(sides, old, new, expected, compiler):
    text = "typedef struct h *h; struct h { int x; }; void f(%s p);"
    folders = sides({"a.h": text % old}, {"a.h": text % new})
    assert verdicts(scraper.diff(*folders, jobs=1)) == expected
    (folders[0] / "use.c").write_text(f"#include <a.h>\nvoid use({old} p) {{ f(p); }}")
    judged = (["cc", "-Werror", "-fsyntax-only", "-I", side, folders[0] / "use.c"] for side in folders)
    assert [subprocess.run(each, capture_output=True).returncode for each in judged] == [0, len(expected)]


def test_a_break_whose_uses_survive_is_risky(sides, each_compiler):
    text = "namespace %s { extern int limit; }\nusing %s::limit;"
    old, new = (f"namespace a {{ extern int limit; }} {text % (name, name)}" for name in "ab")
    report = compiled(*sides({"a.hpp": old}, {"a.hpp": new}))
    assert verdicts(report) == [("limit", "uses-survive", "compiler")]
    assert (report.summary.breaking, report.summary.risky) == (0, 1)


def test_the_rules_stand_where_nothing_compiles(sides, each_compiler):
    old, new = (f"#if defined(_WIN32)\n{text}\n#endif\nvoid g();" for text in ("void f();", ""))
    assert verdicts(compiled(*sides({"a.hpp": old}, {"a.hpp": new}))) == [("f", "symbol-removed", "source")]


def test_a_bad_header_does_not_spoil_the_others(sides, each_compiler):
    bad = {"0.hpp": NEEDS_DEPENDENCY % ""}
    report = compiled(*sides(*(files | bad for files in REMOVAL)))
    assert verdicts(report) == [("a::f", "symbol-removed", "compiler")]
    assert (report.summary.compiled.absent, [*report.summary.compiled.errors]) == (
        ["other/big.hpp"],
        ["0.hpp"],
    )
    assert any("other/big.hpp" in note and "-I" in note for note in report.summary.notes)


def test_a_header_with_errors_can_still_confirm_a_break(sides, each_compiler):
    report = compiled(*sides(*({"a.hpp": NEEDS_DEPENDENCY % rest} for rest in ("void f();", ""))))
    assert verdicts(report) == [("a::f", "symbol-removed", "compiler")]


def test_a_new_version_may_need_another_standard(sides, each_compiler):
    old, new = "namespace a { void f(); }", "namespace a { void g(int concept); }"
    report = compiled(*sides({"a.hpp": old}, {"a.hpp": new}))
    assert (verdicts(report), report.summary.compiled.errors) == (
        [("a::f", "symbol-removed", "compiler")],
        {},
    )


def test_a_header_that_newly_needs_an_absent_one_is_no_break(sides, each_compiler):
    old, new = "namespace a { void g(); }", NEEDS_DEPENDENCY % "void g();"
    assert compiled(*sides({"a.hpp": old}, {"a.hpp": new})).summary.breaking == 0


def test_a_header_that_no_longer_compiles_is_a_break(sides, each_compiler):
    report = compiled(*sides({"a.hpp": "inline void f() {}"}, {"a.hpp": "inline void f() { nothing(); }"}))
    (change,) = (change for change in report.changes if change.breaking)
    assert (change.name, change.use, "nothing" in change.error) == ("a.hpp", "#include <a.hpp>", True)


def test_a_header_of_the_library_does_not_hide_that_of_the_system(sides, each_compiler):
    others = {"lib/stdint.h": "#error not for this compiler", "lib/sys/more.h": "int more(void);"}
    start = '#include <stdint.h>\n#include "sys/more.h"\n'
    report = compiled(*sides(*({"lib/a.h": start + text} | others for text in ("uint8_t f(void);", ""))))
    assert verdicts(report) == [("f", "symbol-removed", "compiler")]


def test_the_configuration_turns_it_on_and_gives_folders(sides, tmp_path, compiler):
    old, new = sides(*({"a.hpp": NEEDS_DEPENDENCY % text} for text in ("other::Big gone();", "")))
    (tmp_path / "deps/other").mkdir(parents=True)
    (tmp_path / "deps/other/big.hpp").write_text("namespace other { struct Big {}; }\n")
    project = {"sources": [{"git": "repository"}], "releases": {"tag": "v{release}"}, "compile": ["-I deps"]}
    (tmp_path / "config.yaml").write_text(json.dumps({"projects": {"a": project}}))
    report = scraper.diff(old, new, config=tmp_path / "config.yaml", jobs=1)
    assert (verdicts(report), report.summary.compiled.absent) == (
        [("a::gone", "symbol-removed", "compiler")],
        [],
    )
    assert scraper.diff(old, new, config=tmp_path / "config.yaml", compile=False).summary.compiled is None


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"CXX": "no-such-compiler"}, b"$CXX is no-such-compiler, which was not found"),
        ({"CXX": "true"}, b"it is not GCC or Clang"),
        ({"CXXFLAGS": "--no-such-flag"}, b"--no-such-flag"),
        ({"CXXFLAGS": "'open"}, b"can't be split into words"),
    ],
)
def test_a_compiler_that_can_not_be_used_is_exit_2_only_when_asked_for(sides, variables, words, compiler):
    old, new = sides(*REMOVAL)
    done = run("diff", old, new, "--compile", env=variables)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert run("diff", old, new, env=variables).returncode == 1


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_each_format_shows_the_use_and_the_share(sides, form, compiler):
    printed = run("diff", *sides(*REMOVAL), "--compile", "--format", form).stdout.decode()
    assert "::a::f(a0)" in printed
    assert "The compiler checked 3 of 3 public declarations" in printed


def test_a_template_is_not_blamed_for_the_header_that_misuses_it(sides, each_compiler):
    others = {
        "box.hpp": "#pragma once\ntemplate <class T> struct Box { T held; };",
        "bad.hpp": '#include "box.hpp"\nstruct Absent; struct Holder { Box<Absent> box; };',
    }
    old, new = ({"a.hpp": f'#include "box.hpp"\n{files["a.hpp"]}'} | others for files in REMOVAL)
    assert [*compiled(*sides(old, new)).summary.compiled.errors] == ["bad.hpp"]


def test_a_name_that_may_have_moved_to_an_absent_header_is_no_break(sides, each_compiler):
    old = {
        "lib/a.hpp": '#include "lib/log.hpp"\nvoid f(lib::Log *);',
        "lib/log.hpp": "namespace lib { struct Log {}; }",
    }
    new = {"lib/a.hpp": '#include "lib/parts/log.hpp"\nvoid f(lib::Log *);', "lib/b.hpp": "void g();"}
    found = verdicts(compiled(*sides(old | {"lib/b.hpp": "void g();"}, new)))
    assert ("lib::Log", "not-comparable", "source") in found


def test_a_protected_constructor_may_become_explicit(sides, each_compiler):
    text = "class A { protected: %s A(int); };"
    report = compiled(*sides({"a.hpp": text % ""}, {"a.hpp": text % "explicit"}))
    assert verdicts(report) == [("A::A", "signature-compatible", "source")]


def test_a_break_is_not_lowered_when_its_failing_use_is_set_aside(sides, each_compiler):
    old, new = "void f(int a = 0);", "#include <other/big.hpp>\nvoid f(int a);"
    assert verdicts(compiled(*sides({"a.hpp": old}, {"a.hpp": new}))) == [("f", "default-removed", "source")]
