"""Looks up the recorded changes by the page, member or file that they are about.

One edit shows in many files: a new member is also in the indexes, and on the pages of derived classes. So the
edits are recorded first, each under the pages and anchors that it is about. What still differs after that is
called a leftover, and one rule deals with all of them (`Draft.attribute_by_links`): a leftover belongs to the
changes that it links to, and if there are none it is listed as a change of its own.
"""

from collections import defaultdict
from collections.abc import Iterable

from scraper.changes.records import Change
from scraper.changes.topics import Place

# What a link leads to. This is a place, or, for text that has no link, the name of a member or the path
# of a source file.
Target = Place | str

# A place's anchor is normally a member's, or is empty for the page's own text. It can also be a kind of
# graph, such as "includes", for the facts that this kind draws about the page, or one of these three.
WHOLE_PAGE = "(whole page)"  # The page was added, removed or renamed.
DIAGRAMS = "(diagrams)"  # The change shows in one of the page's graphs.
LISTING = "(listing)"  # The text of the page's source file changed.
# The header and the footer, which all pages share.
FRAME = "(header and footer)"


def without_page_text(places: Iterable[Place]) -> set[Place]:
    """Return these link targets, with the mark `WHOLE_PAGE` in place of each empty anchor.

    This is for links that came or went. The mark finds the changes that added, removed or renamed the page.
    Those can explain such a link, but an edit of the page's own text can't.
    """
    return {(page, anchor or WHOLE_PAGE) for page, anchor in places}


def hierarchy_diagrams(site: str) -> list[Place]:
    """Return the `ChangeIndex` keys for the diagrams on the class hierarchy pages of a site's folder."""
    return [((site, page), DIAGRAMS) for page in ("hierarchy", "inherits")]


class ChangeIndex:
    """The changes recorded so far, by the page, anchor, member name or file that each is about."""

    def __init__(self) -> None:
        self._changes: dict[Target, list[Change]] = defaultdict(list)

    def add(self, change: Change, targets: Iterable[Target]) -> None:
        for target in targets:
            self._changes[target].append(change)

    def at(self, target: Target) -> list[Change]:
        """Return the changes that were recorded under exactly this page and anchor, member name or file."""
        return self._changes.get(target, [])

    def find(self, targets: Iterable[Target]) -> list[Change]:
        """Return the recorded changes about these pages and anchors, member names or files, each once.

        If a page and anchor has no change, the changes that added, removed or renamed the page are used
        instead.
        """
        found: dict[int, Change] = {}
        for target in targets:
            changes = self.at(target)
            if not changes and not isinstance(target, str):
                changes = self.at((target[0], WHOLE_PAGE))
            for change in changes:
                found[id(change)] = change
        return list(found.values())
