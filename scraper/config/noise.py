"""The `noise:` key of a project's configuration. Light to import: every run loads it."""

import re

import msgspec

from scraper.model.release import Derivation
from scraper.text import suggestion

# Raise this whenever the same files would give other bytes in normalized/ or data/.
# tests/sites/test_rules_version.py fails until it is raised.
RULES_VERSION = 3

RULE_NAMES = (
    "project-version",
    "build-date",
    "generator-version",
    "line-endings",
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


class NoisePattern(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A user's own rule: in the files that match a glob of `files`, replace each match of `find`."""

    name: str
    find: str
    replace: str = ""
    files: tuple[str, ...] = ("*.html", "*.xhtml")

    def __post_init__(self) -> None:
        try:
            # Substituting in nothing is enough to have the replacement's groups checked.
            re.compile(self.find.encode()).sub(self.replace.encode(), b"")
        except (re.error, IndexError, OverflowError, RecursionError, UnicodeError) as error:
            raise ValueError(f"the pattern {self.name!r} is not valid: {error}") from None


class NoiseSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Which built-in rules are off, and which patterns are added."""

    disable: tuple[str, ...] = ()
    patterns: tuple[NoisePattern, ...] = ()

    def __post_init__(self) -> None:
        for name in self.disable:
            if name not in RULE_NAMES:
                raise ValueError(f"no noise rule is called {name!r}; {suggestion(name, RULE_NAMES)}")


def derivation(settings: NoiseSettings) -> Derivation:
    """What a manifest records; equal to its own JSON round trip, so the two can be compared."""
    canonical = NoiseSettings(tuple(sorted(set(settings.disable))), settings.patterns)
    return Derivation(RULES_VERSION, msgspec.json.decode(msgspec.json.encode(canonical)))
