"""Defines the records for what a site declares, which are the rows of `members.jsonl`."""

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
SCOPE_KINDS = CLASS_KINDS | {"concept", "namespace"}  # Each of these kinds has a page of its own.

# A member is identified by the folder of its site and by its qualified name without spaces.
Identity = tuple[str, str]


def access_among(words: Container[str], default: Access = "public") -> Access:
    """Return the access level, such as `private`, that occurs in `words`, or else `default`."""
    for access in ACCESSES:
        if access in words:
            return access
    return default


class BaseClass(Struct, frozen=True, gc=False):
    """A class that another class derives from directly.

    `name` is fully qualified if the site documents the base class. `access` is the access of the inheritance,
    and `virtual` says whether it is virtual. Both are null if the site does not tell.
    """

    name: str
    access: Access | None = None
    virtual: bool | None = None


class Member(Struct, frozen=True, gc=False):
    """One declaration of the documented code, such as a class or a function, as a row of `members.jsonl`.

    - `name` is the qualified name, which overloads share.
    - `scope` is the class, namespace or enum that holds the member, and is empty at file level.
    - `kind` says what is declared, and `signature` is the declaration on one line, without its scope.
    - `access` is `public` for everything outside a class.
    - `page` and `anchor` say where in `files/` it is documented. `anchor` is null if the member has a page of
      its own, or if only a source listing shows it.
    - `brief` is the brief description as plain text, and `doc` is the whole description as Markdown.
    - `file` is the source file that declares it, and is null for a namespace.
    - `specifiers` are words such as `static`, `virtual` and `const`, sorted.
    - `bases` are the direct base classes of a class.
    - `template` is the `template<...>` in front of the declaration, with any `requires` clause.
    - `deprecated` is the deprecation message, which may be empty. It is null if the member is not deprecated.
    - `follows` is set for an enum's value or a field. It is the unqualified name of the one declared before
      it, and is empty for the first.
    - `documented` says whether a page shows it. If only the source code does, `page` is that code's listing.
    - `line` is the line of `file` on which its name stands.

    A field is also null if the site does not tell its value.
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
    documented: bool = True
    line: int | None = None

    @property
    def identity(self) -> Identity:
        """Return a key that stays the same when the signature, the page's name or Doxygen changes.

        Overloads share one key.
        """
        return site_of(self.page), self.name.replace(" ", "")

    @property
    def link(self) -> Link:
        """Return the page and the anchor at which the member is documented."""
        return Link(self.page, self.anchor or "")

    @property
    def own_name(self) -> str:
        """Return the member's name without its scope."""
        return self.name[len(self.scope) :].removeprefix("::") if self.scope else self.name
