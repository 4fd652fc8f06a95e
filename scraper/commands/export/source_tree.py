"""Each source listing as a file at its path."""

import posixpath
import re
from collections.abc import Iterable

from scraper.commands.export.unique_names import UniqueNames
from scraper.model.pages import Listing, Page

_ROOT = re.compile(r"^(?:[A-Za-z]:)?/+")
_LONGEST_GAP = 10_000


def source_files(listings: Iterable[Page]) -> dict[str, bytes]:
    """A path that Doxygen shows from the root of a disk loses that root."""
    names, files = UniqueNames(), {}
    for page in sorted(listings, key=lambda page: (page.name, page.path)):
        path = posixpath.join(page.site, _ROOT.sub("", page.name))
        if page.listing:
            files[names.take(*posixpath.splitext(path))] = _text(page.listing).encode()
    return files


def _text(listing: Listing) -> str:
    """Empty lines stand for the comments that Doxygen dropped, so each line keeps its number."""
    lines: list[str] = []
    for number, line in zip(listing.numbers, listing.lines, strict=True):
        gap = number - 1 - len(lines)
        if gap <= _LONGEST_GAP and not (lines and lines[-1].endswith("\\")):  # It would end a macro.
            lines += [""] * gap
        lines.append(line)
    return "".join(f"{line}\n" for line in lines)
