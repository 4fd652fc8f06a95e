"""Picks from very many overloads the few that matter for one function, so that the work stays linear."""

from collections import defaultdict

from scraper.cxx.lookup.meanings import Meanings
from scraper.model.declaration import Declaration
from scraper.model.members import Symbol

_FEW = 24


class NearestOverloads:
    """Remembers, for each long list of overloads, which of them mention each type."""

    def __init__(self) -> None:
        # Each list is kept with its index, so that no other list can get its id.
        self._indexes: dict[int, tuple[list[Symbol], dict[str, list[Symbol]]]] = {}

    def __call__(self, overloads: list[Symbol], meanings: Meanings, function: Declaration) -> list[Symbol]:
        """Return all the overloads if they are few, or else those with the function's rarest types."""
        if len(overloads) <= _FEW:
            return overloads
        if id(overloads) not in self._indexes:
            index = defaultdict(list)
            for overload in overloads:
                for name in _type_names(meanings.of(overload)):
                    index[name].append(overload)
            self._indexes[id(overloads)] = overloads, index
        by_name = self._indexes[id(overloads)][1]
        lists = sorted((by_name.get(name, []) for name in _type_names(function)), key=len)
        found = [overload for same in lists for overload in same[:_FEW]][:_FEW]
        return list(dict.fromkeys([*found, *by_name.get("$0", [])[: _FEW // 2]]))


def _type_names(function: Declaration) -> list[str]:
    names = (each.name for parameter in function.parameters or () for each in parameter.type.walk())
    return list(dict.fromkeys(name.rpartition("::")[2] for name in names if name)) or [""]
