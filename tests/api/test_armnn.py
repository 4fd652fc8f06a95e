"""Arm NN's pages against the XML that Doxygen wrote from the same parse."""

import pytest

from tests.api.sites import armnn_truth, read_site, squeezed


@pytest.mark.parametrize("release", ["23.08", "23.11"])
def test_the_rows_are_those_of_the_xml(site, once, release):
    truth = armnn_truth(site, once, release)
    members, includes = read_site(site("armnn", release))
    for kind, least in (("class", 4800), ("namespace", 1100)):
        assert set(truth.found(members, kind)) == set(truth.members[kind])
        assert len(truth.members[kind]) > least
    # The XML also has static and anonymous members of files, which no page shows.
    assert not truth.found(members, "file") - truth.members["file"]
    assert not truth.found(members, "class") - truth.members["class"]
    assert truth.found(members, "namespace") == truth.members["namespace"]
    assert {
        (squeezed(m.name), m.kind) for m in members if m.kind in ("class", "struct", "union")
    } == truth.classes
    assert {(row.file, row.include, row.target) for row in includes} == truth.includes


def test_a_namespace_without_its_page_is_known_from_the_files(site):
    members, _ = read_site(site("armnn-published", "22.11"))
    (compute,) = (member for member in members if member.name == "armnn::Compute")
    assert (compute.page, compute.file) == ("namespacearmnn.xhtml", "include/armnn/BackendId.hpp")
    assert compute.brief.startswith("The Compute enum is now deprecated")
    assert sum(member.scope == "armnn::Compute" for member in members) == 4
