"""A Doxygen page as records. They hold text and Markdown, and never HTML.

Links in Markdown lead from the root of `files/`, as in `[Graph](classa_1_1_graph.html#a0f3)`.
"""

from typing import Literal

from msgspec import Struct

from scraper.model.links import Link, site_of
from scraper.model.members import Access, BaseClass, Kind

PageKind = Literal[
    "class",
    "struct",
    "union",
    "interface",
    "concept",
    "namespace",
    "module",
    "file",
    "listing",
    "group",
    "folder",
    "member",  # With SEPARATE_MEMBER_PAGES, the details of one member.
    "example",
    "prose",  # The main page, and the pages that an author wrote.
    "index",  # It only lists what other pages say, as do a class's member list and the Todo list.
]
MentionKind = Literal["inherited", "compound", "tooltip", "reference", "area", "entry", "row", "include"]

ABSENT = "other pages link to it, but it is absent"


class PageSummary(Struct, frozen=True, gc=False):
    """A row of `pages.jsonl`. `name` is the qualified name, the path or the title of what it is about.

    `generator` is Doxygen's version. `unreadable` says why what the page declares is unknown: it is cut,
    it can't be read, or other pages link to it and it is absent. `kind` is null if that is unknown too.
    """

    page: str
    kind: PageKind | None
    name: str
    generator: str | None = None
    unreadable: str | None = None


class Row(Struct, array_like=True, gc=False):
    """A declaration as a summary table lists it. It is documented at `page` and `anchor`.

    `within` is what the row itself says of its scope: a qualifier, an enum or an inline struct.
    `doc` is `brief` as Markdown. `group` is the title of the author's own group of members that it is in.
    """

    name: str
    within: str
    kind: Kind
    signature: str
    access: Access
    page: str
    anchor: str
    brief: str | None = None
    is_related: bool = False
    doc: str = ""
    group: str = ""
    follows: str | None = None  # For an enum's value, the name of the one before it; empty for the first.


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """Something that a page repeats from elsewhere: `target` is what it is about, `links` all its links."""

    kind: MentionKind
    text: str
    target: Link | None
    links: tuple[Link, ...] = ()


class Section(Struct, array_like=True, gc=False):
    """The details of one member, of one value of an enum, or of one field of an inline struct.

    `labels` are the words beside it, such as `explicit`. `body` is its code, under INLINE_SOURCES.
    `defined_in` is the listing that has its definition, and is empty if the page links to none.
    `value` is a macro's body or a variable's initializer, where it stands apart from the declaration.
    """

    anchor: str
    title: str
    declaration: str
    labels: list[str] = []
    doc: str = ""
    deprecated: str | None = None
    body: list[str] = []
    defined_in: str | None = None
    mentions: list[Mention] = []
    value: str = ""
    is_field: bool = False  # It is an enum value or a field, from the table in the section before it.


class Listing(Struct, array_like=True, gc=False):
    """A source file's text, a line each. `numbers` has gaps where Doxygen dropped a comment."""

    lines: list[str]
    numbers: list[int]


class Page(Struct, kw_only=True, omit_defaults=True, gc=False):
    """All that one page says. `doc` has the author's words that belong to no member.

    `signature`, `template`, `labels`, `bases` and `header` are those of a class, a concept or a namespace.
    `header` is the page of the file that declares it, or else `file` is the path of a file without one.
    `include` is the line that the page says to write.
    A diagram leaves out the bases that have no page, so `bases` may lack some.
    `member_groups` has the description of each of the author's own groups of members, by its title.
    `includes` are a file's, each with the page that it links to. `frame` has the words of the header and
    the footer that are not Doxygen's own. An excerpt is made of the lines that a diff shows.
    """

    path: str
    kind: PageKind
    name: str
    title: str
    project: str = ""
    generator: str | None = None
    signature: str = ""
    template: str | None = None
    labels: list[str] = []
    bases: list[BaseClass] | None = None
    header: str | None = None
    file: str | None = None
    include: str | None = None
    definition: str | None = None  # A concept's.
    brief: str | None = None
    doc: str = ""
    deprecated: str | None = None
    rows: list[Row] = []
    sections: list[Section] = []
    member_groups: dict[str, str] = {}
    includes: list[tuple[str, str | None]] = []
    listing: Listing | None = None
    mentions: list[Mention] = []
    indexed: list[str] = []  # For an index, the pages of the classes, files and so on that it is about.
    frame: list[str] = []
    is_excerpt: bool = False

    @property
    def site(self) -> str:
        """The folder of the site that it belongs to."""
        return site_of(self.path)
