"""Turns the source listings of a site back into source files."""

import posixpath
import re
from collections.abc import Iterable

from scraper.commands.export.unique_names import UniqueNames
from scraper.model.pages import Page

_ROOT = re.compile(r"^(?:[A-Za-z]:)?/+")


def source_files(listings: Iterable[Page]) -> dict[str, bytes]:
    """Return the text of each source listing by the file's path.

    An absolute path loses its drive and root.
    """
    names, files = UniqueNames(), {}
    for page in sorted(listings, key=lambda page: (page.name, page.path)):
        path = posixpath.join(page.site, _ROOT.sub("", page.name))
        if page.listing:
            files[names.take(*posixpath.splitext(path))] = page.listing.text.encode()
    return files
