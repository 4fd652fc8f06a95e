"""Real Doxygen and real dot are the judges."""

import posixpath
import re
import subprocess

import pytest
from lxml import etree, html

from scraper.doxygen.noise.normalize import normalize_file
from scraper.doxygen.noise.stamps import stated_version
from tests.doxygen.noise.builds import SOURCES, build, graph_in
from tests.doxygen.noise.conftest import contents, derive, rows, write
from tests.support.doxygen import DOXYGENS
from tests.support.tools import program

LISTS_THE_NEIGHBOUR = re.compile(
    r"(annotated|bug|classes|deprecated|files|globals\w*|hierarchy|inherits|pages|todo)\.html"
)


def test_a_rebuild_differs_only_where_the_neighbour_is_listed(two_builds):
    first, second = (contents(folder / "normalized") for folder in two_builds)
    assert first.keys() < second.keys()
    differing = {path for path in first if first[path] != second[path]}
    others = {path for path in differing if not LISTS_THE_NEIGHBOUR.fullmatch(posixpath.basename(path))}
    assert "annotated.html" in differing
    # Older versions hash a counter into the anchors of a nameless union's members: a documented limit.
    for path in others:
        assert b"structnumber.html#" in first[path] or "structnumber" in path
        without_anchors = (
            sorted(re.sub(rb"a[0-9a-f]{32}", b"", side[path]).splitlines()) for side in (first, second)
        )
        assert next(without_anchors) == next(without_anchors), path
    assert len(others) <= 5


def test_normalizing_twice_changes_nothing(two_builds, tmp_path):
    derive(two_builds[0] / "normalized", tmp_path)
    assert contents(tmp_path / "normalized") == contents(two_builds[0] / "normalized")


def is_well_formed(page):
    try:
        etree.fromstring(re.sub(rb"&[a-z]+;", b"", page), etree.XMLParser(no_network=True))
    except etree.XMLSyntaxError:
        return False
    return True


def test_pages_stay_well_formed(two_builds):
    raw, clean = (contents(two_builds[0] / name) for name in ("html", "normalized"))
    pages = [path for path in clean if path.endswith(".html") and path in raw and is_well_formed(raw[path])]
    assert len(pages) > 30
    assert [path for path in pages if not is_well_formed(clean[path])] == []


def broken_links(files):
    trees = {path: html.fromstring(page) for path, page in files.items() if path.endswith(".html")}
    anchors = {path: {"", *tree.xpath("//@id | //@name")} for path, tree in trees.items()}
    for path, tree in trees.items():
        for link in tree.xpath("//a/@href | //area/@href | //iframe/@src"):
            page, _, anchor = link.partition("#")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), page)) if page else path
            if ":" not in page and (target not in files or anchor not in anchors.get(target, {""})):
                yield link


def test_no_link_is_broken(two_builds):
    before, after = (set(broken_links(contents(two_builds[0] / name))) for name in ("html", "normalized"))
    # The home page has an empty link to the list for crawlers, which is left out.
    assert after - {"doxygen_crawl.html"} <= before


@pytest.mark.parametrize("doxygen", DOXYGENS)
def test_dot_draws_each_graph_again(built, doxygen):
    folder = built(doxygen)
    graphs = rows(folder / "data/graphs.jsonl")
    assert {graph["kind"] for graph in graphs} >= {"includes", "calls", "folders", "hierarchy", "other"}
    for graph in graphs:
        if graph["path"].endswith(".dot"):
            command = [program("dot"), "-Tsvg", folder / "normalized" / graph["path"]]
            drawn = subprocess.run(command, capture_output=True, check=True)
            assert drawn.stderr == b""
            again = graph_in(graph["path"].removesuffix(".dot") + ".svg", drawn.stdout)
            assert sorted(node.label for node in again.nodes) == sorted(
                node["label"] for node in graph["nodes"]
            )
            assert len(again.edges) == len(graph["edges"])


@pytest.mark.parametrize("doxygen", DOXYGENS)
def test_edges_point_from_what_depends_to_what_it_depends_on(built, doxygen):
    edges = {}
    for graph in rows(built(doxygen) / "data/graphs.jsonl"):
        edges.setdefault(graph["kind"], set()).update(tuple(edge.values()) for edge in graph["edges"] or [])
    assert ("src/shape.cpp", "cassert", None) in edges["includes"]
    assert ("src/shape.cpp", "include/shape.hpp", None) in edges["included-by"]
    assert ("geo::Circle", "geo::Shape", None) in edges["inheritance"] & edges["hierarchy"]
    assert ("geo::Circle", "geo::Shape", "twin") in edges["collaboration"]
    assert ("geo::twice", "geo::Shape::area", None) in edges["calls"] & edges["callers"]
    assert ("tools", "include", "1") in edges["folders"]
    assert ("read", "write", "bytes") in edges["other"]


@pytest.mark.parametrize("doxygen", DOXYGENS)
def test_a_map_agrees_with_its_svg_or_says_that_it_has_no_edges(built, doxygen):
    def by_link(graph):
        links = {node.id: node.href or "" for node in graph.nodes}
        return sorted((links[edge.source], links[edge.target]) for edge in graph.edges)

    maps = list((built(doxygen) / "html").glob("*.map"))
    assert len(maps) > 20
    for path in maps:
        mapped = graph_in(path.name, path.read_bytes())
        drawn = graph_in(f"{path.stem}.svg", path.with_suffix(".svg").read_bytes())
        assert {node.href for node in mapped.nodes} <= {node.href for node in drawn.nodes}
        if b"_Node0" in path.read_bytes():
            assert by_link(mapped) == by_link(drawn), path.name
        else:
            assert mapped.edges is None


@pytest.mark.parametrize(
    ("path", "old", "new", "page"),
    [
        ("include/shape.hpp", "release 1.0", "release 2.5", "classgeo_1_1Shape.html"),
        ("include/limits.h", '"1.0"', '"2.5"', "group__limits.html"),
        ("src/shape.cpp", "at line 12", "at line 13", "shape_8cpp_source.html"),
        ("src/shape.cpp", "shape.cpp:7", "shape.cpp:8", "classgeo_1_1Shape.html"),
        ("src/shape.cpp", "<cassert>", "<cmath>", "shape_8cpp__incl.dot"),
        (
            "include/shape.hpp",
            "Circle : public",
            "Circle : protected",
            "classgeo_1_1Circle__inherit__graph.dot",
        ),
    ],
)
def test_an_edit_of_the_sources_shows(built, tmp_path, path, old, new, page):
    sources = SOURCES | {path: SOURCES[path].replace(old, new)}
    options = {"INTERACTIVE_SVG": "YES", "HTML_DYNAMIC_SECTIONS": "YES", "CALLER_GRAPH": "YES"}
    derive(build(tmp_path, sources=sources, PROJECT_NUMBER="2.5", **options), tmp_path)
    before, after = contents(built() / "normalized"), contents(tmp_path / "normalized")
    assert before[page] != after[page]
    assert before["structgeo_1_1Zone.html"] == after["structgeo_1_1Zone.html"]


@pytest.mark.parametrize("doxygen", DOXYGENS)
def test_a_custom_header_and_footer_lose_their_stamps(tmp_path, doxygen):
    theme = {
        "head.html": "<html><head><title>$projectname $projectnumber: $title</title></head><body><div>\n"
        '<span id="projectnumber">$projectnumber</span> <em>v$projectnumber of $date</em>\n',
        "foot.html": "<p>Copyright 2001. $projectnumber, built $datetime with Doxygen $doxygenversion</p>",
    }
    options = {
        "HTML_HEADER": "head.html",
        "HTML_FOOTER": "foot.html",
        "HAVE_DOT": "NO",
        "HTML_FILE_EXTENSION": ".xhtml",
    }
    pages = []
    for version, epoch in (("1.0", 1_000_000_000), ("2.5", 1_700_000_000)):
        site = build(tmp_path / version, doxygen, SOURCES | theme, epoch, PROJECT_NUMBER=version, **options)
        page = (site / "classgeo_1_1Shape.xhtml").read_bytes()
        assert stated_version(page) == version
        pages.append(normalize_file("a.xhtml", page).content)
    first, second = (re.sub(rb"a[0-9a-f]{32}", b"", page) for page in pages)
    assert first == second
    assert b"Copyright 2001." in first
    assert b"as of release 1.0" in first


def test_nested_sites_are_each_treated_as_if_alone(built, tmp_path):
    sites = {"": built(), "plugins/docs/": built(style="png")}
    files = {
        at + path: content
        for at, folder in sites.items()
        for path, content in contents(folder / "html").items()
    }
    derive(write(tmp_path / "files", files), tmp_path)
    alone = {
        at + path: text
        for at, folder in sites.items()
        for path, text in contents(folder / "normalized").items()
    }
    assert contents(tmp_path / "normalized") == alone
