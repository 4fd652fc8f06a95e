"""What the rules are given, and what they give."""

from functools import cached_property
from typing import NamedTuple

from scraper.changes.gaps import Gaps
from scraper.changes.generators import Regeneration
from scraper.changes.rules.listings import Listings
from scraper.changes.rules.meaning import Meanings
from scraper.changes.rules.scopes import Scopes, inline_namespaces
from scraper.changes.rules.source_pairs import SourcePairs
from scraper.model.declaration import Declaration
from scraper.model.members import Member
from scraper.sites.site import Site


class Finding(NamedTuple):
    """A rule's id, and words for people on what it found here."""

    rule: str
    words: str = ""


class Sides:
    """The two versions of the site in `folder`. A release may hold several sites."""

    def __init__(
        self,
        old: Site,
        new: Site,
        regeneration: Regeneration,
        folder: str,
        was: list[Member],
        now: list[Member],
    ) -> None:
        self._regeneration, self._folder = regeneration, folder
        self.old_gaps, self.new_gaps = Gaps(old, new, folder), Gaps(new, old, folder)
        gaps = self.old_gaps, self.new_gaps
        self.knows_whole_types = all(side.knows_whole_types for side in gaps)
        self.knows_unchanged_listings = all(side.knows_unchanged_listings for side in gaps)
        old_listings, new_listings = Listings(old, folder), Listings(new, folder)
        inline = [inline_namespaces(was), inline_namespaces(now)]
        # Only a listing says that a namespace is inline.
        if self.new_gaps.exist or not any(file.code for file in new_listings.files.values()):
            inline[1] |= inline[0]
        self.old = Scopes(was, inline[0] | inline[1], old_listings)
        self.new = Scopes(now, inline[1], new_listings)
        self.files = SourcePairs(self.old, self.new, old, new)
        self.after = Meanings(self.new)
        self.before = Meanings(self.old, self.after)

    @property
    def is_by_other_doxygen(self) -> bool:
        """Whether another version of Doxygen wrote the new side."""
        return self._regeneration.is_by_other_doxygen(self._folder)


class Pair:
    """An old symbol and the new one that it became. `was` and `now` are what their declarations mean."""

    def __init__(self, old: Member, new: Member, sides: Sides) -> None:
        self.old = old
        self.new = new
        self.sides = sides

    @cached_property
    def has_other_scope(self) -> bool:
        """Whether the new one is reached through a base or an alias."""
        return self.sides.old.key(self.old.scope) != self.sides.new.key(self.new.scope)

    @property
    def is_partly_lost(self) -> bool:
        """Whether a side has lost a page that tells of it."""
        asked = (self.sides.old_gaps, self.new), (self.sides.new_gaps, self.old)
        return any(gaps.may_hide(symbol) or gaps.has_listing_of(symbol) for gaps, symbol in asked)

    @cached_property
    def was(self) -> Declaration:
        return self.sides.before.of(self.old)

    @cached_property
    def now(self) -> Declaration:
        return self.sides.after.of(self.new, is_inherited=self.has_other_scope)

    def gained(self, specifier: str) -> bool:
        return specifier in self.now.specifiers and self._lacks(self.old, self.was, specifier)

    def lost(self, specifier: str) -> bool:
        return specifier in self.was.specifiers and self._lacks(self.new, self.now, specifier)

    def _lacks(self, symbol: Member, declaration: Declaration, specifier: str) -> bool:
        """Where a symbol's specifiers are unknown, only what signatures show can be missed."""
        is_told = symbol.specifiers is not None or specifier in f"{self.old.signature} {self.new.signature}"
        return specifier not in declaration.specifiers and (is_told or specifier in ("pure", "strong"))
