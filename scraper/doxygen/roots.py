"""Finds the site among the files of an archive or a folder."""

import posixpath
from collections.abc import Callable, Container, Iterable

from scraper.doxygen.noise.stamps import stated_version
from scraper.doxygen.site_links import MAIN_PAGES

# A folder with one of these files is Doxygen's output.
DOXYGENS_OWN = frozenset({"doxygen.css", "dynsections.js", "annotated.html"})


def site_root(paths: Iterable[str]) -> str:
    """Return the folder that holds the site, given the paths of all files.

    It is the one above all of Doxygen's output. Failing that it is a folder `include` near the top, else the
    only outermost folder with a main page, and else the top without a wrapping folder such as `lib-1.0`.
    """
    split = [posixpath.split(path) for path in paths]
    if of_doxygen := {folder for folder, name in split if name in DOXYGENS_OWN}:
        return posixpath.commonpath(of_doxygen)
    firsts = {folder.partition("/")[0] for folder, _ in split}
    top = firsts.pop() if len(firsts) == 1 and firsts != {"include"} else ""
    with_main_page = {folder for folder, name in split if name in MAIN_PAGES}
    include = posixpath.join(top, "include")
    if with_main_page.isdisjoint({"", top}) and any(
        f"{folder}/".startswith(f"{include}/") for folder, _ in split
    ):
        return include
    if with_main_page and (outermost := posixpath.commonpath(with_main_page)) in with_main_page:
        return outermost
    return top if any(map(str.isdigit, top)) else ""


def version_stated_in(paths: Container[str], read: Callable[[str], bytes]) -> str | None:
    """Return the version that a site's main page states, or None. `read` gives a file by its path."""
    return next((stated_version(read(name)) for name in MAIN_PAGES if name in paths), None)
