"""One edit to a library, built before and after by real Doxygen: one entry, however far it shows."""

import random
import re
import shutil
from itertools import pairwise

import pytest

from scraper.commands.diff import diff
from tests.api.sites import LIBRARY
from tests.compare.support import built, checked, compared, differing_files, gist, total
from tests.support.doxygen import DOXYGENS, build
from tests.support.tools import program

FAMILY = {
    "base.h": "/// A base.\nclass Base {\npublic:\n/// Runs.\nint run() { return 1; }\n};\n",
    "one.h": '#include "base.h"\n/// One.\nclass One : public Base {};\n',
    "two.h": '#include "one.h"\n/// Two.\nclass Two : public One {};\n',
    "guide.md": "# Guide\n\nSee [the site](https://one.example/) and use it.\n",
}
NO_LISTINGS = {"VERBATIM_HEADERS": "NO"}


def edited(name, old, new):
    assert old in FAMILY[name]
    return FAMILY | {name: FAMILY[name].replace(old, new)}


def test_the_same_sources_differ_only_in_noise(tmp_path):
    old = built(tmp_path / "old", FAMILY, PROJECT_NUMBER="1.0", SOURCE_BROWSER="YES")
    new = built(tmp_path / "new", FAMILY, PROJECT_NUMBER="1.1", SOURCE_BROWSER="YES")
    report = diff(old, new, jobs=1)
    assert [(c.name, c.detail) for c in report.changes] == []
    assert total(report) == differing_files(old, new) > 10


def test_a_member_that_derived_classes_list_is_one_entry(tmp_path):
    report = compared(tmp_path, FAMILY, edited("base.h", "};", "void rest();\n};"), **NO_LISTINGS)
    assert gist(report) == [("member", "added", "Base::rest")]
    assert {"classBase.html", "classTwo.html", "classTwo-members.html"} <= set(report.changes[0].files)


def test_a_new_class_has_its_members_under_it(tmp_path):
    new = edited("two.h", "{};", "{};\nstruct Three { int a; void b(); };")
    (change,) = compared(tmp_path, FAMILY, new, **NO_LISTINGS).changes
    assert (change.subject, change.name, change.members) == ("class", "Three", ["int a", "void b()"])


def test_a_description_is_a_page_change_that_names_the_member(tmp_path):
    (change,) = compared(tmp_path, FAMILY, edited("base.h", "Runs.", "Walks."), **NO_LISTINGS).changes
    assert (change.subject, change.name, change.detail) == ("page", "Base::run", "description")
    assert change.diff.splitlines()[1:] == ["-Runs.", "+Walks."]
    assert "classTwo.html" in change.files


def test_a_brief_description_without_a_section(tmp_path):
    old, new = ({"a.h": f"/// A.\nstruct A {{\n/// {word}.\nint f();\n}};"} for word in ("Runs", "Walks"))
    report = compared(tmp_path, old, new, EXTRACT_ALL="NO", REPEAT_BRIEF="NO", **NO_LISTINGS)
    assert gist(report) == [("page", "changed", "A::f")]


def test_a_body_is_a_page_change_that_names_the_member(tmp_path):
    report = compared(
        tmp_path, FAMILY, edited("base.h", "return 1", "return 2"), INLINE_SOURCES="YES", SOURCE_BROWSER="YES"
    )
    assert [(c.name, c.detail) for c in report.changes] == [("Base::run", "body"), ("base.h", "source")]


def test_a_link_to_elsewhere_is_text(tmp_path):
    (change,) = compared(tmp_path, FAMILY, edited("guide.md", "one.example", "two.example")).changes
    assert "+See the site (https://two.example/) and use it." in change.diff


@pytest.mark.parametrize("picture", ["svg", "png"])
def test_a_new_header_in_many_graphs_is_one_entry(tmp_path, picture):
    program("dot")
    new = edited("base.h", "/// A base.", '#include "extra.h"\n/// A base.') | {"extra.h": "\n"}
    report = compared(tmp_path, FAMILY, new, HAVE_DOT="YES", DOT_IMAGE_FORMAT=picture, **NO_LISTINGS)
    assert gist(report) == [("include", "added", "base.h"), ("page", "added", "extra.h")]
    assert {"one_8h__incl.map", "two_8h__incl.map"} <= set(report.changes[1].files)
    assert total(report) == differing_files(tmp_path / "old/html", tmp_path / "new/html")


def test_another_base_class_shows_in_the_graphs(tmp_path):
    program("dot")
    new = edited("two.h", "public One", "public Base")
    report = compared(tmp_path, FAMILY, new, HAVE_DOT="YES", DOT_IMAGE_FORMAT="svg", **NO_LISTINGS)
    assert {("graph", "removed", "Two -> One"), ("graph", "added", "Two -> Base")} <= set(gist(report))


def test_a_page_that_is_linked_but_absent_is_unknown(tmp_path):
    old = built(tmp_path / "old", FAMILY)
    new = shutil.copytree(old, tmp_path / "new")
    (new / "classBase.html").unlink()
    for report in (diff(old, new, jobs=1), diff(new, old, jobs=1)):
        assert report.changes == []
        assert [entry.files for entry in report.unknown] == [["classBase.html"]]


def test_nested_sites_are_compared_each_with_its_own(tmp_path):
    before, after = (
        built(tmp_path / "a", FAMILY),
        built(tmp_path / "b", edited("base.h", "run()", "run(int n)")),
    )
    for folder, site in (("old/x", before), ("old/y", after), ("new/x", after), ("new/y", after)):
        shutil.copytree(site, tmp_path / folder)
    report = checked(diff(tmp_path / "old", tmp_path / "new", jobs=1))
    assert gist(report, "member") == [("member", "changed", "Base::run")]
    assert all(path.startswith("x/") for change in report.changes for path in change.files)


@pytest.mark.parametrize("settings", [{"CREATE_SUBDIRS": "YES"}, {"HTML_FILE_EXTENSION": ".xhtml"}], ids=str)
def test_pages_are_matched_wherever_they_lie(tmp_path, settings):
    report = diff(built(tmp_path / "old", FAMILY), built(tmp_path / "new", FAMILY, **settings), jobs=1)
    assert report.changes == []
    assert report.summary.notes[0].startswith("Pages moved")


@pytest.mark.parametrize(("older", "newer"), list(pairwise(DOXYGENS)) or [("doxygen", "doxygen")])
def test_another_doxygen_changes_no_declaration(tmp_path, older, newer):
    report = diff(build(LIBRARY, tmp_path / "old", older), build(LIBRARY, tmp_path / "new", newer), jobs=1)
    assert gist(checked(report), "member", "class", "include") == []
    assert any("generator changed" in note for note in report.summary.notes) == (older != newer)


def test_no_edit_of_a_page_is_hidden(tmp_path):
    """A word anywhere in a page's contents, or a link's target, is replaced in turn."""
    old = build(LIBRARY, tmp_path / "old", SOURCE_BROWSER="YES", INLINE_SOURCES="YES", SEARCHENGINE="NO")
    new = shutil.copytree(old, tmp_path / "new")
    chance = random.Random(5)
    for _ in range(4):
        pages = sorted(page for page in old.glob("*.html") if 'class="contents"' in page.read_text())
        for page in pages:
            text = page.read_text()
            start, end = text.index('class="contents"'), text.index("<!-- contents -->")
            places = list(re.compile(r'(?<=>)[A-Za-z]{3}|(?<=href=")[a-z]').finditer(text, start, end))
            at = chance.choice(places).start() if places else text.index(">", start) + 1
            (new / page.name).write_text(f"{text[:at]}Zz{text[at:]}")
        report = checked(diff(old, new, jobs=1))
        assert (report.summary.files.noise, total(report)) == (0, len(pages))
