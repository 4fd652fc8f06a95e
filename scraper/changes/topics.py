"""Names for pages and members that stay the same when a site's layout changes."""

from functools import lru_cache

from scraper.doxygen.filenames import main_stem
from scraper.model.links import Link, site_of, stem_of

# A site's folder and a name in it: the same whatever the extension, and with or without CREATE_SUBDIRS.
Topic = tuple[str, str]
# A topic and an anchor on its page, which is empty for the page as a whole.
Place = tuple[Topic, str]


def plain_name(path: str) -> Topic:
    """The file's site, and its name without folders or extension."""
    return site_of(path), stem_of(path)


@lru_cache(maxsize=65536)
def topic(path: str) -> Topic:
    """A class's or a file's page shares its topic with its listing, its member list and its graphs."""
    return site_of(path), main_stem(path)


def place(link: Link) -> Place:
    return topic(link.page), link.anchor
