"""The name that Doxygen gives a map or page, where the content settles it."""

import html
import re

from scraper.formats.wrappings import decoded

_MAP = re.compile(r'\s*+<map id="([^"]{1,1000}+)"')
_NODE = re.compile(r'<area shape="rect"([^<>]*+)')
_LINK = re.compile(r' href="\$?([^"#]*+)')
_FILE_NAME = re.compile(r"[\w+. -]+\.(?:[chi](?:pp|xx|\+\+)?|cc|hh|inl|inc|tpp|cuh?|cl|mm?)", re.ASCII)
_SOURCE_FILE = re.compile(r"_8(?:c|cc|cpp|cxx|cu|mm?)(?:_source)?\.x?html$")
_ESCAPES = {"_": "__", ".": "_8", " ": "_01", "+": "_09"}
_PAGE = r"([\w./-]{1,300}?)"
_OWN_PAGE = re.compile(rf"initNavTree\('{_PAGE}(\.x?html)'")
# Without a navigation tree, a page gives itself away by the link to its companion.
_COMPANIONS = (
    (re.compile(rf'<a href="{_PAGE}-members(\.x?html)">List of all members'), ""),
    (re.compile(rf'<a href="{_PAGE}_source(\.x?html)">Go to the source code of this file'), ""),
    (re.compile(rf'<a href="{_PAGE}(\.x?html)">Go to the documentation of this file'), "_source"),
    (re.compile(rf'complete list of members for <a class="el" href="{_PAGE}(\.x?html)"'), "-members"),
)


def doxygen_name(content: bytes) -> str | None:
    text = decoded(content)
    if found := _MAP.match(text):
        return _map_name(html.unescape(found[1]).rpartition("/")[2], text)
    for pattern, ending in _COMPANIONS:
        if found := pattern.search(text):
            return found[1].lstrip("./") + ending + found[2]
    # The page about two folders' dependencies has a serial number for a name, and its folder's in the tree.
    found = None if " Relation</h3>" in text else _OWN_PAGE.search(text)
    return found[1] + found[2] if found else None


def _map_name(file_name: str, text: str) -> str | None:
    """Only a file's graphs can be named: a class's map tells neither its kind nor which graph it is."""
    if not _FILE_NAME.fullmatch(file_name):
        return None
    others = [_LINK.search(node) for node in _NODE.findall(text)[1:]]
    links = [link[1] for link in others if link]
    keeping_case = "".join(_ESCAPES.get(letter, letter) for letter in file_name)
    stem = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), keeping_case)
    if stem != keeping_case:
        # CASE_SENSE_NAMES shows in the links, if any of them had a capital to keep or escape.
        if any(link != link.lower() for link in links):
            stem = keeping_case
        elif not any(re.search(r"(?:^|[a-z0-9])_[a-z]", link.removesuffix("_source")) for link in links):
            return None
    # Only an include graph reaches undocumented headers, and nothing includes a source file.
    if len(links) < len(others) or _SOURCE_FILE.search(stem + ".html"):
        return stem + "__incl.map"
    return stem + "__dep__incl.map" if any(map(_SOURCE_FILE.search, links)) else None
