"""The datasets of real libraries against Doxygen's XML. `make accuracy` runs all, and prints the figures."""

import os

import pytest

from tests.doxygen.assembly.judge import Score, scores
from tests.doxygen.assembly.sites import armnn_truth, read_site
from tests.doxygen.assembly.xml_truth import Truth
from tests.support.doxygen import library_site

LIBRARIES = [
    *("libarmnn-dev", "libfmt-dev", "libgit2-dev", "libjsoncpp-dev", "libleveldb-dev", "libpugixml-dev"),
    *("libre2-dev", "libtclap-dev", "libtinyxml2-dev", "libuv1-dev", "libyaml-cpp-dev", "libyaml-dev"),
    "rapidjson-dev",
]
IS_FULL = bool(os.environ.get("ALL_LIBRARIES"))
SHARES = {
    "1.9.1": ["libjsoncpp-dev", "libyaml-dev"],
    "1.9.4": ["libarmnn-dev"],
    "1.13.2": ["libyaml-cpp-dev", "libpugixml-dev"],
    "1.18.0": ["libfmt-dev"],
}


def check(label, results):
    """Each aspect's scores are added up. A description may hold more words than the XML."""
    for aspect in results[0]:
        total = sum((result[aspect] for result in results), Score())
        if total.agreed or total.missed or total.extra:
            figures = f"precision {total.precision:.2%}, recall {total.recall:.2%}"
            print(f"\n{label} {aspect}: {total.agreed} agree, {total.set_aside} set aside, {figures}", end="")
            assert total.precision >= 0.99, total.extra
            assert total.recall >= 0.99, total.missed


def judged(truth, html):
    datasets = read_site(html)
    assert {(row.file, row.include, row.target) for row in datasets.drawn_includes} == truth.includes
    assert {row[:2] for row in truth.includes} <= {(row.file, row.include) for row in datasets.includes}
    return scores(truth, datasets, html)


@pytest.mark.parametrize("version", SHARES)
def test_debian_libraries(version):
    sites = [library_site(package, version) for package in (LIBRARIES if IS_FULL else SHARES[version])]
    results = [judged(Truth(html.with_name("xml"), html), html) for html in sites]
    assert all(result["members"].agreed > 200 for result in results)
    check(f"Doxygen {version}", results)


@pytest.mark.parametrize("release", ["23.08", "23.11"] if IS_FULL else ["23.11"])
def test_armnn(site, once, release):
    result = judged(armnn_truth(site, once, release), site("armnn", release))
    assert result["members"].agreed > 7000
    assert result["deprecation"].agreed > 40
    check(f"Arm NN {release}", [result])
