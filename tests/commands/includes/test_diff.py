"""What `diff` says of includes, and of the graphs that show them."""

import json
import shutil
import subprocess

import pytest

import scraper
from tests.commands.includes.libraries import GRAPHS
from tests.support.doxygen import built, doxygen_of
from tests.support.tools import program, shared

BEFORE = {
    "lib/base.h": "#include <string>\n",
    "lib/mid.h": '#include "base.h"\n#include <string>\n#include <vector>\n',
    "lib/top.h": '#include "mid.h"\n',
    "one.cpp": '#include "lib/top.h"\n#include <map>\n',
    "two.cpp": '#include "lib/base.h"\n',
}
MAPS = GRAPHS | {"DOT_IMAGE_FORMAT": "png", "DOT_CLEANUP": "YES", "SEARCHENGINE": "NO"}


@pytest.fixture
def edited(once, tmp_path):
    """`edited(files)`: the report on a library whose graphs have only maps without edges."""
    program("dot")
    doxygen = doxygen_of("1.9.4")
    old = once("includes-before", lambda folder: built(folder, BEFORE, doxygen, **MAPS)) / "html"
    return lambda files: scraper.diff(old, built(tmp_path, BEFORE | files, doxygen, **MAPS), jobs=1)


def includes_in(report):
    assert (report.unknown, [change for change in report.changes if change.subject == "graph"]) == ([], [])
    return [change for change in report.changes if change.subject == "include"]


def test_the_farthest_come_first_and_only_a_header_that_users_lose_is_risky(edited):
    report = edited(
        {
            "lib/base.h": "#include <string>\n#include <cmath>\n",
            "lib/mid.h": '#include "base.h"\n',
            "one.cpp": '#include "lib/top.h"\n',
        }
    )
    assert [(c.name, c.old or c.new, c.reach, c.dependants, c.level) for c in includes_in(report)] == [
        ("lib/base.h", "cmath", 2, 4, "safe"),
        ("lib/mid.h", "string", 1, 2, "safe"),
        ("lib/mid.h", "vector", 1, 2, "risky"),
        ("one.cpp", "map", 1, 0, "safe"),
    ]


def test_a_map_with_the_same_nodes_is_attributed_to_its_new_edge(edited):
    (change,) = includes_in(edited({"lib/top.h": '#include "mid.h"\n#include <vector>\n'}))
    assert {"top_8h__incl.map", "one_8cpp__incl.map"} < set(change.files)


def test_a_new_cycle_is_reported(edited):
    (change,) = includes_in(edited({"lib/base.h": '#include <string>\n#include "top.h"\n'}))
    assert (change.rule, change.cycle) == ("cycle-added", ["lib/base.h", "lib/top.h", "lib/mid.h"])
    assert "lib/mid.h -> lib/base.h" in change.detail


def test_a_diff_of_a_map_names_its_files(tmp_path):
    report = scraper.diff(shared("samples/diff-whole-map.txt"), output=tmp_path, jobs=1)
    assert [change.name for change in report.changes] == ["BroadcastToLayer.hpp", "FusedLayer.hpp"]


@pytest.mark.parametrize(
    "name", ["zoomable-svg", "upgrade-graph-shape", "collaboration-echo", "first-included-by-graph"]
)
def test_a_graph_is_no_change_of_its_own(tmp_path, name):
    program("dot")
    (case,) = (c for c in json.loads(shared("change-cases/cases.json").read_bytes()) if c["case"] == name)
    for side, version in zip(("old", "new"), case["doxygen"], strict=True):
        shutil.copytree(shared(f"change-cases/{name}/{side}"), tmp_path / side)
        subprocess.run([doxygen_of(version)], cwd=tmp_path / side, capture_output=True, check=True)
    report = scraper.diff(tmp_path / "old/html", tmp_path / "new/html", jobs=1)
    includes_in(report)
    assert len(report.changes) <= (case["most_records"] or 0)
    assert bool(report.changes) == (case["expect"] != "nothing")
