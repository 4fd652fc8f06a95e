"""Finding a website's releases, setting it up with `init`, and the nights after."""

import json
import shutil

import pytest
import yaml

import scraper
from tests.support.doxygen import built
from tests.support.gitiles import Answer, StandIn
from tests.support.origin import BY_FOLDER, Origin
from tests.support.web import WebClient, contents, deploy, doxygen_like, moved

RELEASES = ["1.9.0", "1.10.0", "2.0.1"]


@pytest.fixture
def user(host, tmp_path):
    for release in RELEASES:
        deploy(host.root / "lib" / release, doxygen_like(release))
    return WebClient(tmp_path / "user", f"{host.origin}/lib/{{release}}/")


def offered(user):
    return [row.release for row in scraper.list_releases(config=user.config).releases]


@pytest.mark.parametrize("way", ["mike", "names", "sitemap", "root sitemap", "index", "links", "menu"])
def test_releases_are_found_and_aliases_are_not(host, user, way):
    lib = host.root / "lib"
    (lib / "latest").symlink_to("2.0.1")
    shutil.copytree(lib / "2.0.1", lib / "2.0")
    deploy(
        lib / "1.10", {"index.html": b'<html><meta http-equiv="refresh" content="0; url=../1.10.0/"></html>'}
    )
    host.meddle = lambda seen, answer: moved("/lib/2.0.1/") if seen.url == "/lib/2/" else answer()
    names = [*RELEASES, "latest", "2.0", "1.10", "2"]
    sitemap = "".join(f"<url><loc>{host.origin}/lib/{name}/</loc></url>" for name in names)
    file, text = {
        "mike": (
            "lib/versions.json",
            json.dumps([{"version": name, "aliases": ["2.0"]} for name in RELEASES]),
        ),
        "names": ("lib/versions.json", "\ufeff" + json.dumps(names)),
        "sitemap": ("lib/sitemap.xml", f"<urlset>{sitemap}</urlset>"),
        "root sitemap": ("sitemap.xml", f"<urlset>{sitemap}</urlset>"),
        "index": ("lib/404.html", ""),
        "links": (
            "lib/index.html",
            "<html>" + "".join(f'<a href="{name}/index.html">x</a>' for name in names),
        ),
        "menu": (
            "lib/index.html",
            "<html><select>" + "".join(f'<option value="/lib/{name}/">' for name in names),
        ),
    }[way]
    if way != "index":
        (lib / "index.html").write_text("<html>Nothing here.</html>")
    (host.root / file).write_text(text)
    assert offered(user) == RELEASES
    assert [row.status for row in user.call(all_releases=True).releases] == ["published"] * 3
    for asked in ({"all_releases": True}, {"releases": "latest"}, {"releases": "1.9.0"}):
        host.seen.clear()
        assert {row.status for row in scraper.fetch(**asked, config=user.config).releases} == {"unchanged"}
        assert len(host.seen) <= 5


def test_a_broken_list_of_versions_is_named_and_passed_over(host, user, caplog):
    (host.root / "lib/versions.json").write_text('["1.9.0",]')
    assert offered(user) == RELEASES
    assert "/lib/versions.json is no JSON" in caplog.text


def test_files_stay_observed_when_more_are_added_to_a_partial_release(user):
    for name in ("page1.html", "page2.html"):
        user.call("2.0.1", only=[name])
    assert [file["proof"] for file in user.manifest("partial/2.0.1")["files"]] == ["observed"] * 2


def test_a_release_is_observed_and_nothing_calls_it_proved(host, user):
    printed = user.run("fetch", "--release", "latest").stdout.decode()
    manifest = user.manifest("2.0.1")
    assert "2.0.1: published, 12 files (crawl 12)" in printed and "prove" not in printed
    assert {file["proof"] for file in manifest["files"]} == {"observed"}
    assert (manifest["commit"], manifest["date"][:4], user.passes_sha256sum("2.0.1")) == (None, "2023", True)
    (user.folder / "2.0.1/files/page1.html").write_text("damaged")
    assert scraper.verify(config=user.config, repair=True).releases[0].status == "repaired"
    assert user.manifest("2.0.1") == manifest
    assert max(file.stat().st_size for file in user.folder.glob(".work/downloads/*/*")) < 40_000


def test_an_update_asks_conditionally_and_a_deleted_folder_comes_back(host, user):
    user.call("2.0.1")
    page = host.root / "lib/2.0.1/page3.html"
    for file in (page, page.with_name("index.html")):
        file.write_bytes(file.read_bytes().replace(b"<body>", b"<body>new"))
    statuses = {}
    host.meddle = lambda seen, answer: (statuses.setdefault(seen.url, (reply := answer()).status), reply)[1]
    assert user.call("2.0.1").releases[0].status == "published"
    assert {url for url, status in statuses.items() if status == 200} == {
        "/lib/",
        "/lib/2.0.1/",
        "/lib/2.0.1/page3.html",
    }
    shutil.rmtree(user.folder / "2.0.1")
    user.call("2.0.1")
    assert user.contents("2.0.1") == contents(page.parent)
    for file in user.folder.glob(".work/downloads/*/*"):
        file.write_bytes(b"damaged" * 1000)
    assert user.call("2.0.1").releases[0].status == "unchanged"


def test_a_withdrawal_is_told_once(host, user):
    user.call(all_releases=True)
    shutil.rmtree(host.root / "lib/2.0.1")
    assert [len(user.call("latest").notices) for _ in range(2)] == [1, 0]
    assert (user.folder / "latest").resolve().name == "1.10.0"


def test_a_release_that_nothing_lists_is_fetched_by_name(host, user):
    (host.root / "lib/index.html").write_text("<html>Nothing here.</html>")
    assert "give one by its name" in user.call("latest").releases[0].error
    assert [user.call("1.9.0").releases[0].status for _ in range(2)] == ["published", "unchanged"]
    host.seen.clear()
    assert user.call("1.9.0").notices == [] and len(host.seen) <= 5


def test_each_version_of_an_overwritten_site_is_kept(host, tmp_path):
    user, notices = WebClient(tmp_path / "user", f"{host.origin}/docs/", keep=2), []
    for version, edition in (
        ("v1.0", ""),
        ("Version 1.1 (abc)", ""),
        ("1.1", "fixed"),
        ("1.2", ""),
        ("1.1", ""),
    ):
        deploy(host.root / "docs", doxygen_like(version, edition=edition))
        result = user.call("latest")
        assert user.contents(result.releases[0].release) == contents(host.root / "docs")
        notices += result.notices
    assert sorted(path.name for path in user.folder.glob("*1*")) == ["1.1", "1.2"]
    assert [notice.partition(" from")[0] for notice in notices] == ["1.2 was withdrawn"]
    deploy(host.root / "docs", {"index.html": b"<html>Back soon.</html>"})
    assert "states no version" in user.call("latest").releases[0].error


@pytest.mark.parametrize(
    ("page", "source"),
    [
        ("lib/2.0.1/page1.html#top", "lib/{release}/"),
        ("lib/latest/", "lib/{release}/"),
        ("lib", "lib/{release}/"),
        ("nested/", "nested/{release}/html/"),
        ("nested/1.0/html/index.html", "nested/{release}/html/"),
        ("docs/page1.html", "docs/"),
        ("start/", "docs/"),
    ],
)
def test_init_sets_up_either_kind(host, user, tmp_path, page, source):
    (host.root / "lib/latest").symlink_to("2.0.1")
    deploy(host.root / "nested/1.0/html", doxygen_like("1.0"))
    deploy(host.root / "docs", doxygen_like("3.0"))
    deploy(
        host.root / "start",
        {"index.html": b'<html><meta http-equiv="refresh" content="0;URL=../docs/"></html>'},
    )
    config = tmp_path / "new.yaml"
    result = scraper.init(f"{host.origin}/{page}", config=config)
    settings = yaml.safe_load(config.read_text())
    assert settings["projects"][result.project]["sources"] == [{"site": f"{host.origin}/{source}"}]
    config.write_text(yaml.safe_dump(settings | {"http": {"requests_per_second": 0}}))
    assert scraper.fetch("latest", config=config).releases[0].files == 12


def test_one_history_from_gitiles_a_website_and_a_zip(host, tmp_path):
    texts = {"1.0": "void heat();", "2.0": "void heat(); void cool();", "3.0": "void cool();"}
    sites = {
        name: built(tmp_path / name, {"oven.h": text}, PROJECT_NUMBER=name) for name, text in texts.items()
    }
    origin = Origin(tmp_path / "origin.git")
    origin.publish("1.0", contents(sites["1.0"]))
    for name in ("1.0", "2.0"):
        deploy(host.root / name, sites[name])
    shutil.make_archive(tmp_path / "oven-3.0", "zip", tmp_path / "3.0", "html")
    with StandIn(origin.path) as gitiles:
        sources = [
            {"gitiles": gitiles.url},
            f"{host.origin}/{{release}}/",
            {"archive": "../oven-{release}.zip"},
        ]
        user = WebClient(tmp_path / "user", *sources, releases=BY_FOLDER)
        assert [user.call(all_releases=True).notices for _ in range(2)] == [[], []]
        assert [user.manifest(name)["files"][0]["proof"] for name in texts] == [
            "verified",
            "observed",
            "observed",
        ]
        gitiles.meddle = lambda *_: Answer(status=503)
        assert "1.0 is kept as it is" in user.call("1.0").notices[0]
    assert user.manifest("1.0")["commit"]
    timelines = {
        each.name: (each.since, each.removed) for each in scraper.history("*", config=user.config).symbols
    }
    assert timelines == {"heat": ("1.0", "3.0"), "cool": ("2.0", None), "oven.h": ("1.0", None)}
    assert scraper.export("sqlite", into=tmp_path / "all.db", config=user.config).sites == list(texts)


def test_a_crawl_is_recorded_and_replayed_without_its_login(host, user, tmp_path):
    host.meddle = lambda seen, answer: (
        Answer(status=401)
        if "authorization" not in seen.headers
        else moved("/lib/2.0.1/page1.html")
        if seen.url.endswith("page2.html")
        else answer()
    )
    assert "login" in user.call("latest").releases[0].error
    user.configure(host.origin.replace("//", "//me:swordfish@") + "/lib/{release}/")
    user.call("latest", record=tmp_path / "site.warc")
    host.meddle = lambda *_: Answer(status=500)
    other = WebClient(tmp_path / "other", {"cassette": str(tmp_path / "site.warc")})
    assert other.call("latest").releases[0].status == "published"
    assert other.contents("2.0.1") == user.contents("2.0.1")
    assert other.manifest("2.0.1")["dead_links"] == {"page2.html": "it redirects to page1.html"}
    assert b"swordfish" not in b"".join(
        [(tmp_path / "site.warc").read_bytes(), *contents(user.folder).values()]
    )
