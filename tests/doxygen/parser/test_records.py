"""What the parser makes of real builds: the author's words, and none of Doxygen's."""

import pytest

from scraper.doxygen.parser import read_page
from scraper.formats.markdown import plain_lines, plain_text, relinked, with_brief
from tests.doxygen.parser.samples import VERSIONS, pages_of, records_of, sample_site, section_named
from tests.support.doxygen import built, library_site

CONSTRUCTOR = """\
Do it.

Text [http://example.com/](http://example.com/) and [y](http://example.org) $`a^2`$

```math
b_1
```

- one
  - two

1. first

| a | b |
| --- | --- |
| 1 | 2 |

```
int x = f(1);
  y;
```

```
raw
```

**Parameters:**

- `a` (in): first
- `b,c`: second

**Returns:** value

**Return values:**

- `0`: ok

**Exceptions:**

- `X`: bad

**Note:** a note

**Warning:** warn

**See also:** B::f

**Since:** 1.0

**Title:** par text

**Todo:** later

![](p.png)

Cap"""
VARIANTS = [
    *((version, {}) for version in VERSIONS),
    ("1.9.4", {"OUTPUT_LANGUAGE": "German"}),
    ("1.18.0", {"OUTPUT_LANGUAGE": "Japanese", "CREATE_SUBDIRS": "YES", "CREATE_SUBDIRS_LEVEL": "0"}),
    ("1.13.2", {"SHORT_NAMES": "YES", "REPEAT_BRIEF": "NO", "TIMESTAMP": "YES"}),
    ("1.9.1", {"HTML_FILE_EXTENSION": ".xhtml", "HIDE_COMPOUND_REFERENCE": "YES", "HAVE_DOT": "YES"}),
]


def without_site_links(doc):
    """Pages have other names and folders from build to build."""
    return relinked(doc, lambda to: None if "html" in to else "p.png" if to.endswith("p.png") else to)


def description(page, name):
    [row] = (row for row in page.rows if row.name == name)
    return without_site_links(with_brief(row.doc, section_named(page, name).doc))


@pytest.mark.parametrize(("version", "settings"), VARIANTS, ids=str)
def test_a_class_is_read_alike_from_every_build(once, version, settings):
    pages = records_of(sample_site(once, version, **settings))
    widget = pages["class", "n::W"]
    assert (
        widget.doc == "Widget brief.\n\nLong vector\\<T> a\\|b `co` *em* **b**.\n\n"
        "**Template parameters:**\n\n- `T`: type"
    )
    assert (widget.brief, widget.deprecated) == ("Widget brief.", "Use B instead.")
    assert widget.template.startswith("template<class T>")
    assert [base.name for base in widget.bases] == ["n::B", "n::C"]
    assert (widget.include, widget.header) == ("#include <widget.hpp>", pages["listing", "widget.hpp"].path)
    assert widget.member_groups == {"Mine": "Group words."}
    assert widget.frame == ["My Project"]
    assert description(widget, "W") == CONSTRUCTOR
    assert (section_named(widget, "W").deprecated, section_named(widget, "G").deprecated) == ("", "no")
    assert section_named(widget, "W").labels == ["explicit", "noexcept"]
    assert [(row.name, row.follows) for row in widget.rows if row.kind == "enumvalue"] == [
        ("R", ""),
        ("G", "R"),
    ]
    overriding = section_named(widget, "f")
    assert (description(widget, "f"), overriding.body) == ("Eff.\n\nMore.", ["{ g(); }"])
    assert overriding.defined_in == widget.header
    assert description(pages["class", "n::B"], "f") == "Eff.\n\nMore."
    assert "g" not in {row.name for row in widget.rows}


@pytest.mark.parametrize(("version", "settings"), VARIANTS, ids=str)
def test_files_listings_and_prose_are_read_alike_from_every_build(once, version, settings):
    pages = records_of(sample_site(once, version, **settings))
    file, listing = pages["file", "widget.hpp"], pages["listing", "base.hpp"]
    assert file.doc == "File brief.\n\nFile details."
    assert file.includes == [("vector", None), ("base.hpp", listing.path)]
    assert listing.listing.lines[3:5] == ["class C {};", "}"]
    assert plain_lines(pages["prose", "Page title"].doc) == [
        *("Intro", "Sec", "text n::B", "Sub", "more", "A quotation.", "Back to the part above.")
    ]
    assert section_named(pages["group", "A group"], "MAX").value == "((a)>(b)?(a):(b))"
    if "SHORT_NAMES" not in settings:  # Else nothing tells an example from an author's page.
        assert plain_lines(pages["example", "ex.txt"].doc) == [
            "An example.",
            "int main(){ n::B *b; b->g(); }",
        ]


@pytest.mark.parametrize("version", ["1.9.1", "1.18.0"])
def test_a_member_with_a_page_of_its_own(once, version):
    site = sample_site(once, version, SEPARATE_MEMBER_PAGES="YES")
    pages = [read_page(*page) for page in pages_of(site).items()]
    docs = {
        section.title: section.doc
        for page in pages
        if page and page.kind == "member"
        for section in page.sections
    }
    assert without_site_links(docs["W"]) == CONSTRUCTOR


@pytest.mark.parametrize(
    ("settings", "bases"),
    [
        ({"CLASS_GRAPH": "TEXT"}, ["n::B", "n::C", "std::vector< T >"]),
        ({"CLASS_GRAPH": "TEXT", "OUTPUT_LANGUAGE": "German"}, ["n::B", "n::C"]),
        ({"HAVE_DOT": "YES", "DOT_IMAGE_FORMAT": "svg"}, None),
    ],
)
def test_bases_are_what_the_page_shows(once, settings, bases):
    pages = records_of(sample_site(once, "1.18.0", **settings))
    widget = pages["class", "n::W"]
    assert (widget.bases and [base.name for base in widget.bases]) == bases
    assert not pages["class", "n::B"].bases
    assert pages["class", "n::B"].doc == "Base."


def test_an_authors_stray_markup_loses_no_word(tmp_path):
    header = """
        /** Odd <marquee>moving</marquee>. \\htmlonly <video>fallback</video></div></div>
        outside \\endhtmlonly */
        struct A { /** First. \\htmlonly <div><b>open \\endhtmlonly */ void f();
            /** See A::f. */ virtual void g(); };
    """
    page = records_of(built(tmp_path, {"a.h": header}))["struct", "A"]
    assert plain_text(page.doc) == "Odd <marquee>moving</marquee>. fallback outside"
    assert "See" not in " ".join(page.frame)
    assert [plain_text(section.doc) for section in page.sections] == ["First. open", "See A::f."]


@pytest.mark.parametrize("name", ["examples", "team-members", "from_source", "structure", "group_theory"])
def test_an_authors_page_may_have_any_name_and_title(tmp_path, name):
    comment = f"/** \\page {name} Config File Reference\n Ask docs@example.com now.\n - one\n */"
    page = records_of(built(tmp_path, {"a.h": comment}))["prose", "Config File Reference"]
    assert page.doc == "Ask docs@example.com now.\n\n- one"


@pytest.mark.parametrize("version", ["1.9.1", "1.18.0"])
@pytest.mark.parametrize(
    ("package", "page", "signature"),
    [
        ("libgit2-dev", "errors_8h.html", "enum git_error_code"),
        ("libgit2-dev", "diff_8h.html", "enum git_diff_flag_t"),
        ("libuv1-dev", "unix_8h.html", "#define UV_PLATFORM_LOOP_FIELDS"),
        ("libjsoncpp-dev", "namespaceJson.html", "using IStringStream = std::basic_istringstream<"),
    ],
)
def test_a_row_that_one_version_lists_oddly(version, package, page, signature):
    rows = read_page(page, (library_site(package, version) / page).read_bytes()).rows
    [found] = (row.signature for row in rows if row.signature.startswith(signature))
    assert found == signature or signature.endswith("<")


def test_equal_sources_give_equal_words_under_any_doxygen():
    def words(version):
        found = {}
        for key, page in records_of(library_site("libtclap-dev", version)).items():
            details = {section.anchor: section.doc for section in page.sections}
            docs = [with_brief(row.doc, details.get(row.anchor, "")) for row in page.rows]
            if page.kind != "index":
                found[key] = page.frame, plain_text(page.doc), sorted(map(plain_text, docs))
        return found

    old, new = words("1.9.1"), words("1.18.0")
    assert len(old) > 80
    assert old == new
