"""Headers come from strangers. They can't bring another file into a report, become flags, or hang a run."""

import os
import subprocess
import time

import msgspec
import pytest

import scraper
from scraper.compiler import program
from tests.support.tools import command_line

WAYS_TO_READ = [
    '#include "{path}"',
    "#include <{path}>",
    '#include "../../../../../../../../../..{path}"',
    "#include <../../../../../../../../../..{path}>",
    '#define WHERE "{path}"\n#include WHERE',
    '#include_next "{path}"',
    '#import "{path}"',
    '#inc\\\nlude "{path}"',
    '#line 1 "{path}"\nwrong;',
    'static_assert(false,\n#embed "{path}"\n);',
    '#define TEXT(x) #x\nconst char *text =\n%:include "{path}"\n;',
]


def report_with(sides, files):
    """Return the report on a removal, with these further files on the new side."""
    old = {"a.hpp": "namespace a { void f(); void g(); }"} | dict.fromkeys(files, "void h();")
    return scraper.diff(*sides(old, {"a.hpp": "namespace a { void g(); }"} | files), compile=True, jobs=1)


def proved(report):
    return [change.name for change in report.changes if change.use]


@pytest.mark.parametrize("way", WAYS_TO_READ)
def test_no_other_file_reaches_a_report(way, sides, each_compiler, tmp_path):
    (tmp_path / "private").write_text("swordfish swordfish;\n#error swordfish\n")
    report = report_with(sides, {"b.hpp": "void h();\n" + way.format(path=tmp_path / "private")})
    assert b"swordfish" not in msgspec.json.encode(report)
    assert "a::f" in proved(report)


def test_a_name_is_no_flag_and_no_command(sides, each_compiler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["-omade.hpp", "@made.hpp", "$(touch made).hpp", 'a"\n#error made\n.hpp', "-fplugin=made/a.hpp"]
    report = report_with(sides, dict.fromkeys(names, "#include <-omade>\nvoid h();"))
    assert proved(report) == ["a::f"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "old"]


def test_a_header_that_never_ends_is_set_aside(sides, tmp_path, monkeypatch, compiler):
    monkeypatch.setattr(program, "SECONDS", 3)
    os.mkfifo(tmp_path / "pipe")
    report = report_with(sides, {"b.hpp": f'void h();\n#include "{tmp_path}/pipe"'})
    assert proved(report) == ["a::f"]
    assert "too much time" in report.summary.compiled.errors["b.hpp"]


def test_an_interrupted_run_leaves_no_compiler_behind(sides, tmp_path, compiler):
    os.mkfifo(tmp_path / "pipe")
    old, new = sides({"a.hpp": "namespace a { void f(); }"}, {"a.hpp": f'#include "{tmp_path}/pipe"'})
    # Opening the pipe returns once the compiler has opened it, and writing fails once that has ended.
    with (
        subprocess.Popen(command_line("diff", old, new, "--compile")) as diff,
        open(tmp_path / "pipe", "wb", 0) as pipe,
    ):
        diff.terminate()
        assert diff.wait(60) == 143
        with pytest.raises(BrokenPipeError):
            for _ in range(100):
                pipe.write(b" ")
                time.sleep(0.1)
