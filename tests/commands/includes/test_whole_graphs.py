"""`graphs.jsonl`, judged by the SVGs that Doxygen drew from the same sources as the maps."""

import re
import shutil

import msgspec
import pytest

import scraper
from tests.commands.includes.libraries import GRAPHS, include_graphs, library, named
from tests.support.doxygen import built, doxygen_of
from tests.support.tools import program

SMALL = {
    "lib/top.h": '#include "mid.h"\n#include <vector>\n',
    "lib/mid.h": '#include "low.h"\n#include <string>\n',
    "lib/low.h": "#include <map>\n",
    "lib/other.h": "int other;\n",
}


@pytest.fixture(scope="module")
def small(once):
    program("dot")
    return once("small-graphs", lambda folder: built(folder, SMALL, doxygen_of("1.9.4"), **GRAPHS)) / "html"


@pytest.mark.parametrize(
    ("version", "settings"),
    [
        ("1.9.4", {"DOT_GRAPH_MAX_NODES": 500, "CREATE_SUBDIRS": "YES", "CREATE_SUBDIRS_LEVEL": 0}),
        ("1.9.4", {"DOT_GRAPH_MAX_NODES": 11}),
        ("1.9.1", {"MAX_DOT_GRAPH_DEPTH": 2}),
        ("1.13.2", {"DOT_GRAPH_MAX_NODES": 11, "MAX_DOT_GRAPH_DEPTH": 3}),
    ],
)
def test_a_map_gets_the_names_and_edges_of_its_svg(tmp_path, opened, without_svgs, version, settings):
    program("dot")
    files = library(seed=3, headers=12, sources=2)
    pages = built(tmp_path, files, doxygen_of(version), **GRAPHS, **settings)
    drawn, mapped = include_graphs(opened(pages).graphs), include_graphs(opened(without_svgs(pages)).graphs)
    assert len(drawn) > 15
    assert {stem: named(graph) for stem, graph in mapped.items()} == {
        stem: named(graph) for stem, graph in drawn.items()
    }
    assert {graph.edges_from for graph in drawn.values()} == {"svg"}
    assert {graph.edges_from for graph in mapped.values()} == {"map" if version == "1.13.2" else "includes"}
    is_cut = any(b'"red"' in file.read_bytes() for file in pages.rglob("*incl.svg"))
    assert is_cut == (settings.get("DOT_GRAPH_MAX_NODES") != 500)


@pytest.mark.parametrize(
    ("file", "find", "replace", "said"),
    [
        ("top_8h__incl.map", r".*\$mid_8h.*\n", "", "no include leads to|lacks lib/mid.h"),
        ("top_8h__incl.map", r"\$low_8h", "$other_8h", "no include leads to lib/other.h"),
        ("top_8h__incl.map", r"\$low_8h", "$gone_8h", "no readable page of gone.h"),
        (
            "top_8h__incl.map",
            "</map>",
            '<area shape="rect" id="node9" title=" "/>\n</map>',
            "4 unlinked nodes",
        ),
        ("top_8h.html", r"(?s)#include.*", "", "no readable page of lib/top.h"),
    ],
)
def test_a_map_that_the_pages_contradict_says_so(small, opened, without_svgs, file, find, replace, said):
    damaged = without_svgs(small) / file
    damaged.write_text(re.sub(find, replace, damaged.read_text()))
    graph = include_graphs(opened(damaged.parent).graphs)["top_8h__incl"]
    assert (graph.edges, graph.edges_from) == (None, None)
    assert re.search(said, graph.disagreement)
    assert {node.name for node in graph.nodes if not node.href} == {"lib/top.h", None}


def test_an_old_map_of_links_alone_gains_its_root(small, opened, without_svgs):
    old = without_svgs(small) / "top_8h__incl.map"
    old.write_text(re.sub(r"<area (?!.*href).*\n", "", old.read_text()))
    assert named(include_graphs(opened(old.parent).graphs)["top_8h__incl"]) == (
        ["lib/low.h", "lib/mid.h", "lib/top.h"],
        [("lib/mid.h", "lib/low.h"), ("lib/top.h", "lib/mid.h")],
    )


def test_a_header_of_another_project_keeps_its_own_node(tmp_path, opened, without_svgs):
    program("dot")
    built(tmp_path / "other", {"zoo/zebra.h": ""}, doxygen_of("1.9.4"), GENERATE_TAGFILE=tmp_path / "zoo.tag")
    files = {"a.h": "#include <zoo/zebra.h>\n#include <array>\n"}
    tags = f"{tmp_path}/zoo.tag=https://zoo.example.com"
    pages = built(tmp_path, files, doxygen_of("1.9.4"), TAGFILES=tags, **GRAPHS)
    drawn, mapped = (
        include_graphs(opened(each).graphs)["a_8h__incl"] for each in (pages, without_svgs(pages))
    )
    assert named(drawn) == named(mapped)
    assert [node.name for node in mapped.nodes if node.href] == ["zoo/zebra.h"]


def test_nested_sites_keep_their_own_includes(small, tmp_path, opened, without_svgs):
    other = built(
        tmp_path / "other", SMALL | {"lib/mid.h": '#include "other.h"\n'}, doxygen_of("1.9.4"), **GRAPHS
    )
    for name, pages in (("one", small), ("two", other)):
        shutil.copytree(pages, tmp_path / "both" / name)
    both = without_svgs(tmp_path / "both")
    graphs = {graph.path: named(graph)[1] for graph in opened(both).graphs}
    assert graphs["two/mid_8h__incl.map"] == [("lib/mid.h", "lib/other.h")]
    assert ("lib/mid.h", "lib/low.h") in graphs["one/mid_8h__incl.map"]
    result = scraper.includes(both, of="two/lib/top.h", jobs=1)
    assert {cost.file for cost in result.files} == {"two/lib/top.h", "two/lib/mid.h", "two/lib/other.h"}


def test_classes_and_functions_have_one_name_in_every_graph(tmp_path, opened, without_svgs):
    program("dot")
    header = """
        namespace n {
        template <class T> struct Base { void Low() {} };
        struct Derived : Base<int> { void High() { Free(); } void Free() {} };
        }"""
    settings = GRAPHS | {"CALL_GRAPH": "YES", "CALLER_GRAPH": "YES", "GRAPHICAL_HIERARCHY": "YES"}
    pages = built(tmp_path, {"a.hpp": header}, doxygen_of("1.9.4"), **settings)
    for site in (opened(pages), opened(without_svgs(pages))):
        names = {}
        for graph in site.graphs:
            names.setdefault(graph.kind, set()).update(node.name for node in graph.nodes)
        assert names["hierarchy"] == names["collaboration"] == {"n::Base", "n::Derived"}
        assert names["calls"] == names["callers"] >= {"n::Derived::High", "n::Derived::Free"}


@pytest.mark.parametrize("version", ["1.9.1", "1.18.0"])
def test_a_zoomable_svg_is_a_graph_like_the_others(tmp_path, opened, version):
    program("dot")
    parts = {f"part_with_a_long_name_{number}.h": "" for number in range(9)}
    files = parts | {"all.h": "".join(f'#include "{part}"\n' for part in parts)}
    settings = GRAPHS | {"INTERACTIVE_SVG": "YES", "INCLUDED_BY_GRAPH": "NO"}
    pages = built(tmp_path, files, doxygen_of(version), **settings)
    assert b"zoomable" in (pages / "all_8h__incl.svg").read_bytes()
    site = opened(pages)
    (graph,) = include_graphs(site.graphs).values()
    assert (graph.path, graph.edges_from) == ("all_8h__incl.dot", "svg")
    assert named(graph)[1] == [("all.h", part) for part in parts]
    assert site.raw_files["all_8h__incl_org.svg"].place is None


@pytest.mark.parametrize("release", ["0.15.0", "0.19.0"])
def test_libfrankas_maps_get_their_own_edges_back(site, opened, without_svgs, release):
    pages = site("libfranka", release)
    bare = without_svgs(pages)
    for file in bare.glob("*incl.map"):
        file.write_text(re.sub(r'<area shape="poly".*\n', "", file.read_text()))
    told, derived = include_graphs(opened(pages).graphs), include_graphs(opened(bare).graphs)
    assert len(told) >= 30
    assert {graph.edges_from for graph in told.values()} == {"map"}
    differing = [derived[stem] for stem in told if named(told[stem]) != named(derived[stem])]
    # These come from two builds: log.h is gone from the list of files, and its page was left behind.
    assert len(differing) == (3 if release == "0.15.0" else 0)
    assert all("log.h" in graph.root + graph.disagreement for graph in differing)


def test_a_row_of_the_first_version_still_loads():
    row = b'{"path":"a","kind":"other","root":"a","nodes":[{"id":"x","label":null,"href":null}],"edges":null}'
    graph = msgspec.json.decode(row, type=scraper.Graph)
    assert (graph.nodes[0].name, graph.edges_from) == (None, None)
