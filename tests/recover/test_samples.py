"""The first user's five captures, and the diffs that break diff readers."""

import base64
import json
import tarfile

import pytest

from scraper.gitobjects import blob_id
from tests.recover.forms import SAVINGS, contents, tree
from tests.support.tools import git, run, shared

ANSWERS = {
    "blame-as-text": (
        "latest/_loaded_network_8cpp__incl.map",
        "92a8c1752b74b758603e421484659e904073c58c",
        "verified",
    ),
    "diff-whole-map": (
        "latest/_network_8hpp__incl.map",
        "9195e021ba3735305279d85528b87c70e5db3d4c",
        "prefix",
    ),
    "diff-part-of-page": ("latest/classarmnn_1_1_graph.html", None, "partial"),
    "map-alone": ("_mean_layer_8cpp__incl.map", "a87b6c8347d4322ab49146b06a2303743734b961", "unverified"),
}
PAGE = "classarmnn_1_1_graph.html"
every_saving = pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)


def sample(name):
    return shared(f"samples/{name}.txt").read_bytes()


@every_saving
@pytest.mark.parametrize("name", ANSWERS)
def test_sample(recover, name, save):
    result = recover(save(sample(name)))
    [file] = result.files
    assert (file.path, file.blob, file.proof) == ANSWERS[name]
    assert file.inferred == (name == "map-alone") and not result.skipped
    [(path, content)] = contents().items()
    assert (path, blob_id(content)) == (file.path, file.blob) or path == f"{file.path}.partial"


@every_saving
def test_map_under_its_path(recover, save):
    path, _, body = sample("map-under-its-path").partition(b"\n\n")
    [file] = recover(save(sample("map-under-its-path"))).files
    assert contents() == {path.decode(): body + b"\n"} and file.proof == "unverified"


@every_saving
def test_blame_regions(recover, save):
    [file] = recover(save(sample("blame-as-text"))).files
    assert [(r.start, r.count, r.commit, r.time) for r in file.regions] == [
        (1, 1, "03c7ff3", "2023-08-22T12:00:04+01:00"),
        (2, 208, "6f92c8e", "2023-11-22T11:41:15+00:00"),
        (210, 1, "03c7ff3", "2023-08-22T12:00:04+01:00"),
    ]


@every_saving
def test_old_side_of_the_whole_map(recover, save):
    [file] = recover(save(sample("diff-whole-map")), side="old").files
    assert (file.blob, file.proof) == ("262038d643b27c2b51226992b3a1f8ab88da31b4", "prefix")


@pytest.mark.parametrize("save", [*SAVINGS.values(), base64.b64encode, base64.encodebytes])
@pytest.mark.parametrize(
    ("side", "at_hand", "blob"), [("new", "23.08", "60d877d"), ("old", "23.11", "6e54a6d")]
)
def test_part_of_a_page_with_the_other_side(recover, tmp_path, corpus, save, side, at_hand, blob):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/any name").write_bytes(git(corpus("armnn"), "show", f"gh-pages:{at_hand}/{PAGE}"))
    [file] = recover(save(sample("diff-part-of-page")), base="base", side=side).files
    assert (file.blob[:7], file.proof) == (blob, "prefix")


def test_part_of_a_page_alone_marks_its_gaps_and_names_the_blob_it_needs(corpus):
    done = run("recover", shared("samples/diff-part-of-page.txt"), "--into", "into", "--json")
    assert done.returncode == 3 and b"needs blob 6e54a6d" in done.stderr
    assert json.loads(done.stdout)["files"][0]["proof"] == "partial"
    true = git(corpus("armnn"), "show", f"gh-pages:23.11/{PAGE}").split(b"\n")
    *lines, last = contents()[f"latest/{PAGE}.partial"].split(b"\n")[:-1]
    done = 0
    for line in lines:
        if line.startswith(b"[... lines "):
            assert int(line.split()[2]) == done + 1
            done = int(line.split()[4])
        else:
            assert line == true[done]
            done += 1
    assert last == b"[... any lines from %d on are not known ...]" % (done + 1)


REFUSED = {
    "binary-no-payload": "not recoverable from this diff",
    "jgit-binary-marker": "not recoverable from this diff",
    "combined-diff": "combined diff",
}
CASES = "quoted-path space-in-name no-prefix crlf latin1-bytes form-feed final-newline-trimmed colour-codes"
CASES += " binary-patch empty-files blank-context-stripped mode-and-symlink"
CASES += " svn-nonexistent"


@pytest.mark.parametrize("name", CASES.split())
@pytest.mark.parametrize(
    ("side", "start", "goal"), [("new", "base", "expected"), ("old", "expected", "base")]
)
def test_diff_case(recover, tmp_path, name, side, start, goal):
    case = shared("diff-cases") / name
    if not case.exists():
        with tarfile.open(f"{case}.tar") as archive:
            archive.extractall(tmp_path / "case", filter="tar")
        case = next((tmp_path / "case").rglob("change.diff")).parent
    result = recover((case / "change.diff").read_bytes(), base=case / start, side=side)
    before = tree(case / start)
    assert tree() == {path: file for path, file in tree(case / goal).items() if before.get(path) != file}
    assert {row.why for row in result.skipped} <= {"absent"}


def test_the_diff_that_a_message_quotes_is_reported_and_not_applied(recover):
    case = shared("diff-cases/diff-in-commit-message")
    result = recover((case / "change.diff").read_bytes(), base=case / "base")
    assert tree() == tree(case / "expected")
    assert [(row.path, row.why) for row in result.skipped] == [("timer.cfg", "absent")]


@pytest.mark.parametrize("name", REFUSED)
def test_diff_case_that_holds_no_answer(recover, name):
    case = shared("diff-cases") / name
    result = recover((case / "change.diff").read_bytes(), base=case / "base")
    [row] = result.skipped
    assert row.why == "incomplete" and REFUSED[name] in row.note
    assert not result.files and not tree()
