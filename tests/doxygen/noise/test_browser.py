"""Normalized pages in real Chromium, beside the pages that they were made from."""

import os
import random
import subprocess

import pytest

import scraper
from tests.commands.export.folders import contents
from tests.support.browser import chromium, faults_of, served
from tests.support.doxygen import built, doxygen_of
from tests.support.tools import program

SOURCES = {
    "base.h": "#include <vector>\nstruct Base : std::vector<int> { virtual void turn(); };",
    "wheel.h": """#include "base.h"
/** A wheel. \\dot digraph { "a<b" -> c [label="&"]; c -> "a<b"; c -> c } \\enddot */
struct Wheel : Base {
  void roll() {
    stop();
  }
  void stop() {}
  struct Spoke {};
};""",
}
SETTINGS = {"HAVE_DOT": "YES", "SOURCE_BROWSER": "YES", "CALL_GRAPH": "YES", "GENERATE_TREEVIEW": "YES"}
PAGES_OF_A_SITE = int(os.environ.get("PAGES", "8"))


def drawn_names(page):
    """The words in the boxes of each diagram, once all are drawn."""
    diagrams = []
    for shown in page.locator("object").all():
        address = shown.evaluate("(each) => each.data")
        frame = next(frame for frame in page.frames if frame.url == address)
        frame.wait_for_selector("marker", state="attached")
        diagrams.append(frame.eval_on_selector_all("g rect ~ text", "(all) => all.map((t) => t.textContent)"))
        assert shown.bounding_box()["height"] > 20
    return diagrams


def click_what_folds(page):
    page.evaluate(
        "document.querySelectorAll('.dynheader, .arrow, .levels span').forEach((each) => each.click())"
    )


def new_faults(browser, original, normalized, pages):
    with served(original) as before, served(normalized) as after:
        found = {
            name: faults_of(browser, after + name, click_what_folds)
            for name in pages
            if (normalized / name).exists()
        }
        assert found
        # An original that is missing a picture may be missing its drawing now.
        faults = {
            name: {fault.replace(".svg", ".png") for fault in found[name]} for name in found if found[name]
        }
        known = {
            name: {f.replace(".svg", ".png") for f in faults_of(browser, before + name, click_what_folds)}
            for name in faults
        }
    return {name: faults[name] - known[name] for name in faults if faults[name] - known[name]}


@pytest.mark.parametrize(
    ("version", "settings"),
    [
        ("1.9.1", {"DOT_IMAGE_FORMAT": "png", "HTML_DYNAMIC_SECTIONS": "YES"}),
        ("1.9.4", {"DOT_IMAGE_FORMAT": "svg", "INTERACTIVE_SVG": "YES", "OUTPUT_LANGUAGE": "German"}),
        ("1.13.2", {"DOT_IMAGE_FORMAT": "png", "CREATE_SUBDIRS": "YES", "CREATE_SUBDIRS_LEVEL": "0"}),
        (
            "1.18.0",
            {"DOT_IMAGE_FORMAT": "svg", "HTML_DYNAMIC_SECTIONS": "YES", "OUTPUT_LANGUAGE": "Japanese"},
        ),
    ],
)
def test_a_normalized_site_is_whole(tmp_path, version, settings):
    program("dot")
    site, clean = built(tmp_path, SOURCES, doxygen_of(version), **SETTINGS, **settings), tmp_path / "clean"
    scraper.normalize_folder(site, clean, jobs=1)
    wanted = ("structWheel", "wheel_8h", "wheel_8h_source", "index", "annotated", "inherits", "graph_legend")
    pages = {
        file.stem: file.relative_to(clean).as_posix() for file in clean.rglob("*.html") if file.stem in wanted
    }
    with chromium() as browser:
        assert new_faults(browser, site, clean, pages.values()) == {}
        page = browser.new_page()
        page.goto((clean / pages["structWheel"]).as_uri())
        assert (
            not page.locator("#side-nav").is_visible() and not page.locator("#MSearchBox").first.is_visible()
        )
        assert (
            page.locator(".definition a").all_inner_texts()
            == ["wheel.h"] * page.locator(".definition").count()
        )
        inheritance, *others = drawn_names(page)
        assert sorted(inheritance) == ["Base", "Wheel", "std::vector< int >"]
        assert any("Wheel::stop" in names for names in others)
        page.goto((clean / pages["wheel_8h"]).as_uri())
        assert sorted(drawn_names(page)[0]) == ["base.h", "vector", "wheel.h"]
        next(frame for frame in page.frames if "__incl" in frame.url).click("a")
        page.wait_for_url("**/base_8h.html")
    scraper.normalize_folder(clean, tmp_path / "again", jobs=1)
    assert contents(tmp_path / "again") == contents(clean)


def test_a_graph_without_a_map_keeps_its_picture(tmp_path):
    program("dot")
    site = built(tmp_path, SOURCES, **SETTINGS)
    for file in site.glob("*.map"):
        file.unlink()
    scraper.normalize_folder(site, tmp_path / "clean", jobs=1)
    width = int.from_bytes((site / "wheel_8h__incl.png").read_bytes()[16:20])
    with chromium() as browser:
        page = browser.new_page()
        page.goto((tmp_path / "clean/wheel_8h.html").as_uri())
        page.wait_for_function(f"document.querySelector('object').offsetWidth === {width}")


def test_a_minified_page_keeps_its_pictures(tmp_path):
    program("dot")
    site = built(tmp_path, SOURCES, **SETTINGS)
    page = site / "wheel_8h.html"
    page.write_bytes(subprocess.check_output([program("minify"), page]))
    scraper.normalize_folder(site, tmp_path / "clean", jobs=1)
    with chromium() as browser:
        assert new_faults(browser, site, tmp_path / "clean", [page.name]) == {}


@pytest.mark.parametrize("image_format", ["png", "svg"])
def test_another_layout_gives_the_same_files(tmp_path, image_format):
    program("dot")
    sources = SOURCES | {"wheel.h": SOURCES["wheel.h"].replace("\\dot", "").replace("\\enddot", "")}
    for size in ("10", "17"):
        site = built(
            tmp_path / size,
            sources,
            **SETTINGS,
            DOT_IMAGE_FORMAT=image_format,
            DOT_FONTSIZE=size,
            DOT_COMMON_ATTR=f'"fontsize={size}"',
        )
        scraper.normalize_folder(site, tmp_path / size / "clean", jobs=1)
    raw, clean = ([contents(tmp_path / size / part) for size in ("10", "17")] for part in ("html", "clean"))
    assert raw[0][f"wheel_8h__incl.{image_format}"] != raw[1][f"wheel_8h__incl.{image_format}"]
    assert {path for path in {*clean[0], *clean[1]} if clean[0].get(path) != clean[1].get(path)} <= {
        "graph_legend.png"
    }


@pytest.mark.parametrize(
    "release", [("libfranka", "0.19.0"), ("tinyxml2", "10.0.0"), ("cmsis-nn", "v7.0.0")], ids=str
)
def test_a_published_site_has_no_new_fault(site, tmp_path, release):
    original = site(*release)
    scraper.normalize_folder(original, tmp_path / "clean", jobs=1)
    pages = sorted(file.name for file in original.glob("*.html"))
    chosen = ["index.html", *random.Random(27).sample(pages, min(PAGES_OF_A_SITE, len(pages)))]
    with chromium() as browser:
        assert new_faults(browser, original, tmp_path / "clean", chosen) == {}
    assert not any(b"Definition at line" in (tmp_path / "clean" / name).read_bytes() for name in chosen)
