"""Defines the records for what a site declares, which are the rows of `members.jsonl`."""

from collections.abc import Container
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from scraper.model.declaration import Access as Access
from scraper.model.declaration import Declaration, Tokens
from scraper.model.links import Link, site_of
from scraper.model.sourcefiles import is_translation_unit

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
    "using",
    "alias",
    "guide",
]

ACCESSES: tuple[Access, ...] = ("public", "protected", "private")
CLASS_KINDS = frozenset({"class", "struct", "union", "interface"})
TAG_KINDS = CLASS_KINDS | {"enum"}  # C writes the names of these types after a keyword.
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


class Symbol(Member, frozen=True, gc=False, array_like=True, cache_hash=True):
    """A declaration with its parsed parts, as a row of `declarations.jsonl`. The rules compare these.

    Private members and other declarations that have no row in `members.jsonl` are symbols too. `is_listed`
    says that it was read from source code, and not from a table on a page. `also_in` has the other headers
    that declare it. If it is listed and a page's table has a sound row for it, `shown` is the signature in
    that row, or is empty if that is the same as its own.
    """

    declaration: Declaration = Declaration()
    is_listed: bool = True
    also_in: tuple[str, ...] = ()
    shown: str | None = None

    @property
    def has_row(self) -> bool:
        """Tell whether `members.jsonl` has it: a page shows it, or it is declared and not private."""
        is_hidden = self.access == "private" or "forward" in self.declaration.specifiers
        return self.documented or not (is_hidden or is_translation_unit(self.file))

    @property
    def is_field(self) -> bool:
        """Tell whether a member of a class is a variable that each object has."""
        return self.kind == "variable" and "static" not in self.declaration.specifiers

    @property
    def is_constructor(self) -> bool:
        name = self.own_name
        return (
            self.kind == "function" and not self.declaration.type and name[:1] != "~" and name in self.scope
        )

    @property
    def is_conversion(self) -> bool:
        """Tell whether it is a function such as `operator int()`."""
        return self.own_name.startswith("operator ") and self.declaration.parameters == ()

    @property
    def is_directive(self) -> bool:
        """Tell whether it is a `using namespace` or a `using enum`."""
        return self.kind == "using" and not self.declaration.specifiers.isdisjoint(("namespace", "enum"))

    def as_member(self) -> Member:
        """Return its row for `members.jsonl`. A namespace belongs to no one file."""
        member = Member(*astuple(self)[: len(Member.__struct_fields__)])
        return replace(member, file=None, line=None) if self.kind == "namespace" else member


class UnreadCode(Struct, frozen=True, gc=False, array_like=True):
    """Code in a header that is no declaration which could be read, as a row of `unread.jsonl`.

    Examples are a call of an undefined macro, a `static_assert` and a `#pragma pack`. `scope` is the class or
    namespace around it, `condition` has what its `#if`s require, and `page` is the file's listing.
    """

    file: str
    line: int
    scope: str
    tokens: Tokens
    condition: tuple[str, ...] = ()
    page: str = ""
