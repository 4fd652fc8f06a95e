"""Lists the source files of one site, and what each of them includes."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from scraper.doxygen.assembly.facts import PageFacts
from scraper.model.links import stem_of
from scraper.model.sourcefiles import Include, SourceFile

_WITH_PATHS = ("file", "listing", "folder")
# Breadcrumbs don't show that a path is absolute. It is taken to be so if it starts with one of these folders,
# or if all files share a long prefix.
_SYSTEM_FOLDERS = frozenset(
    {"", "..", "home", "Users", "root", "tmp", "var", "usr", "opt", "srv", "mnt", "private", "Volumes"}
    | {"build", "builds", "work", "workspace", "github", "__w"}
)


def without_build_folder(pages: list[PageFacts]) -> list[PageFacts]:
    """Return the pages with each absolute source path made relative to the folder of the build."""
    folders = [page.name.split("/")[:-1] for page in pages if page.kind in ("file", "listing")]
    common = list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False)))
    shared = [names[0] for names in common]
    if not shared or not (shared[0] in _SYSTEM_FOLDERS or shared[0].endswith(":") or len(shared) > 4):
        return pages
    # The paths stay the same when a site of headers gains its sources.
    if "include" in shared[1:]:
        shared = shared[: len(shared) - 1 - shared[::-1].index("include")]
    prefix = "/".join(shared) + "/"
    return [
        replace(page, name=page.name[len(prefix) :])
        if page.kind in _WITH_PATHS and f"{page.name}/".startswith(prefix)
        else page
        for page in pages
    ]


def file_paths(pages: list[PageFacts]) -> dict[str, str]:
    """Return each source file's path, by the paths of the pages that document it and show its code."""
    return {page.path: page.name for page in pages if page.kind in ("file", "listing")}


def source_files_of(pages: list[PageFacts]) -> Iterator[SourceFile]:
    for file, page, listing in _pages_and_listings(pages):
        path = page.path if page else None
        if listing and (facts := listing.source):
            yield SourceFile(file, path, listing.path, facts.lines, facts.text, facts.code, facts.private)
        else:
            yield SourceFile(file, path, listing.path if listing else None, None)


def includes_of(pages: list[PageFacts]) -> Iterator[Include]:
    """Yield each source file's includes as its page lists them, or from its code if the page lists none."""
    paths = file_paths(pages)
    documented = {page.name for page in pages if page.kind == "file"}
    by_name = defaultdict(list)
    for path in set(paths.values()):
        by_name[posixpath.basename(path)].append(path)
    for _, page, listing in _pages_and_listings(pages):
        rows = []
        if page and page.includes:
            for text, link in page.includes:
                target = paths.get(link or "")
                # A page does not link to a file that has only a listing.
                if not link and (meant := _file_meant(text, page.name, by_name[posixpath.basename(text)])):
                    target = None if meant in documented else meant
                rows.append(Include(page.name, text, target, page.path))
        elif listing and listing.source:
            for text in listing.source.outline.includes:
                target = _file_meant(text, listing.name, by_name[posixpath.basename(text)])
                rows.append(Include(listing.name, text, target, (page or listing).path))
        yield from dict.fromkeys(rows)


def _pages_and_listings(pages: list[PageFacts]) -> Iterator[tuple[str, PageFacts | None, PageFacts | None]]:
    """Yield each source file's path, the page that documents it, and the page that shows its code.

    Two files can have the same path if the site shows no folders.
    """
    listings = {page.path: page for page in pages if page.kind == "listing"}
    for page in pages:
        if page.kind == "file":
            stem = stem_of(page.path)
            folder, _, ending = page.path.rpartition(stem or ".")
            yield page.name, page, listings.pop(f"{folder}{stem}_source{ending}", None)
    yield from ((listing.name, None, listing) for listing in listings.values())


def _file_meant(include: str, including: str, candidates: list[str]) -> str | None:
    """Return the file that an `#include` in the file `including` names, or None if that is unclear.

    It is the file at that path relative to `including`, or else the only one whose path ends in `include`.
    """
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(including), include))
    if beside in candidates and beside != including:
        return beside
    ending = [path for path in candidates if f"/{path}".endswith(f"/{include}") and path != including]
    return ending[0] if len(ending) == 1 else None
