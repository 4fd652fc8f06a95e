"""An edit to a library, built before and after by real Doxygen, is one change, however many pages show it."""

import random
import re
import shutil

import pytest

from scraper.changes.reports import compare_sites
from scraper.changes.textdiff import code_diff
from scraper.commands.diff.api import diff
from scraper.config.noise import NoiseSettings
from scraper.doxygen.filenames import has_page_ending, is_index
from scraper.doxygen.parser.shared_parts import without_shared
from scraper.sites.opener import SiteOpener
from tests.changes.support import built, checked, compared, differing_files, gist, total
from tests.doxygen.assembly.sites import LIBRARY
from tests.support.cpu import within_cpu_limit
from tests.support.doxygen import build, doxygen_of
from tests.support.sites import site_of_files
from tests.support.tools import program

FAMILY = {
    "base.h": "/// A base.\nclass Base {\npublic:\n/// Runs.\nint run() { return 1; }\n};\n",
    "one.h": '#include "base.h"\n/// One.\nclass One : public Base {};\n',
    "two.h": '#include "one.h"\n/// Two.\nclass Two : public One {};\n',
    "guide.md": "# Guide\n\nSee [the site](https://one.example/) and use it.\n",
}
HEADERS = {name: text for name, text in FAMILY.items() if name.endswith(".h")}
NO_LISTINGS = {"VERBATIM_HEADERS": "NO"}


def edited(name, old, new):
    """Return the sources of `FAMILY`, with one text replaced in the file `name`."""
    assert old in FAMILY[name]
    return FAMILY | {name: FAMILY[name].replace(old, new)}


def test_the_same_sources_differ_only_in_noise(tmp_path):
    old = built(tmp_path / "old", FAMILY, PROJECT_NUMBER="1.0", SOURCE_BROWSER="YES")
    new = built(tmp_path / "new", FAMILY, PROJECT_NUMBER="1.1", SOURCE_BROWSER="YES")
    report = diff(old, new, jobs=1)
    assert [(c.name, c.detail) for c in report.changes] == []
    assert total(report) == differing_files(old, new) > 10
    assert report.summary.noise == {"project-version": total(report)}


def test_noise_is_counted_under_the_rule_that_removes_it(tmp_path):
    new = edited("base.h", "/// A base.", "/** @brief A base.\n*/")
    report = compared(tmp_path, FAMILY, new, SOURCE_BROWSER="YES")
    assert (report.changes, list(report.summary.noise)) == ([], ["line-numbers"])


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
    assert (change.subject, change.name, change.rule) == ("page", "Base::run", "description-changed")
    assert change.diff.splitlines()[1:] == ["-Runs.", "+Walks."]
    assert "classTwo.html" in change.files


def test_a_brief_description_without_a_section(tmp_path):
    old, new = ({"a.h": f"/// A.\nstruct A {{\n/// {word}.\nint f();\n}};"} for word in ("Runs", "Walks"))
    report = compared(tmp_path, old, new, EXTRACT_ALL="NO", REPEAT_BRIEF="NO", **NO_LISTINGS)
    assert gist(report) == [("page", "changed", "A::f")]


def test_the_same_words_with_no_brief_description(tmp_path):
    (change,) = compared(tmp_path, FAMILY, edited("base.h", "/// A base.", "/** A base. */")).changes
    assert (change.rule, change.name, change.diff) == (
        "description-changed",
        "Base",
        "@@ -1,1 +0,0 @@\n-A base.",
    )


def test_a_body_is_a_page_change_that_names_the_member(tmp_path):
    report = compared(
        tmp_path, FAMILY, edited("base.h", "return 1", "return 2"), INLINE_SOURCES="YES", SOURCE_BROWSER="YES"
    )
    assert [(c.name, c.rule) for c in report.changes] == [
        ("Base::run", "body-changed"),
        ("base.h", "listing-changed"),
    ]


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


@pytest.mark.parametrize("graphs", ["YES", "NO"])
def test_another_base_class_is_one_entry_with_its_diagrams(tmp_path, graphs):
    program("dot")
    new = edited("two.h", "public One", "public Base")
    report = compared(tmp_path, FAMILY, new, HAVE_DOT=graphs, DOT_IMAGE_FORMAT="svg")
    assert (gist(report), report.unknown) == ([("class", "changed", "Two"), ("page", "changed", "two.h")], [])
    diagram = "classTwo__inherit__graph.svg" if graphs == "YES" else "classTwo.png"
    assert {diagram, "hierarchy.html"} <= set(report.changes[0].files)


def test_a_file_that_moved_is_renamed(tmp_path):
    old, new = ({f"{folder}/b.c": "int b;\n", "one/a.h": "\n", "two/c.h": "\n"} for folder in ("one", "two"))
    renamed = [change for change in compared(tmp_path, old, new).changes if change.subject == "page"]
    assert [(change.rule, change.old, change.new) for change in renamed] == [
        ("page-renamed", "one/b.c", "two/b.c")
    ]


def test_an_authors_picture_is_no_diagram(tmp_path):
    old = built(tmp_path / "old", FAMILY)
    new = shutil.copytree(old, tmp_path / "new")
    for site in (old, new):
        (site / "structure.png").write_bytes(b"\0" + bytes(site))
    report = diff(old, new, jobs=1)
    assert (gist(report), report.unknown) == ([("file", "changed", "structure.png")], [])


def test_a_leftover_beside_an_unrelated_change_is_listed(tmp_path):
    old = built(tmp_path / "old", FAMILY)
    sources = edited("base.h", "/// A base.\nclass Base {", "/// The base.\nclass Base {\npublic: int steps;")
    page = built(tmp_path / "new", sources) / "classTwo.html"
    page.write_text(page.read_text().replace(">run</a>", ">walk</a>"))
    report = checked(diff(old, page.parent, jobs=1))
    showing = {change.rule: change for change in report.changes if page.name in change.files}
    assert set(showing) == {"symbol-added", "description-changed", "index-changed"}
    assert "walk" in showing["index-changed"].diff


def test_a_new_description_does_not_explain_a_new_entry_of_an_index(tmp_path):
    old = built(tmp_path / "old", FAMILY)
    page = built(tmp_path / "new", edited("base.h", "A base.", "The base.")) / "functions.html"
    entry = '<li>walk() : <a class="el" href="classBase.html">Base</a></li>\n'
    page.write_text(page.read_text().replace("<li>run()", f"{entry}<li>run()"))
    (change,) = (change for change in diff(old, page.parent, jobs=1).changes if page.name in change.files)
    assert (change.rule, change.diff.splitlines()[1:]) == ("index-changed", ["+walk() : Base"])


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [("a -> b; b -> a;", ["edge-added"]), ('a -> b; b -> c; c [URL="\\ref Three"];', ["node-added"])],
)
def test_an_edit_of_an_authors_graph_is_listed_though_it_links_to_changes(tmp_path, drawing, expected):
    program("dot")
    page = '/** @page map Map\n@dot\ndigraph { a [URL="\\ref One"]; b [URL="\\ref Two"]; %s }\n@enddot */\n'
    new = edited("two.h", "Two.\nclass Two : public One {};", "2.\nclass Two {};\nclass Three {};")
    old, new = FAMILY | {"map.dox": page % "a -> b;"}, new | {"map.dox": page % drawing}
    report = compared(tmp_path, old, new, HAVE_DOT="YES", DOT_IMAGE_FORMAT="svg")
    assert [change.rule for change in report.changes if change.subject == "graph"] == expected


def test_a_checksum_that_changed_for_no_known_reason_is_unknown(tmp_path):
    program("dot")
    settings = {"HAVE_DOT": "YES", "DOT_IMAGE_FORMAT": "png"}
    old = built(tmp_path / "old", FAMILY, **settings)
    new = built(tmp_path / "new", edited("one.h", "{};", "{ public: int n; };"), **settings)
    (new / "classTwo__inherit__graph.md5").write_text("0" * 32)
    report = checked(diff(old, new, jobs=1))
    unknown = {path for entry in report.unknown if "checksum" in entry.reason for path in entry.files}
    assert "classTwo__inherit__graph.md5" in unknown


def test_the_same_edit_in_many_files_is_one_entry(tmp_path):
    old, new = (
        {name: f"// Copyright {year}\n{text}" for name, text in HEADERS.items()} for year in (2023, 2024)
    )
    (change,) = compared(tmp_path, old, new).changes
    assert (change.rule, change.name, change.also) == ("listing-changed", "base.h", ["one.h", "two.h"])


def test_every_change_has_a_rule_and_a_page_and_no_markup(tmp_path):
    new = edited("base.h", "/// Runs.", "int steps;\n/// Runs for #steps.") | {
        "extra.c": '#include "one.h"\n'
    }
    del new["two.h"], new["guide.md"]
    report = compared(tmp_path, FAMILY, new, SOURCE_BROWSER="YES", HTML_COLORSTYLE_HUE="20")
    found = {
        (change.rule, change.level, change.file, change.page.partition("#")[0]) for change in report.changes
    }
    assert found >= {
        ("description-changed", "safe", "base.h", "classBase.html"),
        ("listing-changed", "safe", "base.h", "base_8h_source.html"),
        ("source-file-added", "safe", "extra.c", "extra_8c.html"),
        ("header-removed", "breaking", "two.h", "two_8h.html"),
        ("page-removed", "safe", None, "md_guide.html"),
    }
    assert not [change.diff for change in report.changes if re.search(r"</\w+>", change.diff or "")]


def test_no_cut_page_gives_a_removal(tmp_path):
    """Each page in turn is cut at a random point, and the sides are compared both ways."""
    site = build(LIBRARY, tmp_path, SEARCHENGINE="NO")
    files = {page.name: page.read_bytes() for page in sorted(site.iterdir())}
    chance = random.Random(10)
    with SiteOpener(NoiseSettings(), jobs=1) as opener:
        whole = site_of_files(opener, "whole", files)
        for name in (name for name in files if has_page_ending(name) and not is_index(name)):
            content = files[name]
            cut = content[: chance.randrange(content.index(b"<!-- contents -->"))]
            damaged = site_of_files(opener, "cut", files | {name: cut})
            for sides in ((whole, damaged), (damaged, whole)):
                report = checked(compare_sites(*sides, opener))
                assert report.changes == [], name
                assert name in report.unknown[0].files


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


def test_a_moved_page_hides_no_change_of_scope(tmp_path):
    source = "namespace a { struct T {}; }\nnamespace b { struct T {}; }\nvoid f(%s::T t);\n"
    old = built(tmp_path / "old", {"f.h": source % "a"}, HTML_FILE_EXTENSION=".xhtml")
    report = diff(old, built(tmp_path / "new", {"f.h": source % "b"}), jobs=1)
    assert [(change.name, change.level) for change in report.changes] == [("f", "breaking"), ("f.h", "safe")]


@pytest.mark.parametrize(("older", "newer"), [("1.9.1", "1.9.4"), ("1.9.4", "1.13.2"), ("1.13.2", "1.18.0")])
def test_another_doxygen_changes_nothing(tmp_path, older, newer):
    program("dot")
    settings = {"HAVE_DOT": "YES", "SOURCE_BROWSER": "YES", "INLINE_SOURCES": "YES"}
    old, new = (build(LIBRARY, tmp_path / v, doxygen_of(v), **settings) for v in (older, newer))
    report = checked(diff(old, new, jobs=1))
    assert (report.changes, report.unknown) == ([], [])
    assert f"from Doxygen {older} to {newer}" in report.summary.notes[0]
    assert report.summary.noise["other-doxygen"] > 50


def test_comments_that_only_one_doxygen_leaves_in_a_listing_are_no_edit():
    bare, kept = ["struct A {", "void f();", "};"], ["struct A {", "  /// Runs.", "void f();", "};"]
    assert code_diff(bare, kept, regenerated=True) == code_diff(kept, bare, regenerated=True) == ""
    assert "Runs" in code_diff(bare, kept, regenerated=False)
    assert "Walks" in code_diff(kept, [line.replace("Runs", "Walks") for line in kept], regenerated=True)


def test_a_tooltip_on_the_line_of_a_listing_keeps_its_link():
    page = b'<div class="line">%b</div><div class="ttc" id="a"><div><a href="a.html">A</a></div></div>\n'
    old, new = without_shared(
        page % b"x", (page % b"y").replace(b">A<", b">B<"), is_index=False, is_listing=True
    )
    assert b'href="a.html"' in old
    assert b'href="a.html"' in new


@pytest.mark.parametrize("edited", [0, 25, 49])
def test_the_folds_of_a_shortened_listing_stay_closed(edited):
    def page(words):
        lines = [b'<div class="line">%d %b</div>\n' % (n, words * (n == edited)) for n in range(50)]
        return b"".join([*lines[:5], b'<div class="foldopen">', *lines[5:45], b"</div>", *lines[45:]])

    for side in without_shared(page(b"old"), page(b"new"), is_index=False, is_listing=True):
        assert side.count(b"<div") == side.count(b"</div>") and b"foldopen" in side


def split_one_long_line():
    code = b'<div class="line">x</div>' * 200_000
    old, new = without_shared(
        code + b"<p>", code + b'<div class="line">y</div><p>', is_index=False, is_listing=True
    )
    assert (old.count(b"x"), new.count(b"x"), new.count(b"y")) == (8, 8, 1)


def test_a_listing_without_line_breaks_takes_linear_time():
    within_cpu_limit(20, split_one_long_line)


def test_another_doxygens_markup_is_left_out_but_not_another_formula():
    def rows(formula, ending):
        row = b'<tr class="memitem:a"><td><a href="a.%b">%b</a></td></tr>\n<tr class="separator:a"></tr>\n'
        return row % (ending, b"kept") + row % (ending, b'<img alt="%b"/>' % formula)

    old, new = rows(b"$x$", b"xhtml"), rows(b"$y$", b"html")
    for page in without_shared(old, new, is_index=False, is_listing=False, by_words=True):
        assert b"kept" not in page and b"<img" in page


TWINS = "struct Twins {\n/// %s\nint left();\n/// Gives true.\nint yes();\n/// Gives false.\nint no();\n};\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Gives true.", "Gives false."),
        ("Needs n < 0.", "Needs n > 0."),
        ("Gives 1.", "Gives -1."),
        ("Waits 1.5 s.", "Waits 15 s."),
        ("Copies a to b.", "Copies b to a."),
        ("Needs a T *.", "Needs a T."),
        ("Runs.", "Runs. It may throw."),
        ("Runs.", "Runs.\n///\n/// Gives true."),
    ],
)
def test_another_doxygen_hides_no_rewording(tmp_path, old, new):
    was = built(tmp_path / "old", {"a.h": TWINS % old}, doxygen_of("1.9.1"), SEARCHENGINE="NO")
    now = built(tmp_path / "new", {"a.h": TWINS % new}, doxygen_of("1.18.0"), SEARCHENGINE="NO")
    assert [(c.rule, c.name) for c in diff(was, now, jobs=1).changes] == [
        ("description-changed", "Twins::left")
    ]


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
