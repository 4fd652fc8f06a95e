"""Defines `Finding`, which is what a check returns, and the rules that checks of every subject share."""

from typing import NamedTuple

from scraper.changes.rule import Rule

NOT_COMPARABLE = Rule(
    "not-comparable",
    "risky",
    "It may break callers, but that depends on what the site does not tell, such as an unknown type.",
)
STILL_OFFERED = Rule(
    "still-offered",
    "safe",
    "It is no longer declared here, but a base, an alias or the compiler provides it.",
)
RESPELT = Rule("respelt", "safe", "The declaration is written otherwise, and means the same.")
NOT_FOR_CALLERS = Rule(
    "not-for-callers", "safe", "It is private, deleted or an include guard, so no caller could use it."
)


class Finding(NamedTuple):
    """A rule that applies, with words for people on what it found here."""

    rule: Rule
    words: str = ""

    def unless(self, doubt: str) -> "Finding":
        """Return this finding, or a risky one that gives the reason if there is any `doubt` about it."""
        return Finding(NOT_COMPARABLE, f"{self.words}, but {doubt}".removeprefix(", but ")) if doubt else self
