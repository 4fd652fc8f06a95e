"""A small library that uses most of what Doxygen can write, and the records of a site's pages."""

from pathlib import Path

from scraper.doxygen.parser import read_page
from tests.support.doxygen import build, doxygen_of

SOURCES = Path(__file__).with_name("sources")
VERSIONS = ["1.9.1", "1.9.4", "1.13.2", "1.18.0"]
SETTINGS = {
    **dict.fromkeys(["SOURCE_BROWSER", "INLINE_SOURCES", "REFERENCES_RELATION", "USE_MATHJAX"], "YES"),
    "EXAMPLE_PATH": ".",
    "IMAGE_PATH": ".",
    "FILE_PATTERNS": "*.hpp *.md",
    "JAVADOC_AUTOBRIEF": "YES",
}


def sample_site(once, version, **settings):
    name = "-".join(["sample", version, *(f"{key}={value}" for key, value in settings.items())])
    doxygen = doxygen_of(version)
    return once(name, lambda folder: build(SOURCES, folder, doxygen, **SETTINGS | settings)) / "html"


def pages_of(site):
    """The bytes of each page, by its path."""
    files = sorted(site.rglob("*html"))
    return {file.relative_to(site).as_posix(): file.read_bytes() for file in files if file.is_file()}


def records_of(site):
    """By kind and name."""
    pages = (read_page(path, content) for path, content in pages_of(site).items())
    return {(page.kind, page.name): page for page in pages if page}


def section_named(page, title):
    return next(section for section in page.sections if section.title == title)
