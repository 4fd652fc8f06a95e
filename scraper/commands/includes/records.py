"""What `includes` answers. It is also the JSON document."""

from typing import Literal

from msgspec import Struct

from scraper.model.graphs import EdgeOrigin
from scraper.model.sourcefiles import FileCost


class IncludeEdge(Struct, frozen=True, gc=False):
    """`source` includes `target`."""

    source: str
    target: str


class OutsideHeader(Struct, frozen=True, gc=False):
    """A header that the site does not document, such as `vector`, and the files that include it."""

    name: str
    included_by: list[str]


class MapFacts(Struct, frozen=True):
    """Of a map: the file that it is about, and how many of its nodes have no link.

    `release` gave the paths and the lines. `lacking` are the nodes that this release does not have.
    """

    root: str
    unlinked: int
    release: str | None = None
    lacking: list[str] = []


class IncludesResult(Struct, kw_only=True):
    """`files`, costliest first, are all of the site's, or those that answer the `question`.

    `about` has the full names of the files in the question. `edges`, `outside` and `cycles` are those of
    `files`. In a cycle each file includes the next, and the last the first. `chain` answers `why`, and is
    empty if there is none. `notes` are sentences on what limits the answer.
    """

    format: Literal[1]
    site: str
    question: Literal["of", "dependants", "why"] | None = None
    about: list[str] = []
    files: list[FileCost]
    edges: list[IncludeEdge]
    edges_from: EdgeOrigin | None
    outside: list[OutsideHeader] = []
    cycles: list[list[str]] = []
    chain: list[str] | None = None
    map: MapFacts | None = None
    notes: list[str] = []
