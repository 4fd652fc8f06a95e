"""Works out from its content which file name Doxygen gave a page or an image map."""

import re

from scraper.doxygen.filenames import mangled
from scraper.doxygen.parser.tree import Node, attribute, parse
from scraper.errors import UnreadableError

_FILE_NAME = re.compile(r"[\w+. -]+\.(?:[chi](?:pp|xx|\+\+)?|cc|hh|inl|inc|tpp|cuh?|cl|mm?)", re.ASCII)
_TRANSLATION_UNIT = re.compile(r"_8(?:c|cc|cpp|cxx|cu|mm?)(?:_source)?\.x?html$")
_OWN_PAGE = re.compile(r"initNavTree\('([\w./-]{1,300}?\.x?html)'")
_PAGE = re.compile(r"[./]*+([\w./-]{1,300}?)(-members|_source|)(\.x?html)")
# Without a navigation tree, a page's name follows from its link to a related page. Each row has the link's
# selector, the words in or before the link, and the endings of the related page's name and of the page's own.
_COMPANIONS = (
    ("div.summary > a", "List of all members", "-members", ""),
    ("div.contents > p > a", "Go to the source code of this file", "_source", ""),
    ("div.contents > a", "Go to the documentation of this file", "", "_source"),
    ("div.contents > p > a.el", "This is the complete list of members for", "", "-members"),
)


def inferred_name(content: bytes) -> str | None:
    """Return the file name that Doxygen gave this page or image map, or None if the content does not tell."""
    try:
        root = parse(content)
    except UnreadableError:
        return None
    if content.lstrip().startswith(b"<map "):
        return _map_name(attribute(root.css_first("map"), "id").rpartition("/")[2], root)
    for selector, words, their_ending, own_ending in _COMPANIONS:
        for link in root.css(selector):
            sentence = link.prev if link.attributes.get("class") and link.prev else link
            name = _PAGE.fullmatch(attribute(link, "href"))
            if name and name[2] == their_ending and sentence.text().startswith(words):
                return name[1] + own_ending + name[3]
    # The page on two folders' dependencies has a serial number, but its navigation tree names another page.
    if root.css_first("table.dirtab"):
        return None
    own = _OWN_PAGE.search("".join(script.text() for script in root.css("script")))
    return own[1] if own else None


def _map_name(file_name: str, root: Node) -> str | None:
    """Return the name of the image map of a source file's include graph, or None.

    A class's map can't be named, since it tells neither the kind of class nor the kind of graph.
    """
    if not _FILE_NAME.fullmatch(file_name):
        return None
    others = [attribute(area, "href") for area in root.css('area[shape="rect"]')[1:]]
    links = [href.removeprefix("$").partition("#")[0] for href in others if href]
    stem, keeping_case = mangled(file_name, keep_case=False), mangled(file_name, keep_case=True)
    if stem != keeping_case:
        # CASE_SENSE_NAMES shows in the links, if any of them had a capital to keep or escape.
        if any(link != link.lower() for link in links):
            stem = keeping_case
        elif not any(re.search(r"(?:^|[a-z0-9])_[a-z]", link.removesuffix("_source")) for link in links):
            return None
    # Only an include graph reaches undocumented headers, and nothing includes a source file.
    if len(links) < len(others) or _TRANSLATION_UNIT.search(stem + ".html"):
        return stem + "__incl.map"
    return stem + "__dep__incl.map" if any(map(_TRANSLATION_UNIT.search, links)) else None
