"""`outdated`, and the same answer at the top of the summary that `fetch --changes` prints."""

import json

import jsonschema
import pytest
import yaml

import scraper
from tests.support.origin import Origin
from tests.support.schemas import shipped
from tests.support.tools import program, run

HEADERS = {
    "1.0": "void heat(int degrees); void cool();",
    "1.1": "void heat(int degrees); void cool(); void light();",
    "1.2": '[[deprecated("give a rack")]] void heat(int degrees); void heat(int, int); void cool();',
    "2.0": "[[deprecated]] void cool(); void heat(int degrees, int rack);",
    "2.1": "void heat(int degrees, int rack);",
}


def configure(folder, **projects):
    (folder / "config.yaml").write_text(yaml.safe_dump({"projects": projects}))
    return folder / "config.yaml"


@pytest.fixture
def oven(tmp_path):
    """Give the settings of a project whose repository has all the releases, with a client of its first."""
    origin = Origin(tmp_path / "origin.git")
    origin.commit({f"{release}/oven.h": text.encode() for release, text in HEADERS.items()})
    (tmp_path / "main.cpp").write_text("#include <oven.h>\nvoid bake() {\n  heat(180);\n  cool();\n}\n")
    where = {"sources": [{"git": "origin.git"}], "releases": {"folder": "{release}"}}
    return where | {"current": "1.0", "uses": ["main.cpp"]}


@pytest.mark.parametrize("flag", ["--no-compile", "--compile"])
def test_the_row_the_edits_and_the_deprecations(oven, tmp_path, flag):
    program("g++")
    configure(tmp_path, oven=oven, other={"public": ["*"]})
    assert run("fetch", "--all", "--all-projects", cwd=tmp_path).returncode == 0
    done = run("outdated", flag, cwd=tmp_path)
    lines = done.stdout.decode().splitlines()
    assert (done.returncode, lines[1].split()) == (1, ["oven", "1.0", "1.2", "2.1"])
    edit = lines[lines.index("To edit for 2.0") + 1 : lines.index("Deprecated and still in use")]
    assert edit[0].startswith("main.cpp:3: breaking: ")
    assert "    deprecated: give a rack" in edit
    assert [line.partition(",")[0] for line in lines[-2:]] == [
        "main.cpp:3: void heat(int degrees)",
        "main.cpp:4: void cool()",
    ]
    jsonschema.validate(json.loads(run("outdated", flag, "--json", cwd=tmp_path).stdout), shipped("outdated"))


def test_code_that_needs_no_edit_exits_0(oven, tmp_path):
    (tmp_path / "main.cpp").write_text("#include <oven.h>\nvoid bake() { heat(180, 2); }\n")
    configure(tmp_path, oven=oven | {"current": "1.2"})
    run("fetch", "--release", "1.2", "--release", "latest", cwd=tmp_path)
    done = run("outdated", cwd=tmp_path)
    assert done.returncode == 0
    assert b"from 1.2 to 2.1 with no edit" in done.stdout and b"not compared: 2.0" in done.stdout


def test_a_newer_release_that_is_not_fetched_is_not_safe(oven, tmp_path):
    configure(tmp_path, oven=oven)
    run("fetch", "--release", "1.0", "--release", "1.1", cwd=tmp_path)
    done = run("outdated", cwd=tmp_path)
    assert (done.returncode, done.stdout.decode().splitlines()[1].split()) == (
        3,
        ["oven", "1.0", "1.1", "2.1"],
    )
    assert b"1.2 could not be compared in full: it is not fetched" in done.stdout


def test_a_release_that_can_not_be_read_is_not_safe(oven, tmp_path):
    origin = Origin(tmp_path / "other.git")
    origin.commit({"1.0/oven.h": HEADERS["1.0"].encode(), "1.1/README": b"The build failed."})
    configure(tmp_path, oven=oven | {"sources": [{"git": "other.git"}]})
    run("fetch", "--all", cwd=tmp_path)
    done = run("outdated", cwd=tmp_path)
    assert done.returncode == 3 and b"1.1 could not be compared in full" in done.stdout


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"current": "0.9"}, "run `fetch --release 0.9`"),
        ({"uses": []}, "has `current` but not `uses`"),
        ({"uses": ["typo"]}, "typo is not there"),
    ],
)
def test_one_projects_fault_leaves_the_others_their_answer(oven, tmp_path, keys, reason):
    configure(tmp_path, good=oven, bad=oven | keys)
    run("fetch", "--all", "--all-projects", cwd=tmp_path)
    done = run("outdated", cwd=tmp_path)
    assert done.returncode == 2 and reason in done.stderr.decode() and b"To edit for 2.0" in done.stdout


def test_without_the_keys_it_says_what_to_add(tmp_path):
    done = run("outdated", cwd=tmp_path)
    assert done.returncode == 2 and b"`current` and `uses`" in done.stderr


def test_the_news_opens_with_the_answer_and_keep_spares_the_current_release(oven, tmp_path):
    config = configure(tmp_path, oven=oven)
    scraper.fetch(all_releases=True, config=config)
    configure(tmp_path, oven=oven | {"keep": 2})
    origin = Origin(tmp_path / "origin.git")
    origin.commit({f"{name}/oven.h": text.encode() for name, text in (HEADERS | {"3.0": "int a;"}).items()})
    news = run("fetch", "--release", "latest", "--changes", cwd=tmp_path).stdout.decode()
    assert news.startswith("**Your code can go from 1.0 to 1.2 with no edit. Going to 2.0 needs edits;")
    assert news.index("`main.cpp:3`") < news.index("# 2.1 to 3.0")
    assert sorted(path.name for path in (tmp_path / "output/oven").glob("?.?")) == ["1.0", "2.1", "3.0"]


def test_clients_of_libfranka(corpus, tmp_path, monkeypatch):
    program("g++")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.cpp").write_text("#include <vector>\n#include <franka/log.h>\n")
    (tmp_path / "pose.cpp").write_text(
        "#include <franka/model.h>\n#include <franka/robot.h>\nauto f(franka::Robot &robot) {\n"
        "  franka::Model model = robot.loadModel();\n"
        "  return model.pose(franka::Frame::kFlange, robot.readOnce());\n}\n"
    )
    rule = {"message": "documentation for {release}", "path": "latest"}
    franka = {"sources": [{"git": str(corpus("libfranka"))}], "branch": "gh-pages", "releases": rule}
    configure(tmp_path, franka=franka | {"current": "0.13.5", "uses": ["log.cpp"]})
    scraper.fetch(all_releases=True)
    for compile in (False, True):
        [row] = scraper.outdated(compile=compile).projects
        assert (row.safe, row.next, row.latest) == ("0.15.0", "0.15.3", "0.19.0")
        assert [(c.name, str(*c.used_at)) for c in row.changes] == [("include/franka/log.h", "log.cpp:2")]
    configure(tmp_path, franka=franka | {"current": "0.16.1", "uses": ["pose.cpp"]})
    [row] = scraper.outdated(compile=True).projects
    assert (row.safe, row.changes) == ("0.19.0", []) and "settled 1 of 1" in row.notes[0]
