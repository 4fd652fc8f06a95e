"""`recover` and `fetch` on the same demo project: each uses what the other made."""

import json

import pytest

from scraper.commands.recover.api import recover_captures
from scraper.errors import UsageError
from tests.recover.forms import contents, diff_of, tree
from tests.support.tools import ROOT, run

CASSETTE = ROOT / "cassettes/demo.warc"


def fetch(*options):
    done = run("fetch", "--project", "demo", "--release", "23.11", "--files-only", "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["releases"][0]


def test_a_cassette_gives_the_release_that_fetch_gives_and_fetch_reuses_it():
    result = recover_captures(CASSETTE, release="23.11", project="demo")
    assert {file.proof for file in result.files} == {"verified"}
    recovered = tree("output/demo/partial/23.11/files")
    assert list(fetch()["routes"]) == ["local"]
    assert recovered == tree("output/demo/23.11/files")


def test_a_diffs_base_is_found_in_a_fetched_release(recover):
    fetch()
    old = contents("output/demo/23.11/files")["index.html"]
    new = old.replace(b"</body>", b"<p>More</p></body>")
    [file] = recover(diff_of(old, new, "latest/index.html"), project="demo").files
    assert (file.proof, contents()) == ("prefix", {"latest/index.html": new})


def test_other_releases_are_not_mixed_into_one():
    with pytest.raises(UsageError, match="none is from 9/"):
        recover_captures(CASSETTE, release="9", project="demo")
