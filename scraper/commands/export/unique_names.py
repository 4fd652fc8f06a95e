"""Names for files and anchors that differ from one another, also where case does not count."""

import unicodedata
from collections import Counter


class UniqueNames:
    """The first to ask for a name gets it as it is, and later ones get a number before its ending."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._asked = Counter[str]()

    def take(self, stem: str, ending: str = "") -> str:
        wanted = _folded(stem + ending)
        while True:
            self._asked[wanted] += 1
            number = self._asked[wanted]
            name = f"{stem}-{number}{ending}" if number > 1 else stem + ending
            if _folded(name) not in self._taken:
                self._taken.add(_folded(name))
                return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
