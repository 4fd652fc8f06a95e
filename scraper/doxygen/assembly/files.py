"""Lists the source files of one site, and what each of them includes."""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from msgspec.structs import replace

from scraper.cxx.includes import IncludeTargets
from scraper.cxx.parsing.reader import Reading
from scraper.cxx.preprocessing.preprocessor import Included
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
    sources = (page for page in pages if page.kind in ("file", "listing") and not page.is_plain_file)
    folders = [page.name.split("/")[:-1] for page in sources]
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
        if listing and (facts := listing.code):
            yield SourceFile(file, path, listing.path, facts.lines, facts.text, facts.code, facts.private)
        else:
            yield SourceFile(file, path, listing.path if listing else None, None)


def includes_of(
    pages: list[PageFacts], readings: Mapping[str, Reading], *, as_drawn: bool = False
) -> Iterator[Include]:
    """Yield each source file's includes from its code, or as its page lists them if that was not read.

    `readings` has the code by the file's path. `as_drawn` asks for the includes that Doxygen saw instead:
    those that a page lists, or else those of the usual branch of each `#if`.
    """
    paths, files = file_paths(pages), list(_pages_and_listings(pages))
    found = {file: [Included(text, False) for text, _ in page.includes] for file, page, _ in files if page}
    found |= {file: reading.includes for file, reading in readings.items()}
    targets = IncludeTargets(dict.fromkeys(paths.values(), ()) | found)
    documented = {page.name for page in pages if page.kind == "file"}
    for file, page, listing in files:
        links = {text: paths.get(link or "") for text, link in page.includes} if page else {}
        rows = []
        if listing and file in readings and not (as_drawn and links):
            for include in (each for each in readings[file].includes if each.is_usual or not as_drawn):
                target = targets.target(file, include, links.get(include.name))
                rows.append(Include(file, include.name, target, (page or listing).path))
        elif page:
            for text, link in page.includes:
                # A page does not link to a file that has only a listing.
                meant = None if link else targets.target(file, Included(text, False))
                rows.append(
                    Include(file, text, links[text] or (None if meant in documented else meant), page.path)
                )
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
