"""Defines the result that `includes` returns, and prints with `--json`."""

from typing import Literal

from msgspec import Struct

from scraper.model.graphs import EdgeOrigin
from scraper.model.sourcefiles import FileCost


class IncludeEdge(Struct, frozen=True, gc=False):
    """An `#include` by which the file `source` includes the file `target`."""

    source: str
    target: str


class OutsideHeader(Struct, frozen=True, gc=False):
    """A header that the site does not document, such as `vector`, and the files that include it."""

    name: str
    included_by: list[str]


class MapFacts(Struct, frozen=True):
    """Details of the `.map` file of one Doxygen include graph, which the user gave in place of a whole site.

    `root` is the file that the map is about, and `unlinked` counts its nodes that have no link. `release` is
    the fetched release that supplied the paths and line counts, and `lacking` names the nodes that this
    release does not have.
    """

    root: str
    unlinked: int
    release: str | None = None
    lacking: list[str] = []


class WholeGraph(Struct, kw_only=True):
    """All the `files`, `edges` and `outside` headers of a site, whatever the question.

    `pages` has the page of each file that has one, and a link to it is `url` followed by that.
    """

    files: list[FileCost]
    edges: list[IncludeEdge]
    outside: list[OutsideHeader]
    pages: dict[str, str]
    url: str | None = None


class IncludesResult(Struct, kw_only=True):
    """The include graph of `site`, or the part of it that answers a `question`.

    `about` has the full paths of the files in the question. `files` are the files of the answer, starting
    with those that add the most lines to a build. `edges` are the includes between them, and `outside` the
    headers that they include from outside the site. `edges_from` says where the edges were read, and is null
    if they are unknown.

    In each of the `cycles`, every file includes the next and the last includes the first. `chain` is the
    shortest run of includes that answers `why`, and is empty if there is none. `map` is set if the `.map`
    file of one include graph was given. `notes` are sentences on what limits the answer. `project` is null
    unless the site is a fetched release, and `whole` unless it was asked for.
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
    project: str | None = None
    whole: WholeGraph | None = None
