"""What an export may touch, what it says of bad input, and the manual's recipes."""

import json
import shutil
import subprocess
import sys

import pytest

import scraper
from scraper.store import user_folder
from tests.commands.export.folders import contents
from tests.commands.export.killing import export_killed_at
from tests.support.doxygen import built
from tests.support.tools import program, run
from tests.test_manual import blocks, shell


@pytest.fixture
def sites(once, tmp_path):
    """Two small sites that a test may damage."""

    def build_both(folder):
        built(folder / "old", {"a.h": "struct A { int x; };\n", "sub/b.h": "struct B {};\n"})
        built(folder / "new", {"a.h": "struct A { int y; };\n"})

    both = once("export-sites", build_both)
    return [shutil.copytree(both / name / "html", tmp_path / name) for name in ("old", "new")]


def export(kind, site, into):
    return scraper.export(kind, site, into=into, jobs=1)


def test_a_second_export_replaces_the_first_and_nothing_else(sites, tmp_path):
    into = tmp_path / "code"
    export("sources", sites[0], into)
    (into / "notes.txt").write_text("mine")
    result = export("sources", sites[1], into)
    assert (result.files, result.removed) == (1, 1)
    assert contents(into) == {"a.h": b"struct A { int y; };\n", "notes.txt": b"mine"}
    assert not (into / "sub").exists()
    written = (into / "a.h").stat().st_ino
    export("sources", sites[1], into)
    assert (into / "a.h").stat().st_ino == written


def test_an_edited_file_is_neither_replaced_nor_removed(sites, tmp_path):
    into = tmp_path / "code"
    export("sources", sites[0], into)
    for path in ("a.h", "sub/b.h"):
        (into / path).write_text("edited")
    with pytest.raises(scraper.UsageError, match=r"edited since: a\.h"):
        export("sources", sites[1], into)
    (into / "a.h").unlink()
    export("sources", sites[1], into)
    assert (into / "sub/b.h").read_text() == "edited"


def test_an_export_that_was_stopped_is_finished_by_the_next(sites, tmp_path, monkeypatch):
    into, write = tmp_path / "md", user_folder.write_new
    export("markdown", sites[1], into)

    def write_until_the_contents(path, content, executable):
        if content.startswith(b"# My Project\n"):
            raise OSError(28, "No space left on device")
        write(path, content, executable)

    with monkeypatch.context() as patch, pytest.raises(scraper.LocalError, match="No space"):
        patch.setattr(user_folder, "write_new", write_until_the_contents)
        export("markdown", sites[0], into)
    export("markdown", sites[1], into)
    export("markdown", sites[1], tmp_path / "fresh")
    assert contents(into) == contents(tmp_path / "fresh")


@pytest.mark.parametrize(("kind", "path"), [("sources", "sub/b.h"), ("markdown", "classes/B.md")])
def test_a_file_of_the_users_that_equals_ours_stays_theirs(sites, tmp_path, kind, path):
    into = tmp_path / "mine"
    export(kind, sites[0], tmp_path / "fresh")
    shutil.copytree(tmp_path / "fresh", into, ignore=shutil.ignore_patterns(".*"))
    before = contents(into)
    for _ in range(2):
        assert export(kind, sites[0], into).files == len(before)
    with pytest.raises(scraper.UsageError, match="no export wrote"):
        export(kind, sites[1], into)
    for other in before.keys() - {path}:
        (into / other).unlink()
    assert export(kind, sites[1], into).removed == 0
    assert (into / path).read_bytes() == before[path]


@pytest.mark.parametrize(
    ("kind", "first", "function", "number"),
    [
        *(("sources", 1, "Path.replace", number) for number in range(1, 5)),
        ("sources", 0, "Path.rmdir", 1),
        ("markdown", 1, "Path.replace", 3),
        ("tags", 1, "Path.replace", 1),
    ],
)
def test_the_next_export_leaves_no_trace_of_a_killed_one(sites, tmp_path, kind, first, function, number):
    for name in ("killed", "fresh"):
        export(kind, sites[first], tmp_path / name / "export")
        (tmp_path / name / ("export" * (kind != "tags")) / ".mine.new").write_text("mine")
    export_killed_at(function, number, kind, sites[1 - first], into=tmp_path / "killed/export")
    export(kind, sites[1], tmp_path / "killed/export")
    export(kind, sites[1], tmp_path / "fresh/export")
    assert subprocess.run(["diff", "-r", "killed", "fresh"], cwd=tmp_path).returncode == 0
    assert list(tmp_path.glob("killed/**/.mine.new"))


def test_an_edited_tag_file_is_not_replaced(sites, tmp_path):
    file = tmp_path / "ours.tag"
    export("tags", sites[0], file)
    edited = file.read_text().replace("<name>x<", "<name>mine<")
    file.write_text(edited)
    for site in sites:
        with pytest.raises(scraper.UsageError, match="was edited"):
            export("tags", site, file)
    assert file.read_text() == edited


def test_a_tag_file_replaces_only_its_own_kind(sites, tmp_path):
    for site in sites:
        export("tags", site, tmp_path / "ours.tag")
    assert b"<name>y</name>" in (tmp_path / "ours.tag").read_bytes()
    (tmp_path / "theirs.tag").write_text("<tagfile/>")
    with pytest.raises(scraper.UsageError, match="not written by an export"):
        export("tags", sites[0], tmp_path / "theirs.tag")


@pytest.mark.parametrize("kind", ["sources", "markdown"])
@pytest.mark.parametrize("folder", ["..", "../..", ".git", "link"])
def test_no_name_from_a_page_leads_out_of_the_folder(sites, tmp_path, kind, folder):
    for page in sites[0].glob("b_8h*.html"):
        page.write_text(page.read_text().replace(">sub<", f">{folder}<").replace("sub/b.h", f"{folder}/b.h"))
    into, outside = tmp_path / "deep/er/out", tmp_path / "outside"
    for made in (into / "files", outside):
        made.mkdir(parents=True)
    for link in (into / "link", into / "files/link"):
        link.symlink_to(outside)
    before = contents(tmp_path)
    result = export(kind, sites[0], into)
    new = contents(tmp_path).keys() - before.keys()
    assert new and all(path.startswith("deep/er/out/") and ".git" not in path for path in new)
    assert bool(result.left_out) == (kind == "sources" or folder == "link")


def test_a_damaged_record_removes_nothing_outside(sites, tmp_path):
    into = tmp_path / "code"
    export("sources", sites[1], into)
    record = into / ".sources-export.json"
    shutil.copy(into / "a.h", tmp_path / "a.h")
    record.write_text(record.read_text().replace('"a.h"', '"../a.h"'))
    assert export("sources", sites[1], into).removed == 0
    assert (tmp_path / "a.h").exists()
    record.write_text("{")
    with pytest.raises(scraper.UsageError, match="is damaged"):
        export("sources", sites[1], into)


def test_a_cut_page_is_named_and_the_rest_is_written(sites, tmp_path):
    page = sites[0] / "structA.html"
    page.write_bytes(page.read_bytes()[:3000])
    done = run("export", "markdown", sites[0], "--into", "md", "--json", "--jobs", "1", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (3, b"warning: structA.html is left out: it is cut short\n")
    assert json.loads(done.stdout)["left_out"] == [{"path": "structA.html", "reason": "it is cut short"}]
    assert (tmp_path / "md/classes/B.md").exists()


def test_wrong_input_is_named(sites, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "file").write_text("")
    for kind, site, into, message in [
        ("pdf", sites[0], "x", "no kind of export"),
        ("tags", tmp_path / "empty", "x", "no pages of Doxygen's"),
        ("markdown", sites[0], "old/md", "must stay as it is"),
        ("markdown", sites[0], "file", "is not a folder"),
        ("markdown", sites[0], "", "--into is empty"),
        ("tags", sites[0], "empty", "is a folder"),
    ]:
        with pytest.raises(scraper.UsageError, match=message):
            export(kind, site, into)
    bare = built(tmp_path, {"a.h": "struct A {};"}, VERBATIM_HEADERS="NO")
    with pytest.raises(scraper.UsageError, match="no source listings"):
        export("sources", bare, tmp_path / "x")


def test_the_manuals_recipes(tmp_path):
    program("doxygen")
    scraper.fetch(all_releases=True, project="demo", output=tmp_path / "output")
    markdown, tags, sources = (
        shell(f"set -e\n{recipe}", tmp_path) for recipe in blocks("docs/export.md", "sh")
    )
    assert [done.returncode for done in (markdown, tags, sources)] == [0, 0, 0]
    assert "+Smooth(std::size_t width, Edge edge)" in markdown.stdout
    assert "Delay.hpp" in sources.stdout and "dropped comments" in sources.stdout
    release = scraper.open_release("23.11", project="demo", output=tmp_path / "output")
    [reset] = (member for member in release.members() if member.name == "brook::Delay::Reset")
    address = f"https://docs.example/23.11/{reset.page}#{reset.anchor}"
    assert address in tags.stdout
    (tmp_path / "conf.py").write_text(blocks("docs/export.md", "python")[0])
    (tmp_path / "index.rst").write_text(":brook:`brook::Delay::Reset`\n")
    subprocess.run([sys.executable, "-m", "sphinx", "-q", "-W", ".", "sphinx"], cwd=tmp_path, check=True)
    assert address in (tmp_path / "sphinx/index.html").read_text()
