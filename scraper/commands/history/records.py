"""What `history` answers. It is also the JSON document."""

from typing import Literal

from msgspec import Struct

from scraper.changes.records import Level, Verb


class Event(Struct, gc=False):
    """A change as `diff` reports it, from the release before to `release`.

    `within` names the class, enum or file that came or went with this in it: `diff` lists only that.
    `after` is set when the releases between could not tell, and names the one that it was compared with.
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


class Timeline(Struct, gc=False):
    """One declaration, source file or `#include` through the releases. An include has its file's name.

    `signature`, `file` and `page` are those in `last`, the newest release that shows it. `since` is the
    first. `deprecated` and `removed` are null again once it is no longer so, and `advice` is the message
    of the deprecation. `gaps` are the releases in which its page is unknown. `former_names` are those that
    it had before a file was moved, say, or an inline namespace renamed.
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

    @property
    def may_be_older(self) -> bool:
        """Whether no release on disk shows that it was not there before `since`."""
        return not any(event.change == "added" and event.release == self.since for event in self.events)


class ReleaseFigures(Struct):
    """`date` is its commit's, and `built` the day that its main page states. `size` is in bytes.

    `generator` is Doxygen's version. `added` to `breaking` count changes to classes and members since the
    release before, and are null for the oldest. `url` is what to put before a page's path to link to it.
    `unreadable` are the pages that it lacks or that can't be read. `is_gap` is true if none of its
    pages shows any code, and `withdrawn` if its source no longer offers it.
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
    """`releases` are oldest first. `symbols` are those that `name` stands for; none without a name."""

    format: Literal[1] = 1
    project: str
    name: str | None = None
    releases: list[ReleaseFigures] = []
    symbols: list[Timeline] = []
