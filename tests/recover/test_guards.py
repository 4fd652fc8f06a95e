"""Paths from strangers, limits, and input made to be slow or broken."""

import base64
import gzip
import json
import zlib
from contextlib import suppress
from itertools import product

import msgspec
import pytest

from scraper.errors import UnreadableError
from scraper.formats.patches.binary import apply_payload
from scraper.formats.patches.filepatch import Payload
from scraper.recover.found import Found
from tests.recover.forms import addition, blame_html, blame_text, contents, findings, tree
from tests.support.cpu import within_cpu_limit

LINK = "120000"


@pytest.mark.parametrize(
    "path",
    ["../x", "a/../../x", "/x", ".git/config", "a/.GIT/x", ".git./x", "git~1/x", "a\\..\\x", "x" * 300],
)
def test_a_path_that_leaves_the_folder_or_enters_git_is_refused(recover, path):
    result = recover(addition(path, b"x\n"), addition("fine", b"x\n"))
    assert [row.why for row in result.skipped] == ["unusable"]
    assert set(tree(".")) == {"capture-0", "capture-1", "into/fine"}


def test_a_name_that_is_not_utf8_is_refused_in_valid_json(recover):
    result = recover(addition("cafe", b"x\n").replace(b"cafe", b"caf\xe9"))
    assert "not UTF-8" in json.loads(msgspec.json.encode(result))["skipped"][0]["note"]


@pytest.mark.parametrize("target", [b"..", b"/", b"../outside", b"here/..", b".git/config", b"a\0b"])
def test_a_link_that_may_lead_out_is_not_made(recover, target):
    result = recover(addition("here", b".", LINK) + addition("link", target, LINK))
    assert [row.path for row in result.skipped] == ["link"] and list(tree()) == ["here"]


def test_nothing_is_written_through_a_link(recover, tmp_path):
    for folder in ("into", "outside"):
        (tmp_path / folder).mkdir()
    (tmp_path / "outside/kept").write_bytes(b"kept")
    (tmp_path / "into/folder").symlink_to("../outside")
    (tmp_path / "into/file").symlink_to("../outside/kept")
    (tmp_path / "into/hard").hardlink_to(tmp_path / "outside/kept")
    paths = ["folder/x", "file", "hard", "own/x"]
    result = recover(addition("own", b".", LINK), *(addition(path, b"x\n") for path in paths), force=True)
    assert [row.path for row in result.skipped] == ["folder/x", "own/x"]
    assert contents("outside") == {"kept": b"kept"} and contents()["file"] == b"x\n"


@pytest.mark.parametrize("source", ["../outside/kept", "link/kept"])
def test_a_rename_can_not_read_outside_the_base(recover, tmp_path, source):
    for folder in ("base", "outside"):
        (tmp_path / folder).mkdir()
    (tmp_path / "outside/kept").write_bytes(b"kept")
    (tmp_path / "base/link").symlink_to("../outside")
    diff = f"diff --git a/{source} b/x\nsimilarity index 100%\nrename from {source}\nrename to x\n"
    assert recover(diff.encode(), base="base").skipped[-1].why == "incomplete" and not tree()


def test_a_file_that_differs_is_replaced_only_by_force(recover):
    recover(addition("x", b"old\n"))
    assert not recover(addition("x", b"old\n")).skipped
    assert "--force" in recover(addition("x", b"new\n")).skipped[0].note and contents() == {"x": b"old\n"}
    assert not recover(addition("x", b"new\n"), force=True).skipped and contents() == {"x": b"new\n"}


@pytest.mark.parametrize(
    ("capture", "limit"),
    [
        (gzip.compress(gzip.compress(b"a\n" * 10**6)), "unpacked_size"),
        (b"a b\n" * 1000, "file_size"),
        (addition("x", b"a" * 2000), "file_size"),
        (addition("x", b"a\n") * 4, "file_count"),
        (
            b"diff --git a/x b/x\nindex 1111111..2222222\nGIT binary patch\nliteral 5000\nHcmV?d00001\n\n",
            "large",
        ),
    ],
    ids=["gzip", "file", "line", "files", "binary"],
)
def test_limits(recover, tmp_path, capture, limit):
    project = "projects: {p: {sources: [{git: x}], releases: {folder: '{release}'}}}"
    limits = "limits: {file_size: 1000, file_count: 3, unpacked_size: 10000}"
    (tmp_path / "config.yaml").write_text(f"{project}\n{limits}\n")
    assert limit in recover(capture).skipped[0].note


@pytest.mark.parametrize(
    "delta",
    [
        b"",
        b"\x03",
        b"\x03\x05\x91",
        b"\x03\x05\x01a",
        b"\x04\x01\x01a",
        b"\xff" * 99,
        b"\x03\xff\xff\xff\x7f",
    ],
)
def test_a_damaged_delta_is_refused(delta):
    with pytest.raises(UnreadableError):
        apply_payload(Payload(True, len(delta), zlib.compress(delta)), b"abc", 1000)


STARTS = {
    "nothing": b"",
    "page": blame_html("a\n", {1: "Docs Bot"}).partition(b"</tr>")[0],
    "text": blame_text("a\n", {1: "Docs Bot"}, "") + b"\n",
    "header": b"diff --git ",
    "names": b"diff --git a/x b/x\nindex 1111111..2222222\n--- ",
    "mail": b"From 0123abc\n" + addition("x", b"a\n") + b"File ",
}
PIECES = [
    b"<div><a></a>x",
    b" ",
    b"<a ",
    b"<!--",
    b'<a x="',
    b"&#1",
    b'"\\',
    b" b/",
    b"\x1b[",
    b"/ . ",
    b"0123abc 2024-",
    b"QUJD",
    b"a is a b while file ",
    b"\nOnly in a: b",
    b"\n*** a",
]


@pytest.mark.slow
def test_a_huge_line_is_read_or_refused_in_linear_time():
    within_cpu_limit(120, read_huge_lines)


def read_huge_lines():
    for start, piece in product(STARTS.values(), PIECES):
        with suppress(UnreadableError):
            for found in findings(start + piece * (300_000 // len(piece)) + b"\n+++ b/x\n"):
                assert not isinstance(found, Found) or found.proof != "verified" or found.content == b"a\n"


def test_a_blame_page_whose_time_cells_are_not_closed():
    text = "line\n" * 300
    page = blame_html(text, dict.fromkeys(range(1, 301), "Docs Bot"))
    [found] = findings(page.replace(b'</td><td class="Blame-regionLink', b'<td class="Blame-regionLink'))
    assert (found.proof, len(found.regions)) == ("verified", 300)


def test_cut_base64_is_refused():
    with pytest.raises(UnreadableError, match="cut off"):
        findings(base64.b64encode(addition("x", b"line\n" * 100))[:-3])
