"""Holds the names that a crawl has found, and refuses a site whose links never end."""

from collections import Counter
from collections.abc import Iterable

from scraper.config import Limits
from scraper.doxygen.noise.hosts import has_extension
from scraper.errors import LimitError, UsageError

# A page is distant if it takes more links than this to get to it. Doxygen's own pages nest more deeply.
_NEAR, _NEAR_IN_DOXYGEN = 3, 8
_MOST_REPEATS = 4
_FAMILY_SAMPLE = 8


class Frontier:
    """The names that are still to be requested, in rounds.

    `distances` has the number of links from the main page to each name. `linked` are the names that a page
    links to, as opposed to guessed ones. `spellings` has the full name of each page whose links lost their
    `.html` or their case.
    """

    def __init__(self, limits: Limits) -> None:
        self.distances = {"": 0}
        self.linked: set[str] = set()
        self.spellings: dict[str, str] = {}
        self._limits = limits
        self._waiting: list[str] = []
        self._families: dict[str, list[str]] = {}
        self._samples: dict[str, list[str]] = {}
        self._distant = 0

    def add(
        self, name: str, distance: int, *, is_linked: bool, is_in_doxygen: bool = False, family: str = ""
    ) -> None:
        """Add a name unless it is known. A `family` of guesses is tried only if a sample of it exists."""
        stem = name.removesuffix(".html")
        if is_linked:
            self.linked.add(name)
        if stem != name:
            self.spellings.setdefault(stem.lower(), name)
            is_known = stem in self.distances or stem.lower() in self.distances
        else:
            is_known = self.spellings.get(name.lower()) in self.distances
        if is_known or name in self.distances:
            return
        self.distances[name] = distance
        (self._families.setdefault(family, []) if family else self._waiting).append(name)
        if name.endswith(("/", "html", ".htm", ".php")) or not has_extension(name):
            self._distant += distance > (_NEAR_IN_DOXYGEN if is_in_doxygen else _NEAR)
        self._check_end(name, distance)

    def next_round(self, found: Iterable[str]) -> list[str]:
        """Return the names to request next, or none at the end. `found` are those that gave a file so far."""
        if not self._waiting:
            present = set(found)
            for family, names in self._families.items():
                sample = self._samples.get(family)
                if sample is None:
                    sample = self._samples[family] = sorted(names)[:: -(-len(names) // _FAMILY_SAMPLE)]
                    self._waiting += sample
                    names[:] = set(names).difference(sample)
                elif not present.isdisjoint(sample):
                    self._waiting += names
                    names.clear()
        names, self._waiting = sorted(self._waiting), []
        return names

    def _check_end(self, name: str, distance: int) -> None:
        if len(self.distances) > self._limits.file_count:
            raise LimitError("the site", "file_count", self._limits.file_count)
        most = self._limits.distant_pages
        repeats = max(Counter(name.split("/")).values()) if name.count("/") > _MOST_REPEATS else 0
        if repeats > _MOST_REPEATS or self._distant > most or distance > max(most // 5, _NEAR_IN_DOXYGEN):
            advice = (
                ""
                if repeats > _MOST_REPEATS
                else "; if the site is really that deep, raise limits.distant_pages"
            )
            raise UsageError(f"its links seem to have no end, and lead on to {name[:200]}{advice}")
