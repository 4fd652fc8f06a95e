"""Headers that go or move, and sources that only lay in another folder, on sites that real Doxygen builds."""

import re
import shutil

import pytest
from selectolax.lexbor import LexborHTMLParser

import scraper
from scraper.changes.pairing import pair_source_files
from scraper.changes.render import render
from scraper.changes.reports import compare_sites
from scraper.config.noise import NoiseSettings
from scraper.sites.opener import SiteOpener
from tests.changes.support import built, checked, compared, patch_between
from tests.support.doxygen import doxygen_of
from tests.support.origin import Client, Origin
from tests.support.tools import program

KILN = "#include <vector>\nstruct Oven { void fire(); };\nint heat(int degrees);\n"
REST = {"lib/other.h": "struct Other {};\n", "src/main.cpp": '#include "lib/other.h"\nint main() {}\n'}
LIBRARY = REST | {"lib/kiln.h": KILN}
TREE = {
    "include/lib/a.h": '#include "lib/b.h"\n/// A.\nstruct A : B { void f(); };\n',
    "include/lib/b.h": "/// B.\nstruct B {};\n",
    "include/lib/util.h": "int outer();\n",
    "src/a.cpp": '#include "lib/a.h"\n#include "util.h"\nvoid A::f() {}\n',
    "src/util.h": "int inner();\n",
    "docs/guide.md": "# Guide\n\nRead it.\n",
}
FLAT = {"a.h": '#include "b.h"\n/// A.\nstruct A : B {};\n', "b.h": "/// B.\nstruct B {};\n"}


def on_files(report):
    """Return the rule, the name and the new path of each change to a source file as a whole."""
    rules = ("header-removed", "header-moved", "header-left-site", "source-file-", "page-renamed")
    return [
        (c.rule, c.name, c.new) for c in report.changes if c.subject == "page" and c.rule.startswith(rules)
    ]


def below(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def test_a_header_that_goes_is_breaking_and_is_shown_as_one_entry(tmp_path):
    report = compared(tmp_path, LIBRARY, REST)
    assert [(c.rule, c.name, c.breaking) for c in report.changes] == [
        ("symbol-removed", "Oven", True),
        ("symbol-removed", "heat", True),
        ("include-removed", "lib/kiln.h", False),
        ("header-removed", "lib/kiln.h", True),
    ]
    assert [change.evidence for change in report.changes[2:]] == ["source", "source"]
    for format, mark in (("text", r"  [-+~>] "), ("markdown", r"- [A-Z]")):
        shown = render(report, format, full=format == "markdown")
        (entry,) = (line for line in shown.splitlines() if re.match(mark, line))
        assert "lib/kiln.h" in entry and "with 1 class, 1 member, 1 include" in entry
        assert "4 changes, 3 breaking" in shown and "Breaking changes (3 + 1)" in shown
        assert all(
            text in shown for text in ("struct Oven", "void fire()", "int heat(int degrees)", "vector")
        )
    (entry,) = LexborHTMLParser(render(report, "html")).css(".entry")
    assert all(text in entry.text() for text in ("header-removed", "void fire()", "int heat(", "vector"))


def test_a_shortened_report_names_the_symbols_of_a_header_in_its_entry(tmp_path):
    many = "".join(f"int f{number}();\n" for number in range(300))
    shown = render(compared(tmp_path, REST | {"lib/many.h": many}, REST), "text")
    assert "  - lib/many.h: f0 f1 " in shown and "with 300 members" in shown
    assert len(shown.splitlines()) < 20


def test_a_header_that_is_still_included_only_left_the_site(tmp_path):
    sources = LIBRARY | {"lib/other.h": '#include "kiln.h"\nstruct Other {};\n'}
    old, new = built(tmp_path / "old", sources), built(tmp_path / "new", sources, EXCLUDE="lib/kiln.h")
    report = checked(scraper.diff(old, new, jobs=1))
    assert (on_files(report), report.summary.breaking) == ([("header-left-site", "lib/kiln.h", None)], 0)
    assert "the whole header left the site" in render(report, "text")


def test_a_site_that_stops_showing_files_has_removed_no_header(tmp_path):
    sources = LIBRARY | {"lib/macros.h": "#define ONE 1\n"}
    new = built(tmp_path / "new", sources, SHOW_FILES="NO", VERBATIM_HEADERS="NO")
    report = checked(scraper.diff(built(tmp_path / "old", sources), new, jobs=1))
    assert [found for found in on_files(report) if found[0].startswith("header")] == [
        ("header-left-site", "lib/macros.h", None)
    ]


@pytest.mark.parametrize("path", ["lib/parts/kiln.h", "kiln.h", "lib/oven.hpp"])
def test_a_header_that_moves_by_itself_is_breaking(tmp_path, path):
    report = compared(tmp_path, LIBRARY, REST | {path: KILN})
    assert on_files(report) == [("header-moved", "lib/kiln.h", path)]
    assert (report.summary.breaking, report.unknown) == (1, [])
    assert f"  > lib/kiln.h  (to {path}" in render(report, "text")


def test_a_header_that_moves_out_of_the_public_files_is_a_public_change(tmp_path):
    old, new = built(tmp_path / "old", LIBRARY), built(tmp_path / "new", REST | {"src/kiln.h": KILN})
    assert scraper.diff(old, new, public="lib/", jobs=1).summary.breaking == 1


def test_an_include_that_follows_a_moved_header_has_lost_nothing(tmp_path):
    old, new = ({"all.h": f'#include "{path}"\n', path: KILN} for path in ("kiln.h", "parts/kiln.h"))
    report = compared(tmp_path, old, new)
    assert (on_files(report), report.summary.risky) == ([("header-moved", "kiln.h", "parts/kiln.h")], 0)


@pytest.mark.parametrize("roots", [(".", "."), ("lib-1.0", "lib-1.1")], ids=str)
def test_a_forwarding_header_is_no_move(tmp_path, roots):
    new = REST | {"lib/parts/kiln.h": KILN, "lib/kiln.h": '#include "parts/kiln.h"\n'}
    report = compared(tmp_path, below(roots[0], LIBRARY), below(roots[1], new))
    assert [rule for rule, *_ in on_files(report)] == ["source-file-added"]
    assert (report.summary.breaking, report.summary.risky) == (0, 0)


def test_only_headers_of_c_and_cxx_count(tmp_path):
    others = {
        "lib/tool.py": "x = 1\n",
        "lib/A.java": "\n",
        "lib/old.C": "\n",
        "lib/b.c": "\n",
        "lib/NOTES": "\n",
    }
    with_headers = others | {"lib/Core": '#include "other.h"\n', "lib/more.inl": "\n"}
    report = compared(
        tmp_path, REST | with_headers, REST, FILE_PATTERNS="*", EXTENSION_MAPPING="no_extension=C++"
    )
    rules = {name: rule for rule, name, _ in on_files(report)}
    assert rules == dict.fromkeys(with_headers, "header-removed") | dict.fromkeys(
        others, "source-file-removed"
    )


@pytest.mark.parametrize("version", ["1.9.1", "1.13.2"])
def test_a_site_without_folders_gives_no_move(tmp_path, version):
    """With this header and footer the pages have no breadcrumbs, so nothing shows a file's folder."""
    (tmp_path / "header.html").write_text("<html><head><title>$title</title></head><body><div id='top'>")
    (tmp_path / "footer.html").write_text("</body></html>")
    frame = {"HTML_HEADER": tmp_path / "header.html", "HTML_FOOTER": tmp_path / "footer.html"}
    sources, doxygen = TREE | {"top.h": "int top();\n"}, doxygen_of(version)
    full = built(tmp_path / "full", sources, doxygen)
    bare = built(tmp_path / "bare", sources, doxygen, FULL_PATH_NAMES="NO", GENERATE_TREEVIEW="YES", **frame)
    with SiteOpener(NoiseSettings(), jobs=1) as opener:
        sites = opener.folder("full", full), opener.folder("bare", bare)
        assert "a.h" in [row.file for row in sites[1].source_files]
        assert on_files(compare_sites(*sites, opener)) == on_files(compare_sites(*sites[::-1], opener)) == []


@pytest.mark.parametrize("is_partial", [False, True])
def test_a_header_whose_pages_are_lost_is_not_removed(tmp_path, is_partial):
    old = built(tmp_path / "old", LIBRARY)
    new = shutil.copytree(old, tmp_path / "new")
    for page in new.glob("*.html" if is_partial else "kiln_8h*.html"):
        if page.name != "other_8h.html":
            page.unlink()
    with SiteOpener(NoiseSettings(), jobs=1) as opener:
        sites = opener.folder("old", old), opener.folder("new", new)
        sites[1].complete = not is_partial
        assert on_files(compare_sites(*sites, opener)) == on_files(compare_sites(*sites[::-1], opener)) == []


def test_a_raw_diff_removes_a_header_only_with_all_its_pages(tmp_path):
    sites = {"old": built(tmp_path / "a", LIBRARY), "new": built(tmp_path / "b", REST)}
    old, new = (shutil.copytree(site, tmp_path / name) for name, site in sites.items())
    report = scraper.diff(patch_between(old, new), base=tmp_path, jobs=1)
    assert on_files(report) == [("header-removed", "lib/kiln.h", None)]
    shutil.copy(old / "kiln_8h_source.html", new)
    report = scraper.diff(patch_between(old, new), base=tmp_path, jobs=1)
    assert "header-removed" not in [change.rule for change in report.changes]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (REST | {"lib/parts/kiln.h": KILN}, [("header-moved", "lib/kiln.h", "lib/parts/kiln.h")]),
        (below("lib-1.1", LIBRARY), []),
    ],
    ids=["one header", "all files"],
)
def test_a_raw_diff_tells_one_move_from_another_folder(tmp_path, new, expected):
    sites = {"old": built(tmp_path / "a", LIBRARY), "new": built(tmp_path / "b", new)}
    patch = patch_between(*(shutil.copytree(site, tmp_path / name) for name, site in sites.items()))
    assert on_files(scraper.diff(patch, base=tmp_path, jobs=1)) == expected


@pytest.mark.parametrize("sources", [TREE, FLAT], ids=["tree", "flat"])
@pytest.mark.parametrize(
    ("folders", "strip"),
    [
        (("one", "two"), "/nowhere"),
        (("one", "x/y/two"), "/nowhere"),
        (("lib-1.0", "lib-1.1"), ""),
        ((".", "lib"), ""),
    ],
    ids=str,
)
def test_nothing_has_moved_when_all_paths_change_together(tmp_path, sources, folders, strip):
    program("dot")
    settings = {"HAVE_DOT": "YES", "SOURCE_BROWSER": "YES", "STRIP_FROM_PATH": strip}
    old, new = (
        built(tmp_path / side, below(folder, sources), **settings)
        for side, folder in zip(("old", "new"), folders, strict=True)
    )
    report = checked(scraper.diff(old, new, jobs=1))
    assert (report.changes, report.unknown, report.summary.complete) == ([], [], True)
    assert report.summary.notes[0].startswith("The sources lay in another folder.")


def test_another_folder_and_another_doxygen_together_change_nothing(tmp_path):
    old = built(tmp_path / "old", below("lib-1.0", TREE), doxygen_of("1.9.1"))
    new = built(tmp_path / "new", below("lib-1.1", TREE), doxygen_of("1.13.2"))
    assert scraper.diff(old, new, jobs=1).changes == []


def test_another_folder_hides_no_edit(tmp_path):
    new = TREE | {"include/lib/util.h": "int outer(int);\n", "include/lib/base/b.h": TREE["include/lib/b.h"]}
    del new["include/lib/b.h"]
    report = compared(tmp_path, below("lib-1.0", TREE), below("lib-1.1", new))
    assert [(c.rule, c.name) for c in report.changes if c.breaking or c.diff] == [
        ("parameter-added", "outer"),
        ("listing-changed", "lib-1.1/include/lib/util.h"),
        ("header-moved", "lib-1.0/include/lib/b.h"),
    ]


def test_all_headers_have_moved_if_their_includes_had_to_follow(tmp_path):
    old, new = (below(name, FLAT | {"a.h": f"#include <{name}/b.h>\n"}) for name in ("one", "two"))
    assert on_files(compared(tmp_path, old, new)) == [
        ("header-moved", "one/a.h", "two/a.h"),
        ("header-moved", "one/b.h", "two/b.h"),
    ]


def test_namesakes_are_paired_below_another_folder():
    paths = ["a.h", "x/a.h", "x/x/a.h", "b.h"]
    assert pair_source_files([f"1/{p}" for p in paths], [f"2/x/{p}" for p in paths]) == {
        f"1/{path}": f"2/x/{path}" for path in paths
    }


def test_history_gives_the_verdicts_of_diff(tmp_path):
    moved = REST | {"lib/parts/kiln.h": KILN}
    releases = {"1.0": LIBRARY, "1.1": moved, "1.2": below("lib-1.2", moved), "2.0": REST}
    origin = Origin(tmp_path / "origin.git")
    for release, sources in releases.items():
        pages = built(tmp_path / release, sources, SEARCHENGINE="NO")
        origin.publish(release, {page.name: page.read_bytes() for page in pages.glob("*.html")})
    client = Client(tmp_path, {"git": str(origin.path)})
    client.call(all_releases=True, jobs=1)
    timelines = scraper.history("*", config=client.config, jobs=1).symbols
    events = [
        (e.release, e.rule, e.breaking) for each in timelines if each.kind == "file" for e in each.events
    ]
    assert events == [("1.1", "header-moved", True), ("2.0", "header-removed", True)]
    assert [row.breaking for row in scraper.history(config=client.config).releases] == [None, 1, 0, 3]


def test_a_report_says_what_it_cannot_see_without_listings(tmp_path):
    listed, unlisted = built(tmp_path / "a", LIBRARY), built(tmp_path / "b", LIBRARY, VERBATIM_HEADERS="NO")
    assert scraper.diff(listed, listed, jobs=1).summary.notes == []
    (note,) = scraper.diff(listed, unlisted, jobs=1).summary.notes
    assert note.startswith(f"There are no source listings in {unlisted}, so") and "static and private" in note
    partly = built(tmp_path / "c", LIBRARY | {"lib/more.tcc": "\n"}, FILE_PATTERNS="*")
    (note,) = scraper.diff(partly, partly, jobs=1).summary.notes
    assert note.startswith("There is no source listing of lib/more.tcc, so")
