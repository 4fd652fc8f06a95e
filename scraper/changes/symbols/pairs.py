"""Sorts the symbols of two versions of a site into those that are kept, removed and added."""

from scraper.changes.rules.removals import offered_instead
from scraper.changes.rules.sides import Sides
from scraper.changes.symbols.namespaces import paired_namespaces
from scraper.changes.symbols.overloads import form_of, match_overloads
from scraper.changes.symbols.unseen import may_be_unseen_before, may_be_unseen_now
from scraper.cxx.lookup.scopes import Scopes
from scraper.model.members import CLASS_KINDS, Symbol


class SymbolPairs:
    """The symbols of one site, sorted into `kept`, `removed` and `added`, and the `namespaces` that are kept.

    Each item of `removed` and `added` is a symbol followed by the members that go or come with it. A symbol
    that the other side may have without showing it is in neither.
    """

    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self.kept: list[tuple[Symbol, Symbol]] = []
        namespaces = list(paired_namespaces(sides))
        self.namespaces = [(old, new) for old, new in namespaces if old and new]
        self._removed = [old for old, new in namespaces if old and not new]
        self._added = [new for old, new in namespaces if new and not old]
        for key in sorted(sides.old.named.keys() | sides.new.named.keys()):
            was, now = sides.old.named.get(key, []), sides.new.named.get(key, [])
            if len(was) == len(now) == 1 and form_of(was[0]) == form_of(now[0]):
                self.kept.append((was[0], now[0]))
            else:
                self._sort(was, now)
        # A conversion function has a new name if its type is spelt otherwise.
        renamed = {id(new) for _, new in self.kept if new.is_conversion}
        removed = [old for old in self._removed if not may_be_unseen_now(old, sides)]
        added = [
            new for new in self._added if id(new) not in renamed and not may_be_unseen_before(new, sides)
        ]
        self.removed, self.added = _under_owners(removed, sides.old), _under_owners(added, sides.new)

    def _sort(self, was: list[Symbol], now: list[Symbol]) -> None:
        """Sort the symbols of one name. An old one that is left may now be provided from another scope."""
        sides, left = self._sides, []
        for old, new in match_overloads(was, now, sides):
            if old and new:
                self.kept.append((old, new))
            elif old:
                left.append(old)
            elif new:
                self._added.append(new)
        self._removed += (old for old in left if old.kind == "using")
        left = [old for old in left if old.kind != "using"]
        offered = offered_instead(left[0], sides) if left and not _is_only_hidden(left[0], sides) else []
        own = set(map(id, now))
        others = [symbol for symbol in offered if id(symbol) not in own and symbol.kind != "using"]
        for old, new in match_overloads(left, others, sides):
            if old and new:
                self.kept.append((old, new))
            elif old:
                self._removed.append(old)


def _is_only_hidden(old: Symbol, sides: Sides) -> bool:
    """Tell whether a symbol is likely still where it was, so that a base's namesake is not its successor."""
    is_unlisted_now = sides.files.new_path(old.file) not in sides.files.new_code
    return (is_unlisted_now or not old.is_listed) and may_be_unseen_now(old, sides)


def _under_owners(symbols: list[Symbol], scopes: Scopes) -> list[list[Symbol]]:
    """Group symbols under the class or enum that comes or goes with them. A nested class stays apart."""
    groups: dict[int, list[Symbol]] = {}
    among = set(map(id, symbols))
    for symbol in symbols:
        head = symbol
        for owner in scopes.owners_of(symbol):
            if head.kind in CLASS_KINDS or id(owner) not in among:
                break
            head = owner
        groups.setdefault(id(head), [head]).extend([symbol] if symbol is not head else [])
    return list(groups.values())
