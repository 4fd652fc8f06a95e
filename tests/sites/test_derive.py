"""`Deriver`: the same bytes by any road."""

import hashlib
import random
import shutil
from concurrent.futures import ProcessPoolExecutor

import pytest

from scraper.config.noise import NoisePattern, NoiseSettings
from scraper.sites.derive.deriver import Deriver
from scraper.sites.derive.tasks import EarlierRun
from scraper.sites.derive.workers import InlineExecutor
from tests.doxygen.noise.builds import rebuild
from tests.doxygen.noise.conftest import contents, derive, rows, write

PAGE = b"<!-- end header part -->%b"
MAP = (
    b'<map id="a" name="a">\n<area shape="rect" id="node1" href="$a.html" alt="" coords="1,2,3,4"/>\n</map>\n'
)
MD5 = b"0123456789abcdef" * 2


def made(folder):
    return {
        f"{name}/{path}": text
        for name in ("normalized", "data")
        for path, text in contents(folder / name).items()
    }


def test_any_order_and_any_executor_give_the_same(built, tmp_path):
    def shuffled(paths):
        return sorted(paths, key=lambda path: random.Random(path).random())

    with ProcessPoolExecutor(2) as pool:
        result = derive(built() / "html", tmp_path, order=shuffled, executor=pool)
    assert contents(tmp_path) == made(built())
    assert result.checksums == {
        path: hashlib.sha256(text).hexdigest() for path, text in made(built()).items()
    }


def test_every_raw_file_is_accounted_for(built):
    raw, normalized = (contents(built() / name) for name in ("html", "normalized"))
    places = {path: path for path in raw} | {
        row["path"]: row["normalized"] for row in rows(built() / "data/sources.jsonl")
    }
    assert places.keys() == raw.keys()
    drawings = [place.replace(".dot", ".svg") for place in normalized if place.endswith(".dot")]
    scripts = ["draw_graph.js", "navtreedata.js", "search/searchdata.js"]
    assert sorted([*filter(None, places.values()), *drawings, *scripts]) == sorted(normalized)
    graphs = [row["path"] for row in rows(built() / "data/graphs.jsonl")]
    assert graphs == sorted(graphs)
    assert set(graphs) <= normalized.keys()


def flip_bytes(path):
    path.write_bytes(bytes(byte ^ (at % 997 == 0) for at, byte in enumerate(path.read_bytes())))


def replace_by_link(path):
    path.rename(path.with_suffix(".moved"))
    path.symlink_to(path.with_suffix(".moved"))


ZONE = "old/normalized/structgeo_1_1Zone.html"
DAMAGE = {
    "none": lambda folder: None,
    "file": lambda folder: flip_bytes(folder / ZONE),
    "link": lambda folder: replace_by_link(folder / ZONE),
    "no release": lambda folder: shutil.rmtree(folder / "old"),
    "cache": lambda folder: flip_bytes(folder / "cache"),
    "short cache": lambda folder: (folder / "cache").write_bytes((folder / "cache").read_bytes()[:999]),
    "no cache": lambda folder: (folder / "cache").unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_an_update_reuses_only_what_is_intact(built, tmp_path, damage):
    files = shutil.copytree(built() / "html", tmp_path / "files")
    derive(files, tmp_path / "old", cache=tmp_path / "cache")
    before = made(tmp_path / "old")
    DAMAGE[damage](tmp_path)
    # Renumbered graphs and a renumbered enum, among files that stay as they were.
    other = contents(built(make=rebuild) / "html")
    write(
        files,
        {path: text for path, text in other.items() if path.startswith(("inherit", "classgeo_1_1Shape"))},
    )
    (files / "todo.html").unlink()
    updated = derive(files, tmp_path / "new", earlier=EarlierRun(tmp_path / "old", tmp_path / "cache", True))
    assert updated == derive(files, tmp_path / "fresh")
    assert contents(tmp_path / "new") == contents(tmp_path / "fresh")
    zone = tmp_path / ZONE.replace("old", "new", 1)
    assert not zone.is_symlink()
    if damage != "cache":
        assert zone.stat().st_nlink == (2 if damage == "none" else 1)
    if damage == "none":
        assert made(tmp_path / "old") == before


def test_a_cache_from_other_settings_is_not_used(built, tmp_path):
    derive(built() / "html", tmp_path / "old", NoiseSettings(("project-version",)), cache=tmp_path / "cache")
    derive(built() / "html", tmp_path / "new", earlier=EarlierRun(tmp_path / "old", tmp_path / "cache", True))
    assert contents(tmp_path / "new") == made(built())


def test_giving_up_leaves_no_working_file(tmp_path):
    Deriver(tmp_path, tmp_path, NoiseSettings(), InlineExecutor(), cache=tmp_path / "cache").close()
    assert list(tmp_path.iterdir()) == []


def test_a_site_that_is_not_doxygens_gets_nothing(built, tmp_path):
    own = {"index.html": b"<p>Not by Doxygen.</p>", "a.js.map": b"{}", "a.md5": MD5}
    own["flow.svg"] = (built() / "html/graph_legend.svg").read_bytes()
    result = derive(write(tmp_path / "files", own), tmp_path, cache=tmp_path / "cache")
    assert (result.checksums, result.failures) == ({}, {})
    assert [path.name for path in tmp_path.iterdir()] == ["files"]


def test_one_map_is_a_doxygen_site_whose_edges_are_unknown(tmp_path):
    derive(write(tmp_path / "files", {"a__incl.map": MAP}), tmp_path)
    node = {"id": "a.html", "label": None, "href": "a.html", "name": None}
    expected = {"path": "a__incl.map", "kind": "includes", "root": "a", "nodes": [node], "edges": None}
    (row,) = rows(tmp_path / "data/graphs.jsonl")
    assert row.pop("disagreement").startswith("the site has")
    assert row == expected | {"edges_from": None}


def test_namesakes_and_unreadable_files_pass_through(tmp_path):
    kept = {
        "index.html": PAGE % b"",
        "release.tar.md5": MD5,
        "b__incl.md5": b"not a checksum",
        "b__incl.map": MAP[:30],
        "b__incl.png": b"all that is left of the graph",
        "search/help_1.html": b"<p>How to search</p>",
        "data.js": b'var points =\n[\n    [ "a", 1 ]\n];',
        "large.bin": bytes(17 << 20),
    }
    result = derive(write(tmp_path / "files", kept), tmp_path)
    assert contents(tmp_path / "normalized") == kept
    assert list(result.failures) == ["b__incl.map"]
    assert [row["failure"] for row in rows(tmp_path / "data/sources.jsonl")] == list(result.failures.values())


def test_a_sites_own_dot_file_or_folder_gives_way(built, tmp_path):
    svg = (built() / "html/shape_8cpp__incl.svg").read_bytes()
    files = {
        "flow.svg": svg,
        "flow.dot": b"1",
        "flow.gv": b"2",
        "a__incl.svg": svg,
        "a__incl.dot/x.html": PAGE % b"",
    }
    derive(write(tmp_path / "files", files), tmp_path)
    normalized = contents(tmp_path / "normalized")
    assert normalized.keys() == {"flow.dot", "flow-2.gv", "flow.gv", "a__incl.dot", "a__incl.gv/x.html"}
    assert (normalized["flow-2.gv"], normalized["flow.gv"]) == (b"1", b"2")


def test_formulas_are_named_after_their_pictures(tmp_path):
    def site(first):
        images = b"".join(b'<img class="formulaInl" src="../form_%d.png"/>' % (first + n) for n in range(3))
        pictures = {f"form_{first + n}.png": picture for n, picture in enumerate([b"x", b"y", b"x"])}
        files = {"d/a.html": PAGE % images, f"form_{first}_dark.png": b"dark"} | pictures
        derive(write(tmp_path / f"{first}/files", files), tmp_path / f"{first}")
        return contents(tmp_path / f"{first}/normalized")

    normalized = site(0)
    assert normalized == site(8)
    assert len(normalized) == 5
    assert all(name.encode() in normalized["d/a.html"] for name, text in normalized.items() if len(text) == 1)


def test_a_users_pattern_reaches_any_file_that_it_names(tmp_path):
    files = write(
        tmp_path / "files", {"a.html": PAGE % b"build 7", "v/b.js": b"build 7", "c.css": b"build 7"}
    )
    derive(
        files, tmp_path, NoiseSettings(patterns=(NoisePattern("build", r"(build) \d+", r"\1", ("*.js",)),))
    )
    assert contents(tmp_path / "normalized") == contents(files) | {"v/b.js": b"build"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: NoiseSettings(("line-number",)), "did you mean 'line-numbers'"),
        (lambda: NoiseSettings(("zzz",)), "known are: project-version"),
        (lambda: NoisePattern("mine", "("), "'mine' is not valid"),
        (lambda: NoisePattern("mine", "a", r"\1"), "'mine' is not valid"),
    ],
)
def test_wrong_settings_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_base_behind_an_alias_keeps_its_const(tmp_path):
    code = b"template<class T> struct Base {}; template<class T> using B = Base<const T>; struct D:B<int>{};"
    derive(write(tmp_path / "files", {"a.hpp": code}), tmp_path)
    (derived,) = (row for row in rows(tmp_path / "data/members.jsonl") if row["name"] == "D")
    assert [base["name"] for base in derived["bases"]] == ["Base< const int >"]
