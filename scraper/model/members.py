"""What a site declares: the rows of `members.jsonl`."""

from collections.abc import Container
from typing import Literal

from msgspec import Struct

from scraper.model.links import Link, site_of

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

ACCESSES: tuple[Access, ...] = ("public", "protected", "private")
CLASS_KINDS = frozenset({"class", "struct", "union", "interface"})
SCOPE_KINDS = CLASS_KINDS | {"concept", "namespace"}  # Each has a page of its own.

# A site's folder, and a qualified name without spaces.
Identity = tuple[str, str]


def access_among(words: Container[str], default: Access = "public") -> Access:
    """The access that is one of these words, which are a member's labels or a base's specifiers."""
    for access in ACCESSES:
        if access in words:
            return access
    return default


class BaseClass(Struct, frozen=True, gc=False):
    """A direct base. `access` and `virtual` are null where the pages don't tell."""

    name: str
    access: Access | None = None
    virtual: bool | None = None


class Member(Struct, frozen=True, gc=False):
    """One declaration. `name` is qualified, and `scope` is empty at file level.

    What the pages don't tell is null. `deprecated` is the message, which may be empty. `doc` is Markdown.
    `template` is the `template<...>` in front of it, with any `requires` clause. `follows` is the own
    name of the enum value or the field that is declared before it, and is empty for the first.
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
    follows: str | None = None

    @property
    def identity(self) -> Identity:
        """The same under another signature, page name or Doxygen. Overloads share it."""
        return site_of(self.page), self.name.replace(" ", "")

    @property
    def link(self) -> Link:
        """Where it is documented."""
        return Link(self.page, self.anchor or "")

    @property
    def own_name(self) -> str:
        """The name without its scope."""
        return self.name[len(self.scope) :].removeprefix("::") if self.scope else self.name
