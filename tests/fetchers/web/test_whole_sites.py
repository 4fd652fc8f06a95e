"""A crawl gets the folder that the server serves, and no host's habits count as a change."""

import os
import subprocess
from pathlib import Path

import pytest

import scraper
from tests.support import web
from tests.support.doxygen import built, doxygen_of
from tests.support.tools import program
from tests.support.web import WebClient, contents, deploy, nginx

SOURCES = {
    "include/Oven.h": """\
#include "Tray.h"
/** Heats things. Write to oven@example.org, or see <a href="mailto:help@example.org">help</a>
    and @ref Tray. */
namespace Kiln {
class Oven : public Tray { public: /** Heats. */ void heat(int degrees); enum Mode { Bake }; };
}
/** @defgroup BigParts Big parts
 *  @{ */
/** Cools an oven. */ void cool(Kiln::Oven &oven);
/** @} */
""",
    "include/Tray.h": "/** Holds things. */\nstruct Tray { int width; struct Inner { int depth; }; };\n",
    "src/parts/Use.cpp": '#include "Oven.h"\nvoid cool(Kiln::Oven &oven) { oven.heat(0); }\n',
    "Guide.md": "# A guide {#QuickStart}\n## First\nText.\n",
}
DRAWN = {
    "HAVE_DOT": "YES",
    "DOT_CLEANUP": "YES",
    "PROJECT_NUMBER": "1.0",
    "SOURCE_BROWSER": "YES",
    "OBFUSCATE_EMAILS": "NO",
}
LAYOUTS = {
    "plain": {},
    "tree view": {
        "GENERATE_TREEVIEW": "YES",
        "DISABLE_INDEX": "YES",
        "DOT_IMAGE_FORMAT": "svg",
        "INTERACTIVE_SVG": "YES",
    },
    "subfolders": {"GENERATE_TREEVIEW": "YES", "CREATE_SUBDIRS": "YES", "CALL_GRAPH": "YES"},
}


def small_site(once, version="1.9.4", layout="plain"):
    doxygen, _ = doxygen_of(version), program("dot")
    settings = DRAWN | LAYOUTS[layout]
    return (
        once(f"web-{version}-{layout}", lambda folder: built(folder, SOURCES, doxygen, **settings)) / "html"
    )


def crawled(folder, tmp_path):
    """Crawl a folder that nginx serves, and return the files that were got and those that were not."""
    with nginx(folder.parent, tmp_path / "nginx") as origin:
        user = WebClient(tmp_path / "user", f"{origin}/{folder.name}/")
        [row] = user.call("latest", files_only=True).releases
    assert row.status == "published", row.error
    got, served = user.contents(row.release), contents(folder)
    assert [path for path in got if got[path] != served.get(path)] == []
    return got, served.keys() - got.keys()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("version", ["1.9.1", "1.9.4", "1.13.2", "1.18.0"])
def test_every_page_script_and_map_of_each_doxygen(once, tmp_path, version, layout):
    got, missed = crawled(small_site(once, version, layout), tmp_path)
    assert any(path.endswith(".map") for path in got) and any(path.startswith("search/all_") for path in got)
    named = b"".join(got.values())
    # Doxygen also writes checksums, and scripts and icons that nothing in the site names.
    assert [
        p for p in missed if p.endswith((".html", ".map")) or p.rpartition("/")[2].encode() in named
    ] == []


@pytest.mark.parametrize("package", ["libsfml", "libcppunit", "libtag1", "libmpdclient", "libxerces-c"])
def test_debians_sites(tmp_path, package):
    folder = Path(os.environ.get("DEBIAN_HEADERS", os.devnull), f"{package}-doc")
    style = next(folder.rglob("doxygen.css"), None) or pytest.skip(f"needs {package}-doc in DEBIAN_HEADERS")
    got, missed = crawled(style.parent, tmp_path)
    named = b"".join(got.values())
    # No crawl can find a page that nothing names, such as the one for a `.dox` file.
    assert [p for p in missed if p.endswith(".map") or (p.endswith(".html") and p.encode() in named)] == []


def test_libfranka_gets_all_that_wget_does_and_is_no_change_from_git(site, tmp_path):
    folder = site("libfranka", "0.19.0")
    with nginx(folder.parent, tmp_path / "nginx") as origin:
        command = [
            program("wget"),
            "-q",
            "-m",
            "-p",
            "-np",
            "-nH",
            "-P",
            tmp_path / "wget",
            f"{origin}/{folder.name}/",
        ]
        subprocess.run(command)
        user = WebClient(tmp_path / "user", f"{origin}/{folder.name}/")
        user.call("latest")
    assert contents(tmp_path / "wget" / folder.name).keys() < user.contents("0.19.0").keys()
    for sides in ((folder, "0.19.0"), ("0.19.0", folder)):
        report = scraper.diff(*sides, config=user.config)
        assert (report.changes, report.unknown, report.summary.complete) == ([], [], True)
        assert report.summary.noise["not-crawled"] == report.summary.files.noise


@pytest.mark.parametrize("layout", ["plain", "subfolders"])
@pytest.mark.parametrize("version", ["1.9.4", "1.13.2"])
@pytest.mark.parametrize(
    ("kind", "rules"),
    [
        (web.GitHubPages, set()),
        (web.ReadTheDocs, {"host-tags"}),
        (web.CloudflarePages, set()),
        (web.CloudflareProxy, {"host-tags"}),
        (web.Netlify, {"host-links"}),
    ],
)
def test_a_host_gives_no_change_against_the_plain_site(once, tmp_path, kind, rules, version, layout):
    plain = small_site(once, version, layout)
    root = deploy(tmp_path / "www", {"index.html": b'<html><a href="1.0/">1.0</a></html>'})
    deploy(root / "1.0", plain)
    with kind(root) as host:
        user = WebClient(tmp_path / "user", f"{host.origin}/{{release}}/")
        assert user.call("latest").releases[0].status == "published"
        host.seen.clear()
        assert user.call("latest").releases[0].status == "unchanged"
        assert len(host.seen) <= 5
        assert user.call("7.0").releases[0].error.startswith("no such release")
    report = scraper.diff(plain, "1.0", config=user.config, jobs=1)
    assert (report.changes, report.unknown, report.summary.complete) == ([], [], True)
    assert (
        report.summary.noise.keys() - {"not-crawled", "search-index", "navigation-index", "numbered-files"}
        == rules
    )
    assert {path for path in contents(plain) if path.endswith(".html")} <= user.contents("1.0").keys()
    exported = [tmp_path / name for name in ("from-plain", "from-host")]
    for given, into in zip((plain, "1.0"), exported, strict=True):
        scraper.export("tags", given, into=into, config=user.config, jobs=1)
    assert exported[0].read_bytes() == exported[1].read_bytes()


def test_a_page_that_an_old_build_left_behind_is_no_removal(once, tmp_path, host):
    old = built(tmp_path / "old", {"Gone.h": "struct Gone { void f(); };"})
    stale = {path: content for path, content in contents(old).items() if "Gone" in path}
    folder = deploy(host.root / "1.0", contents(small_site(once)) | stale)
    user = WebClient(tmp_path / "user", f"{host.origin}/{{release}}/")
    user.call("1.0")
    assert stale and scraper.diff(folder, "1.0", config=user.config, jobs=1).changes == []


def test_any_static_site_by_its_links_and_sitemaps(tmp_path, host):
    files = {
        "index.html": b'<html><link href="a.css?v=1"><a href="guide">G</a><img srcset="big%20one.png 2x">',
        "a.css": b'@import "b.css"; a { background: url(img/dot.png) }',
        "guide/index.html": b'<html><base href="../"><a href="caf\xc3\xa9.html#top">C</a><a href="files/">',
        "sitemap.xml": f"<urlset><url><loc>{host.origin}/docs/hidden.html</loc></url></urlset>".encode(),
    }
    names = ("b.css", "img/dot.png", "big one.png", "café.html", "hidden.html", "by-root.html", "files/a.txt")
    files |= dict.fromkeys(names, b"x")
    deploy(host.root / "docs", files)
    (host.root / "sitemap.xml").write_text(f"<urlset><loc>{host.origin}/docs/by-root.html</loc></urlset>")
    user = WebClient(tmp_path / "user", f"{host.origin}/docs")
    user.call("latest")
    assert user.contents("current") == files
