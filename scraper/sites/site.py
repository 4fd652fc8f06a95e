"""A documentation site, whether it is a release, a folder or one side of a diff."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeVar

import msgspec

from scraper.model.graphs import Graph
from scraper.model.members import Member
from scraper.model.pages import Page, PageKind, PageSummary
from scraper.model.sourcefiles import Include, SourceFile

T = TypeVar("T")


class RawFile(msgspec.Struct, frozen=True, gc=False):
    """A file of `files/`. `place` is its path in `normalized/`, or None, and `digest` is of that copy.

    `rule` is the noise rule that gave it another path there, or left it out.
    """

    blob: str
    mode: str
    place: str | None
    digest: str
    rule: str | None = None


class PageSource(NamedTuple):
    """Where to get a page without its noise. It can be pickled, so any process can do the reading.

    For an excerpt, `starts` has the number of the first line of each piece.
    """

    path: str
    kind: PageKind | None
    read: Callable[[], bytes]
    starts: tuple[int, ...] = ()


class Site(ABC):
    """Each part is read when it is first used.

    A site that is not `complete` may lack any file. An `excerpt` lacks just the files that are the same
    on both sides of a diff. `unreadable` says, by path, why a file's content can't be relied on.
    """

    def __init__(self, name: str, *, is_doxygen: bool, complete: bool = True) -> None:
        self.name = name
        self.is_doxygen = is_doxygen
        self.complete = complete
        self.excerpt = False
        self.unreadable: dict[str, str] = {}

    @cached_property
    def symbols(self) -> list[Member]:
        return self._rows("members", Member)

    @cached_property
    def source_files(self) -> list[SourceFile]:
        return self._rows("files", SourceFile)

    @cached_property
    def includes(self) -> list[Include]:
        return self._rows("includes", Include)

    @cached_property
    def pages(self) -> dict[str, PageSummary]:
        return {summary.page: summary for summary in self._rows("pages", PageSummary)}

    @cached_property
    def graphs(self) -> list[Graph]:
        return self._rows("graphs", Graph)

    @cached_property
    def shows_no_code(self) -> bool:
        """Whether no page shows a declaration or a source file, as after a build that failed."""
        return not self.excerpt and not self.dataset("members") and not self.dataset("files")

    def is_shown_in_part(self, path: str) -> bool:
        """Tell whether only some lines of a page are known, as in a raw diff without its base."""
        return False

    @property
    @abstractmethod
    def raw_files(self) -> dict[str, RawFile]:
        """Every file, by its path in `files/`."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """A file without its noise, by its path in `files/`."""

    @abstractmethod
    def read_raw(self, path: str) -> bytes:
        """A file's exact bytes."""

    @abstractmethod
    def read_page(self, path: str) -> Page | None:
        """What a page declares, describes and lists; None for a file that is none of Doxygen's pages.

        Raises `UnreadableError` for one that is cut or can't be read.
        """

    @abstractmethod
    def page_source(self, path: str) -> PageSource:
        """For one of `pages`."""

    @abstractmethod
    def dataset(self, name: str) -> bytes:
        """The lines of `data/NAME.jsonl`; empty where the site has no such dataset."""

    def _rows(self, name: str, kind: type[T]) -> list[T]:
        return msgspec.json.Decoder(kind).decode_lines(self.dataset(name))
