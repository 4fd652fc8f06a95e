"""Defines the result that `history` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.changes.records import Level, Verb


class Event(Struct, gc=False):
    """A change to a symbol, file or `#include` in `release`, with the fields that `diff` reports for it.

    `within` is set if the thing was added or removed as part of a class, enum or file, and names that
    container, which is all that `diff` lists. `after` is set if its page was missing or unreadable in the
    releases just before, and names the earlier release that it was compared with instead.
    """

    release: str
    change: Verb
    level: Level
    old: str | None
    new: str | None
    rule: str
    detail: str | None = None
    breaking: bool = False
    within: str | None = None
    after: str | None = None
    public: bool = True


class Timeline(Struct, gc=False):
    """The history of one declaration, source file or `#include`. An include's `name` is the including file.

    `since` is the first release that shows it, and `last` the newest. `signature`, `file` and `page` are as
    in `last`. `deprecated` and `removed` name the releases in which that happened, and are null again if it
    was undone. `advice` is the message of the deprecation.

    `gaps` are the releases in which its page is missing or unreadable. `former_names` are the names that it
    had before, for example until a file was moved or an inline namespace renamed. `events` are its changes.
    `link` is `page`, or the listing of `file` if `last` lacks that page, or null.
    """

    name: str
    kind: str
    signature: str
    file: str | None
    page: str
    since: str
    last: str
    deprecated: str | None = None
    advice: str | None = None
    removed: str | None = None
    gaps: list[str] = []
    former_names: list[str] = []
    events: list[Event] = []
    link: str | None = None

    @property
    def may_be_older(self) -> bool:
        """Return whether the symbol or file may be older than the first release known to have it.

        That is so if that release does not show it being added.
        """
        return not any(event.change == "added" and event.release == self.since for event in self.events)


class Age(Struct, array_like=True, gc=False):
    """What the history says of a symbol, as seen from one release that has it.

    It has been there without a break `since` a release, or before that if it `may_be_older`. `changed` is
    the last release in which it changed, and `deprecated` the one that deprecated it.
    """

    since: str
    may_be_older: bool
    changed: str | None = None
    deprecated: str | None = None


class ReleaseFigures(Struct):
    """The figures of one release in a project's history.

    `date` is the date of its commit, `built` the day that its main page states, and `generator` Doxygen's
    version. `files` and `symbols` are counts, and `size` is in bytes. `added`, `changed`, `deprecated`
    and `removed` count the changes to classes and members since the release before. `breaking` counts the
    breaking changes to those and to headers. These five are null for the oldest release.

    `url` is the prefix that turns a page's path into a link. `unreadable` lists the pages that are missing or
    can't be read. `is_gap` is true if none of its pages shows any code, and `withdrawn` if the repository
    that it came from has stopped listing it.
    """

    release: str
    date: str | None
    generator: str | None
    files: int
    size: int
    symbols: int
    added: int | None = None
    changed: int | None = None
    deprecated: int | None = None
    removed: int | None = None
    breaking: int | None = None
    built: str | None = None
    url: str = ""
    unreadable: list[str] = []
    is_gap: bool = False
    withdrawn: bool = False


class HistoryResult(Struct, kw_only=True):
    """The result of `history` for one `project`.

    `releases` has the figures of each complete release, oldest first. `symbols` has the history of each
    symbol, file or `#include` that matches `name`, and is empty if no name was given.
    """

    format: Literal[1] = 1
    project: str
    name: str | None = None
    releases: list[ReleaseFigures] = []
    symbols: list[Timeline] = []
