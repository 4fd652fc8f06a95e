"""The report that `diff` makes. It is also the JSON document."""

from typing import Literal

from msgspec import Struct

from scraper.model.links import site_of

Subject = Literal["member", "class", "include", "graph", "page", "file"]
Verb = Literal["added", "removed", "changed", "renamed"]
Level = Literal["breaking", "risky", "safe"]


class Change(Struct, kw_only=True):
    """One cause, with the raw files in which it shows.

    `detail` says in words what kind of change it is, `members` holds the declarations that come or go
    with it, and `diff` is a unified diff of the noise-free text. `rule` is the stable id of the rule that
    gave it its `level`. `file` is the declaring file, `public` whether that is part of the API, and
    `page` where to read about it, with any anchor. `breaking` is a breaking level in a public file.
    `also` names the other files or members that had the very same edit. For a symbol, `rules` has the
    ids of all that was found, the worst first, and `kind` is the symbol's.
    """

    subject: Subject
    change: Verb
    name: str
    old: str | None = None
    new: str | None = None
    breaking: bool = False
    detail: str | None = None
    members: list[str] = []
    diff: str | None = None
    files: list[str] = []
    rule: str = ""
    level: Level = "safe"
    file: str | None = None
    public: bool = True
    page: str | None = None
    also: list[str] = []
    rules: list[str] = []
    kind: str | None = None
    # The folder that came or went as a whole with it, if any.
    folder: str | None = None
    # For an include: the translation units that compile its file, the files that pull that in, and the
    # cycle that it closes. The counts are null where only a diff's part of the site is known.
    reach: int | None = None
    dependants: int | None = None
    cycle: list[str] = []

    @property
    def identity(self) -> tuple[str | None, ...]:
        """The same change to namesakes in several files of a site shares it, and counts once."""
        return self.rule, self.name, self.old, self.new, self.detail, self.diff, site_of(self.page or "")

    @property
    def is_to_symbol(self) -> bool:
        return self.subject in ("member", "class")


class FileCounts(Struct):
    """Every raw file that differs is counted once."""

    noise: int
    changed: int
    unknown: int


class Unknown(Struct):
    """Files of which something can't be told, and why."""

    reason: str
    files: list[str]


class Summary(Struct):
    """`notes` are sentences on what limits the comparison.

    `breaking` and `risky` count public changes, and `left_out` those that `ignore` or `--uses` dropped.
    `noise` has, by the name of a rule, how many of the files that differ that rule accounts for.
    `complete` is true if the public declarations of both sides were read and compared. If it is false,
    `unread` says what was not read, and why.
    """

    files: FileCounts
    breaking: int
    notes: list[str]
    noise: dict[str, int] = {}
    risky: int = 0
    left_out: int = 0
    complete: bool = False
    unread: list[Unknown] = []


class Report(Struct, kw_only=True):
    """What really changed between `old` and `new`."""

    format: Literal[1]
    old: str
    new: str
    summary: Summary
    changes: list[Change]
    unknown: list[Unknown]
    # What to put before a change's `page` to link to it. A removal's page is on the old side.
    old_url: str | None = None
    new_url: str | None = None
