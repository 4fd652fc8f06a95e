"""Defines what the rules are given: the two versions of a site, and a pair of symbols from them."""

from functools import cached_property

from scraper.changes.gaps import Gaps
from scraper.changes.generators import Regeneration
from scraper.changes.rules.abilities import Abilities
from scraper.changes.rules.conversions import Conversions
from scraper.changes.rules.nearest import NearestOverloads
from scraper.changes.rules.source_pairs import SourcePairs
from scraper.changes.rules.unread import UnreadChanges
from scraper.cxx.lookup.meanings import Meanings
from scraper.cxx.lookup.scopes import Scopes, unspelt_namespaces
from scraper.model.declaration import Declaration, Tokens
from scraper.model.links import site_of
from scraper.model.members import Symbol
from scraper.sites.site import Site

# A table's row shows these even if the member has no details, where Doxygen's labels are.
_IN_ROWS = frozenset(
    {"static", "virtual", "pure", "strong", "const", "volatile", "&", "&&", "deleted", "default"}
)
_IN_ROWS |= {"noexcept", "override", "final"}
_ONLY_IN_CODE = frozenset({'extern "C"', "inline", "extern", "thread_local", "constinit"})


class Sides:
    """The two versions of the site in `folder`. A release may hold several sites.

    `old` and `new` look names up, and `before` and `after` say what declarations mean.
    """

    def __init__(self, old: Site, new: Site, regeneration: Regeneration, folder: str) -> None:
        self._regeneration, self._folder = regeneration, folder
        self.old_gaps, self.new_gaps = Gaps(old, new, folder), Gaps(new, old, folder)
        gaps = self.old_gaps, self.new_gaps
        self.knows_whole_types = all(side.knows_whole_types for side in gaps)
        was, now = (site.declared_by_folder.get(folder, []) for site in (old, new))
        unspelt = unspelt_namespaces(was), unspelt_namespaces(now)
        # Only a listing says that a namespace is inline.
        listed = {symbol.name for symbol in now if symbol.kind == "namespace" and symbol.is_listed}
        self.old = Scopes(was, unspelt[0] | unspelt[1])
        self.new = Scopes(now, unspelt[1] | (unspelt[0] if self.new_gaps.exist else unspelt[0] - listed))
        self.files = SourcePairs(self.old, self.new, old, new, folder)
        pieces = ([piece for piece in site.unread if site_of(piece.page) == folder] for site in (old, new))
        self.unread = UnreadChanges(next(pieces), next(pieces), self.old, self.new, self.files)
        self.after = Meanings(self.new)
        self.before = Meanings(self.old, self.after)
        self.conversions = Conversions(self.after, self.before)
        self.old_abilities, self.new_abilities = Abilities(self.before), Abilities(self.after)
        self.nearest = NearestOverloads()

    @property
    def is_by_other_doxygen(self) -> bool:
        """Tell whether another version of Doxygen wrote the new side."""
        return self._regeneration.is_by_other_doxygen(self._folder)

    @cached_property
    def new_attributes(self) -> set[Tokens]:
        """Return every attribute that some declaration of the new side has."""
        return {attribute for symbol in self.new.symbols for attribute in symbol.declaration.attributes}


class Pair:
    """An old symbol and the new one that it became. `was` and `now` are what their declarations mean."""

    def __init__(self, old: Symbol, new: Symbol, sides: Sides) -> None:
        self.old = old
        self.new = new
        self.sides = sides
        self.are_listed = old.is_listed and new.is_listed

    @cached_property
    def has_other_scope(self) -> bool:
        """Tell whether the new symbol is reached through a base or an alias."""
        return self.sides.old.key(self.old.scope) != self.sides.new.key(self.new.scope)

    @property
    def is_partly_lost(self) -> bool:
        """Tell whether a side has lost a page that tells of the symbol."""
        asked = (self.sides.old_gaps, self.new), (self.sides.new_gaps, self.old)
        return any(gaps.may_hide(symbol) or gaps.has_listing_of(symbol) for gaps, symbol in asked)

    @property
    def may_be_shown_otherwise(self) -> bool:
        """Tell whether the two may differ only in what Doxygen's tables show, and not in their code."""
        return not self.are_listed and (
            self.old.is_listed or self.new.is_listed or self.sides.is_by_other_doxygen
        )

    @cached_property
    def was(self) -> Declaration:
        return self.sides.before.of(self.old)

    @cached_property
    def now(self) -> Declaration:
        return self.sides.after.of(self.new, is_inherited=self.has_other_scope)

    def gained(self, specifier: str) -> bool:
        return specifier in self.now.specifiers and _is_known_to_lack(self.old, self.was, specifier)

    def lost(self, specifier: str) -> bool:
        return specifier in self.was.specifiers and _is_known_to_lack(self.new, self.now, specifier)


def _is_known_to_lack(symbol: Symbol, declaration: Declaration, specifier: str) -> bool:
    is_shown = specifier in _IN_ROWS or (symbol.specifiers is not None and specifier not in _ONLY_IN_CODE)
    return specifier not in declaration.specifiers and (symbol.is_listed or is_shown)
