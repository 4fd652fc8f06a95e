"""The changes found so far, by what they are about, so that other differences can be put down to them."""

from collections import defaultdict
from collections.abc import Iterable

from scraper.changes.records import Change
from scraper.changes.topics import Place, Topic

ByTopic = dict[Topic, list[Change]]


class Causes:
    def __init__(self) -> None:
        # Any change of one member: by where it is documented, and by its unqualified name.
        self.at: dict[Place, list[Change]] = defaultdict(list)
        self.named: dict[str, list[Change]] = defaultdict(list)
        # The page, or the class that it documents, was added, removed or renamed.
        self.whole: ByTopic = defaultdict(list)
        # The page's own description, declaration or listing changed.
        self.described: ByTopic = defaultdict(list)
        # A class gained or lost bases: under that class, and under those bases and theirs.
        self.inheritance: ByTopic = defaultdict(list)
        self.fields: ByTopic = defaultdict(list)
        self.includes_from: ByTopic = defaultdict(list)
        self.includes_of: ByTopic = defaultdict(list)
        # What changed one of the page's graphs.
        self.drawn: ByTopic = defaultdict(list)
        self.frame: list[Change] = []
        # The listing of a source file changed, by the file's path.
        self.listings: dict[str | None, list[Change]] = defaultdict(list)

    def of_link(self, target: Place) -> list[Change]:
        """The changes for which a link to the target may have come or gone."""
        return self.at.get(target) or self.whole.get(target[0]) or []

    def of_brief(self, target: Place) -> list[Change]:
        """The changes that may have given the target another brief description."""
        return self.at.get(target) or self.described.get(target[0]) or []


def under(topics: Iterable[Topic], *tables: ByTopic) -> list[Change]:
    """All that these tables have under these topics."""
    return [change for table in tables for about in sorted(table.keys() & topics) for change in table[about]]
