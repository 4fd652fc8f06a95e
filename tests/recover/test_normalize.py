"""`normalize` on captures, and on what only looks like one."""

import base64
import json
import shutil
from pathlib import Path

import pytest

import scraper
from tests.recover.forms import SAVINGS, blame_text, contents, diff_of
from tests.support.tools import git, run, shared

PAGE = "classarmnn_1_1_graph.html"
NAMES = {
    "blame-as-text": "latest/_loaded_network_8cpp__incl.map",
    "diff-whole-map": "latest/_network_8hpp__incl.map",
    "diff-part-of-page": f"latest/{PAGE}",
    "map-under-its-path": "latest/_optimize_inverse_conversions_8hpp__incl.map",
    "map-alone": "_mean_layer_8cpp__incl.map",
}
MAP = (
    b'<map id="a.h" name="a.h">\n<area shape="rect" id="node1" title="a" alt="" coords="1,2,3,4"/>\n</map>\n'
)


def sample(name):
    return shared(f"samples/{name}.txt").read_bytes()


@pytest.fixture
def clean(corpus):
    """What the rules make of the true files. The base of the partial diff is laid in `base/`."""
    Path("base").mkdir()
    Path("base", PAGE).write_bytes(git(corpus("armnn"), "show", f"gh-pages:23.08/{PAGE}"))
    true = {name: sample(name).rpartition(b"\n\n")[2] + b"\n" for name in NAMES if name.startswith("map")}
    for name in NAMES.keys() - true.keys():
        true[name] = git(corpus("armnn"), "show", f"gh-pages:23.11/{Path(NAMES[name]).name}")
    cleaned = {name: scraper.normalize(content, NAMES[name]) for name, content in true.items()}
    assert all(cleaned[name] != true[name] for name in NAMES)
    return cleaned


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_under_any_name_and_however_it_was_saved(clean, name):
    for saved_as in ("", "x", "x.txt", "x.html", "x__incl.map", "x.svg", "x.diff", "x.js"):
        assert scraper.normalize(sample(name), saved_as, base="base") == clean[name], saved_as
    for how, save in SAVINGS.items():
        assert scraper.normalize(save(sample(name)), "x.txt", base="base") == clean[name], how


def test_the_partial_diff_says_that_it_needs_its_base():
    done = run("normalize", shared("samples/diff-part-of-page.txt"))
    assert (done.returncode, done.stdout) == (3, b"") and b"needs blob 6e54a6d" in done.stderr


def test_a_folder_of_captures(clean):
    Path("saved").mkdir()
    for number, name in enumerate(NAMES):
        Path(f"saved/{number}.html").write_bytes(sample(name))
    Path("saved/notes.txt").write_bytes(b"a.txt\n\nnotes")
    done = run("normalize", "saved", "--into", "some", "--json", "--jobs", 1)
    assert done.returncode == 3 and list(json.loads(done.stdout)["unrecovered"]) == [f"latest/{PAGE}"]
    shutil.copy(f"base/{PAGE}", "saved/before.html")
    assert not scraper.normalize_folder("saved", "into", jobs=1).unrecovered
    expected = {NAMES[name]: content for name, content in clean.items()} | {"notes.txt": b"a.txt\n\nnotes"}
    assert contents().items() > expected.items() and contents().keys() - expected.keys() == {"before.html"}


def test_a_capture_of_several_files_needs_into():
    Path("change").write_bytes(diff_of(b"x\n", MAP, "a.map") + diff_of(b"x\n", MAP, "b.map"))
    with pytest.raises(scraper.UsageError, match="--into"):
        scraper.normalize(Path("change").read_bytes())
    scraper.normalize_folder("change", "into", jobs=1)
    assert contents() == dict.fromkeys(["a.map", "b.map"], scraper.normalize(MAP))


@pytest.mark.parametrize("other", ["doxygen.css", "index.html", "notes.txt"])
def test_a_sites_own_files_stay_what_they_are(other):
    files = {other: b"own\n", "fix.diff": diff_of(b"x\n", MAP, "a.map"), "key": base64.b64encode(b"x" * 200)}
    if other != "notes.txt":
        files["example.txt"] = blame_text("x\n", {1: "Docs Bot"}, "")
    Path("site").mkdir()
    for name, content in files.items():
        Path("site", name).write_bytes(content)
    scraper.normalize_folder("site", "into", jobs=1)
    assert contents() == files


@pytest.mark.parametrize(
    "content",
    [b"a.txt\n\nwords", diff_of(b"a\n", b"b\n", "x.c"), b"eAo=", b"", b"\x1f\x8b\0", b"<html>Log in"],
)
def test_what_no_rule_is_for_is_passed_through_and_that_is_said(content):
    done = run("normalize", "-", stdin=content)
    assert (done.returncode, done.stdout) == (0, content) and b"no rule applies" in done.stderr


def test_a_page_of_any_file_loses_its_blame():
    assert scraper.normalize(blame_text("int x;\n", {1: "Docs Bot"}, "")) == b"int x;\n"


def test_as_textconv_it_is_silent_and_loads_no_reader_of_captures():
    Path("a.map").write_bytes(scraper.normalize(MAP))
    done = run("normalize", "a.map", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert all(line.startswith(b"import time:") for line in done.stderr.splitlines())
    assert b"scraper.doxygen.noise" in done.stderr and b"scraper.recover" not in done.stderr
