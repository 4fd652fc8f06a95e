"""Defines the results that `show` and `search` return, and print with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.model.members import Access


class Listed(Struct, gc=False):
    """A member as its class, namespace, enum, file or group lists it.

    `access` is the access that callers get, and `inherited_from` names the base class that declares it, if
    any.
    """

    name: str
    kind: str
    declaration: str
    access: Access
    brief: str | None
    deprecated: str | None
    inherited_from: str | None = None


class Reference(Struct, kw_only=True, gc=False):
    """The reference of one declaration, source file or page in one release.

    - `kind` is a member's kind, or `file`, `page`, `group` or `example`.
    - `declaration` is its code, and `include` is the `#include` line that declares it. That is null if no
      header does.
    - `public` says whether it is part of the project's public API.
    - `page` is where in `files/` it is documented, with any anchor. If that page is missing, it is the
      header's listing, or null.
    - `brief`, `doc`, `deprecated`, `documented`, `file` and `line` are as in `members.jsonl`.
    - `since` is the release on disk from which on it has existed, and `may_be_older` says that no earlier one
      shows its absence. `changed` is the last release in which its declaration changed, and
      `deprecated_since` the one that deprecated it. These are null for a file or a page, and in a partial
      release.
    - `members` are what it holds.
    """

    name: str
    kind: str
    declaration: str = ""
    include: str | None = None
    public: bool = True
    page: str | None
    brief: str | None = None
    doc: str | None = None
    deprecated: str | None = None
    documented: bool = True
    file: str | None = None
    line: int | None = None
    since: str | None = None
    may_be_older: bool = False
    changed: str | None = None
    deprecated_since: str | None = None
    members: list[Listed] = []


class ShowResult(Struct, kw_only=True):
    """The result of `show`: what `name` means in one `release` of a `project`, public symbols first.

    A link to one of the `members` is `url` followed by its `page`. `notes` say what limits the answer.
    """

    format: Literal[1] = 1
    project: str
    release: str
    name: str
    url: str
    members: list[Reference]
    notes: list[str] = []


class Hit(Struct):
    """A symbol, source file or page that a search found. The overloads of a function are one hit.

    The fields are as in a `Reference`, and `deprecated` is null if any overload is not deprecated.
    """

    name: str
    kind: str
    release: str
    page: str | None
    brief: str | None
    public: bool
    deprecated: str | None


class SearchResult(Struct, kw_only=True):
    """The result of `search`: the `hits` for the `words` in one `release` of a `project`, the best first.

    A link to a hit is `url` followed by its `page`. `notes` say what limits the answer.
    """

    format: Literal[1] = 1
    project: str
    release: str
    words: str
    url: str
    hits: list[Hit]
    notes: list[str] = []
