"""Turns the source listings of a site back into source files."""

import posixpath
import re
from collections.abc import Iterable

from scraper.commands.export.unique_names import UniqueNames
from scraper.model.pages import Listing, Page

_ROOT = re.compile(r"^(?:[A-Za-z]:)?/+")
_LONGEST_GAP = 10_000


def source_files(listings: Iterable[Page]) -> dict[str, bytes]:
    """Return the text of each source listing by the file's path.

    An absolute path loses its drive and root.
    """
    names, files = UniqueNames(), {}
    for page in sorted(listings, key=lambda page: (page.name, page.path)):
        path = posixpath.join(page.site, _ROOT.sub("", page.name))
        if page.listing:
            files[names.take(*posixpath.splitext(path))] = _text(page.listing).encode()
    return files


def _text(listing: Listing) -> str:
    """Return a listing's text, with empty lines for the comments that Doxygen dropped.

    This lets each line keep its number.
    """
    lines: list[str] = []
    for number, line in zip(listing.numbers, listing.lines, strict=True):
        gap = number - 1 - len(lines)
        # An empty line after a backslash would end a macro.
        if gap <= _LONGEST_GAP and not (lines and lines[-1].endswith("\\")):
            lines += [""] * gap
        lines.append(line)
    return "".join(f"{line}\n" for line in lines)
