"""Makes names for files and anchors that differ from one another even where case is ignored."""

from collections import Counter

from scraper.store.paths import folded


class UniqueNames:
    """Hands out names, and keeps each one different from those that it handed out before."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._asked = Counter[str]()

    def take(self, stem: str, ending: str = "") -> str:
        """Return `stem` and `ending` joined, with a number such as `-2` between if that name is taken."""
        wanted = folded(stem + ending)
        while True:
            self._asked[wanted] += 1
            number = self._asked[wanted]
            name = f"{stem}-{number}{ending}" if number > 1 else stem + ending
            if folded(name) not in self._taken:
                self._taken.add(folded(name))
                return name
