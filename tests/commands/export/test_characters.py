"""No document for another tool holds a control character of a page's, or one that XML forbids."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

import scraper
from scraper.changes import render as report
from scraper.commands.history import render as history
from scraper.commands.includes import render as includes
from tests.commands.export.folders import contents
from tests.support.doxygen import built
from tests.support.origin import Client, Origin
from tests.support.tools import program

CONTROLS = "\x1b\x07\x7f\x9b\u202e"
NOT_IN_XML = "\ufffe\uffff"


def sources(parameter):
    header = f"""/// Says aODDb.
/// @code
/// say("aODDb");
/// @endcode
/// See <a href="https://docs.example/aODDb">aODDb</a>. {parameter}
void say({parameter} count, const char* text = "aODDb");
"""
    return {"aODDb.h": header, "main.h": '#include "aODDb.h"\n'}


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """Two releases with those characters in a file's name, a declaration, prose, code and a link."""
    folder = tmp_path_factory.mktemp("characters")
    origin = Origin(folder / "origin.git")
    for release, parameter in (("1.0", "int"), ("2.0", "long")):
        site = built(folder / release, sources(parameter), CASE_SENSE_NAMES="YES", PROJECT_NAME="aODDb")
        odd = re.compile("aODDb(?!_8h)")
        pages = {
            page.name: odd.sub(f"a{CONTROLS}{NOT_IN_XML}b", page.read_text()) for page in site.glob("*.html")
        }
        origin.publish(release, {name: text.encode() for name, text in pages.items()})
    client = Client(folder / "user", {"git": str(origin.path)})
    client.call(all_releases=True, jobs=1)
    return client.config


def check(text, forbidden=CONTROLS + NOT_IN_XML):
    assert "x1b" in text
    assert not set(text) & set(forbidden)


def test_markdown_and_llms_txt(config, tmp_path):
    scraper.export("markdown", into=tmp_path, config=config, jobs=1)
    files = contents(tmp_path)
    check(files.pop("llms.txt").decode())
    check("".join(files) + b"".join(files.values()).decode())


def test_a_tag_file(config, tmp_path):
    scraper.export("tags", into=tmp_path / "a.tag", config=config, jobs=1)
    check("".join(ElementTree.parse(tmp_path / "a.tag").getroot().itertext()))


def test_a_source_listing_keeps_the_codes_own_text(config, tmp_path):
    scraper.export("sources", into=tmp_path, config=config, jobs=1)
    assert f'#include "a{CONTROLS}{NOT_IN_XML}b.h"' in (tmp_path / "main.h").read_text()


@pytest.mark.parametrize("format", ["text", "dot", "graphml", "html"])
def test_include_graphs(config, format):
    text = includes.render(scraper.includes("2.0", config=config, jobs=1), format)
    check(text)
    if format == "graphml":
        assert len(ElementTree.fromstring(text).findall(".//{*}edge")) == 1
    if format == "dot":
        subprocess.run([program("dot"), "-Tsvg"], input=text.encode(), capture_output=True, check=True)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_reports_and_histories(config, format):
    forbidden = CONTROLS + NOT_IN_XML
    check(report.render(scraper.diff("1.0", "2.0", config=config, jobs=1), format, full=True), forbidden)
    check(history.render(scraper.history("say", config=config, jobs=1), format, full=True), forbidden)
