"""How `--uses` finds the user's files, their flags and the library's headers, and what it then prints."""

import json

import pytest

import scraper
from scraper.compiler.build_database import BuildDatabase
from tests.support.doxygen import built
from tests.support.tools import run

OLD = {
    "include/lib/a.h": """\
#pragma once
namespace lib {
struct Model { int pose(int frame); int pose(int frame, int state); int mass(); };
struct Other { int pose(); };
[[deprecated("use load")]] Model open(const char *path);
Model open(int descriptor);
namespace detail { void spark(); }
}""",
    "include/lib/log.h": "#pragma once\nnamespace lib { void log(); }",
}
NEW = {
    "include/lib/a.h": """\
#pragma once
namespace lib {
struct Model { int pose(int frame); };
struct Other {};
Model open(int descriptor);
}"""
}


@pytest.fixture
def app(tmp_path, monkeypatch):
    """Give a function that writes files below the current folder."""
    monkeypatch.chdir(tmp_path)

    def write(files, encoding="utf-8"):
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text, encoding=encoding, newline="")

    return write


def found(old, new, uses="app", **options):
    report = scraper.diff(old, new, uses=uses, jobs=1, **options)
    return {change.name: list(map(str, change.used_at)) for change in report.changes if change.is_unsafe}


def test_a_namesake_in_another_class_or_overload_is_no_use(sides, app):
    app({"app/main.cpp": "#include <lib/a.h>\nint f(lib::Model &m) { int mass; return m.pose(1); }"})
    assert found(*sides(OLD, NEW)) == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_as_an_editor_does(sides, app, encoding, end):
    lines = ["#include <lib/a.h>", "/* é", "*/", "#define A \\", " 1", 'auto s = R"(', 'mass)";']
    lines += ["#if 0", "m.mass();", "#endif", "int f(lib::Model &m) {", "  return m.mass();", "}"]
    app({"app/main.cpp": end.join(lines)}, encoding)
    assert found(*sides(OLD, NEW)) == {"lib::Model::mass": ["app/main.cpp:12"]}


def test_a_value_is_followed_through_the_users_own_header(sides, app, compiler):
    app({"app/inc/own.h": "#include <lib/a.h>\nlib::Model &model();"})
    app({"app/src/main.cpp": '#include "own.h"\nint f() { return model().mass(); }'})
    app({"app/src/apart.cpp": "struct Own { int mass(); };\nint f(Own o) { return o.mass(); }"})
    for compile in (False, True):
        assert found(*sides(OLD, NEW), compile=compile) == {"lib::Model::mass": ["app/src/main.cpp:2"]}


def test_an_internal_name_that_the_code_uses_is_a_break(sides, app):
    app({"app/main.cpp": "#include <lib/a.h>\nvoid f() { lib::detail::spark(); }"})
    assert run("diff", *sides(OLD, NEW), "--uses", "app", "--fail-on", "breaking").returncode == 1


def test_the_text_leads_to_the_line_and_says_what_to_call(sides, app, each_compiler):
    app({"app/main.cpp": '#include <lib/a.h>\nauto model = lib::open("x");'})
    text = run("diff", *sides(OLD, NEW), "--uses", "app", "--compile").stdout.decode()
    assert "\napp/main.cpp:2: uses lib::open\n" in text
    assert all(words in text for words in ("use load", "remains: Model open(int descriptor)", "error: "))


def test_no_other_copy_of_the_library_stands_in(sides, app, monkeypatch, each_compiler):
    app({f"app/vendor/{path}": text for path, text in OLD.items()})
    app({"app/main.cpp": "#include <lib/log.h>\n#include <lib/a.h>\nint n = lib::Model().mass();"})
    monkeypatch.setenv("CXXFLAGS", "-Iapp/vendor/include")
    expected = {"include/lib/log.h": ["app/main.cpp:1"], "lib::Model::mass": ["app/main.cpp:3"]}
    assert found(*sides(OLD, NEW)) == found(*sides(OLD, NEW), compile=True) == expected


def test_a_file_that_gets_a_vendored_copy_is_not_called_safe(sides, app, compiler):
    app({f"app/vendor/{path}": text for path, text in OLD.items()})
    app({"app/main.cpp": '#include "vendor/include/lib/a.h"\nint f(lib::Model &m) { return m.mass(); }'})
    assert found(*sides(OLD, NEW), compile=True) == {"lib::Model::mass": ["app/main.cpp:2"]}


@pytest.mark.parametrize("form", ["command", "arguments", "response file"])
def test_the_builds_flags_decide_and_nothing_else_of_it_runs(sides, app, tmp_path, form, compiler):
    code = (
        "#include <lib/a.h>\n#include <third.h>\n#if HEAVY\nint f(lib::Model m) { return m.mass(); }\n#endif"
    )
    app({"app/main.cpp": code, "third/third.h": "", "build/flags.rsp": "-I ../third -DHEAVY"})
    assert found(*sides(OLD, NEW), compile=True) == {}
    flags = ["@flags.rsp"] if form == "response file" else ["-I", "../third", "-DHEAVY"]
    words = ["./made", *flags, "-fplugin=made", "-MF", "made", "-o", "made", "-c", "../app/main.cpp"]
    how = {"arguments": words} if form == "arguments" else {"command": " ".join(words)}
    entry = {"directory": str(tmp_path / "build"), "file": "../app/main.cpp", **how}
    app({"build/compile_commands.json": json.dumps([entry])})
    report = scraper.diff(*sides(OLD, NEW), uses="app", compile=True)
    assert [(c.name, c.evidence) for c in report.changes if c.breaking] == [("lib::Model::mass", "compiler")]
    assert report.summary.notes_on_uses[1:] == [] and not list(tmp_path.rglob("made"))
    app({"build/compile_commands.json": "[{"})
    with pytest.raises(scraper.UsageError, match="is no list of compile commands"):
        scraper.diff(*sides(OLD, NEW), uses="app", compile=True)


def test_the_rules_stand_for_a_file_that_never_compiled(sides, app, compiler):
    app({"app/main.cpp": "#include <lib/a.h>\nint f(lib::Model &m) { return m.mass() + absent(); }"})
    report = scraper.diff(*sides(OLD, NEW), uses="app", compile=True)
    assert [(c.name, c.evidence) for c in report.changes if c.breaking] == [("lib::Model::mass", "source")]
    assert (
        "stand for app/main.cpp, since it fails with the old version too" in report.summary.notes_on_uses[1]
    )


def test_an_error_that_no_change_explains_is_still_a_break(sides, app, compiler):
    app({"app/main.cpp": "#include <a.h>\nstruct Own { int one(); };\nint x = call(Own());"})
    old, new = (
        {"a.h": f"template <class T> int call(T t) {{ return t.{name}(); }}"} for name in ("one", "two")
    )
    assert found(*sides(old, new), compile=True) == {"app/main.cpp": ["app/main.cpp:3"]}


def test_what_compiles_but_means_otherwise_stays(sides, app, compiler):
    app({"app/main.cpp": "#include <a.h>\nvoid f() { move(1, 2); }\nint colour = Red;"})
    old = {"a.h": "void move(int x, int y);\nenum Colour { Red = 1 };"}
    new = {"a.h": "void move(int y, int x);\nenum Colour { Red = 2 };"}
    report = scraper.diff(*sides(old, new), uses="app", compile=True)
    assert {c.name: (c.level, c.evidence) for c in report.changes if c.is_unsafe} == {
        "move": ("risky", "source"),
        "Colour::Red": ("risky", "compiler"),
    }


def test_a_header_can_bring_no_other_file_into_the_report(sides, app, tmp_path, compiler):
    app({"app/main.cpp": "#include <a.h>", "private": "swordfish swordfish;"})
    new = {"a.h": f'#include "{tmp_path}/private"\nvoid f();'}
    assert "swordfish" not in str(scraper.diff(*sides({"a.h": "void f();"}, new), uses="app", compile=True))


def test_an_installed_header_does_not_clear_a_version_whose_code_is_not_shown(sides, app, tmp_path):
    old = {"a.h": "/** @file */\n/** Heats. */ void heat();\n/** Cools. */ void cool();\n"}
    new = {"a.h": "/** @file */\n/** Cools. */ void cool();\n"}
    app({"app/main.cpp": "#include <a.h>\nvoid f() { heat(); }", "installed/a.h": old["a.h"]})
    command = {"directory": str(tmp_path), "file": "app/main.cpp", "command": "c++ -Iinstalled app/main.cpp"}
    app({"app/compile_commands.json": json.dumps([command])})
    sites = built(tmp_path / "with", old), built(tmp_path / "without", new, VERBATIM_HEADERS="NO")
    assert found(*sites, compile=True) == {"heat": ["app/main.cpp:2"]}


def test_a_build_database_with_a_nul_is_refused(tmp_path):
    (tmp_path / "compile_commands.json").write_text(json.dumps([{"directory": "\0", "file": "a.cpp"}]))
    with pytest.raises(scraper.UsageError, match="NUL"):
        BuildDatabase([tmp_path / "compile_commands.json"])
