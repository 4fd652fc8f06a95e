"""g++ says which clients an edit breaks. `--uses` drops none of those, and `--compile` finds just those."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

import scraper
from tests.changes.client.kitchen import EDITS, HEADERS, PIECES, client, edited
from tests.changes.rules.edits import TABLES, compiler_errors, library_includes
from tests.support.tools import program

SEEDS = range(int(os.environ.get("CLIENT_SEEDS", "6")))


def write_clients(folder, clients):
    folder.mkdir()
    for number, pieces in enumerate(clients):
        (folder / f"{number}.cpp").write_text(client(pieces))
    return folder


def compiles(file, headers, compiler="g++"):
    command = [program(compiler), "-std=gnu++20", "-fsyntax-only", "-I", headers, file]
    return subprocess.run(command, capture_output=True).returncode == 0


def broken_pieces(headers):
    """Compile all pieces in one run, and return the numbers of those with an error."""
    code = "#include <kitchen/oven.h>\n"
    for number, piece in enumerate(PIECES):
        piece = piece.replace("$", str(number))
        if not (headers / "kitchen/sink.h").exists():
            piece = piece.replace("#include <kitchen/sink.h>", "#error")
        code += f'#line 1 "piece{number}"\n{piece}\n'
    command = [program("g++"), "-xc++", "-std=gnu++20", "-fsyntax-only", "-w", "-I", headers, "-"]
    said = subprocess.run(command, input=code, capture_output=True, text=True).stderr
    return set(map(int, re.findall(r"(?m)^piece(\d+):\d+:\d+: +(?:error|required|note: in expansion)", said)))


def told(report, is_counted=lambda change: change.is_unsafe):
    return {Path(at.file).stem for change in report.changes if is_counted(change) for at in change.used_at}


def test_no_break_is_dropped_and_most_other_clients_are_spared(sides, tmp_path):
    app = write_clients(tmp_path / "app", ([number] for number in range(len(PIECES))))
    dropped, breaks, alarms = [], 0, 0
    for edit in EDITS:
        (tmp_path / "new/kitchen/sink.h").unlink(missing_ok=True)
        old, new = sides(HEADERS, edited([edit]))
        assert edited([edit]) != HEADERS
        broken, warned = broken_pieces(new), set(map(int, told(scraper.diff(old, new, uses=app, jobs=1))))
        dropped += [(edit, PIECES[number]) for number in broken - warned]
        breaks, alarms = breaks + len(broken), alarms + len(warned - broken)
    print(f"{breaks} breaks, {alarms} needless warnings in {len(EDITS) * len(PIECES) - breaks} other cases")
    assert broken_pieces(old) == set()
    assert dropped == []
    assert breaks > 60 and alarms < 0.08 * len(EDITS) * len(PIECES)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_compiler_agrees_exactly(seed, sides, tmp_path, each_compiler):
    chance = random.Random(seed)
    old, new = sides(HEADERS, edited(chance.sample(EDITS, 5)))
    app = write_clients(tmp_path / "app", [chance.sample(range(len(PIECES)), 3) for _ in range(12)])
    broken = {file.stem for file in app.iterdir() if not compiles(file, new, os.environ["CXX"])}
    assert broken <= told(scraper.diff(old, new, uses=app, jobs=1))
    report = scraper.diff(old, new, uses=app, compile=True)
    assert told(report, lambda change: change.breaking) == broken
    assert all(change.error and change.evidence == "compiler" for change in report.changes if change.breaking)


@pytest.mark.parametrize("language", TABLES)
def test_no_break_in_the_tables_of_edits_is_dropped(language, sides, tmp_path):
    edits = TABLES[language]
    headers = ({f"{edit.name}.h": edit.header(side) for edit in edits} for side in ("old", "new"))
    (app := tmp_path / "app").mkdir()
    for edit in edits:
        use = f"void use(void) {{ {edit.use} }}"
        use = use if language == "c" else f"namespace {edit.name} {{ {use} }}"
        code = f'{library_includes(language)}#include "{edit.name}.h"\n{use}'
        (app / f"{edit.name}.{language}").write_text(code)
    report = scraper.diff(*sides(*headers), uses=app, jobs=1)
    warned = {
        Path(at.file).stem
        for change in report.changes
        for at in change.used_at
        if change.is_unsafe and Path(change.file or at.file).stem == Path(at.file).stem
    }
    broken = compiler_errors(edits, "new")
    assert [edit for edit in edits if edit.name in broken - warned] == []
