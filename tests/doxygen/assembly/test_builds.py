"""The datasets of sites that real Doxygen builds here, under the settings that change its pages."""

import random
import shutil

import lxml.html
import msgspec
import pytest
from bs4 import BeautifulSoup

from scraper.cxx.spacing import squeezed
from scraper.doxygen.assembly import PageFacts, assemble
from tests.doxygen.assembly.judge import scores
from tests.doxygen.assembly.sites import LIBRARY, read_facts, read_site
from tests.doxygen.assembly.xml_truth import Truth
from tests.support.doxygen import DOXYGENS, build


@pytest.fixture(scope="module", params=DOXYGENS)
def doxygen(request):
    return request.param


@pytest.fixture(scope="module")
def plain(doxygen, tmp_path_factory):
    return build(LIBRARY, tmp_path_factory.mktemp("plain"), doxygen, GENERATE_XML="YES")


def declarations(members):
    return sorted((m.name, m.kind, m.access, squeezed(m.signature)) for m in members)


def test_every_member_and_include_of_the_xml_is_found(plain):
    truth = Truth(plain.with_name("xml"), plain)
    datasets = read_site(plain)
    found = scores(truth, datasets, plain)
    assert found["members"].agreed > 55
    assert {aspect: score.missed for aspect, score in found.items() if score.missed} == {}
    assert {(row.file, row.include, row.target) for row in datasets.includes} == truth.includes


def test_each_member_is_there_once_under_its_own_scope(plain):
    members = read_site(plain).symbols
    assert len(set(declarations(members))) == len(members)
    assert {m.name for m in members if m.scope == "geo::Circle"} == {
        "geo::Circle::area",
        "geo::Circle::scale",
    }
    assert {m.name for m in members if not m.scope} == {
        *("Canvas", "geo", "main", "SHAPES_MAX", "SHAPES_VERSION", "UTIL_MOST"),
        *("util_alloc", "util_errors", "util_free", "util_span", "util_status"),
    }


@pytest.mark.parametrize(
    ("name", "scope", "kind", "access", "signature"),
    [
        ("geo::Shape::area", "geo::Shape", "function", "public", "virtual double area() const =0"),
        ("geo::Shape::place", "geo::Shape", "function", "protected", "void place(int x)"),
        ("geo::Shape::Canvas", "geo::Shape", "friend", "public", "friend class Canvas"),
        ("geo::Shape::Corner::label", "geo::Shape::Corner", "variable", "public", "char label[8]"),
        ("geo::Box< bool, 1 >", "geo", "struct", "public", "struct Box< bool, 1 >"),
        ("geo::Circle", "geo", "class", "public", "class Circle final"),
        ("geo::Colour", "geo", "enum", "public", "enum class Colour : unsigned char"),
        ("geo::Colour::Blue", "geo::Colour", "enumvalue", "public", "Blue = Red << 2"),
        ("geo::Unnamed", "geo", "enumvalue", "public", "Unnamed = 7"),
        ("geo::Callback", "geo", "typedef", "public", "typedef int(* Callback) (int code, void *data)"),
        ("geo::print", "geo", "function", "public", "void print(const Shape &shape)"),
        ("geo::reserve", "geo", "function", "public", "void reserve(size_t size)"),
        ("SHAPES_MAX", "", "define", "public", "#define SHAPES_MAX(a, b)"),
        ("util_span::i", "util_span", "variable", "public", "int i"),
        ("util_span::tag", "util_span", "variable", "public", "union tag"),
    ],
)
def test_a_row_is_written_alike_by_every_doxygen(plain, name, scope, kind, access, signature):
    rows = [(m.scope, m.kind, m.access, m.signature) for m in read_site(plain)[0] if m.name == name]
    assert rows == [(scope, kind, access, signature)]


def test_a_row_leads_to_its_description(plain):
    members = read_site(plain).symbols
    area = next(member for member in members if member.name == "geo::Shape::area")
    assert (area.brief, area.file) == ("The area of a vector<T>.", "include/shapes/shape.hpp")
    assert all(f'"{m.anchor}"' in (plain / m.page).read_text() for m in members if m.anchor)


@pytest.mark.parametrize(
    "settings",
    [
        {"CREATE_SUBDIRS": "YES"},
        {"SHORT_NAMES": "YES"},
        {"CASE_SENSE_NAMES": "NO", "HTML_FILE_EXTENSION": ".xhtml"},
        {"GENERATE_TREEVIEW": "YES", "DISABLE_INDEX": "YES"},
        {"SOURCE_BROWSER": "YES", "INLINE_SOURCES": "YES"},
        {"INLINE_INHERITED_MEMB": "YES"},
        {"OUTPUT_LANGUAGE": "German"},
        {"OUTPUT_LANGUAGE": "Japanese"},
        {"OPTIMIZE_OUTPUT_FOR_C": "YES"},
        {"HIDE_SCOPE_NAMES": "YES"},
    ],
    ids=lambda settings: "+".join(f"{name}={value}" for name, value in settings.items()),
)
def test_settings_do_not_change_the_rows(plain, doxygen, tmp_path, settings):
    members, includes, *_ = read_site(build(LIBRARY, tmp_path, doxygen, **settings))
    usual_members, usual_includes, *_ = read_site(plain)
    assert declarations(members) == declarations(usual_members)
    assert [(i.file, i.include, i.target) for i in includes] == [
        (i.file, i.include, i.target) for i in usual_includes
    ]


def test_a_custom_header_and_footer_without_breadcrumbs(plain, doxygen, tmp_path):
    (tmp_path / "header.html").write_text('<html><head><title>$title</title></head><body><div id="top">\n')
    (tmp_path / "footer.html").write_text("<p>Bye</p></body></html>\n")
    theme = {"HTML_HEADER": tmp_path / "header.html", "HTML_FOOTER": tmp_path / "footer.html"}
    site = build(LIBRARY, tmp_path, doxygen, GENERATE_TREEVIEW="YES", **theme)
    assert declarations(read_site(site)[0]) == declarations(read_site(plain)[0])


def test_a_page_for_each_member(plain, doxygen, tmp_path):
    members, *_ = read_site(build(LIBRARY, tmp_path, doxygen, SEPARATE_MEMBER_PAGES="YES"))
    assert [(m.name, m.signature) for m in members] == [(m.name, m.signature) for m in read_site(plain)[0]]


def test_structs_documented_inline_have_their_fields(doxygen, tmp_path):
    members, *_ = read_site(build(LIBRARY, tmp_path, doxygen, INLINE_SIMPLE_STRUCTS="YES"))
    found = {(m.name, m.kind, m.signature) for m in members}
    assert ("geo::Shape::Corner", "struct", "struct Corner") in found
    assert ("geo::Shape::Corner::label", "variable", "char label[8]") in found


def test_undocumented_members_are_rows_too(doxygen, tmp_path):
    members, *_ = read_site(build(LIBRARY, tmp_path, doxygen, EXTRACT_ALL="NO"))
    assert [m.signature for m in members if m.name == "geo::Shape::operator()"] == [
        "int operator()(int at) const"
    ]
    assert [m.scope for m in members if m.name.endswith("Dashed")] == ["geo::Flags"]


def test_nested_sites_each_have_their_rows(plain, tmp_path):
    for folder in ("one", "two/api"):
        shutil.copytree(plain, tmp_path / folder)
    members, includes, *_ = read_site(tmp_path)
    for folder in ("one/", "two/api/"):
        assert declarations(m for m in members if m.page.startswith(folder)) == declarations(
            read_site(plain)[0]
        )
    assert len(includes) == 2 * len(read_site(plain)[1])


def test_the_order_of_pages_does_not_matter(plain):
    facts, _ = read_facts(plain)
    random.Random(1).shuffle(facts)
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=list[PageFacts])
    assert assemble([stored], {}) == read_site(plain)


@pytest.mark.parametrize(
    "rewritten",
    [
        lambda page: lxml.html.tostring(lxml.html.fromstring(page).getroottree()),
        lambda page: BeautifulSoup(page, "html.parser").encode(),
        lambda page: BeautifulSoup(page, "lxml").encode(formatter="html5"),
    ],
    ids=["lxml", "beautifulsoup4", "beautifulsoup4-html5"],
)
def test_pages_that_a_tool_wrote_again_give_the_same_datasets(plain, tmp_path, rewritten):
    for page in plain.glob("*.html"):
        (tmp_path / page.name).write_bytes(rewritten(page.read_bytes()))
        assert (tmp_path / page.name).read_bytes() != page.read_bytes()
    assert read_site(tmp_path) == read_site(plain)


def test_every_doxygen_gives_the_same_symbols_and_files(plain, once):
    usual = read_site(once("api-library", lambda folder: build(LIBRARY, folder)) / "html")
    found = read_site(plain)
    assert sorted(map(without_place, found.symbols)) == sorted(map(without_place, usual.symbols))
    assert found.source_files == usual.source_files
    assert all(row.code for row in found.source_files if row.file.startswith("include/"))


def without_place(symbol):
    shown = msgspec.structs.replace(symbol, page="", anchor=None, doc=None)
    return squeezed(repr(shown))


def test_a_page_that_is_cut_or_absent_is_unknown(plain, tmp_path):
    shutil.copytree(plain, tmp_path, dirs_exist_ok=True)
    circle, canvas = tmp_path / "classgeo_1_1Circle.html", tmp_path / "classCanvas.html"
    circle.write_bytes(circle.read_bytes().partition(b"scale")[0])
    canvas.unlink()
    datasets = read_site(tmp_path)
    assert [(row.page, row.kind, row.name, row.unreadable) for row in datasets.pages if row.unreadable] == [
        (canvas.name, "class", "Canvas", "other pages link to it, but it is absent"),
        (circle.name, "class", "geo::Circle", "it is cut short"),
    ]
    lost = [symbol for symbol in datasets.symbols if symbol.name.startswith(("geo::Circle", "Canvas"))]
    assert {(symbol.documented, symbol.page) for symbol in lost} == {(False, "shape_8hpp_source.html")}
    assert not any(row.unreadable for row in read_site(plain).pages)
