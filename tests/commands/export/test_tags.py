"""The tag file, against the one that Doxygen wrote in the same run, and in the tools that read it."""

import os
import re
from xml.etree import ElementTree

import pytest
from lxml import etree
from sphinxcontrib.doxylink.doxylink import SymbolMap

import scraper
from tests.doxygen.parser.samples import sample_site
from tests.support.doxygen import built, doxygen_of, library_site

QUICK = [("libtclap-dev", "1.9.1"), ("libyaml-dev", "1.13.2"), ("libjsoncpp-dev", "1.18.0")]
LIBRARIES = [
    *("libarmnn-dev", "libjsoncpp-dev", "libleveldb-dev", "libpugixml-dev", "libre2-dev", "libtclap-dev"),
    *("libtinyxml2-dev", "libuv1-dev", "libyaml-cpp-dev", "libyaml-dev", "rapidjson-dev"),
]
ALL = [(library, version) for library in LIBRARIES for version in ("1.9.1", "1.13.2", "1.18.0")]


def members(tag_file):
    """A function's parameters, by each member's name and place."""
    tree = etree.parse(tag_file, etree.XMLParser(recover=True))
    found = {(value.text, value.get("file"), value.get("anchor")): "" for value in tree.iter("enumvalue")}
    for member in tree.iter("member"):
        name, page, anchor, rest = (
            member.findtext(part).replace(" ", "") for part in ("name", "anchorfile", "anchor", "arglist")
        )
        # Doxygen 1.9.1 lists a template's member again for each use, and drops `throw()`.
        found.setdefault(
            (name, page, anchor), rest.partition(")")[0] if member.get("kind") == "function" else ""
        )
    return found


def anchors_of(site):
    pages = site.glob("*.html")
    return {
        (page.name, anchor)
        for page in pages
        for anchor in re.findall(r' (?:id|name)="([^"]+)"', page.read_text())
    }


@pytest.mark.parametrize(("library", "version"), ALL if os.environ.get("ALL_LIBRARIES") else QUICK)
def test_it_has_the_members_of_doxygens_own(tmp_path, library, version):
    site = library_site(library, version)
    scraper.export("tags", site, into=tmp_path / "our.tag", jobs=1)
    ours, anchors = members(tmp_path / "our.tag"), anchors_of(site)
    theirs = members(site.parent / "tags.xml")
    shown = {member for member in theirs if member[1:] in anchors and "@" not in member[0]}
    found = shown & ours.keys()
    print(library, version, len(found), "of", len(shown), sorted(shown - found)[:3])
    assert len(found) >= 0.99 * len(shown) > 100
    assert sum(ours[member] == theirs[member] for member in found) >= 0.98 * len(found)


@pytest.mark.parametrize("version", ["1.9.1", "1.18.0"])
def test_another_project_links_through_it(once, tmp_path, version):
    site = sample_site(once, "1.18.0")
    scraper.export("tags", site, into=tmp_path / "our.tag", jobs=1)
    names = ["n::W", "n::B::g()", "n::W::k", "n::W::E", "S::x", "MAX", "base.hpp", "grp", "pg", "sub"]
    comment = " , ".join(f"\\ref {name}" for name in names)
    header = f"/** {comment} */ struct User : n::B {{}};"
    user = built(
        tmp_path, {"user.h": header}, doxygen_of(version), TAGFILES=f"{tmp_path}/our.tag=https://docs.example"
    )
    description = (user / "structUser.html").read_text().partition('"textblock"')[2].partition("</div>")[0]
    links = re.findall(r'href="https://docs.example/([^"#]+)#?([^"]*)"', description)
    assert len(links) == len(names)
    anchors = anchors_of(site)
    assert [link for link in links if not (link in anchors if link[1] else (site / link[0]).exists())] == []


LABELLED = """
/** \\page QuickStart Quick start
    \\section FirstSteps First "steps" & more
    Text. */
/** \\page my_page Mine
    Text. */
/** \\page otherPage Other
    Text. */
/** \\page Mixed_case_One Mixed
    Text. */
/** \\page Example_1 Numbered
    Text. */
/** \\file
    \\section FileSection In a file
    Text. */
/** A class.
    \\section ClassSection Using it
    Text \\anchor ClassAnchor here. */
struct A {
  /** Text \\anchor MemberAnchor here. */
  [[nodiscard]] int f([[maybe_unused]] int a, int b [[maybe_unused]]) const;
};
"""


@pytest.mark.parametrize("case_sense", ["YES", "NO"])
@pytest.mark.parametrize("version", ["1.9.1", "1.18.0"])
def test_labels_lead_where_they_do_through_doxygens_own(tmp_path, version, case_sense):
    doxygen, tags = doxygen_of(version), {name: tmp_path / f"{name}.tag" for name in ("theirs", "ours")}
    settings = {"CASE_SENSE_NAMES": case_sense, "GENERATE_TAGFILE": tags["theirs"]}
    scraper.export(
        "tags", built(tmp_path / "library", {"a.h": LABELLED}, doxygen, **settings), into=tags["ours"]
    )
    labels = re.findall(r"\\(?:page|section|anchor) (\w+)", LABELLED)
    header = "/** " + " , ".join(f"\\ref {label}" for label in labels) + " */ struct User {};"
    links = {}
    for name, file in tags.items():
        user = built(tmp_path / name, {"user.h": header}, doxygen, TAGFILES=f"{file}=https://docs.example")
        text = (user / "structUser.html").read_text().partition('"textblock"')[2].partition("</div>")[0]
        # A label that the page's name leaves in doubt is an anchor that leads to the top of the page.
        links[name] = re.findall(
            r'href="https://docs.example/([^"]+)"[^>]*>([^<]+)', text.replace("#otherPage", "")
        )
    assert links["ours"] == links["theirs"]
    assert len(links["ours"]) == len(labels)


def test_doxylink_finds_a_function_with_attributes(tmp_path):
    site = built(tmp_path, {"a.h": LABELLED}, doxygen_of("1.9.1"), VERBATIM_HEADERS="NO")
    assert "maybe_unused" in (site / "structA.html").read_text()
    scraper.export("tags", site, into=tmp_path / "our.tag", jobs=1)
    symbols = SymbolMap(ElementTree.parse(tmp_path / "our.tag"))
    assert symbols["A::f(int, int) const"].file.startswith("structA.html#a")
