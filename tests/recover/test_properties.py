"""Arbitrary trees and texts, with real git as the judge."""

import os
import random
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scraper.errors import UnreadableError
from scraper.gitobjects import blob_id
from scraper.recover.found import Found
from tests.recover.forms import SAVINGS, blame_html, blame_text, file_text, findings, tree
from tests.support.tools import git, program

NAMES = [
    "a",
    "b",
    "a b",
    "plan b",
    "é",
    "日本",
    'q"',
    "t\tab",
    "back\\slash",
    "#",
    "-x",
    "x ",
    "new\nline",
    "and",
]
LINES = [b"", b" ", b"oak", b"elm\r", b"\rash", b"-- a/x", b"++ b/x", b"@@ -1 +1 @@", b"diff --git a/x b/x"]
LINES += [
    b"\\ No newline at end of file",
    b"\xe9",
    b"\xc2\xa0",
    b"\x0c",
    b"\t",
    b"- ",
    b"\xef\xbb\xbf",
    b"\r\r",
]


def arbitrary_lines(rng, count):
    return [rng.choice(LINES) if rng.random() < 0.4 else b"%d" % rng.randrange(1000) for _ in range(count)]


def arbitrary_file(rng):
    if (kind := rng.random()) < 0.1:
        return "120000", rng.choice(NAMES[:6]).encode()
    if kind < 0.25:
        return "100644", b"\0" + rng.randbytes(rng.choice([1, 60, 3000]))
    content = b"\n".join(arbitrary_lines(rng, rng.choice([0, 1, 3, 40]))) + rng.choice([b"", b"\n"])
    return rng.choice(["100644", "100644", "100755"]), content


def arbitrary_path(rng):
    return "/".join([*rng.choices(NAMES, k=rng.randrange(3)), rng.choice(NAMES) + rng.choice([".txt", ". "])])


def edited(rng, file):
    mode, content = file
    if mode == "120000":
        return arbitrary_file(rng)
    lines = content.split(b"\n")
    for _ in range(rng.randrange(1, 4)):
        at = rng.randrange(len(lines) + 1)
        lines[at : at + rng.randrange(3)] = arbitrary_lines(rng, rng.randrange(3))
    return mode, b"\n".join(lines)


def next_tree(rng, old):
    new = {arbitrary_path(rng): arbitrary_file(rng) for _ in range(3)}
    for path, file in old.items():
        fate = rng.choice(
            ["edit", "edit", "keep", "delete", "move", "move and edit", "copy", "mode", "replace"]
        )
        if fate in ("move", "copy", "move and edit"):
            new[arbitrary_path(rng)] = edited(rng, file) if fate == "move and edit" else file
        if fate in ("edit", "copy", "keep"):
            new[path] = file if fate == "keep" else edited(rng, file)
        if fate in ("mode", "replace"):
            new[path] = ("100755", file[1]) if fate == "mode" else arbitrary_file(rng)
    return new


def lay_out(files, folder):
    for path, (mode, content) in files.items():
        file = Path(folder, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        if mode == "120000":
            file.symlink_to(os.fsdecode(content))
        else:
            file.write_bytes(content)
            file.chmod(int(mode[3:], 8))


def history(rng, length):
    """The trees of a new repository's commits, which are also laid out in `0/`, `1/` and so on."""
    git(".", "init", "-q", "--bare", "repo")
    trees = [{arbitrary_path(rng): arbitrary_file(rng) for _ in range(12)}]
    while len(trees) < length:
        trees.append(next_tree(rng, trees[-1]))
    for number, files in enumerate(trees):
        lay_out(files, str(number))
        git(str(number), "--git-dir=../repo", "--work-tree=.", "add", "-A")
        git(
            str(number), "--git-dir=../repo", "--work-tree=.", "commit", "-qm", "Edit\n\n--- a note\n+++ more"
        )
    return trees


def check(recover, diff, start, goal, **options):
    shutil.rmtree("into", ignore_errors=True)
    result = recover(diff, **options)
    assert not [row for row in result.skipped if row.why in ("unusable", "incomplete")]
    written = tree()
    assert written.items() <= goal.items()
    assert written.keys() >= {path for path, file in goal.items() if start.get(path) != file}


OPTIONS = [
    [],
    ["-U0"],
    ["-C", "--find-copies-harder"],
    ["--no-prefix"],
    ["--color=always", "--no-renames"],
    ["--src-prefix=before/", "--dst-prefix=after/", "-U1"],
    ["--stat", "-p", "-W"],
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RECOVER_SEEDS", 28))))
def test_gits_diff_gives_both_sides(recover, seed):
    old, new = history(random.Random(seed), 2)
    quoting = f"core.quotePath={seed % 2}"
    diff = git("repo", "-c", quoting, "diff", "--binary", *OPTIONS[seed % len(OPTIONS)], "HEAD^", "HEAD")
    check(recover, diff, old, new, base="0")
    check(recover, diff, new, old, base="1", side="old")


@pytest.mark.parametrize("seed", range(int(os.environ.get("RECOVER_SEEDS", 8))))
def test_a_series_of_commits_gives_its_last_and_first_tree(recover, seed):
    first, *_, last = history(random.Random(seed), 4)
    commands = [
        ["format-patch", "--stdout"],
        ["log", "-p", "--binary"],
        ["log", "-p", "--binary", "--reverse"],
    ]
    series = git("repo", *commands[seed % 3], "-3")
    check(recover, series, first, last, base="0")
    check(recover, series, last, first, base="3", side="old")


@pytest.mark.parametrize("seed", range(8))
def test_plain_diff_u_gives_both_sides(recover, seed):
    rng = random.Random(seed)
    paths = [f"{name}/{other}.txt" for name, other in zip(NAMES, reversed(NAMES), strict=True)]
    old = {path: ("100644", b"\n".join([b"first", *arbitrary_lines(rng, 30)])) for path in paths[1:]}
    new = {path: edited(rng, file) for path, file in old.items() if path != paths[1]}
    new[paths[0]] = ("100644", b"added\n")
    lay_out(old, "v1")
    lay_out(new, "v2")
    diff = subprocess.run([program("diff"), "-ruN", "v1", "v2"], capture_output=True).stdout
    check(recover, diff, old, new, base="v1")
    check(recover, diff, new, old, base="v2", side="old")


awkward = st.sampled_from(
    [
        "",
        " ",
        "\t",
        "1",
        "2",
        "3",
        "10",
        "\xa0",
        "é",
        "&amp;",
        "<b>",
        "\x0c",
        "\u2028",
        "\x85",
        "Powered by Gitiles",
    ]
    + [f"Docs Bot0123abc2024-01-01 00:00:00 +0000[diff] [blame]{number}" for number in (1, 2, 3)]
)
lines = st.lists(
    awkward | st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n"), max_size=6), max_size=3
)
texts = st.builds(
    lambda rows, newline, final: newline.join(map("".join, rows)) + newline * final,
    st.lists(lines, min_size=1, max_size=12),
    st.sampled_from(["\n", "\n", "\r\n"]),
    st.booleans(),
)
names = st.sampled_from(["Docs Bot", "Zoë Çelik", "3M Bot", "2", "R2D2", "cafe1234", "日本"])
regions = st.builds(
    lambda first, rest: rest | {1: first}, names, st.dictionaries(st.integers(2, 12), names, max_size=4)
)
savings = st.sampled_from(list(SAVINGS.values()))
thorough = settings(max_examples=int(os.environ.get("RECOVER_EXAMPLES", 250)))


def assert_exact(capture, text):
    [found] = findings(capture)
    assert (found.content, found.proof, found.path) == (text.encode(), "verified", "docs/a file.txt")
    return found


@thorough
@given(texts, regions, savings)
def test_a_blame_page_gives_its_text_and_authors(text, authors, save):
    found = assert_exact(save(blame_html(text, authors)), text)
    count = text.removesuffix("\n").count("\n") + 1
    assert {r.start: r.author for r in found.regions} == {n: a for n, a in authors.items() if n <= count}


@thorough
@given(texts, regions, st.sampled_from(["", "\t", " ", "\n"]), st.booleans(), st.booleans(), savings)
def test_a_copied_blame_page_gives_its_text(text, authors, separator, menu, footer, save):
    assert_exact(save(blame_text(text, authors, separator, menu, footer)), text)


@thorough
@given(
    texts,
    st.sampled_from(["", "\t", " ", "{}", "{}\t", "{} ", "{}\n"]),
    st.booleans(),
    st.booleans(),
    savings,
)
def test_a_copied_file_page_gives_its_text(text, before, menu, footer, save):
    assert_exact(save(file_text(text, before, menu, footer)), text)


def damaged(rng, capture):
    capture = bytearray(capture)
    for _ in range(rng.randrange(1, 4)):
        at, span = rng.randrange(len(capture) + 1), rng.choice([1, 1, 7, 80, len(capture)])
        capture[at : at + span] = rng.choice(
            [b"", rng.randbytes(1), b"\n", b"9", capture[at : at + span] * 2]
        )
    return bytes(capture)


@pytest.mark.slow
def test_a_damaged_page_is_never_proved_wrong():
    rng, text = random.Random(1), "one\n\n3 é\n\tfour\n" * 3
    captures = [
        blame_html(text, {1: "Docs Bot"}),
        blame_text(text, {1: "Docs Bot"}, ""),
        file_text(text, "\t"),
    ]
    proofs = set()
    for _ in range(700):
        with suppress(UnreadableError):
            for found in findings(damaged(rng, rng.choice(list(SAVINGS.values()))(rng.choice(captures)))):
                if isinstance(found, Found):
                    assert found.proof != "verified" or found.content == text.encode()
                    proofs.add(found.proof)
    assert proofs == {"verified", "unverified", "mismatch"}


@pytest.mark.parametrize("options", [[], ["--binary"]])
@pytest.mark.slow
def test_a_damaged_diff_is_never_proved_wrong(recover, options):
    rng = random.Random(2)
    old, new = history(rng, 2)
    diff = git("repo", "diff", *options, "HEAD^", "HEAD")
    true = {blob_id(content) for _, content in [*old.values(), *new.values()]}
    proofs = set()
    for _ in range(150):
        shutil.rmtree("into", ignore_errors=True)
        for file in recover(damaged(rng, diff), base="0").files:
            assert file.proof not in ("verified", "prefix") or file.blob in true
            proofs.add(file.proof)
    assert {"mismatch", "partial"} <= proofs
