"""Defines `Site`: one build of the documentation or one folder of headers, wherever it came from."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import msgspec

from scraper.cxx.includes import IncludeNames
from scraper.doxygen.excerpts import is_excerpt
from scraper.doxygen.listings import code_of
from scraper.doxygen.noise.hosts import has_host_links, with_own_links
from scraper.doxygen.noise.placement import Placement
from scraper.grouping import grouped
from scraper.model.graphs import Graph
from scraper.model.links import site_of, stem_of
from scraper.model.members import Member, Symbol, UnreadCode
from scraper.model.pages import Page, PageKind, PageSummary
from scraper.model.sourcefiles import Include, SourceFile, has_code_ending
from scraper.store.layout import DATA, NORMALIZED
from scraper.store.published import CheckedFolder

T = TypeVar("T")

Entries = Iterable[tuple[str, str, str]]  # Each has a file's path, its mode and its blob id.


class RawFile(msgspec.Struct, frozen=True, gc=False):
    """A file of a site as it was downloaded, and where its copy without noise such as build dates is.

    `place` is the copy's path in `normalized/`, or None if it has no copy, and `digest` is the copy's hash.
    `rule` is the noise rule that gave the copy another path, or left it out.
    """

    blob: str
    mode: str
    place: str | None
    digest: str
    rule: str | None = None


class PageSource(NamedTuple):
    """A page with a function that reads its cleaned copy. It can be pickled for another process."""

    path: str
    kind: PageKind | None
    read: Callable[[], bytes]


class Site:
    """A site's files and datasets. Each part is read when it is first used, and checked against its hash.

    `exact` holds the regular files, and `derived` holds their `normalized/` and `data/`. `targets` has what
    each link or submodule points to. The code that opens the site sets `complete`, `excerpt` and
    `unreadable`, which say what the site lacks.
    """

    def __init__(
        self,
        name: str,
        entries: Entries,
        targets: dict[str, bytes],
        exact: CheckedFolder,
        derived: CheckedFolder,
    ) -> None:
        self.name = name
        self.release: str | None = None  # This is set if the site is a fetched release.
        self.root = exact.folder
        self.has_datasets = f"{DATA}/members.jsonl" in derived.hashes
        # A folder of headers has datasets too, but no cleaned copy.
        self.is_doxygen = self.has_datasets and any(
            path.startswith(f"{NORMALIZED}/") for path in derived.hashes
        )
        # A partial release is not complete, and may lack any file.
        self.complete = True
        # A crawl gets only the files that something leads to.
        self.is_crawled = False
        # One side of a raw diff is an excerpt: it lacks just the files that are the same on both sides.
        self.excerpt = False
        # Of these files, which are no pages, only the lines that a raw diff shows are known.
        self.pieces: set[str] = set()
        # This says, by path, why a file's content can't be relied on.
        self.unreadable: dict[str, str] = {}
        self.entries, self.targets = entries, targets
        self.exact, self.derived = exact, derived
        self._include_names: dict[str, IncludeNames] = {}

    @cached_property
    def symbols(self) -> list[Member]:
        """Return the declarations of the site, which are the rows of `members.jsonl`."""
        return self._rows("members", Member)

    @cached_property
    def declared(self) -> list[Symbol]:
        """Return every declaration in its parts, with the private ones and without descriptions."""
        return self._rows("declarations", Symbol)

    @cached_property
    def declared_by_folder(self) -> dict[str, list[Symbol]]:
        """Return the same declarations by the folder of their site, since a release may hold several."""
        folders = {page: site_of(page) for page in {symbol.page for symbol in self.declared}}
        return dict(grouped(self.declared, lambda symbol: folders[symbol.page]))

    @cached_property
    def unread(self) -> list[UnreadCode]:
        """Return the code in the site's headers that could not be read as declarations."""
        return self._rows("unread", UnreadCode)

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
    def raw_files(self) -> dict[str, RawFile]:
        """Return every file of the site, by its path in `files/`."""
        places = {row.path: (row.normalized, row.rule) for row in self._rows("sources", Placement)}
        files = {}
        for path, mode, blob in self.entries:
            place, rule = places.get(path, (path, None))
            digest = self.derived.hashes.get(f"{NORMALIZED}/{place}", blob)
            files[path] = RawFile(blob, mode, place, digest, rule)
        return files

    @property
    def main_pages(self) -> list[str]:
        """Return the path of the main page of each Doxygen site in it."""
        return [path for path in self.pages if stem_of(path) == "index" and path in self.raw_files]

    @property
    def shows_no_code(self) -> bool:
        """Tell whether no page shows a declaration or a source file, as after a build that failed."""
        return not self.excerpt and not self.source_files and not self.symbols

    def include_names(self, folder: str) -> IncludeNames:
        """Return what names the headers of the Doxygen site in `folder` in `#include` lines."""
        if folder not in self._include_names:
            rows = (row for row in self.includes if site_of(row.page) == folder)
            self._include_names[folder] = IncludeNames(rows)
        return self._include_names[folder]

    def address_for(self, address: str, file: str | None, line: int | None = None) -> str | None:
        """Return a page's address, unless the site is known to lack that page.

        Then return the address of the `line` in the listing of `file`, or None if that is missing too.
        """
        page = address.partition("#")[0]
        if page in self.raw_files or not self.complete or self.excerpt:
            return address
        listing = self._listings.get((site_of(page), file))
        return listing and listing + (f"#l{line:05}" if line else "")

    @cached_property
    def _listings(self) -> dict[tuple[str, str | None], str]:
        present = (file for file in self.source_files if file.listing in self.raw_files)
        return {(site_of(file.home), file.file): file.listing or "" for file in present}

    def is_shown_in_part(self, path: str) -> bool:
        """Tell whether only some lines of a page or a header are known, as when it came from a diff alone."""
        return has_code_ending(path) if path in self.pieces else is_excerpt(self.read_raw(path))

    def read(self, path: str) -> bytes:
        """Return the content of the file at this path in `files/`, without noise such as build dates."""
        if self.is_doxygen and path not in self.targets:
            return self.derived.read(f"{NORMALIZED}/{self.raw_files[path].place}")
        return self.read_raw(path)

    def read_raw(self, path: str) -> bytes:
        """Return a file's exact bytes, or a link's target as one line."""
        return self.targets[path] + b"\n" if path in self.targets else self.exact.read(path)

    def read_page(self, path: str) -> Page | None:
        """Parse what a page declares, describes and lists. Return None for a file that is no page.

        Raises `UnreadableError` for a page that is cut or can't be read.
        """
        from scraper.doxygen.parser import read_page  # The parser is slow to import.

        content = self.read_raw(path)
        if has_host_links(content):
            content = with_own_links(path, content, self._find_in_any_case)
        return read_page(path, content, whole=False)

    def _find_in_any_case(self, path: str) -> str | None:
        return path if path in self.raw_files else self._by_lower_case.get(path.lower())

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self.raw_files)}

    def read_code(self, file: SourceFile) -> bytes:
        """Return the text of a source file that has a listing. Doxygen leaves its comments out of that."""
        page = self.read_page(file.listing or "") if self.is_doxygen else None
        return code_of(page.listing).encode() if page and page.listing else self.read_raw(file.home)

    def page_source(self, path: str) -> PageSource:
        """Return what another process needs to read a page's cleaned copy in `normalized/`."""
        place = f"{NORMALIZED}/{self.raw_files[path].place}"
        folder = CheckedFolder(self.derived.handle, {place: self.raw_files[path].digest})
        return PageSource(path, self.pages[path].kind, partial(folder.read, place))

    def dataset(self, name: str) -> bytes:
        """Return the lines of `data/NAME.jsonl`, or nothing if the site has no such dataset."""
        path = f"{DATA}/{name}.jsonl"
        return self.derived.read(path) if path in self.derived.hashes else b""

    def _rows(self, name: str, kind: type[T]) -> list[T]:
        return msgspec.json.Decoder(kind).decode_lines(self.dataset(name))
