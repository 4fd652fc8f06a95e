"""Defines the key `noise`, which sets the rules that strip meaningless differences from generated files.

Every run loads this module, so it must stay quick to import.
"""

import re

import msgspec

from scraper.model.release import Derivation
from scraper.text import suggestion

# Raise this whenever the same files would give other bytes in normalized/ or data/.
# tests/sites/test_rules_version.py fails until it is raised.
RULES_VERSION = 7

RULE_NAMES = (
    "project-version",
    "build-date",
    "generator-version",
    "line-endings",
    "host-tags",
    "host-emails",
    "host-links",
    "line-numbers",
    "graph-frames",
    "index-rows",
    "overload-counters",
    "overload-links",
    "counted-anchors",
    "anonymous-names",
    "list-order",
    "maps",
    "svg-graphs",
    "numbered-files",
    "checksum-files",
    "search-index",
    "navigation-index",
    "graph-copies",
)


class NoisePattern(msgspec.Struct, frozen=True):
    """A user's rule for removing meaningless differences: it replaces `find` in files that match `files`.

    `find` is a regular expression, and `files` has globs.
    """

    name: str
    find: str
    replace: str = ""
    files: tuple[str, ...] = ("*.html", "*.xhtml")

    def __post_init__(self) -> None:
        try:
            # A substitution in empty text is enough to check the groups that the replacement refers to.
            re.compile(self.find.encode()).sub(self.replace.encode(), b"")
        except (re.error, IndexError, OverflowError, RecursionError, UnicodeError) as error:
            raise ValueError(f"the pattern {self.name!r} is not valid: {error}") from None


class NoiseSettings(msgspec.Struct, frozen=True):
    """The built-in rules for removing meaningless differences that a project disables, and those it adds."""

    disable: tuple[str, ...] = ()
    patterns: tuple[NoisePattern, ...] = ()

    def __post_init__(self) -> None:
        for name in self.disable:
            if name not in RULE_NAMES:
                raise ValueError(f"no noise rule is called {name!r}; {suggestion(name, RULE_NAMES)}")


def derivation(settings: NoiseSettings) -> Derivation:
    """Return what a manifest records of how files were normalized: the rules' version and these settings.

    The result equals its own round trip through JSON, so it can be compared with a stored one.
    """
    canonical = NoiseSettings(tuple(sorted(set(settings.disable))), settings.patterns)
    return Derivation(RULES_VERSION, msgspec.json.decode(msgspec.json.encode(canonical)))
