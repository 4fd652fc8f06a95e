"""Bases, rivals, names and the command line."""

import base64
import json

import pytest

from scraper.errors import UsageError
from scraper.gitobjects import blob_id
from scraper.store.published import Release
from tests.recover.forms import addition, blame_html, blame_text, contents, diff_of, file_text
from tests.support.tools import run

PATH = "docs/a file.txt"
V1 = b"".join(b"line %d\n" % number for number in range(30))
V2 = V1.replace(b"line 10\n", b"ten\n")
V3 = V2.replace(b"line 20\n", b"twenty\n")
BOT = {1: "Docs Bot"}


def page(content):
    return blame_text(content.decode(), BOT, "")


def base_folder(tmp_path, name, content):
    (tmp_path / "base" / name).parent.mkdir(parents=True)
    (tmp_path / "base" / name).write_bytes(content)
    return "base"


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0), (2, 0, 1)])
def test_diffs_find_their_bases_among_the_other_inputs_in_any_order(recover, order):
    captures = [page(V1), diff_of(V1, V2, PATH), diff_of(V2, V3, PATH)]
    result = recover(*(captures[index] for index in order))
    assert contents() == {PATH: V3}
    assert [row.why for row in result.skipped] == ["replaced", "replaced"]


@pytest.mark.parametrize("saved", [V1, V1.replace(b"\n", b"\r\n"), V1.rstrip()])
def test_a_base_may_have_other_line_ends_than_its_blob(recover, tmp_path, saved):
    recover(diff_of(V1, V2, "latest/p.txt"), base=base_folder(tmp_path, "p.txt", saved))
    assert contents() == {"latest/p.txt": V2}


def test_a_nameless_input_can_be_a_base(recover):
    result = recover(diff_of(V1, V2), V1)
    assert contents() == {"p.txt": V2} and [row.why for row in result.skipped] == ["replaced"]


@pytest.mark.parametrize("side", ["old", "new"])
def test_either_side_comes_from_the_new_side_alone(recover, tmp_path, side):
    recover(diff_of(V1, V2), base=base_folder(tmp_path, "elsewhere", V2), side=side)
    assert contents() == {"p.txt": V1 if side == "old" else V2}


def test_another_version_is_not_taken_for_the_base(recover, tmp_path):
    [file] = recover(diff_of(V1, V2), base=base_folder(tmp_path, "p.txt", V1 + b"more\n")).files
    assert file.proof == "partial" and blob_id(V1)[:7] in file.note and list(contents()) == ["p.txt.partial"]


@pytest.mark.parametrize(
    ("content", "save"),
    [
        ("a b\n", lambda diff: diff.replace(b"+a b", "+a\xa0b".encode())),
        ("a\n", lambda diff: diff.replace(b"\n ", "\n\xa0".encode())),
        ("é\n", lambda diff: diff.decode().encode("latin-1")),
        ("é ü\n", lambda diff: diff.decode("cp437").replace("\n", "\r\n").encode("utf-16")),
        ("a\r\n", lambda diff: diff.replace(b"\r", b"")),
        ("a\n", lambda diff: diff.replace(b"\n", b"\r")),
        ("a\n", lambda diff: b"Look at this:\n\n```diff\n" + diff + b"```\nThanks\n"),
        ("a\n", lambda diff: diff.rstrip()),
        ("a\n", lambda diff: diff.replace(b"\n", b"  \n")),
    ],
)
def test_the_id_undoes_what_saving_did_to_a_diff(recover, tmp_path, content, save):
    old = V1 + b"last\n\n\n"
    new = V1 + content.encode() + b"\n\n"
    [file] = recover(save(diff_of(old, new)), base=base_folder(tmp_path, "p.txt", old)).files
    assert (file.proof, contents()) == ("prefix", {"p.txt": new})


@pytest.mark.parametrize(
    ("text", "save"),
    [
        ("a  b\n  c\n", lambda page: page.replace(b"  ", "\xa0\xa0".encode())),
        ("é\n", lambda page: page.decode().encode("latin-1")),
        ("é\n", lambda page: page.replace("é".encode(), "e\u0301".encode())),
        ("a\nb\n", lambda page: page.replace(b"\n", b"  \n")),
        ("a\n\n\n\n", lambda page: page.rstrip()),
        ("\ufeffa\n", lambda page: page.replace(b"\xef\xbb\xbf", b"")),
        ("a\r\nb\r\n", lambda page: page.replace(b"\r", b"")),
        ("a\nb\n", lambda page: page + b"\nAbout this site\nContact\n"),
    ],
)
def test_the_id_undoes_what_saving_did_to_a_page(recover, text, save):
    for capture in (blame_text(text, BOT, ""), file_text(text, "")):
        [file] = recover(save(capture)).files
        assert (file.proof, contents()) == ("verified", {PATH: text.encode()})


def test_a_mismatch_never_gets_the_files_name(recover, tmp_path):
    base = base_folder(tmp_path, "p.txt", V1)
    result = recover(
        page(V1).replace(b"line 7", b"line 8"), diff_of(V1, V2).replace(b"+ten", b"+tin"), base=base
    )
    assert [file.proof for file in result.files] == ["mismatch", "mismatch"]
    assert set(contents()) == {f"{PATH}.mismatch", "p.txt.mismatch"}


@pytest.mark.parametrize("flip", [list, reversed])
@pytest.mark.parametrize("worse", [addition(PATH, V2), page(V1).replace(b"line 7", b"line 8")])
def test_the_better_proof_wins_and_the_other_is_reported(recover, worse, flip):
    result = recover(*flip([page(V1), worse]))
    assert contents() == {PATH: V1} and [row.why for row in result.skipped] == ["outranked"]


def test_an_older_version_does_not_hide_that_a_newer_one_was_not_had(recover):
    recover(page(V1), diff_of(V2, V3, PATH))
    assert set(contents()) == {PATH, f"{PATH}.partial"}


def test_rows_without_their_header_are_unverified_and_need_a_name(recover):
    rows = page(V1).partition(b"[blame]\n")[2]
    assert "--path" in recover(rows).skipped[0].note
    assert recover(rows, path="x").files[0].proof == "unverified" and contents() == {"x": V1}
    assert "lacks line 5" in recover(rows.replace(b"5line 4\n", b""), path="y").skipped[0].note
    assert "line 1" in recover(rows.replace(b"]1line", b"]7line"), path="y").skipped[0].note


def test_hunks_that_share_a_line_of_context(recover, tmp_path):
    diff = b"--- a/p\n+++ b/p\n@@ -1,2 +1,2 @@\n-a\n+A\n b\n@@ -2,2 +2,2 @@\n b\n-c\n+C\n"
    recover(diff, base=base_folder(tmp_path, "p", b"a\nb\nc\n"))
    assert contents() == {"p": b"A\nb\nC\n"}


def test_a_diff_without_ids(recover, tmp_path):
    hunks = b"@@" + diff_of(V1, V2).partition(b"@@")[2]
    assert recover(hunks, path="p.txt", into=None).files[0].proof == "partial"
    [file] = recover(hunks, path="p.txt", base=base_folder(tmp_path, "p.txt", V1)).files
    assert (file.proof, contents()) == ("unverified", {"p.txt": V2})
    [file] = recover(b"--- s.orig\n+++ s\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n").files
    assert (file.proof, contents()["s"]) == ("unverified", b"a\nc\n")


@pytest.mark.parametrize(
    ("capture", "content"),
    [
        (base64.b64encode(b"a\r\nb"), b"a\r\nb"),
        (b"0123456789abcdef0123456789abcdef", b"0123456789abcdef0123456789abcdef\n"),
        (b'<map id="a"> \r\n \n</map>\n\n', b'<map id="a">\n</map>\n'),
        (b"word", b"word\n"),
        (b"a.txt\nb.txt\n", b"a.txt\nb.txt\n"),
        (b"#!/bin/run.sh\n\necho\n", b"#!/bin/run.sh\n\necho\n"),
        (b"\x89PNG\r\n\x1a\n\0\0", b"\x89PNG\r\n\x1a\n\0\0"),
        (b"<html><title>Hello</title>\n", b"<html><title>Hello</title>\n"),
    ],
)
def test_a_bare_file_named_by_path(recover, capture, content):
    [file] = recover(capture, path="x").files
    assert (file.proof, contents()) == ("unverified", {"x": content})


@pytest.mark.parametrize(
    ("capture", "kind"),
    [
        (b"", "an empty file"),
        (b"\xff\xfe\r\0\n\0", "an empty file"),
        (b'<!doctype html><title>Welcome</title><input type="password">', "a login page"),
        (b"<html><title>Making sure you&#39;re not a bot!</title>", "a bot wall"),
        (b"<html><head><title>502 Bad Gateway</title>", "an error page"),
        (b'<html><title>Cannot parse</title><div class="Container "><h1>', "a Gitiles error page"),
        (b"RESOURCE_EXHAUSTED: quota\n", "an error message"),
        (b")]}'\n{}", "a JSON reply"),
        (b"PK\3\4\0\0", "an archive"),
        (b"\x1f\x8b\x08\0\0", "gzip data is cut off"),
        (b"WARC/1.0\r\nWARC-Type: response\r\n", "web archive"),
    ],
)
def test_what_is_no_capture_gets_a_line_and_stops_nothing(recover, capture, kind):
    [row] = recover(capture, page(V1)).skipped
    assert (row.input, row.why) == ("capture-0", "unusable") and kind in row.note
    assert contents() == {PATH: V1}


def test_a_partial_release_keeps_the_best_proof_and_the_blame(recover, tmp_path):
    def latest(capture):
        return capture.replace(b">docs<", b">latest<")

    recover(addition("23.11/a file.txt", V2), addition("23.11/sub/b.txt", V3), release="23.11")
    recover(
        latest(blame_html(V1.decode(), BOT)),
        diff_of(V1 + b"x\n", V2 + b"x\n", "latest/c.txt"),
        release="23.11",
    )
    result = recover(addition("latest/a file.txt", V3), release="23.11", force=True)
    assert [row.why for row in result.skipped] == ["outranked"]
    folder = tmp_path / "output/armnn/partial/23.11"
    proofs = {file.path: file.proof for file in Release(folder).manifest.files}
    assert proofs == {"a file.txt": "verified", "sub/b.txt": "prefix", "c.txt.partial": "partial"}
    assert contents(folder / "files")["a file.txt"] == V1
    region = json.loads((folder / "data/blame.jsonl").read_bytes())
    assert (region["path"], region["count"], region["author"]) == ("a file.txt", 30, "Docs Bot")

    recover(diff_of(V1, V2, "other.txt"))
    assert contents() == {"other.txt": V2}


def test_what_was_kept_of_a_file_goes_when_the_file_comes(recover):
    recover(diff_of(V1 + b"x\n", V2 + b"x\n", "latest/c.txt"), release="23.11")
    assert list(contents("output/armnn/partial/23.11/files")) == ["c.txt.partial"]
    recover(addition("latest/c.txt", V2), release="23.11")
    assert contents("output/armnn/partial/23.11/files") == {"c.txt": V2}


def test_a_release_takes_its_own_folder_and_leaves_the_others(recover):
    captures = addition("23.08/x", V1), addition("23.11/x", V2), addition("23.11/x/y", V3)
    result = recover(*captures, release="23.11")
    assert contents("output/armnn/partial/23.11/files") == {"x": V2}
    assert [row.why for row in result.skipped] == ["absent", "unusable"]


@pytest.mark.parametrize(
    "options",
    [{"into": "a", "release": "1"}, {"path": "../x"}, {"base": "nowhere"}, {"release": "../1"}, {"into": ""}],
)
def test_wrong_options(recover, options):
    with pytest.raises(UsageError):
        recover(page(V1), **options)


def test_one_file_from_standard_input_to_standard_output():
    done = run("recover", "-", "-q", stdin=page(V1))
    assert (done.returncode, done.stdout, done.stderr) == (0, V1, b"")
    done = run("recover", "-", stdin=page(V1).replace(b"line 7", b"line 8"))
    assert (done.returncode, done.stdout) == (3, b"")
    done = run("recover", "-", stdin=addition("a", V1) + addition("b", V1))
    assert (done.returncode, done.stdout) == (2, b"") and b"--into" in done.stderr


def test_a_folder_with_a_bad_input_and_a_name_that_a_terminal_would_obey(tmp_path):
    (tmp_path / "saved/page_files").mkdir(parents=True)
    (tmp_path / "saved/page_files/base.css").write_text("a {}")
    (tmp_path / "saved/page.html").write_bytes(blame_html(V1.decode(), BOT))
    (tmp_path / "saved/change").write_bytes(addition("\x1b[2Jx", V2))
    for _ in range(2):
        done = run("recover", "saved", "missing", "--into", "saved/out")
        assert done.returncode == 2 and done.stderr.count(b"\n") == 1 and b"\x1b" not in done.stdout
        assert contents("saved/out") == {PATH: V1, "\x1b[2Jx": V2}
