"""What a site declares: the rows of `members.jsonl`."""

from typing import Literal

from msgspec import Struct

from scraper.model.links import site_of

Kind = Literal[
    "function",
    "variable",
    "typedef",
    "enum",
    "enumvalue",
    "define",
    "friend",
    "class",
    "struct",
    "union",
    "namespace",
    "concept",
    "interface",
]
Access = Literal["public", "protected", "private"]

CLASS_KINDS = frozenset({"class", "struct", "union", "interface"})

# A site's folder, and a qualified name without spaces.
Identity = tuple[str, str]


class BaseClass(Struct, frozen=True, gc=False):
    """A direct base. `access` and `virtual` are null where the pages don't tell."""

    name: str
    access: Access | None = None
    virtual: bool | None = None


class Symbol(Struct, frozen=True, gc=False):
    """One declaration. `name` is qualified, and `scope` is empty at file level.

    What the pages don't tell is null. `deprecated` is the message, which may be empty. `doc` is Markdown.
    `template` is the `template<...>` in front of it, with any `requires` clause that follows at once.
    """

    name: str
    scope: str
    kind: Kind
    signature: str
    access: Access
    page: str
    anchor: str | None
    brief: str | None = None
    file: str | None = None
    specifiers: tuple[str, ...] | None = None
    bases: tuple[BaseClass, ...] | None = None
    template: str | None = None
    deprecated: str | None = None
    doc: str | None = None

    @property
    def identity(self) -> Identity:
        """The same under another signature, page name or Doxygen. Overloads share it."""
        return site_of(self.page), self.name.replace(" ", "")


# Its name in the Python API, where a row of `members.jsonl` is a member.
Member = Symbol
