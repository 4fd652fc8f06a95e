"""Members and includes of sites that real Doxygen builds here, under the settings that change its pages."""

import pickle
import random
import shutil

import pytest

from scraper.doxygen.api.pages import read_page
from scraper.doxygen.api.site import collect
from tests.api.sites import LIBRARY, Truth, key, read_site, squeezed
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
    members, includes = read_site(plain)
    wanted = {entry for entries in truth.members.values() for entry in entries if "[" not in entry[0]}
    assert len(wanted) > 35
    assert wanted - set(map(key, members)) == set()
    assert {(row.file, row.include, row.target) for row in includes} == truth.includes


def test_each_member_is_there_once_under_its_own_scope(plain):
    members, _ = read_site(plain)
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
    members, _ = read_site(plain)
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
    members, includes = read_site(build(LIBRARY, tmp_path, doxygen, **settings))
    usual_members, usual_includes = read_site(plain)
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
    members, _ = read_site(build(LIBRARY, tmp_path, doxygen, SEPARATE_MEMBER_PAGES="YES"))
    assert [(m.name, m.signature) for m in members] == [(m.name, m.signature) for m in read_site(plain)[0]]


def test_structs_documented_inline_have_their_fields(doxygen, tmp_path):
    members, _ = read_site(build(LIBRARY, tmp_path, doxygen, INLINE_SIMPLE_STRUCTS="YES"))
    found = {(m.name, m.kind, m.signature) for m in members}
    assert ("geo::Shape::Corner", "struct", "struct Corner") in found
    assert ("geo::Shape::Corner::label", "variable", "char label[8]") in found


def test_undocumented_members_are_rows_too(doxygen, tmp_path):
    members, _ = read_site(build(LIBRARY, tmp_path, doxygen, EXTRACT_ALL="NO"))
    assert [m.signature for m in members if m.name == "geo::Shape::operator()"] == [
        "int operator()(int at) const"
    ]
    assert [m.scope for m in members if m.name.endswith("Dashed")] == ["geo::Flags"]


def test_nested_sites_each_have_their_rows(plain, tmp_path):
    for folder in ("one", "two/api"):
        shutil.copytree(plain, tmp_path / folder)
    members, includes = read_site(tmp_path)
    for folder in ("one/", "two/api/"):
        assert declarations(m for m in members if m.page.startswith(folder)) == declarations(
            read_site(plain)[0]
        )
    assert len(includes) == 2 * len(read_site(plain)[1])


def test_the_order_of_pages_does_not_matter(plain):
    facts = list(filter(None, (read_page(page.name, page.read_bytes()) for page in plain.glob("*.html"))))
    random.Random(1).shuffle(facts)
    assert collect(pickle.loads(pickle.dumps(facts))) == read_site(plain)
