"""What `init` makes of a repository, and adding a project to a configuration."""

import codecs
import stat

import pytest

import scraper
from scraper.commands.init import guess
from scraper.commands.init.add_project import with_project
from scraper.config import load_project
from tests.support.gitiles import ALL_HISTORY, Answer, SignIn, StandIn
from tests.support.origin import Origin, closed_port
from tests.support.tools import ROOT, git, run

DOTTED = r"v?\d+\.\d[\w.-]*"


@pytest.fixture(autouse=True)
def no_rate_limit(monkeypatch):
    settings = guess.HttpSettings(requests_per_second=0, backoff=0)
    monkeypatch.setattr(guess, "HttpSettings", lambda **_: settings)


def site(folder):
    return {f"{folder}/{name}".lstrip("/"): name.encode() for name in ("index.html", "doxygen.css")}


def rule_of(config):
    rule = load_project(config).settings.releases
    return {
        key: getattr(rule, key) for key in ("folder", "tag", "message", "tip", "path") if getattr(rule, key)
    }


@pytest.mark.parametrize(
    ("commits", "rule"),
    [
        (
            {"Docs for 1.0": site("docs"), "Docs for 1.1": {}},
            {"message": "Docs for {release}", "path": "docs"},
        ),
        ({"Docs for 1.0": site("") | site("search")}, {"message": "Docs for {release}"}),
        ({"deploy: e5d41aa": site(""), "deploy: 1b00cc2": {}}, {"message": "deploy: {release}"}),
        (
            {"Deployed 1b00cc2 with MkDocs version: 1.5.3": {"site/index.html": b""}},
            {"message": "Deployed {release} with MkDocs version:", "path": "site"},
        ),
        ({"Update": site("2.5/html") | {"2.5/pdf/a": b""}}, {"folder": "{release}/html"}),
        ({"Update": site("api/v2.5") | {"index.html": b""}}, {"folder": "api/v{release}"}),
        (
            {"Update": site("doc/html") | {"index.html": b"", "js/jquery-3.5.1/a.js": b""}},
            {"tip": "current", "path": "doc/html"},
        ),
    ],
)
def test_from_a_repositorys_root(tmp_path, commits, rule):
    origin = Origin(tmp_path / "origin.git")
    for message, files in commits.items():
        origin.commit(files, message)
    with StandIn(origin.path) as server:
        scraper.init(server.url, config=tmp_path / "config.yaml")
    assert rule_of(tmp_path / "config.yaml") == rule


@pytest.mark.parametrize(
    ("is_on_the_branch", "rule"), [(True, {"tag": "v{release}"}), (False, {"tip": "current"})]
)
def test_the_tags_of_the_code_are_not_those_of_its_pages(tmp_path, is_on_the_branch, rule):
    origin = Origin(tmp_path / "origin.git")
    pages = origin.commit(site("docs"))
    code = git(origin.path, "commit-tree", "-m", "Code", origin.tree(("100644", "a.c", b""))).decode().strip()
    git(origin.path, "tag", "v1.0", pages if is_on_the_branch else code)
    with StandIn(origin.path) as server:
        server.sign_in_for = SignIn(ALL_HISTORY)
        scraper.init(server.url, config=tmp_path / "config.yaml")
    assert rule_of(tmp_path / "config.yaml") == rule | {"path": "docs"}


def test_after_init_a_folder_404_is_no_release(tmp_path, server, origin):
    config = tmp_path / "config.yaml"
    scraper.init(f"{server.url}/+/gh-pages/1.1/", config=config)
    config.write_text(config.read_text().replace("requests_per_second: 4", "requests_per_second: 0"))
    origin.commit({"404/index.html": b"lost", "3rdparty/a.js": b"a", "1.2-rc1/a": b"a"})
    assert [row.release for row in scraper.list_releases(config=config).releases] == ["1.0", "1.1", "1.2-rc1"]


OLD = "{sources: [{git: ../old.git}], releases: {tag: '{release}'}}"
LAYOUTS = [
    (ROOT / "config.yaml").read_text(),
    f"# Mine\nprojects:\n    old: {OLD}  # why\n      # rolling: latest\n\n# Be gentle\nhttp: {{timeout: 5}}",
    f"projects:\n  old: {OLD}",
    f"projects: {{old: {OLD}}} # all\n",
    f"{{projects: {{old: {OLD},}}}}",
    f"---\nprojects:\n  old: &old {OLD}\n  copy: *old\n...\n",
    "projects:\n  old:\n    sources: {git: a}\n    releases:\n      message: >-\n        {release}\nhttp:",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_adding_a_project_only_inserts(layout, encoding, line_end):
    text = layout.replace("\n", line_end)
    entry = '"new":\n  sources: [{git: new.git}] # first\n  releases: {tip: "é"}\n'
    added = with_project(text.encode(encoding), "new", entry, "config.yaml")
    assert added.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16)) == (encoding != "utf-8")
    after = added.decode(encoding)
    rest = iter(after)
    assert all(character in rest for character in text)
    assert ("new.git" in after, after.count("\n")) == (True, after.count(line_end))


def test_init_adds_to_a_configuration(tmp_path, server):
    kept, config = tmp_path / "kept.yaml", tmp_path / "config.yaml"
    kept.write_text(LAYOUTS[1])
    kept.chmod(0o600)
    config.symlink_to(kept)
    assert b"Added the project armnn" in run("init", server.url, cwd=tmp_path).stdout
    assert (config.is_symlink(), stat.S_IMODE(kept.stat().st_mode)) == (True, 0o600)
    assert load_project(config).name == "old"
    assert load_project(config, "armnn").settings.releases.pattern == DOTTED
    assert "  # why\n      # rolling: latest\n" in kept.read_text()

    before = kept.read_bytes()
    with pytest.raises(scraper.UsageError, match="has a project 'armnn'"):
        scraper.init(server.url, config=config)
    assert kept.read_bytes() == before


def test_init_leaves_what_is_no_configuration(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(scraper.UsageError, match="line 1"):
        scraper.init(f"{closed_port()}/widget", config=tmp_path / "config.yaml")
    assert (tmp_path / "config.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [
        ("/docs", None, "no Gitiles repository"),
        ("/plugins/gitiles/typo/+/gh-pages/1.0/index.html", None, "no Gitiles repository"),
        ("/plugins/gitiles/ml/armnn/+/typo/1.0/page0.txt", None, "has no"),
        ("/plugins/gitiles/ml/armnn/+/gh-pages/typo/page0.txt", None, "has no"),
        ("/docs/index.html", None, "no page of a website"),
        ("/docs", Answer(b"Welcome", "text/plain"), "not answer as Gitiles"),
        ("/docs", Answer(status=400), "not answer as Gitiles"),
        ("/docs", Answer(status=403), "nothing in the URL"),
        ("/docs", Answer(b'<input type="password">', status=404), "nothing in the URL"),
    ],
)
def test_init_writes_nothing_for_what_is_no_gitiles_page(tmp_path, server, path, reply, cause):
    server.meddle = lambda seen, answer: reply or answer()
    with pytest.raises(scraper.UsageError, match=cause):
        scraper.init(server.origin + path, config=tmp_path / "new/config.yaml")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("status", [401, 403, 503])
def test_init_guesses_from_the_url_of_a_page_that_it_may_not_see(tmp_path, server, status):
    server.meddle = lambda seen, answer: Answer(status=status)
    scraper.init(f"{server.url}/+/gh-pages/1.0/index.html", config=tmp_path / "config.yaml")
    assert rule_of(tmp_path / "config.yaml") == {"folder": "{release}"}
