"""Works with the paths of a site's pages and the links between them."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from scraper.model.sourcefiles import is_c_family

_SUBFOLDERS = re.compile(r"(?:^|/)d[0-9a-f]/d[0-9a-f]{2}$")
_INNER_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z-]{2,5}$")


class Link(NamedTuple):
    """The target of a link. `page` is a path in `files/`, and `anchor` is empty for the page as a whole."""

    page: str
    anchor: str = ""

    @property
    def address(self) -> str:
        """Return the link as `page#anchor`, or as `page` if it has no anchor."""
        return f"{self.page}#{self.anchor}" if self.anchor else self.page


@lru_cache(maxsize=1 << 12)
def resolve(page: str, href: str) -> Link:
    """Return the page and the anchor that `href` leads to when it stands on `page`."""
    target, _, anchor = href.partition("#")
    if not target:
        return Link(page, anchor)
    if "/" in page or "/" in target:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), target))
    return Link(target, anchor)


def site_of(page: str) -> str:
    """Return the root folder of the Doxygen site that a page belongs to.

    A release can hold several sites in different folders. The subfolders that Doxygen's `CREATE_SUBDIRS`
    makes are part of the site above them. A folder of headers is one site, with all its subfolders.
    """
    return _SUBFOLDERS.sub("", page.rpartition("/")[0]) if "/" in page and not is_c_family(page) else ""


def stem_of(page: str) -> str:
    """Return a file's name without its folders and its extension, which may have two parts: `.en.html`."""
    stem = page.rpartition("/")[2].rpartition(".")[0]
    return _INNER_EXTENSION.sub("", stem) if "." in stem else stem


def way_to_top(path: str) -> str:
    """Return the way from a file up to the top folder of its Doxygen site."""
    site = site_of(path)
    return "../" * path.removeprefix(f"{site}/" if site else "").count("/")
