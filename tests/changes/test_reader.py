"""What a report shows its reader: the public API, less what is ignored or not used, with links."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser

import scraper
from scraper.changes.render import render
from tests.changes.support import demo_output
from tests.support.doxygen import built
from tests.support.tools import ROOT, run

OLD = {
    "include/oven.h": """\
#include <vector>
namespace kiln {
struct Oven { void heat(); void cool(); void light(); };
struct Sensor { virtual ~Sensor(); virtual int read() = 0; };
struct Tray { void slide(); };
namespace detail { void spark(); }
}
""",
    "include/door.h": "#include <string>\nvoid open_door();",
    "src/fixture.h": "void set_up(); void tear_down();",
}
NEW = {
    "include/oven.h": """\
#include <vector>
namespace kiln {
struct Oven { [[deprecated("use warm")]] void heat(); void warm(); };
struct Sensor { virtual ~Sensor(); virtual int read() = 0; virtual void reset() = 0; };
namespace detail { }
}
""",
    "include/door.h": "void open_door();",
    "src/fixture.h": "void set_up();",
    **{f"src/gas/{name}.h": f"#include <map>\nstruct {name} {{ int flow; }};" for name in ("Pipe", "Valve")},
}
PUBLIC_BREAKS = {
    "kiln::Oven::cool",
    "kiln::Oven::light",
    "kiln::Sensor::reset",
    "kiln::Tray",
    "kiln::detail::spark",
}


@pytest.fixture
def sites(once):
    def build(folder):
        built(folder / "old", OLD)
        built(folder / "new", NEW)

    folder = once("reader", build)
    return folder / "old/html", folder / "new/html"


def configured(folder, keys):
    project = f"sources: [{{cassette: {ROOT}/cassettes/demo.warc}}], releases: {{folder: '{{release}}'}}"
    (folder / "config.yaml").write_text(f"projects: {{demo: {{{project}, {keys}}}}}")
    return folder / "config.yaml"


def breaks(report):
    assert report.summary.breaking == sum(change.breaking for change in report.changes)
    return {change.name for change in report.changes if change.breaking}


def test_every_header_is_public_unless_globs_say_otherwise(sites, tmp_path):
    assert breaks(scraper.diff(*sites, jobs=1)) == {*PUBLIC_BREAKS, "tear_down"}
    config = configured(tmp_path, "public: include/*")
    report = scraper.diff(*sites, config=config, jobs=1)
    assert breaks(report) == PUBLIC_BREAKS
    (fixture,) = (change for change in report.changes if change.name == "tear_down")
    assert (fixture.level, fixture.public, fixture.file) == ("breaking", False, "src/fixture.h")
    assert breaks(scraper.diff(*sites, config=config, public="src/*", jobs=1)) == {"tear_down"}


def test_the_default_projects_api_is_not_that_of_any_two_folders(sites, tmp_path, monkeypatch):
    shutil.copy(ROOT / "config.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert "tear_down" in breaks(scraper.diff(*sites, jobs=1))
    assert "tear_down" not in breaks(scraper.diff(*sites, project="armnn", jobs=1))


def test_one_idle_glob_of_a_project_is_pointed_out(sites, tmp_path):
    project = "{sources: [{git: x}], releases: {tip: now}, public: [include/*, later/*]}"
    (tmp_path / "config.yaml").write_text(f"projects: {{lib: {project}}}")
    summary = scraper.diff(*sites, config=tmp_path / "config.yaml", jobs=1).summary
    assert not summary.complete and "the public glob later/* matches no file" in summary.unread[0].reason


def test_fail_on_risky(sites):
    levels = ("breaking", "risky")
    codes = [run("diff", *sites, "--public", "door.h", "--fail-on", level).returncode for level in levels]
    assert codes == [0, 1]


def test_ignore_by_rule_and_by_name(sites, tmp_path):
    config = configured(tmp_path, "ignore: {rules: [pure-virtual-added], names: ['kiln::detail', '*::l*']}")
    report = scraper.diff(*sites, config=config, jobs=1)
    assert breaks(report) == {"kiln::Oven::cool", "kiln::Tray", "tear_down"}
    assert report.summary.left_out == 3
    with pytest.raises(scraper.UsageError, match="did you mean 'base-removed'"):
        scraper.diff(*sites, config=configured(tmp_path, "ignore: {rules: [base-removd]}"))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("void bake() { make_oven()->cool(); }", {"kiln::Oven::cool"}),
        ("struct Probe : kiln::Sensor {};", {"kiln::Sensor::reset"}),
        ("void bake() { auto tray = make(); tray.slide(); }", {"kiln::Tray"}),
        ("kiln::Oven oven; int cooler;", set()),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_uses(sites, tmp_path, source, expected, encoding):
    (tmp_path / "bake.cpp").write_text(source, encoding=encoding)
    (tmp_path / "notes.txt").write_text("light spark")
    assert breaks(scraper.diff(*sites, uses=tmp_path, jobs=1)) == expected


def test_uses_keeps_the_includes_of_a_header_that_is_included(sites, tmp_path):
    (tmp_path / "main.c").write_text("#include <kiln/door.h>")
    report = scraper.diff(*sites, uses=tmp_path / "main.c", jobs=1)
    assert [change.old for change in report.changes if change.subject == "include"] == ["string"]


def test_uses_needs_sources(sites, tmp_path):
    for path, reason in ((tmp_path, "holds no C or C"), (tmp_path / "typo", "is not there")):
        with pytest.raises(scraper.UsageError, match=reason):
            scraper.diff(*sites, uses=path)


def test_what_matters_comes_first_and_a_new_folder_is_one_entry(sites):
    report = scraper.diff(*sites, public="include/*", jobs=1)
    text = render(report, "text")
    titles = re.findall(r"(?m)^(\w[\w ]+) \(\d+\)$", text)
    assert titles[:4] == ["Breaking changes", "Deprecations", "Risky changes", "Folders"]
    assert "use warm" in text
    assert "  + src/gas/  (2 files, 2 classes, 2 includes)\n" in text
    assert {change.folder for change in report.changes if "Pipe" in change.name} == {"src/gas"}


def test_each_link_leads_to_a_page_and_an_anchor_that_exist(sites):
    report = scraper.diff(*sites, jobs=1)
    in_html = {link.attributes["href"] for link in LexborHTMLParser(render(report, "html")).css("main a")}
    assert "](" not in render(report, "markdown", full=True)
    assert len(in_html) > len(PUBLIC_BREAKS)
    for address in in_html:
        path, _, anchor = unquote(address).partition("#")
        assert not anchor or f'id="{anchor}"' in Path(path).read_text()
        assert Path(path).is_file()


def test_releases_link_to_the_projects_url(once, tmp_path):
    config = configured(tmp_path, "url: 'https://docs.example/{release}'")
    report = scraper.diff("23.08", "23.11", config=config, output=demo_output(once), jobs=1)
    assert "](https://docs.example/23.11/classbrook_1_1Chain.html#" in render(report, "markdown")
    with pytest.raises(scraper.UsageError, match="url must be"):
        scraper.diff("23.08", "23.11", config=configured(tmp_path, "url: 'javascript:alert(1)'"))


def test_a_release_of_another_project(once, tmp_path):
    done = run("diff", "demo/23.08", "demo/23.11", "--json", "--output", demo_output(once), cwd=tmp_path)
    report = json.loads(done.stdout)
    assert (report["old"], report["new"], done.returncode) == ("demo/23.08", "demo/23.11", 1)
    done = run("diff", "demo/23.08", "demo/9", "--output", demo_output(once), cwd=tmp_path)
    assert (done.returncode, b"of demo (fetched: 23.08, " in done.stderr) == (2, True)
