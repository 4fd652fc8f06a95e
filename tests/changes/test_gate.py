"""`diff --fail-on breaking` exits 0 only if the public declarations of both sides were read and compared."""

import gzip
import json
import re
import shutil
import subprocess

import pytest

import scraper
from scraper.changes.render import render
from tests.changes.support import patch_between
from tests.support.doxygen import build, built
from tests.support.tools import program, run

HEADER = """
#include <string>
namespace lib {
/** The ways to open. */
enum class Way { in, out = (1 << 2), both };
/** A frame. */
template <class T, int N = 2> struct Frame { T sides[N]; };
/** A door. */
class Door : public Frame<int> { public:
  /** Opens it. */ void Open(Way way);
  %s
};
}
"""
OLD = {
    "include/lib/door.h": HEADER % "/** Shuts it. */ void Slam();",
    "src/lock.h": "/** A lock. */ struct Lock { void Turn(); };",
    "src/door.cpp": "int helper() { return 0; }",
}
NEW = OLD | {"include/lib/door.h": HEADER % ""}
DOOR = "classlib_1_1Door.html"
SETTINGS = {"CASE_SENSE_NAMES": "YES", "SOURCE_BROWSER": "YES"}


@pytest.fixture
def sides(once, tmp_path):
    """Return copies of two builds. The new one has lost the public `Door::Slam`."""

    def build_both(folder):
        built(folder / "old", OLD, **SETTINGS)
        built(folder / "new", NEW, **SETTINGS)

    folder = once("gate", build_both)
    return [shutil.copytree(folder / side / "html", tmp_path / side) for side in ("old", "new")]


@pytest.fixture
def unlisted(once, tmp_path):
    """Return copies of the same two builds without source listings, so that only one page shows `Door`."""

    def build_both(folder):
        for side, files in (("old", OLD), ("new", NEW)):
            built(folder / side, files, CASE_SENSE_NAMES="YES", VERBATIM_HEADERS="NO")

    folder = once("gate-unlisted", build_both)
    return [shutil.copytree(folder / side / "html", tmp_path / side) for side in ("old", "new")]


def gate(*arguments, level="breaking"):
    """Run `diff --fail-on LEVEL`, and return its exit code, its summary and its standard error."""
    result = run("diff", *arguments, "--fail-on", level, "--json", "--quiet", "--jobs", "1")
    return result.returncode, json.loads(result.stdout).get("summary"), result.stderr.decode()


def breaks(old, new, **options):
    report = scraper.diff(old, new, jobs=1, **options)
    assert report.summary.complete, report.summary.unread
    return [change.name for change in report.changes if change.breaking]


def test_a_whole_site_is_complete(sides):
    old, new = sides
    code, summary, errors = gate(old, new)
    assert (code, summary["complete"], summary["unread"], errors) == (1, True, [], "")
    assert gate(new, old)[0] == gate(old, old, level="risky")[0] == 0


def cut_page(site):
    (site / DOOR).write_bytes((site / DOOR).read_bytes()[:3500])


def remove_page(site):
    (site / DOOR).unlink()


def empty_pages(site):
    for page in site.glob("*.html"):
        page.write_bytes(b"")


def empty_folder(site):
    shutil.rmtree(site)
    site.mkdir()


def link_pages(site, pattern="*.html"):
    store = site.with_suffix(".store")
    store.mkdir()
    for page in site.glob(pattern):
        page.symlink_to(page.rename(store / page.name))


def link_page(site):
    link_pages(site, DOOR)


def gzip_pages(site):
    for page in site.glob("*.html"):
        page.with_suffix(".html.gz").write_bytes(gzip.compress(page.read_bytes()))
        page.unlink()


def zip_site(site):
    archive = shutil.make_archive(str(site), "zip", site)
    empty_folder(site)
    shutil.move(archive, site / "docs.zip")


def write_with_another_program(site, pattern="*.html"):
    for page in site.glob(pattern):
        names = "".join(f"<dt>{name}</dt>" for name in set(re.findall("Open|Slam", page.read_text())))
        page.write_text(f"<!DOCTYPE html><title>API</title><main><h1>API</h1><dl>{names}</dl></main>")


def replace_page_with_an_error(site):
    write_with_another_program(site, DOOR)


def build_without_sources(site):
    empty_folder(site)
    shutil.copytree(build(site, site.with_suffix(".built")), site, dirs_exist_ok=True)


def write_as_an_ancient_doxygen(site):
    """Doxygen 1.5 marks neither its tables of members nor their rows."""
    for page in site.glob("*.html"):
        page.write_text(re.sub(r' class="(?:memberdecls|memitem:\w*)"', "", page.read_text()))


def stop_the_build_early(site):
    """Leave a site as a build that broke off would. Doxygen writes the pages of files first."""
    for page in site.glob("*.html"):
        if "lock_8h" not in page.name and page.name != "structLock.html":
            page.unlink()


FAULTS = {
    cut_page: f"it is cut short ({DOOR})",
    remove_page: f"but it is absent ({DOOR})",
    empty_pages: "pages that are empty or cut",
    empty_folder: "is empty",
    link_pages: "symbolic links",
    link_page: "symbolic link",
    gzip_pages: "unpack them",
    zip_site: "unpack them",
    write_with_another_program: "such as m.css or Sphinx",
    replace_page_with_an_error: f"it is no page of Doxygen's ({DOOR})",
    build_without_sources: "show no declaration",
}


@pytest.mark.parametrize("spoiled", [("old",), ("new",), ("old", "new")], ids="+".join)
@pytest.mark.parametrize("spoil", FAULTS, ids=lambda spoil: spoil.__name__)
def test_what_was_not_read_is_named_and_is_no_break(unlisted, spoil, spoiled):
    for site in unlisted:
        if site.name in spoiled:
            spoil(site)
    report = scraper.diff(*unlisted, jobs=1)
    assert (report.summary.complete, report.summary.breaking) == (False, 0)
    said = render(report, "text").splitlines()[1 : 1 + len(spoiled)]
    for line, name in zip(said, spoiled, strict=True):
        assert line.startswith("Not compared: ") and FAULTS[spoil] in line and f"/{name}" in line


@pytest.mark.parametrize("level", ["risky", "breaking"])
def test_the_gate_exits_3_and_says_why_even_when_quiet(unlisted, level):
    cut_page(unlisted[1])
    code, summary, errors = gate(*unlisted, level=level)
    assert (code, summary["complete"]) == (3, False)
    assert summary["unread"] == [{"reason": f"in {unlisted[1]}, it is cut short", "files": [DOOR]}]
    assert errors == f"error: Not compared: in {unlisted[1]}, it is cut short ({DOOR}).\n"


@pytest.mark.parametrize("spoil", [cut_page, remove_page, write_as_an_ancient_doxygen])
def test_a_listing_shows_a_break_whose_page_cannot_be_read(sides, spoil):
    spoil(sides[1])
    assert gate(*sides)[0] == 1


def test_a_break_that_was_found_wins(sides):
    (sides[1] / "structLock.html").unlink()
    code, summary, _ = gate(*sides)
    assert (code, summary["complete"]) == (1, False)


@pytest.mark.parametrize("style", ["text", "markdown", "html"])
def test_every_report_says_so_at_the_top(sides, style):
    cut_page(sides[1])
    top = re.split(r"\d+(?:</b> raw)? files differ", render(scraper.diff(*sides, jobs=1), style))[0]
    assert "API check incomplete" in top and "it is cut short" in top


def test_members_in_markup_that_is_not_understood_are_not_passed(unlisted):
    for site in unlisted:
        write_as_an_ancient_doxygen(site)
    code, _, errors = gate(*unlisted)
    assert code == 3 and "tables of members" in errors


def test_a_build_that_broke_off_is_not_taken_for_a_small_library(sides):
    stop_the_build_early(sides[0])
    code, _, errors = gate(*sides)
    assert code == 3 and "the main page is absent" in errors


def test_a_page_that_only_an_index_links_to_is_missed(tmp_path):
    sources = {"a.h": "/** A. */ struct A { /** F. */ void f(); };\n/** B. */ struct B {};"}
    settings = {"EXTRACT_ALL": "NO", "VERBATIM_HEADERS": "NO"}
    old = built(tmp_path / "old", sources, **settings)
    new = built(tmp_path / "new", {"a.h": "/** A. */ struct A {};\n/** B. */ struct B {};"}, **settings)
    for page in old.glob("struct*[Aa]*.html"):
        page.unlink()
    assert gate(old, new)[0] == 3


@pytest.mark.parametrize("content", [b"", b"<html><body><h1>Not found</h1></body></html>"])
def test_a_single_page_that_became_something_else_is_no_break(sides, content):
    (sides[1] / DOOR).write_bytes(content)
    pages = [site / DOOR for site in sides]
    assert gate(*pages)[0] == gate(*reversed(pages))[0] == 3


def test_two_archives_give_the_verdict_of_their_sites(sides):
    assert gate(*(shutil.make_archive(str(site), "zip", site) for site in sides))[:2] == gate(*sides)[:2]


def test_headers_that_changed_beside_stale_pages_are_not_read(sides):
    old = sides[0]
    new = shutil.copytree(old, old.with_name("same"))
    for site, files in ((old, OLD), (new, NEW)):
        (site / "door.h").write_text(files["include/lib/door.h"])
        (site / "example.cpp").write_text(site.name)
    code, summary, _ = gate(old, new)
    assert (code, [unread["files"] for unread in summary["unread"]]) == (3, [["door.h"]])


def test_what_holds_no_public_declaration_does_not_count(sides):
    old = sides[0]
    new = shutil.copytree(old, old.with_name("same"))
    for name in ("classlib_1_1Door.png", "functions.html", "door_8cpp.html", "door_8cpp_source.html"):
        (new / name).write_bytes((new / name).read_bytes()[:200])
    code, summary, _ = gate(old, new)
    assert (code, summary["complete"]) == (0, True) and summary["files"]["unknown"] >= 4
    (new / "classes.html").write_bytes(b"")
    assert gate(old, new)[0] == 0
    (new / "structLock.html").unlink()
    assert (gate(old, new)[0], gate(old, new, "--public", "include/")[0]) == (3, 0)


@pytest.mark.parametrize(("lost", "code"), [(DOOR, 0), ("*/new/class*", 0), ("*/old/class*", 3), ("x", 3)])
def test_a_project_can_name_a_page_that_is_lost_for_good(unlisted, tmp_path, lost, code):
    remove_page(unlisted[1])
    config = tmp_path / "config.yaml"
    project = f"{{sources: [{{git: x}}], releases: {{tip: now}}, lost_pages: ['{lost}']}}"
    config.write_text(f"projects: {{lib: {project}}}")
    exit_code, summary, _ = gate(*unlisted, "--config", config)
    assert (exit_code, summary["complete"]) == (code, code == 0)
    assert any(DOOR in note for note in summary["notes"]) == (code == 0)


@pytest.mark.parametrize(
    "glob",
    [
        *("include", "include/", "./include/*", "/include/", "include/**", "include/**/*.h", "door.h"),
        *("include/lib/**/*.h", "**/*.h", "include/*.{h,hpp}", "include\\lib", "./include//lib/", "."),
    ],
)
def test_public_globs_work_as_people_type_them(sides, glob):
    assert breaks(*sides, public=glob) == ["lib::Door::Slam"]


def test_public_globs_still_leave_out_other_files(sides):
    assert breaks(*sides, public="src/") == []


@pytest.mark.parametrize("globs", [["inclde/*"], ["src/*", "inclde/*"]])
def test_a_glob_that_matches_nothing_is_wrong_usage(sides, globs):
    code, _, errors = gate(*sides, *(f"--public={glob}" for glob in globs))
    assert code == 2 and "inclde/* matches no file" in errors and "include/lib/door.h" in errors


def test_one_mistyped_glob_of_a_project_does_not_hide_a_break(sides, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("projects: {lib: {sources: [{git: x}], releases: {tip: now}, public: [src/, inclde/]}}")
    code, _, errors = gate(*sides, "--config", config)
    assert code == 3 and "inclde/ matches no file" in errors
    code, summary, _ = gate(sides[0], sides[0], "--config", config)
    assert code == 0 and "The public glob inclde/ matches no file" in summary["notes"][-1]


@pytest.mark.parametrize("name", ["index.html", "classlib_1_1Door.png"])
def test_two_files_that_declare_nothing_do_not_pass(sides, name):
    code, _, errors = gate(*(site / name for site in sides))
    assert code == 3 and "neither file shows a declaration" in errors


def test_a_raw_diff_is_complete_only_with_its_base(sides):
    old, new = sides
    shutil.move(old, old.with_name("swap"))
    shutil.move(new, old)
    shutil.move(old.with_name("swap"), new)
    patch = patch_between(*sides)
    code, _, errors = gate(patch)
    assert code == 3 and "give --base" in errors
    assert gate(patch, "--base", old.parent)[0] == 0


def test_a_mistyped_glob_does_not_hide_a_break_in_a_raw_diff(sides):
    code, _, errors = gate(patch_between(*sides), "--base", sides[0].parent, "--public", "inclde/*")
    assert code == 3 and "matches no file" in errors


@pytest.mark.parametrize("ending", [".php", ".htm", ".shtml", ".aspx", ".en.html", ".html.en"])
def test_pages_may_have_any_ending(sides, tmp_path, ending):
    settings = SETTINGS | {"HTML_FILE_EXTENSION": ending}
    old, new = built(tmp_path / "a", OLD, **settings), built(tmp_path / "b", NEW, **settings)
    assert breaks(old, new) == ["lib::Door::Slam"]
    usual, report = scraper.diff(*sides, jobs=1), scraper.diff(old, new, jobs=1)
    assert [(c.rule, c.name) for c in report.changes] == [(c.rule, c.name) for c in usual.changes]
    assert scraper.diff(sides[0], old, jobs=1).changes == []


def test_a_backup_of_a_page_does_not_stand_in_for_it(sides):
    shutil.copy(sides[0] / DOOR, sides[1] / f"{DOOR}.orig")
    shutil.copy(sides[0] / DOOR, sides[1] / "classlib_1_1Door.bak")
    assert breaks(*sides) == ["lib::Door::Slam"]


def minify(site):
    for page in site.glob("*.html"):
        page.write_bytes(subprocess.run([program("minify"), page], capture_output=True, check=True).stdout)


def test_minified_pages_declare_the_same(sides):
    plain = shutil.copytree(sides[0], sides[0].with_name("plain"))
    for site in sides:
        minify(site)
    assert b"</html>" not in (sides[0] / DOOR).read_bytes()
    assert breaks(*sides) == ["lib::Door::Slam"]
    report = scraper.diff(plain, sides[0], jobs=1)
    assert report.summary.complete and report.unknown == []
    assert [change for change in report.changes if change.subject != "page"] == []


def test_minified_pages_with_a_custom_header_and_footer_are_whole(tmp_path):
    (tmp_path / "header.html").write_text("<html><head><title>$title</title></head><body>Our library")
    (tmp_path / "footer.html").write_text("<p>Write to us.</p></body></html>")
    settings = {"HTML_HEADER": tmp_path / "header.html", "HTML_FOOTER": tmp_path / "footer.html"}
    sites = built(tmp_path / "old", OLD, **settings), built(tmp_path / "new", NEW, **settings)
    for site in sites:
        minify(site)
    assert breaks(*sites) == ["lib::Door::Slam"]


def test_a_minified_page_is_still_known_to_be_cut(sides):
    minify(sides[1])
    whole = (sides[1] / DOOR).read_bytes()
    for length in range(0, whole.rindex(b"</div>"), len(whole) // 12):
        (sides[1] / DOOR).write_bytes(whole[:length])
        assert [row.files for row in scraper.diff(*sides, jobs=1).summary.unread] == [[DOOR]], length


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"], ids=["plain", "with a byte order mark"])
def test_a_copy_with_windows_line_endings_is_noise(sides, start):
    copy = shutil.copytree(sides[0], sides[0].with_name("copy"))
    files = [file for ending in ("html", "css", "js") for file in copy.rglob(f"*.{ending}")]
    for file in files:
        file.write_bytes(start * (file.suffix == ".html") + file.read_bytes().replace(b"\n", b"\r\n"))
    report = scraper.diff(sides[0], copy, jobs=1)
    assert (report.changes, report.unknown, report.summary.complete) == ([], [], True)
    assert report.summary.noise["line-endings"] >= len(list(copy.glob("*.html")))
    assert breaks(copy, sides[1]) == ["lib::Door::Slam"]
