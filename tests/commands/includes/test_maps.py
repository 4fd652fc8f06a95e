"""A map, or a capture of one, as the site."""

import pytest

import scraper
from tests.support.doxygen import built, doxygen_of
from tests.support.tools import program, shared

SAMPLES = {
    "blame-as-text.txt": ("src/armnn/LoadedNetwork.cpp", 208, "LoadedNetwork.hpp"),
    "diff-whole-map.txt": ("src/armnn/Network.hpp", 169, "BroadcastToLayer.hpp"),
    "map-alone.txt": ("src/armnn/layers/MeanLayer.cpp", 167, "ScatterNdLayer.hpp"),
    "map-under-its-path.txt": ("src/armnn/optimizations/OptimizeInverseConversions.hpp", 167, "Graph.hpp"),
}


def files_of(result):
    return {cost.file for cost in result.files}


def demo_map(demo, name="Chain_8hpp__incl.map"):
    return (demo["output"] / "demo/24.02/files" / name).read_text()


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_capture_alone_gives_real_names(tmp_path, sample):
    root, nodes, file = SAMPLES[sample]
    result = scraper.includes(shared(f"samples/{sample}"), output=tmp_path)
    assert {root, file} < files_of(result)
    assert len(result.files) + result.map.unlinked == nodes
    assert (result.edges, result.edges_from, result.files[0].sources) == ([], None, None)
    with pytest.raises(scraper.UsageError, match="has no edges"):
        scraper.includes(shared(f"samples/{sample}"), of=file, output=tmp_path)


def test_a_release_adds_paths_and_edges_and_says_what_it_lacks(tmp_path, demo):
    capture = tmp_path / "capture.txt"
    capture.write_text(demo_map(demo))
    result = scraper.includes(capture, **demo)
    whole = scraper.includes("24.02", of="Chain.hpp", **demo)
    assert (result.map.release, result.map.lacking) == ("24.02", [])
    assert (files_of(result), result.edges, result.outside) == (files_of(whole), whole.edges, whole.outside)

    older = {"project": "demo", "output": tmp_path / "output"}
    scraper.fetch("23.08", jobs=1, **older)
    result = scraper.includes(capture, why=("Chain.hpp", "Block.hpp"), **older)
    assert (result.map.release, result.map.lacking) == ("23.08", ["Delay.hpp"])
    assert result.chain[-1] == "include/brook/Block.hpp"


def test_a_nameless_map_of_includers_is_told_by_the_release(tmp_path, demo):
    capture = tmp_path / "capture.txt"
    capture.write_text(demo_map(demo, "Delay_8hpp__dep__incl.map"))
    assert (
        scraper.includes(capture, **demo).edges
        == scraper.includes("24.02", dependants="Delay.hpp", **demo).edges
    )


def test_a_newer_map_has_edges_of_its_own_and_another_project_adds_nothing(tmp_path, demo):
    program("dot")
    files = {"a.c": '#include "My_b.h"\n', "My_b.h": '#include "Block.hpp"\n', "Block.hpp": ""}
    pages = built(tmp_path, files, doxygen_of("1.13.2"), HAVE_DOT="YES", DOT_CLEANUP="NO")
    result = scraper.includes(pages / "a_8c__incl.map", why=("a.c", "Block.hpp"), **demo)
    assert (result.chain, result.edges_from, result.map.release) == (list(files), "map", None)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a_8h__incl.map", '<map id="a.h" name="a.h">\n<area shape="rect" id="node1"/>\n', "cut short"),
        (
            "saved.txt",
            '<map id="a::B" name="a::B">\n<area shape="rect" id="node1"/>\n</map>\n',
            "no include graph",
        ),
    ],
)
def test_another_map_or_half_of_one_is_refused(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(scraper.UsageError, match=said):
        scraper.includes(tmp_path / name, output=tmp_path)
