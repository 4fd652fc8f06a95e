"""Published sites, where the right answer is known."""

import random
import re

import pytest

import scraper
from scraper.doxygen.noise.normalize import normalize_file
from tests.doxygen.noise.builds import graph_in
from tests.doxygen.noise.conftest import rows
from tests.support.tools import shared


def differing(old, new):
    """Of the files that both have."""
    paths = (path.relative_to(old) for path in old.rglob("*") if path.is_file())
    return {str(p) for p in paths if (new / p).exists() and (old / p).read_bytes() != (new / p).read_bytes()}


def names(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("armnn-published", "22.05", "22.05.01", {"normalized/delegate.xhtml"}),
        ("libfranka", "0.15.3", "0.16.1", set()),
    ],
)
def test_releases_that_are_nearly_all_noise(derived, name, old, new, expected):
    old, new = derived(name, old), derived(name, new)
    assert names(old) == names(new)
    assert differing(old, new) == expected


def test_names_that_differ_only_in_case_keep_their_order(derived):
    old, new = (derived("libfranka", release) / "normalized" for release in ("0.15.0", "0.15.3"))
    assert "functions_s.html" not in differing(old, new)


def test_arm_nn_keeps_its_changes_and_loses_its_noise(site, derived):
    raw = [site("armnn", release) for release in ("23.08", "23.11")]
    old, new = (derived("armnn", release) / "normalized" for release in ("23.08", "23.11"))
    changed = differing(old, new)
    assert sum(path.endswith(".html") for path in changed) <= 400
    assert {
        "classarmnn_1_1_graph.html",
        "include_2armnn_2_version_8hpp.html",
        "_permute_8cpp__incl.map",
    } <= changed
    assert "functions_u.html" not in changed

    only_noise = [
        path.stem
        for path in raw[0].glob("*incl.map")
        if path.name not in changed and path.read_bytes() != (raw[1] / path.name).read_bytes()
    ]
    drawn = [stem for stem in only_noise if (raw[0] / f"{stem}.svg").exists()]
    assert len(drawn) == 27
    assert [stem for stem in drawn if f"{stem}.dot" not in changed] == []
    # Without an SVG, the change that such a map hides shows in the edges that the includes give it.
    was, now = ({row["path"]: row for row in rows(side.parent / "data/graphs.jsonl")} for side in (old, new))
    maps = [f"{stem}.map" for stem in only_noise if stem not in drawn]
    assert {now[path]["edges_from"] for path in maps} == {"includes"}
    assert sum(was[path]["edges"] == now[path]["edges"] for path in maps) <= 1


# What an author could change: where it is found, and what the group becomes.
EDITS = {
    "a word": ("html", rb"<p>[A-Z][a-z]+ ([a-z]+) ", b"edited"),
    "a type": ("html", rb'<span class="keywordtype">(\w+)<', b"quad"),
    "a link's page": ("html", rb'<a class="(?:el|code)[^"]*" href="(\w+)\.html', b"elsewhere"),
    "a link's member": ("html", rb'<a class="code[^"]*" href="\w+\.html#a([0-9a-f]{32})"', b"0" * 32),
    "a number in code": ("html", rb'<div class="line">.*</span>[^<&]* (\d+)[;,)]', b"23110"),
    "a version in the body": ("html", rb'<div class="(?:textblock|memdoc)">\s*<p>()', b"23.11 "),
    "a date in the body": ("html", rb'<div class="memdoc">()', b"Generated on Wed Nov 22 2023 10:57:14"),
    "code like noise": ("html", rb'<span class="comment">()', b"Graph.hpp:53 #l00308 [1/76] row_0_12_ "),
    "a reference": ("html", rb'<p class="reference">[^<]*(<a [^>]*>[^<]*</a>, )', b""),
    "an unlinked node": ("map", rb'(?m)^(<area shape="rect" id="node\d+" title=" " [^>]*>\n)', b""),
    "a node's link": ("map", rb'href="\$(\w+)', b"elsewhere"),
    "an edge": ("svg", rb'(?s)(<g id="edge\d+" class="edge">\n<title>Node.*?</g>\n)', b""),
    "a label": ("svg", rb">([^<>]+)</text>", b"other.hpp"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_no_real_edit_is_hidden(site, edit):
    suffix, pattern, replacement = EDITS[edit]
    chance = random.Random(edit)
    paths = sorted(site("armnn", "23.11").glob(f"*.{suffix}"))
    chance.shuffle(paths)
    tried = 0
    for path in paths:
        content = path.read_bytes()
        if places := list(re.finditer(pattern, content)):
            start, end = chance.choice(places).span(1)
            edited = normalize_file(path.name, content[:start] + replacement + content[end:])
            assert edited.failure is None
            assert edited.content != normalize_file(path.name, content).content, (path.name, start)
            if (tried := tried + 1) == 60:
                break
    assert tried == 60


def test_moving_an_edge_shows_in_a_map_that_has_edges(site):
    chance = random.Random(0)
    moved = 0
    for path in sorted(site("libfranka", "0.19.0").glob("*incl.map")):
        content = path.read_bytes()
        edge = chance.choice(list(re.finditer(rb"_(Node\d+)_(Node\d+)", content)))
        edited = content[: edge.start()] + b"_%b_%b" % (edge[2], edge[1]) + content[edge.end() :]
        assert normalize_file(path.name, edited).content != normalize_file(path.name, content).content
        moved += graph_in(path.name, edited) != graph_in(path.name, content)
    assert moved > 30


def test_builds_a_second_apart_are_the_same():
    pages = sorted(shared("doxygen-cases/dox-timestamp").rglob("*.html"))
    by_name = {}
    for page in pages:
        by_name.setdefault(page.name, set()).add(normalize_file(page.name, page.read_bytes()).content)
    assert len(by_name) < len(pages)
    assert all(len(versions) == 1 for versions in by_name.values())


def test_the_generator_version_leaves_a_footer_without_a_tree_view(site):
    page = (site("tinyxml2", "8.0.0") / "index.html").read_bytes()
    assert b"</a> 1.8.18" in page
    assert b"1.8.18" not in scraper.normalize(page, "index.html")


def test_an_index_link_that_flips_between_namesakes(site):
    pages = [(site("armnn", release) / "functions_b.html").read_bytes() for release in ("23.08", "23.11")]
    old, new = (set(scraper.normalize(page, "functions_b.html").splitlines()) for page in pages)
    assert old < new
