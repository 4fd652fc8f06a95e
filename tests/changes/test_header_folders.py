"""Two plain folders of headers are compared as sites, without Doxygen."""

import codecs

import pytest

import scraper
from scraper.changes.render import render
from tests.changes.support import checked, differing_files, patch_between, total
from tests.support.doxygen import built
from tests.support.origin import Client, Origin

PADDING = "".join(f"int pad{number}();\n" for number in range(10))
DOOR = '#include "lib/parts/lock.h"\n' + PADDING + "struct Door {\n  void open();\n  void slam();\n};\n"
LOCK = "struct Lock { void turn(); };\n"
REST = {"lib/door.h": DOOR, "lib/parts/lock.h": LOCK, "README": "Doors.\n"}
KEY = "#include <string>\nint cut(int teeth);\n"
OLD = REST | {"lib/key.h": KEY}
WITHOUT_SLAM = OLD | {"lib/door.h": DOOR.replace("  void slam();\n", "")}


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def compared(tmp_path, old, new, **options):
    """Return the report on two folders with these files, having checked that it accounts for every file."""
    folders = written(tmp_path / "old", old), written(tmp_path / "new", new)
    report = checked(scraper.diff(*folders, jobs=1, **options))
    assert (report.summary.complete, report.unknown) == (True, [])
    assert total(report) == differing_files(*folders)
    return report


def rules(report):
    return [(change.rule, change.name) for change in report.changes]


def test_equal_folders_are_complete(tmp_path):
    report = compared(tmp_path, OLD, OLD)
    assert (report.changes, report.summary.notes) == ([], [])


def test_an_edited_header_has_its_symbols_and_its_diff(tmp_path):
    report = compared(tmp_path, OLD, WITHOUT_SLAM)
    assert rules(report) == [("symbol-removed", "Door::slam"), ("listing-changed", "lib/door.h")]
    symbol, text = report.changes
    assert (symbol.breaking, symbol.files, text.files) == (True, ["lib/door.h"], ["lib/door.h"])
    assert "-  void slam();" in text.diff.splitlines() and text.evidence == "source"


@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8], ids=["plain", "with a byte order mark"])
def test_line_endings_are_noise_and_hide_no_edit(tmp_path, start):
    new = {
        p: start + text.replace("\n", "\r\n").encode() for p, text in WITHOUT_SLAM.items() if p != "README"
    }
    report = compared(tmp_path, OLD, OLD | new)
    assert rules(report) == [("symbol-removed", "Door::slam"), ("listing-changed", "lib/door.h")]
    assert [line for line in report.changes[1].diff.splitlines() if line[0] in "+-"] == ["-  void slam();"]
    assert report.summary.noise == {"line-endings": 2}


def test_a_new_header_and_other_files(tmp_path):
    report = compared(tmp_path, REST, OLD | {"README": "Doors and keys.\n", "lib/logo.svg": "<svg/>\n"})
    assert rules(report) == [
        ("symbol-added", "cut"),
        ("include-added", "lib/key.h"),
        ("source-file-added", "lib/key.h"),
        ("file-changed", "README"),
        ("file-added", "lib/logo.svg"),
    ]
    assert [change.evidence for change in report.changes[1:3]] == ["source", "source"]


def test_a_header_that_goes_is_breaking_even_if_it_is_still_included(tmp_path):
    report = compared(tmp_path, OLD, {path: text for path, text in OLD.items() if "lock" not in path})
    assert ("header-removed", "lib/parts/lock.h") in rules(report)


def test_a_header_that_goes_is_one_entry(tmp_path):
    entries = [
        line for line in render(compared(tmp_path, OLD, REST), "text").splitlines() if line[:3] == "  -"
    ]
    assert len(entries) == 1 and "lib/key.h" in entries[0] and "[header-removed]" in entries[0]


@pytest.mark.parametrize("path", ["lib/parts/key.h", "lib/keys.hpp"])
def test_a_header_that_moves_is_breaking(tmp_path, path):
    report = compared(tmp_path, OLD, REST | {path: KEY})
    (change,) = (change for change in report.changes if change.subject in ("page", "file"))
    assert (change.rule, change.old, change.new, change.breaking) == ("header-moved", "lib/key.h", path, True)


def test_a_forwarding_header_is_no_move(tmp_path):
    report = compared(tmp_path, OLD, OLD | {"lib/parts/key.h": KEY, "lib/key.h": '#include "parts/key.h"\n'})
    assert (report.summary.breaking, report.summary.risky) == (0, 0)


def test_nothing_has_moved_when_all_paths_change_together(tmp_path):
    old, new = ({f"lib-{v}/{path}": text for path, text in OLD.items() if path != "README"} for v in "12")
    report = compared(tmp_path, old, new)
    assert (report.changes, report.summary.notes) == (
        [],
        ["All the sources lay in lib-1/ and lie in lib-2/."],
    )


def test_a_dropped_include_is_risky(tmp_path):
    report = compared(tmp_path, OLD, OLD | {"lib/key.h": KEY.replace("#include <string>\n", "")})
    assert ("header-include-removed", "lib/key.h") in rules(report)


@pytest.mark.parametrize("linked", ["lib/key.h", "lib/parts"])
def test_a_link_is_not_read_and_removes_no_header(tmp_path, linked):
    old, new = written(tmp_path / "old", OLD), written(tmp_path / "new", OLD)
    (new / linked).symlink_to((new / linked).rename(tmp_path / "elsewhere"))
    for sides in ((old, new), (new, old), (new, new)):
        report = checked(scraper.diff(*sides, jobs=1))
        (unread,) = report.summary.unread
        assert unread.files == [linked] and "cp -rL" in unread.reason
        assert [change for change in report.changes if not change.is_to_symbol] == []


def test_a_link_that_is_not_public_does_not_count(tmp_path):
    folder = written(tmp_path / "old", OLD)
    (folder / "private.h").symlink_to("lib/key.h")
    assert scraper.diff(folder, folder, public="lib/", jobs=1).summary.complete


@pytest.mark.parametrize(
    ("files", "reason"), [({"a.h": "// Nothing.\n"}, "declare nothing"), ({}, "is empty")]
)
def test_a_folder_without_declarations_is_incomplete(tmp_path, files, reason):
    report = scraper.diff(written(tmp_path / "old", OLD), written(tmp_path / "new", files), jobs=1)
    (unread,) = report.summary.unread
    assert reason in unread.reason
    assert files or report.changes == []


def test_two_single_headers_are_compared(tmp_path):
    old, new = written(tmp_path / "old", OLD), written(tmp_path / "new", WITHOUT_SLAM)
    report = scraper.diff(old / "lib/door.h", new / "lib/door.h", jobs=1)
    assert (report.summary.breaking, report.summary.complete) == (1, True)


def test_a_raw_diff_with_its_base_is_complete(tmp_path):
    new = {path.replace("key.h", "parts/key.h"): text for path, text in WITHOUT_SLAM.items()}
    patch = patch_between(written(tmp_path / "old", OLD), written(tmp_path / "new", new))
    report = scraper.diff(patch, base=tmp_path, jobs=1)
    assert [change.rule for change in report.changes if change.breaking] == ["symbol-removed", "header-moved"]
    assert report.summary.complete


def test_a_raw_diff_that_shows_only_some_lines_is_incomplete(tmp_path):
    patch = patch_between(written(tmp_path / "old", OLD), written(tmp_path / "new", WITHOUT_SLAM))
    (unread,) = scraper.diff(patch, jobs=1).summary.unread
    assert unread.files == ["lib/door.h"] and "give --base" in unread.reason


def test_pages_are_not_compared_with_headers(tmp_path):
    pages, headers = built(tmp_path / "pages", OLD), written(tmp_path / "headers", REST)
    for sides in ((pages, headers), (headers, pages)):
        report = checked(scraper.diff(*sides, jobs=1))
        assert (report.changes, report.summary.complete) == ([], False)
        assert all("two of one kind" in render(report, format) for format in ("text", "markdown", "html"))


def test_history_follows_headers(tmp_path):
    origin = Origin(tmp_path / "origin.git")
    for release, files in {"1.0": OLD, "1.1": REST | {"lib/parts/key.h": KEY}, "2.0": REST}.items():
        origin.publish(release, {path: text.encode() for path, text in files.items()})
    client = Client(tmp_path, {"git": str(origin.path)})
    client.call(all_releases=True, jobs=1)
    timelines = scraper.history("*", config=client.config, jobs=1).symbols
    events = {
        each.name: [e.rule for e in each.events]
        for each in timelines
        if each.events and each.kind != "include"
    }
    assert events == {"cut": ["symbol-removed"], "lib/parts/key.h": ["header-moved", "header-removed"]}


def test_a_call_of_an_undefined_macro_that_changes_is_risky_and_has_its_line(tmp_path):
    old, new = ({"a.h": f"struct A {{\n  PROPERTY({kind}, size);\n}};\n"} for kind in ("int", "long"))
    (change,) = (change for change in compared(tmp_path, old, new).changes if change.level != "safe")
    assert (change.rule, change.file, change.line) == ("unexplained-change", "a.h", 2)
    assert (change.old, change.new) == ("PROPERTY(int, size)", "PROPERTY(long, size)")


def test_a_member_that_an_undefined_macro_may_now_declare_is_no_sure_break(tmp_path):
    old, new = (
        {"a.h": f"struct A {{ {member}; }};\n"} for member in ("int size() const", "GETTER(int, size)")
    )
    report = compared(tmp_path, old, new)
    assert (report.summary.breaking, rules(report)[0]) == (0, ("still-in-listing", "A::size"))


def test_a_header_of_macros_that_only_one_side_has_changes_no_declaration(tmp_path):
    user = {"a.h": '#include "base.h"\nLIB_BEGIN\nint f();\nLIB_END\n'}
    base = {"base.h": "#define LIB_BEGIN namespace lib {\n#define LIB_END }\n"}
    assert [c.name for c in compared(tmp_path, user | base, user).changes if c.file == "a.h"] == []


def test_a_header_in_utf16_is_named_as_unread(tmp_path):
    old, new = (
        written(tmp_path / "old", OLD),
        written(tmp_path / "new", OLD | {"lib/key.h": KEY.encode("utf-16")}),
    )
    summary = scraper.diff(old, new, jobs=1).summary
    assert (summary.breaking, summary.complete, "UTF-16" in summary.unread[0].reason) == (0, False, True)


def test_includes_and_the_datasets_need_no_doxygen(tmp_path):
    origin = Origin(tmp_path / "origin.git")
    origin.publish("1.0", {path: text.encode() for path, text in OLD.items()})
    client = Client(tmp_path / "user", {"git": str(origin.path)})
    client.call(all_releases=True, jobs=1)
    release = scraper.open_release("1.0", config=client.config)
    assert (release.manifest.doxygen, "Door::slam" in [row.name for row in release.members()]) == (
        False,
        True,
    )
    assert b"lib/parts/lock.h" in client.run("includes", "1.0").stdout
    assert client.run("verify").returncode == 0
    assert [each.status for each in client.call(all_releases=True, jobs=1).releases] == ["unchanged"]
