"""The datasets of a folder of pages, and the XML to hold them against."""

import subprocess
from pathlib import Path

from scraper.doxygen.assembly import assemble, facts_of
from scraper.doxygen.parser import read_page
from scraper.errors import UnreadableError
from scraper.grouping import grouped
from tests.doxygen.assembly.xml_truth import Truth
from tests.support.tools import shared

LIBRARY = Path(__file__).with_name("library")


def read_facts(folder):
    """Each page's facts, and by path why the others gave none."""
    facts, unreadable = [], {}
    for file in sorted(file for file in folder.rglob("*html") if file.is_file()):
        path = file.relative_to(folder).as_posix()
        try:
            if page := read_page(path, file.read_bytes(), whole=False):
                facts.append(facts_of(page))
        except UnreadableError as error:
            unreadable[path] = str(error)
    return facts, unreadable


def read_site(folder):
    facts, unreadable = read_facts(folder)
    return assemble(grouped(facts, lambda page: page.site).values(), unreadable)


def armnn_truth(site, once, release):
    archive = shared("corpora/armnn-xml.tar.xz")
    xml = once("armnn-xml", lambda folder: subprocess.run(["tar", "xf", archive], cwd=folder, check=True))
    return Truth(xml / "armnn-xml" / release, site("armnn", release))
