"""Compares real releases, and checks the reports against Doxygen's XML and against known answers."""

import pytest

from scraper.changes.render import render
from scraper.changes.reports import compare_sites
from scraper.commands.diff.api import diff
from scraper.config.noise import NoiseSettings
from scraper.cxx.spacing import squeezed
from scraper.sites.opener import SiteOpener
from tests.changes.support import checked, differing_files, gist, total
from tests.doxygen.assembly.sites import armnn_truth
from tests.doxygen.assembly.xml_truth import CLASSES, key_of
from tests.support.parameters import parameters_text
from tests.support.tools import run, shared


def between(site, name, old, new):
    """Return the report on two releases of the reference library `name`."""
    return checked(diff(site(name, old), site(name, new)))


def test_armnn_agrees_with_the_xml(site, once):
    report = between(site, "armnn", "23.08", "23.11")
    was, now = (armnn_truth(site, once, release) for release in ("23.08", "23.11"))

    # The XML lacks what no page shows: static functions, anonymous namespaces and what macros declare.
    shown = [change for change in report.changes if "_source." not in (change.page or "")]
    classes = {squeezed(c.name) for c in shown if c.subject == "class"}
    assert classes == {key[0] for key in was.entries.keys() ^ now.entries.keys() if key[1] in CLASSES}
    assert len(classes) == 17

    includes = {(c.change, c.name, c.new or c.old) for c in report.changes if c.subject == "include"}
    old_includes, new_includes = ({row[:2] for row in truth.includes} for truth in (was, now))
    assert includes == {("added", *row) for row in new_includes - old_includes} | {
        ("removed", *row) for row in old_includes - new_includes
    }
    assert len(includes) == 87

    members = [change for change in shown if change.subject == "member"]
    owners = (*classes, *(squeezed(change.name) for change in members if change.members))
    # An explicit instantiation, whose name ends in `>`, declares nothing new.
    old_keys, new_keys = (
        {(key[0], key[3]) for key in truth.entries if key[1] not in CLASSES and key[0][-1] != ">"}
        for truth in (was, now)
    )
    values = [change for change in members if change.rule in ("value-changed", "enum-sentinel-changed")]
    for side, expected in (("old", old_keys - new_keys), ("new", new_keys - old_keys)):
        reported = {
            key_of(c.name, c.kind, "", parameters_text(text, c.name))[::3]
            for c in members
            if c not in values and c.rule != "parameter-renamed" and (text := getattr(c, side))
        }
        assert reported == {key for key in expected if not key[0].startswith(tuple(f"{o}::" for o in owners))}
    assert len(members) == 58
    names = [
        "ARMNN_MINOR_VERSION",
        "LIST_OF_LAYER_TYPE",
        "OPAQUE_DELEGATE_MAJOR_VERSION",
        "armnn::LayerType::LastLayer",
    ]
    assert [change.name for change in values] == names

    assert total(report) == 7248
    assert report.summary.files.unknown < 30
    assert len(render(report, "text").splitlines()) <= 200
    assert len(render(report, "markdown").splitlines()) <= 200


def test_a_patch_release_is_one_page(site):
    report = between(site, "armnn-published", "22.05", "22.05.01")
    assert [change.files for change in report.changes] == [["delegate.xhtml"]]
    assert (report.summary.files.noise, report.unknown) == (6019, [])


def test_a_new_version_stamp_is_nothing(site):
    result = run("diff", site("libfranka", "0.15.3"), site("libfranka", "0.16.1"))
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"nothing really changed\n165 files differ: 165 only in noise" in result.stdout


def test_libfranka_across_a_doxygen_upgrade(site):
    report = between(site, "libfranka", "0.14.1", "0.15.0")
    assert gist(report, "member", "class") == [("class", "added", "ExampleLogger")]
    assert {change.change for change in report.changes if change.subject == "page"} == {"changed"}
    assert "from Doxygen 1.9.1 to 1.9.8" in report.summary.notes[0]
    assert total(report) == differing_files(site("libfranka", "0.14.1"), site("libfranka", "0.15.0"))


def test_tinyxml2_across_a_doxygen_upgrade(site):
    report = between(site, "tinyxml2", "9.0.0", "10.0.0")
    members = [change for change in report.changes if change.subject in ("member", "class")]
    assert sum(change.new == f"{change.old} override" for change in members) == 47
    # The pages of both releases leave this function out.
    assert [(c.name, c.rule) for c in members if c.level != "safe"] == [
        ("tinyxml2::XMLDocument::Identify", "parameter-added")
    ]
    assert [change.name for change in report.changes if change.subject == "page"] == [
        "TinyXML-2",
        "tinyxml2.h",
    ]


@pytest.mark.parametrize(
    "releases",
    [("libfranka", "0.16.1", "0.18.0"), ("tinyxml2", "6.0.0", "7.0.0"), ("tinyxml2", "7.0.0", "10.0.0")],
    ids=str,
)
def test_leaving_out_what_pages_share_changes_no_report(site, monkeypatch, releases):
    name, *versions = releases
    with SiteOpener(NoiseSettings(), jobs=1) as opener:
        old, new = (opener.folder(version, site(name, version)) for version in versions)
        quick = compare_sites(old, new, opener)
        monkeypatch.setattr(
            "scraper.doxygen.parser.shared_parts.without_shared", lambda *pages, **kind: pages
        )
        assert quick.changes and quick == compare_sites(old, new, opener)


def test_armnn_from_xhtml_to_html(site):
    old, new = site("armnn-published", "22.11"), site("armnn", "23.08")
    report = checked(diff(old, new))
    assert "from Doxygen 1.8.13 to 1.8.17" in report.summary.notes[0]
    names = {change.name for change in report.changes if change.subject in ("member", "class")}
    # Each of these is written or listed otherwise by the newer Doxygen, though its source is the same.
    same = {"armnn::SimpleLogger::Get", "armnn::stringUtils::StringTrim", "armnn::ParseException::Exception"}
    assert not names & {*same, "NodeState", "armnn::TosaRefTensorHandle::Map"}
    assert [c.change for c in report.changes if c.name == "armnn::Optimize"] == ["changed", "added", "added"]
    assert "namespacearmnn.html" in report.unknown[0].files
    added, removed = (
        {c.name for c in report.changes if c.subject == "page" and c.change == verb}
        for verb in ("added", "removed")
    )
    assert not added & removed
    assert len(added | removed) < 120


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("dox-timestamp/old", "dox-timestamp/new", []),
        ("dox-node-ids/old", "dox-node-ids/new", [("graph", "added", "node without a link")]),
        ("dox-node-ids/old-built-by-1.9.7", "dox-node-ids/old-built-by-1.13.2", []),
        (
            "dox-anchor/old",
            "dox-anchor/param-renamed",
            [("member", "changed", "only a parameter's name changed")],
        ),
        ("dox-anchor/old", "dox-anchor/old-built-by-1.13.2", []),
        ("dox-page-names/1.9.1", "dox-page-names/1.13.2", [("page", "renamed", None)]),
    ],
)
def test_builds_that_differ_in_one_way(old, new, expected):
    report = diff(*(shared(f"doxygen-cases/{case}/html") for case in (old, new)), jobs=1)
    assert [(change.subject, change.change, change.detail) for change in report.changes] == expected
