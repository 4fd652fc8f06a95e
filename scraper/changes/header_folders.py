"""Tells which files are headers, and recognises a site that is a plain folder of headers, without pages."""

import posixpath

from scraper.gitobjects import SYMLINK
from scraper.model.sourcefiles import has_code_ending, is_translation_unit
from scraper.sites.site import Site

_HEADER_ENDINGS = (
    ".h",
    ".hh",
    ".hpp",
    ".hxx",
    ".h++",
    ".cuh",
    ".inl",
    ".ipp",
    ".tpp",
    ".tcc",
    ".txx",
    ".inc",
)
_IS_LINK = "it is a symbolic link, which is not followed; copy the folder with `cp -rL`"


def is_header_folder(site: Site) -> bool:
    """Tell whether a site's declarations were read from C and C++ files, because it has no Doxygen page."""
    return not site.is_doxygen and (bool(site.source_files) or any(map(has_code_ending, site.pieces)))


def are_of_different_kinds(old: Site, new: Site) -> bool:
    """Tell whether one site is Doxygen's pages and the other a folder of headers.

    The two cover different files, so what only one of them has was not added or removed.
    """
    return (old.is_doxygen and is_header_folder(new)) or (is_header_folder(old) and new.is_doxygen)


def has_header_ending(path: str) -> bool:
    """Tell whether a file is named like a C or C++ header, or like the template of one: `config.h.in`."""
    return path.removesuffix(".in").lower().endswith(_HEADER_ENDINGS)


def headers_of(site: Site) -> set[str]:
    """Return the paths of a site's C and C++ headers.

    A file without an ending, such as `Eigen/Dense`, is one if it declares something or takes part in an
    `#include`. Otherwise it may be a `README`.
    """
    used = {symbol.file for symbol in site.symbols}
    used.update(path for row in site.includes for path in (row.file, row.target))
    paths = {row.file for row in site.source_files}.union(filter(None, used))
    return {path for path in paths if has_header_ending(path) or (path in used and not _ending(path))}


def unread_code(site: Site) -> dict[str, str]:
    """Return the reason for each path in a folder of headers that may hold C or C++ and was not read."""
    read = {row.file for row in site.source_files}
    reasons = {}
    for path, file in site.raw_files.items() if is_header_folder(site) else ():
        is_code = has_header_ending(path) or is_translation_unit(path)
        # A link that is named like `lib` or `lib-1.0` may lead to a folder of headers.
        if file.mode == SYMLINK and (is_code or not _ending(path).isalpha()):
            reasons[path] = _IS_LINK
        elif is_code and path not in read and path not in site.pieces:
            reasons[path] = "it can't be read as C or C++: it holds NUL bytes, as a file in UTF-16 does"
    return reasons


def _ending(path: str) -> str:
    return posixpath.splitext(path)[1].removeprefix(".")
