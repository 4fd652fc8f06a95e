"""Finds what keeps a comparison from covering all public declarations of the old and the new site."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from scraper.changes.gaps import unreadable_pages
from scraper.changes.header_folders import are_of_different_kinds, is_header_folder, unread_code
from scraper.changes.public_files import PublicFiles
from scraper.changes.records import Unknown
from scraper.changes.topics import Topic, plain_name
from scraper.doxygen.filenames import (
    PAGE_ENDINGS,
    file_named_by,
    is_about_source_file,
    is_folder_page,
    is_generators_own,
    is_index,
)
from scraper.gitobjects import SYMLINK
from scraper.grouping import grouped
from scraper.model.links import site_of, stem_of
from scraper.model.members import CLASS_KINDS, SCOPE_KINDS
from scraper.model.pages import ABSENT
from scraper.model.sourcefiles import has_code_ending, is_c_family, is_prose_file, is_translation_unit
from scraper.sites.site import Site
from scraper.text import matches_any

_WITHOUT_DECLARATIONS = ("index", "folder", "prose", "example")
_DIAGRAMS_AND_SCRIPTS = (".png", ".gif", ".jpg", ".svg", ".map", ".cmapx", ".dot", ".md5", ".js", ".css")
_MEMBER_INDEXES = ("functions", "globals", "namespacemembers")
_PACKED = (".gz", ".br", ".zst", ".xz", ".bz2", ".zip", ".tar", ".tgz", ".7z")
_IS_LINK = "the page is a symbolic link, which is not followed; copy the site with `cp -rL`"
_IS_HEADER = (
    "headers differ beside Doxygen's pages, and only the pages are read; "
    "compare just the folders of headers, or just those of pages"
)


class Completeness(NamedTuple):
    """What a comparison could not read.

    `unread` is empty if all was read. `excused` are the unread pages that the configuration lists as lost.
    """

    unread: list[Unknown]
    excused: list[str]


def check_completeness(old: Site, new: Site, public: PublicFiles, lost_pages: list[str]) -> Completeness:
    """Find all that may hold a public declaration and was not read.

    `lost_pages` has globs of the pages that are known to be lost for good, with or without their site's name.
    """
    if are_of_different_kinds(old, new):
        headers, other = (new, old) if old.is_doxygen else (old, new)
        reason = f"{headers.name} has headers and {other.name} has Doxygen's pages; compare two of one kind"
        return Completeness([Unknown(reason, [])], [])
    pages = _PageContents(old, new, public)
    problems = list(_problems_of_excerpts(old, new, pages)) if old.excerpt else []
    excused = []
    for site in (old, new):
        if not site.excerpt and (problem := _problem_of_site(site)):
            problems.append((problem, ""))
            continue
        unread_pages = [(path, reason) for path, reason in _unread_pages(site) if pages.may_declare(path)]
        for path, reason in (*unread_pages, *_absent_main_pages(site)):
            if matches_any(path, lost_pages) or matches_any(f"{site.name}/{path}", lost_pages):
                excused.append(path)
            else:
                problems.append((f"in {site.name}, {reason}", path))
    # Where a side has no pages at all, its own reason already covers the headers.
    if not problems and (old.is_doxygen or new.is_doxygen):
        problems += ((_IS_HEADER, path) for path in _changed_headers(old, new) if path in public)
    by_reason = grouped(dict.fromkeys(problems), lambda problem: problem[0]).items()
    unread = [Unknown(reason, sorted(path for _, path in same if path)) for reason, same in by_reason]
    return Completeness(unread, sorted(set(excused)))


def _changed_headers(old: Site, new: Site) -> Iterator[str]:
    """Yield the C and C++ files that changed or went beside the pages, which may be out of date."""
    for path, file in old.raw_files.items():
        if has_code_ending(path) and (path not in new.raw_files or new.raw_files[path].blob != file.blob):
            yield path


def _problem_of_site(site: Site) -> str | None:
    """Say why a whole site's declarations can't be relied on, such as that it is empty, or return None."""
    if not site.complete:
        return f"{site.name} is a partial release"
    if not site.raw_files:
        return f"{site.name} is empty"
    if is_header_folder(site):
        return None if site.symbols else f"the C and C++ files in {site.name} declare nothing"
    if all(page.unreadable for page in site.pages.values()):
        return f"{site.name} has no readable page of Doxygen's{_what_it_holds(site)}"
    if not site.symbols and not any(page.unreadable for page in site.pages.values()):
        return f"the pages of {site.name} show no declaration; check INPUT and EXTRACT_ALL in its Doxyfile"
    if _has_only_unread_members(site):
        return f"the tables of members in {site.name} can't be read; build it with Doxygen 1.8.13 or later"
    return None


def _has_only_unread_members(site: Site) -> bool:
    """Tell whether a site has an index of members, though not one member could be read from its pages."""
    pages = site.pages.values()
    if any(symbol.kind not in SCOPE_KINDS for symbol in site.symbols) or any(
        page.unreadable for page in pages
    ):
        return False
    return any(page.kind == "index" and stem_of(page.page) in _MEMBER_INDEXES for page in pages)


def _what_it_holds(site: Site) -> str:
    """Return the end of a message on what a site holds instead of Doxygen's pages, such as archives."""
    kinds = Counter(filter(None, (_kind_of_file(site, path) for path in site.raw_files)))
    return f": it holds {kinds.most_common(1)[0][0]}" if kinds else ""


def _kind_of_file(site: Site, path: str) -> str | None:
    """Describe a file that is no page of Doxygen's, with advice for the user, or return None."""
    if site.raw_files[path].mode == SYMLINK:
        return "symbolic links, which are not followed; copy it with `cp -rL`"
    if path.endswith(_PACKED):
        return "compressed or packed files; unpack them"
    if path.endswith(PAGE_ENDINGS):
        return "pages that are empty or cut, or that another program wrote, such as m.css or Sphinx"
    if has_code_ending(path):
        is_beside_pages = bool(site.pages)
        return "C or C++ code " + (
            "beside those; compare just the folders of headers" if is_beside_pages else "that can't be read"
        )
    return None


def _unread_pages(site: Site) -> Iterator[tuple[str, str]]:
    """Yield each file of a site that could not be read, with the reason."""
    yield from (unread_code(site) | site.unreadable).items()
    for path, reason in unreadable_pages(site).items():
        file = site.raw_files.get(path)
        if file and file.mode == SYMLINK:
            yield path, _IS_LINK
        else:
            yield path, "it is no page of Doxygen's" if file and reason == ABSENT else reason


def _absent_main_pages(site: Site) -> Iterator[tuple[str, str]]:
    """Yield the path and a reason for each main page that is absent.

    Doxygen writes the main page and the indexes last, so a site without them may lack any page.
    """
    finished = {site_of(path) for path in site.raw_files if stem_of(path) == "index"}
    is_whole_build = site.is_doxygen and not site.excerpt
    for folder in {site_of(symbol.page) for symbol in site.symbols} - finished if is_whole_build else ():
        yield posixpath.join(folder, "index.html"), "the main page is absent, as after a build that broke off"


def _problems_of_excerpts(old: Site, new: Site, pages: "_PageContents") -> Iterator[tuple[str, str]]:
    """Yield a reason and a path for each file that can't be compared in full, given only the changed files.

    The input is then a diff or two single files. It may have no Doxygen page and no header, or only some
    lines of one.
    """
    files = sorted(old.raw_files.keys() | new.raw_files.keys())
    has_headers = is_header_folder(old) or is_header_folder(new)
    if not has_headers and not any(path in site.pages for site in (old, new) for path in site.raw_files):
        unread = (path for path in files if not _is_diagram_or_script(path))
        yield from (
            (f"no page of Doxygen's and no readable header is among the files{_what_it_holds(new)}", path)
            for path in unread
        )
    for path in files:
        was, now = old.raw_files.get(path), new.raw_files.get(path)
        differs = was and now and was.digest != now.digest
        if differs and new.is_shown_in_part(path) and pages.may_declare(path):
            yield (
                f"the diff shows only some lines of the {'file' if has_headers else 'page'}; give --base",
                path,
            )


def _is_diagram_or_script(path: str) -> bool:
    return path.endswith(_DIAGRAMS_AND_SCRIPTS) or is_generators_own(path)


class _PageContents:
    """Tells whether an unreadable page may declare public API, from its name and from the other release."""

    def __init__(self, old: Site, new: Site, public: PublicFiles) -> None:
        self._sites = old, new
        self._public = public

    def may_declare(self, path: str) -> bool:
        """Tell whether a public declaration could be on the page, or in the file of a folder of headers."""
        if any(map(is_header_folder, self._sites)):
            # What is not named like code may be a link to a folder, with public headers in it.
            may_be_folder = not has_code_ending(path) and path in self._unread_code
            return may_be_folder or (is_c_family(path) and path in self._public)
        if _is_diagram_or_script(path):
            return False
        name = plain_name(path)
        kind = self._kinds.get(name)
        if kind in _WITHOUT_DECLARATIONS or (not kind and _is_named_like_a_list(path)):
            return False
        if files := self._files.get(name):
            return any(file in self._public and not is_prose_file(file or "") for file in files)
        file = file_named_by(stem_of(path)) if is_about_source_file(path) else None
        return not file or not (
            is_prose_file(file) or (is_translation_unit(file) and file not in self._public)
        )

    @cached_property
    def _unread_code(self) -> set[str]:
        return {path for site in self._sites for path in unread_code(site)}

    @cached_property
    def _kinds(self) -> dict[Topic, str]:
        pages = (page for site in self._sites for page in site.pages.values())
        return {plain_name(page.page): page.kind for page in pages if page.kind and not page.unreadable}

    @cached_property
    def _files(self) -> dict[Topic, set[str | None]]:
        """The source files that each page of a class or of a file is about."""
        files = defaultdict(set)
        for site in self._sites:
            for symbol in site.symbols:
                if symbol.kind in CLASS_KINDS and not symbol.anchor:
                    files[plain_name(symbol.page)].add(symbol.file)
            for row in site.source_files:
                for page in filter(None, (row.page, row.listing)):
                    files[plain_name(page)].add(row.file)
        return files


def _is_named_like_a_list(path: str) -> bool:
    """Tell whether Doxygen gives this name to an index, a folder's page or an example."""
    return is_index(path) or is_folder_page(path) or stem_of(path).endswith("-example")
