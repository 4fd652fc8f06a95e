"""Defines the report that `diff` makes. These records are also its JSON document."""

from typing import Literal

from msgspec import Struct

from scraper.model.links import site_of

Subject = Literal["member", "class", "include", "graph", "page", "file"]
Verb = Literal["added", "removed", "changed", "renamed"]
Level = Literal["breaking", "risky", "safe"]
Evidence = Literal["compiler", "source", "pages"]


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
    compiler was asked.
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


class Report(Struct, kw_only=True):
    """The report of what really changed between the sites named `old` and `new`."""

    format: Literal[1]
    old: str
    new: str
    summary: Summary
    changes: list[Change]
    unknown: list[Unknown]
    # A link to a change is one of these followed by its `page`. A removal's page is on the old side.
    old_url: str | None = None
    new_url: str | None = None
