"""`includes`, `graphs.jsonl` and `history` on seven releases of Arm NN. It takes minutes: `make armnn`."""

from itertools import pairwise

import pytest

import scraper
from tests.commands.history.support import differences_from_diff
from tests.commands.includes.libraries import include_graphs, named
from tests.support.origin import Client
from tests.support.tools import shared

RELEASES = ["22.05", "22.05.01", "22.08", "22.11", "23.08", "23.11", "24.02"]


@pytest.fixture(scope="module")
def armnn(once, corpus):
    """The options that find the releases."""

    def fetch(folder):
        sources = [{"git": str(corpus(name))} for name in ("armnn", "armnn-published")]
        scraper.fetch(all_releases=True, config=Client(folder, *sources).config)

    return {"config": once("armnn-releases", fetch) / "config.yaml"}


@pytest.mark.parametrize("release", RELEASES[-3:])
def test_without_its_svg_a_map_gets_the_same_names_and_edges(armnn, release, opened, without_svgs):
    fetched = scraper.open_release(release, **armnn)
    drawn = {
        stem: graph for stem, graph in include_graphs(fetched.graphs()).items() if graph.edges_from == "svg"
    }
    mapped = include_graphs(opened(without_svgs(fetched.folder / "files")).graphs)
    differing = {
        stem: mapped[stem].disagreement for stem in drawn if named(mapped[stem]) != named(drawn[stem])
    }
    said = {stem: graph.disagreement for stem, graph in mapped.items() if graph.disagreement}
    print(f"\n{release}: {len(mapped)} maps, {len(drawn)} with an SVG; not completed: {said}")
    # Two headers are named armnn_delegate.hpp, and Doxygen's pages leave an include of it unlinked.
    assert differing == said
    assert all("armnn_external_delegate.cpp" in reason for reason in said.values())


def test_includes(armnn):
    result = scraper.includes("24.02", **armnn)
    assert {cost.file: cost.sources for cost in result.files}["include/armnn/Types.hpp"] == 471
    assert result.cycles == [["include/armnnUtils/TensorUtils.hpp"]]
    chain = scraper.includes("24.02", why=("MeanLayer.cpp", "JsonUtils.hpp"), **armnn).chain
    assert (chain[0], chain[-1]) == ("src/armnn/layers/MeanLayer.cpp", "src/armnn/JsonUtils.hpp")
    assert set(pairwise(chain)) <= {
        (row.file, row.target) for row in scraper.open_release(**armnn).includes()
    }


@pytest.mark.parametrize(
    ("sample", "release", "lacking"),
    [
        ("blame-as-text.txt", "23.11", []),
        ("diff-whole-map.txt", "23.11", []),
        ("map-alone.txt", "24.02", ["ScatterNdLayer.hpp"]),
        ("map-under-its-path.txt", "24.02", ["ScatterNdLayer.hpp"]),
    ],
)
def test_a_capture_finds_its_release(armnn, sample, release, lacking):
    result = scraper.includes(shared(f"samples/{sample}"), **armnn)
    assert (result.map.release, result.map.lacking) == (release, lacking)
    assert len(result.outside) == result.map.unlinked


def test_diff_puts_graphs_down_to_includes_and_the_farthest_first(armnn):
    report = scraper.diff("23.11", "24.02", **armnn)
    print(f"\n23.11 to 24.02: {report.summary.files}")
    assert report.summary.files.unknown <= 30
    includes = [change for change in report.changes if change.subject == "include"]
    assert [change.reach for change in includes] == sorted(
        (change.reach for change in includes), reverse=True
    )
    (cmath,) = (c for c in includes if (c.name, c.new) == ("include/armnn/Utils.hpp", "cmath"))
    assert cmath.reach == 406
    # The new edge shows in the SVG where there is one, and else in the edges that the map is given.
    assert {"_mean_layer_8cpp__incl.svg", "_abs_layer_8cpp__incl.map"} <= set(cmath.files)


def test_histories(armnn):
    def of(name):
        return scraper.history(name, **armnn).symbols

    (printing,) = of("armnn::Graph::Print")
    assert [(event.release, event.change) for event in printing.events] == [("23.11", "changed")]
    assert of("GpuFsaBackend")[0].since == "24.02"
    (addition,) = of("INetwork::AddAdditionLayer")
    assert (addition.deprecated, addition.advice) == ("23.08", "Use AddElementwiseBinaryLayer instead")
    assert [overload.removed for overload in of("INetwork::AddConvolution2dLayer")] == ["22.11"] * 3 + [None]
    of_namespace = [timeline for timeline in of("*") if timeline.page.startswith("namespacearmnn.")]
    assert len(of_namespace) > 900
    # The namespace's page is lost in 22.x, and the listings still tell when its members came and went.
    events = [event for timeline in of_namespace for event in timeline.events if event.release <= "23.08"]
    assert {event.release for event in events if event.change == "added"} == {"22.08", "22.11", "23.08"}
    assert [event for event in events if event.after] == []


@pytest.mark.parametrize(("old", "new"), list(pairwise(RELEASES)))
def test_the_events_are_those_of_diff(armnn, old, new):
    assert differences_from_diff(scraper.history("*", **armnn), scraper.diff(old, new, **armnn)) == ({}, {})
