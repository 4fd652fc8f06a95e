import re

import pytest

import scraper
from scraper.config import load_project
from tests.support.gitiles import StandIn
from tests.support.origin import Origin, closed_port
from tests.support.tools import git, run

GOOD = """\
output: out
projects:
  docs:
    sources:
      - gitiles: https://gitiles.example/docs/
      - git: ../site.git
      - git: git@git.example:site.git
    branch: 1.10
    releases: {folder: "{release}"}
    rolling:
    blame: "*.map"
    pins:
      23.10: {commit: 0012e45, path: ./html/}
http: {attempts: 3, timeout: 1.5}
"""


def load(tmp_path, content, **options):
    (tmp_path / "config.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_project(tmp_path / "config.yaml", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_as_people_save_it(tmp_path, encoding, line_end):
    project = load(tmp_path, GOOD.replace("\n", line_end).encode(encoding))
    settings = project.settings
    assert project.folder == tmp_path / "out/docs"
    assert [source.name for source in settings.sources] == [
        "https://gitiles.example/docs",
        str(tmp_path.parent / "site.git"),
        "git@git.example:site.git",
    ]
    assert (settings.branch, settings.rolling, settings.blame) == ("1.10", None, ["*.map"])
    assert (settings.pins["23.10"].commit, settings.pins["23.10"].path) == ("0012e45", "html")
    assert (project.http.attempts, project.http.timeout, project.http.connections) == (3, 1.5, 4)


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("branch:", "brnach:", "line 8: projects.docs: unknown key 'brnach'; did you mean 'branch'?"),
        ("attempts: 3", "attempts: many", "line 14: http.attempts: expected a whole number, not 'many'"),
        ("attempts: 3", "attempts: 0", "http.attempts: must be more than 0"),
        ("timeout: 1.5", "timeout: nan", "http.timeout: must be more than 0"),
        ('"{release}"', "{release}", "put text that starts with { in quotes"),
        ('"{release}"', "docs", "line 9: projects.docs.releases: 'docs' must hold {release}"),
        ('"{release}"', '"{release}", tag: "v{release}"', "exactly one of folder, tag, message"),
        ('"{release}"', '"{release}", pattern: "("', "pattern is no regular expression"),
        ("https://gitiles.example/docs/", "gitiles.example/docs", "sources[0]: gitiles must be a URL"),
        ("example/docs/", "example/docs/+/main", "up to '/+'"),
        ("- git: ../site.git", "- ../site.git", "sources[1]: expected keys with values (gitiles, git,"),
        ("rolling:", "branch: x", "line 10: projects.docs: 'branch' is given twice"),
        ("rolling:", "noise: {disable: [nothing]}", "line 10: projects.docs.noise"),
        ("  docs:", "  ../docs:", "can't name a project"),
        ("    branch", "\tbranch", "line 8 is indented with a tab"),
        ("output: out", "output:\u00a0out", "line 1 has a no-break space"),
        ("1.10", "[1.10", "line 9: not valid YAML"),
        ("output: out", "default: dogs", "no project 'dogs'; did you mean 'docs'?"),
        (GOOD, "# nothing", "is empty"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, good, bad, message):
    with pytest.raises(scraper.UsageError, match=re.escape(message)):
        load(tmp_path, GOOD.replace(good, bad))


def test_anchors_and_merges(tmp_path):
    text = 'projects:\n  a: &a {sources: [{git: x}], releases: {tag: "v{release}"}, branch: b}\n'
    text += "  c: {<<: *a, branch: d}\n"
    assert load(tmp_path, text, project="c").settings.ref == "refs/heads/d"
    with pytest.raises(scraper.UsageError, match="choose with --project: a, c"):
        load(tmp_path, text)


def test_where_the_output_goes(tmp_path, monkeypatch):
    (tmp_path / "cron").mkdir()
    monkeypatch.chdir(tmp_path / "cron")
    assert load_project().folder == tmp_path / "cron/output/armnn"
    assert load(tmp_path, GOOD).folder == tmp_path / "out/docs"
    assert load(tmp_path, GOOD, output="here").folder == tmp_path / "cron/here/docs"


def test_init_writes_a_working_configuration_once(tmp_path):
    assert run("init", cwd=tmp_path).returncode == 0
    assert run("fetch", "--project", "demo", "--release", "latest", cwd=tmp_path).returncode == 0
    (tmp_path / "config.yaml").write_text("mine")
    assert run("init", cwd=tmp_path).returncode == 2
    assert (tmp_path / "config.yaml").read_text() == "mine"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    origin = Origin(tmp_path_factory.mktemp("init") / "origin.git")
    git(origin.path, "branch", "docs/by-message", origin.commit({"html/a.html": b"0"}, "Docs for 0.9."))
    git(origin.path, "tag", "rel-3.0", origin.commit({"html/a.html": b"1"}))
    origin.publish("1.0", {"a.html": b"a"})
    with StandIn(origin.path, "/plugins/gitiles/tools/widget") as server:
        yield server


@pytest.mark.parametrize(
    ("tail", "release", "rolling"),
    [
        ("", "1.0", "latest"),
        ("/+/refs/heads/gh-pages", "1.0", "latest"),
        ("/+/gh-pages/1.0/a.html?format=TEXT#3", "1.0", "latest"),
        ("/+blame/{tip}/latest/a.html", "1.0", "latest"),
        ("/+/{tip}%5E%21/latest/", "1.0", "latest"),
        ("/+archive/gh-pages/1.0.tar.gz", "1.0", "latest"),
        ("/+/rel-3.0/html/a.html", "3.0", None),
        ("/+/docs/by-message/html", "0.9", None),
    ],
)
def test_init_from_a_pasted_url(tmp_path, server, tail, release, rolling):
    config = tmp_path / "config.yaml"
    url = server.url + tail.format(tip=server.repository.commit("gh-pages"))
    assert scraper.init(url, config=config).project == "widget"
    assert load_project(config).settings.rolling == rolling
    config.write_text(config.read_text().replace("requests_per_second: 4", "requests_per_second: 0"))
    assert scraper.fetch("latest", config=config).releases[0].release == release
    assert (tmp_path / "output/widget/latest/files/a.html").exists()


def test_init_from_the_url_alone_keeps_no_password(tmp_path):
    url = (
        closed_port().replace("://", "://reader:hunter2@") + "/widget/+/refs/heads/pages/docs/v2.1/index.html"
    )
    done = run("init", url, cwd=tmp_path)
    assert (done.returncode, b"guessed" in done.stderr) == (0, True)
    settings = load_project(tmp_path / "config.yaml").settings
    assert (settings.branch, settings.releases.folder) == ("pages", "docs/v{release}")
    assert b"hunter2" not in done.stderr + (tmp_path / "config.yaml").read_bytes()


def test_a_compiler_flag_may_have_a_space_in_its_value(tmp_path):
    (tmp_path / "config.yaml").write_text(
        "compile: [-DBYTE=unsigned char, -I/my lib, -I /a, -std=c++17 -Wall]"
    )
    flags = ["-DBYTE=unsigned char", "-I/my lib", "-I", "/a", "-std=c++17", "-Wall"]
    assert list(load_project(tmp_path / "config.yaml", None).settings.compile) == flags
