"""Works out the files of a Doxygen site that no link names, such as its search data and its maps."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from scraper.doxygen.graphs.kinds import graph_kind
from scraper.doxygen.marks import is_doxygen_page
from scraper.formats.web_links import links_in
from scraper.model.links import resolve, site_of, stem_of

MAIN_PAGES = ("index.html", "index.xhtml", "index.htm")

# A layout may hide the links to these pages.
_INDEXES = (
    "annotated bug classes concepts deprecated doxygen_crawl examples files functions globals graph_legend "
    "hierarchy inherits modules namespacemembers namespaces pages todo topics"
)
_NAME_IN_SCRIPT = re.compile(r"""["']((?:\.\./)*+\w[\w./+~%-]*?\.(?:x?html?|js|css|png|svg))(?=[#"'])""")
_BRANCH = re.compile(r"""^ *+\[ ".*", (?:"[^"]*+"|null), "([\w./+~-]++)" \],?\r?$""", re.MULTILINE)
_LIST = r"var {}\s*+=\s*+[\[{{](.*?)\n[\]}}];"
_NUMBERED_TEXT = re.compile(r'(\d++): "(.*)"')
_LIBRARIES = ("jquery", "mathjax")


class Guess(NamedTuple):
    """The path of a file that a site may have. A site has either most of a `family` of guesses, or none."""

    path: str
    family: str = ""


def may_have_links(path: str) -> bool:
    """Tell whether a file that is no page may lead to others."""
    return path.endswith((".js", ".css", ".svg", ".xml"))


def guesses_for(path: str, content: bytes) -> Iterator[Guess]:
    """Yield the files that one file of a site suggests without linking to them."""
    folder, name = posixpath.split(path)
    stem, _, ending = path.rpartition(".")
    if name in MAIN_PAGES and not folder:
        yield Guess("sitemap.xml")
    if name in MAIN_PAGES and is_doxygen_page(content):
        yield from (Guess(posixpath.join(folder, f"{index}.{ending}")) for index in _INDEXES.split())
    elif name == "doxygen.css":  # Its variables name the pictures of the search box's own style sheet.
        icons = (link for link in links_in(path, content)[1] if link.startswith(("mag", "close")))
        yield from (Guess(posixpath.join(folder, "search", icon)) for icon in icons)
    elif ending == "js" and not name.lower().startswith(_LIBRARIES):
        yield from _in_script(path, content.decode(errors="replace"))
    elif ending in ("png", "svg", "gif", "jpg") and (
        graph_kind(path) != "other" or name.startswith(("dot_", "inline_dotgraph", "group__"))
    ):
        yield Guess(f"{stem}.map", "maps")


def _in_script(path: str, script: str) -> Iterator[Guess]:
    # A branch of the tree view may lie in a subfolder, but its links start at the root.
    folder = site_of(path) if script.startswith("var ") else posixpath.dirname(path)
    names = [*_NAME_IN_SCRIPT.findall(script), *(f"{branch}.js" for branch in _BRANCH.findall(script))]
    names += (f"navtreeindex{number}.js" for number in range(_listed("NAVTREEINDEX", script).count('"') // 2))
    for name in dict.fromkeys(names):
        yield Guess(posixpath.normpath(posixpath.join(folder, unquote(name))))
    sections = dict(_NUMBERED_TEXT.findall(_listed("indexSectionNames", script)))
    for number, letters in _NUMBERED_TEXT.findall(_listed("indexSectionsWithContent", script)):
        for family, codes in _search_codes(path, letters).items() if number in sections else ():
            for stem in (posixpath.join(folder, f"{sections[number]}_{code:x}") for code in codes):
                yield from (Guess(f"{stem}.{ending}", f"{family} {ending}") for ending in ("js", "html"))
    if sections:
        yield Guess(posixpath.join(folder, "nomatches.html"))


def _listed(variable: str, script: str) -> str:
    found = re.search(_LIST.format(variable), script, re.DOTALL) if variable in script else None
    return found[1] if found else ""


def _search_codes(path: str, letters: str) -> dict[str, list[int]]:
    """Return the numbers in the names of one section's search files, for each way that Doxygen may count.

    Early versions of 1.8 use each letter's code, and the first of them list the letters as a row of bits.
    """
    if len(letters) > 127 and set(letters) <= {"0", "1"}:
        return {"search by code": [code for code, bit in enumerate(letters) if bit == "1"]}
    ways = {"search": list(range(len(letters)))}
    return ways if stem_of(path) == "searchdata" else ways | {"search by code": list(map(ord, letters))}


def reachable(paths: Collection[str], read: Callable[[str], bytes]) -> set[str]:
    """Return those of a site's files that a crawl from its main page would find. `read` gives a file."""
    found = [path for path in MAIN_PAGES if path in paths][:1]
    seen = set(found)
    for path in found:
        content = read(path) if may_have_links(path) or path.endswith(("html", ".htm", ".php")) else b""
        links = (resolve(path, unquote(link.partition("?")[0])).page for link in links_in(path, content)[1])
        targets = [*links, *(guess.path for guess in guesses_for(path, content))]
        # A picture that is missing may still have its map.
        targets += [guess.path for dead in targets if dead not in paths for guess in guesses_for(dead, b"")]
        for target in targets:
            for name in (target, posixpath.normpath(f"{target}/{MAIN_PAGES[0]}")):
                if name in paths and name not in seen:
                    seen.add(name)
                    found.append(name)
    return seen
