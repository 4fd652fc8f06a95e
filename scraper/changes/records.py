"""Defines the report of `diff` and the rows of `outdated`. These records are also their JSON documents."""

from typing import Literal

from msgspec import Struct

from scraper.model.links import site_of

Subject = Literal["member", "class", "include", "graph", "page", "file"]
Verb = Literal["added", "removed", "changed", "renamed"]
Level = Literal["breaking", "risky", "safe"]
Evidence = Literal["compiler", "source", "pages"]
Bump = Literal["major", "minor", "patch", "none"]


class Place(Struct, frozen=True, order=True):
    """A line of a file in the user's own code."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Change(Struct, kw_only=True):
    """One edit, with the files of the site in which it shows.

    `detail` says in words what kind of change it is, `members` holds the declarations that come or go with
    it, and `diff` is a unified diff of the text without noise such as build dates. `rule` is the stable id of
    the rule that gave the change its `level`. `file` is the declaring file, `public` says whether that file
    is part of the API, and `page` is where to read about the change, with any anchor. `breaking` is true for
    a breaking level in a public file. `also` names the other files or members that had the very same edit.
    For a symbol, `rules` has the ids of all the rules that applied, the worst first, and `kind` is the kind
    of symbol.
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
    # The folder that was added or removed as a whole together with this change, if any.
    folder: str | None = None
    # Only an include has these. `reach` counts the translation units that compile its file, `dependants`
    # counts the files that include its file at any depth, and `cycle` is the cycle that it closes. The
    # counts are null in a report on a raw diff, which shows only a part of the site.
    reach: int | None = None
    dependants: int | None = None
    cycle: list[str] = []
    # This is the line in `file`, on the side that `page` is on. It is null if the site does not tell it.
    line: int | None = None
    # The change was read from the `source` code (listings or headers), or from Doxygen's other `pages`. Or
    # its level was settled by the `compiler`.
    evidence: Evidence = "pages"
    # A break that the compiler proved has code that compiled before, and the compiler's message for it now.
    use: str | None = None
    error: str | None = None
    # With `--uses`, these are the places in the user's code that could notice the change.
    used_at: list[Place] = []
    # This is the symbol's deprecation message on either side, which may be empty. It is null without one.
    deprecation: str | None = None
    # For a removed function, these are the declarations of its name that remain.
    overloads: list[str] = []
    # This is the reason that the configuration's `accept` gives. An accepted change is not `breaking`.
    accepted: str | None = None

    @property
    def is_unsafe(self) -> bool:
        """Tell whether the change is public, is breaking or risky, and was not accepted."""
        return self.public and self.level != "safe" and self.accepted is None

    @property
    def identity(self) -> tuple[str | None, ...]:
        """A key for counting changes. Equal changes to one name in several files of a site share it."""
        return self.rule, self.name, self.old, self.new, self.detail, self.diff, site_of(self.page or "")

    @property
    def is_to_symbol(self) -> bool:
        return self.subject in ("member", "class")


class FileCounts(Struct):
    """The numbers of files that differ between two sites, in three groups. Each file is counted once.

    `noise` files differ only in what Doxygen generates, such as a build date. `changed` files show a real
    change, and `unknown` files could not be compared.
    """

    noise: int
    changed: int
    unknown: int


class Unknown(Struct):
    """Files that could not be compared in full, with the reason."""

    reason: str
    files: list[str]


class Compiled(Struct):
    """How much of the API a compiler checked.

    `checked` of the old side's public `declarations` had a use that compiled there and could be tried on the
    new side. `absent` has the includes for which empty headers stood in, and `errors` has the first error of
    each header that did not compile.
    """

    compiler: str
    declarations: int
    checked: int
    absent: list[str]
    errors: dict[str, str]


class Summary(Struct):
    """The totals of a report, and what limits the comparison.

    `notes` are sentences on those limits. `breaking` and `risky` count public changes, and `left_out` counts
    the changes that `ignore` or `--uses` dropped. `noise` has, by the name of a rule, how many of the files
    that differ that rule accounts for. `complete` is true if the public declarations of both sites were read
    and compared. If it is false, `unread` says what was not read, and why. `compiled` is null unless a
    compiler was asked about the whole API. `accepted` counts the changes that the configuration's `accept`
    matched, and `unmatched` has its entries that matched none. `bump` is the step in the version number that
    the changes call for.
    """

    files: FileCounts
    breaking: int
    notes: list[str]
    noise: dict[str, int] = {}
    risky: int = 0
    left_out: int = 0
    complete: bool = False
    unread: list[Unknown] = []
    compiled: Compiled | None = None
    notes_on_uses: list[str] = []  # These are those of the `notes` that are about the user's code.
    accepted: int = 0
    unmatched: list[str] = []
    bump: Bump = "none"


class Report(Struct, kw_only=True):
    """The report of what really changed between the sites named `old` and `new`."""

    format: Literal[1]
    old: str
    new: str
    summary: Summary
    changes: list[Change]
    unknown: list[Unknown]
    project: str | None = None  # This is null unless a side is a fetched release.
    # A link to a change is one of these followed by its `page`. A removal's page is on the old side.
    old_url: str | None = None
    new_url: str | None = None


class Deprecated(Struct):
    """A symbol that the user's code uses and that is deprecated `since` this release or earlier."""

    name: str
    signature: str
    since: str
    message: str
    used_at: list[Place]


class Upgrade(Struct, kw_only=True):
    """How far the code that is built against a project's `current` release can upgrade.

    `safe` is the newest release that needs no edit, and `next` is the one after it, or null if `safe` is the
    `latest`. `changes` are those that stand in the way of `next`, and `unread` is what could not be compared
    for it. `to_check` has the changes up to `safe` after which the code compiles but may behave otherwise.
    `error` says why there is no answer, and `safe` and `latest` are then null.
    """

    project: str
    current: str
    safe: str | None = None
    next: str | None = None
    latest: str | None = None
    changes: list[Change] = []
    unread: list[Unknown] = []
    to_check: list[Change] = []
    deprecated: list[Deprecated] = []
    notes: list[str] = []
    error: str | None = None
