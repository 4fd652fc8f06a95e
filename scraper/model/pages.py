"""Defines the records that the parser makes of a Doxygen page. They hold text and Markdown, never HTML.

Links in the Markdown lead from the root of `files/`, as in `[Graph](classa_1_1_graph.html#a0f3)`.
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
    "member",  # SEPARATE_MEMBER_PAGES gives the details of each member such a page.
    "example",
    "prose",  # These are the main page and the pages that an author wrote.
    "index",  # An index only lists what other pages say, as do a class's member list and the Todo list.
]
MentionKind = Literal["inherited", "compound", "tooltip", "reference", "area", "entry", "row", "include"]

ABSENT = "other pages link to it, but it is absent"
_LONGEST_GAP = 10_000


class PageSummary(Struct, frozen=True, gc=False):
    """The kind and the subject of one page, as a row of `pages.jsonl`.

    - `page` is the page's path in `files/`.
    - `kind` is null if the page is unreadable and its file name does not tell the kind.
    - `name` is the qualified name, the path or the title of what the page is about.
    - `generator` is the version of Doxygen that wrote the page.
    - `unreadable` is null, or says why the page's declarations are unknown: the page is cut short or damaged,
      or it is absent although other pages link to it.
    """

    page: str
    kind: PageKind | None
    name: str
    generator: str | None = None
    unreadable: str | None = None


class Row(Struct, array_like=True, gc=False):
    """A declaration as one of a page's summary tables lists it.

    - `within` is the scope that the row itself shows: a qualifier, an enum or an inline struct.
    - `page` and `anchor` say where the declaration is documented.
    - `brief` is the brief description as plain text, and `doc` is the same as Markdown.
    - `is_related` is true in the table of related functions, which are not members of the class.
    - `group` is the title of the group of members that the author put the declaration in.
    - `follows` is set for an enum's value. It names the value before it, and is empty for the first.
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
    follows: str | None = None


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """Something that a page repeats from another page, such as a tooltip or an entry of an index.

    `target` is the page and anchor that it is about, and `links` are all the links in it.
    """

    kind: MentionKind
    text: str
    target: Link | None
    links: tuple[Link, ...] = ()


class Section(Struct, array_like=True, gc=False):
    """The detailed documentation of one member, one value of an enum, or one field of an inline struct.

    - `labels` are the words that Doxygen sets beside the declaration, such as `explicit`.
    - `body` is the member's code, which Doxygen shows under INLINE_SOURCES.
    - `defined_in` is the source listing that has the definition. It is empty if the page names the file
      without a link, and None if the page does not say.
    - `value` is a macro's body or a variable's initializer, if that is shown apart from the declaration.
    - `is_field` is true for an enum's value or a field, which comes from a table in the section before it.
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
    is_field: bool = False


class Listing(Struct, array_like=True, gc=False):
    """The lines of a source file as Doxygen shows them. `numbers` has gaps where it dropped a comment."""

    lines: list[str]
    numbers: list[int]

    @property
    def text(self) -> str:
        """Return the text with empty lines where Doxygen dropped comments, so that line numbers hold."""
        lines: list[str] = []
        for number, line in zip(self.numbers, self.lines, strict=True):
            gap = number - 1 - len(lines)
            # An empty line after a backslash would end a macro.
            if gap <= _LONGEST_GAP and not (lines and lines[-1].endswith("\\")):
                lines += [""] * gap
            lines.append(line)
        return "".join(f"{line}\n" for line in lines)


class Page(Struct, kw_only=True, omit_defaults=True, gc=False):
    """Everything that the parser reads from one page.

    - `signature`, `template`, `labels` and `bases` describe the class, concept or namespace that the page is
      about. `bases` may lack some, since a diagram leaves out the base classes that have no page.
    - `header` is the page of the file that declares the subject. If that file has no page, `file` is its
      path.
    - `include` is the `#include` line that the page tells its readers to write.
    - `definition` is the definition of a concept.
    - `doc` has the author's text that belongs to no member.
    - `rows` come from the summary tables, and `sections` from the detailed documentation.
    - `member_groups` has the description of each group of members that the author made, by its title.
    - `includes` are the includes of a source file, each with the page that it links to.
    - `indexed` is set for an index. It has the pages of the classes, files and so on that the index is about.
    - `frame` has the text of the page's header and footer, without what Doxygen itself puts there.
    - `is_excerpt` is true if only the lines that a diff shows were read.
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
    definition: str | None = None
    brief: str | None = None
    doc: str = ""
    deprecated: str | None = None
    rows: list[Row] = []
    sections: list[Section] = []
    member_groups: dict[str, str] = {}
    includes: list[tuple[str, str | None]] = []
    listing: Listing | None = None
    mentions: list[Mention] = []
    indexed: list[str] = []
    frame: list[str] = []
    is_excerpt: bool = False

    @property
    def site(self) -> str:
        """Return the root folder of the site that the page belongs to."""
        return site_of(self.path)
