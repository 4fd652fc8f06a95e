"""Gives pages and members names that stay the same when a site's layout changes."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from scraper.doxygen.filenames import main_stem
from scraper.model.links import Link, site_of, stem_of

# A topic is a site's folder and the name of a page in it. It does not depend on the page's extension, or on
# CREATE_SUBDIRS.
Topic = tuple[str, str]
# A place is a topic and an anchor on its page. The anchor is empty for the page itself.
Place = tuple[Topic, str]


def plain_name(path: str) -> Topic:
    """Return the folder of a file's site, and the file's name without folders or extension."""
    return site_of(path), stem_of(path)


@lru_cache(maxsize=65536)
def topic(path: str) -> Topic:
    """Return a key that a page shares with its source listing, its member list and its graphs.

    The key is the folder of the site, and the main page's file name without its extension.
    """
    return site_of(path), main_stem(path)


def place(link: Link) -> Place:
    """Return a key for the page that a link leads to, the same in any site layout, and the anchor."""
    return topic(link.page), link.anchor


def folders_above(path: str) -> Iterable[str]:
    """Return the paths of the folders that hold a file, the outermost first."""
    return accumulate(path.split("/")[:-1], "{}/{}".format)
