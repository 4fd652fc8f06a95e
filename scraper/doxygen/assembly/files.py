"""The source files of one site, and what each includes."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from scraper.doxygen.assembly.facts import PageFacts
from scraper.model.sourcefiles import Include, SourceFile


def file_paths(pages: list[PageFacts]) -> dict[str, str]:
    """The path of each source file, by its page and by its listing."""
    return {page.path: page.name for page in pages if page.kind in ("file", "listing")}


def source_files_of(pages: list[PageFacts]) -> Iterator[SourceFile]:
    for page, listing in _pages_and_listings(pages):
        file, path = (page or listing).name, page.path if page else None  # type: ignore[union-attr]
        if listing and (facts := listing.listing):
            yield SourceFile(file, path, listing.path, facts.lines, facts.text, facts.code)
        else:
            yield SourceFile(file, path, listing.path if listing else None, None)


def includes_of(pages: list[PageFacts]) -> Iterator[Include]:
    """As a file's page has them, or else as its listing does."""
    paths = file_paths(pages)
    by_name = defaultdict(list)
    for path in set(paths.values()):
        by_name[posixpath.basename(path)].append(path)
    for page, listing in _pages_and_listings(pages):
        rows = []
        if page and page.includes:
            rows = [
                Include(page.name, text, paths.get(link or ""), page.path) for text, link in page.includes
            ]
        elif listing and listing.listing:
            for text in listing.listing.includes:
                target = _file_meant(text, listing.name, by_name.get(posixpath.basename(text), []))
                rows.append(Include(listing.name, text, target, (page or listing).path))
        yield from dict.fromkeys(rows)


def _pages_and_listings(pages: list[PageFacts]) -> Iterator[tuple[PageFacts | None, PageFacts | None]]:
    """Each file's page with its listing. Two files can have one name where the site shows no folders."""
    listings = {page.path: page for page in pages if page.kind == "listing"}
    for page in pages:
        if page.kind == "file":
            stem, _, ending = page.path.rpartition(".")
            yield page, listings.pop(f"{stem}_source.{ending}", None)
    yield from ((None, listing) for listing in listings.values())


def _file_meant(include: str, including: str, candidates: list[str]) -> str | None:
    """The file beside the including one, or else the only one whose path ends so."""
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(including), include))
    if beside in candidates and beside != including:
        return beside
    ending = [path for path in candidates if f"/{path}".endswith(f"/{include}") and path != including]
    return ending[0] if len(ending) == 1 else None
