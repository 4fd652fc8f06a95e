"""Works out what a page is about, from its title, its breadcrumbs and its file name."""

import re
from typing import cast

from scraper.cxx.qualified_names import bare_name, split_scope
from scraper.doxygen.filenames import (
    is_about_source_file,
    is_folder_page,
    is_index,
    scope_named_by,
    unmangled,
)
from scraper.doxygen.parser.tree import Node, labels_in, style_of, text_of, text_of_all
from scraper.model.links import stem_of
from scraper.model.members import SCOPE_KINDS
from scraper.model.pages import Page, PageKind

_KIND_BY_WORD: dict[str, PageKind] = {
    "Class": "class",
    "Struct": "struct",
    "Union": "union",
    "Interface": "interface",
    "Protocol": "interface",
    "Exception": "class",
    "Concept": "concept",
    "Namespace": "namespace",
    "Module": "module",
    "File": "file",
    "Directory": "folder",
    "Source File": "listing",
    "Member List": "index",
}
_TITLE_END = re.compile(
    rf" (?:({'|'.join(_KIND_BY_WORD)})(?: Template)? Reference|(Source File|Member List))$"
)
_MEMBER_PAGE = re.compile(r"_g?a[0-9a-f]{32}$")
_AUTHORS_PAGE = b"<!-- PageDoc -->"
_SHORTENED = re.compile(r".{96,}[0-9a-f]{32}")  # A long name is cut, and ends with a hash.
_BESIDE_TITLE = ("mlabels", "ingroups")
_LISTS = ".directory, .classindex, .qindex, .dirtab, div.contents > ul, div.contents > table"


def read_subject(path: str, root: Node, content: bytes) -> Page:
    """Return a new `Page` that says only what the page is about: kind, name, title, signature and labels."""
    heading = root.css_first("div.headertitle .title")
    window_title = text_of(root.css_first("title"))
    title = window_title.partition(": ")[2] or window_title
    if heading:
        title = text_of_all(p for p in heading.iter(include_text=True) if style_of(p) not in _BESIDE_TITLE)
    # An author's page may have any name, and a title such as "Config File Reference".
    kind: PageKind = "prose"
    if _AUTHORS_PAGE not in content:
        kind, title = _kind_and_title(path, title)
    if _MEMBER_PAGE.search(stem_of(path)) and not root.css_first("table.memberdecls"):
        kind = "member"
    elif kind == "prose":
        kind = _kind_by_content(path, root)
    page = Page(path=path, kind=kind, name=title, title=title)
    page.project = window_title.partition(": ")[0] if ": " in window_title else ""
    if kind in ("file", "listing", "folder"):
        page.name = _file_path(title, _breadcrumbs(root), window_title)
    elif kind in SCOPE_KINDS:
        page.name = _scope_name(stem_of(path), title, _breadcrumbs(root))
        page.labels = labels_in(heading) if heading else []
        page.signature = f"{kind} {split_scope(title)[1]}{' final' if 'final' in page.labels else ''}"
    return page


def subject_by_name(path: str) -> Page:
    """Return a new `Page` whose kind and name are guessed from the file name, as no title is at hand."""
    stem = stem_of(path)
    # Names such as `classes` and `structA-members` would otherwise pass for a class's.
    if is_index(path) and not is_folder_page(path):
        return Page(path=path, kind="index", name=stem, title=stem)
    named = scope_named_by(stem)
    name = named[1] if named else stem
    if is_about_source_file(path):
        name = unmangled(stem.removesuffix("_source").removesuffix("-example"))
    kind, title = _kind_and_title(path, name)
    return Page(path=path, kind=kind, name=name if kind in SCOPE_KINDS else title, title=title)


def _kind_and_title(path: str, title: str) -> tuple[PageKind, str]:
    """Return a page's kind, and its title without words such as "Class Reference".

    An English title states the kind. In other languages it is taken from the file name.
    """
    stem = stem_of(path)
    if stem.startswith("group__"):
        return "group", title
    if stem.endswith("-example"):
        return "example", title
    if ending := _TITLE_END.search(title):
        return _KIND_BY_WORD[ending[1] or ending[2]], title[: ending.start()]
    if is_folder_page(path):
        return "folder", title
    if is_about_source_file(path):
        name = unmangled(stem.removesuffix("_source")).rpartition("/")[2]
        if name in title:
            return "listing" if stem.endswith("_source") else "file", name
    if named := scope_named_by(stem):
        own_name = split_scope(named[1])[1]
        if found := re.search(rf"(?<![A-Za-z0-9_]){re.escape(own_name)}(?![A-Za-z0-9_])(<.*>)?", title):
            return cast(PageKind, named[0]), found[0]
    # With SHORT_NAMES a listing's title is the bare file name.
    return "listing" if stem.endswith("_source") else "prose", title


def _kind_by_content(path: str, root: Node) -> PageKind:
    """Tell an index, a group and an author's page apart by their content, and return the kind.

    An author's page may have the file name of an index, and with SHORT_NAMES no file name tells anything.
    """
    if root.css_first("dl.reflist, table.directory td.entry"):
        return "index"
    if is_index(path) and (root.css_first(_LISTS) or not root.css_first("div.textblock")):
        return "index"
    return "group" if root.css_first("table.memberdecls") else "prose"


def _breadcrumbs(root: Node) -> list[str]:
    """Return the text of each breadcrumb. If a theme shows the trail twice, the last one is read."""
    crumbs = root.css("li.navelem")
    last = crumbs[-1].parent if crumbs else None
    return [text_of(crumb) for crumb in last.iter() if style_of(crumb) == "navelem"] if last else []


def _file_path(title: str, crumbs: list[str], window_title: str) -> str:
    name = title.rpartition("/")[2]
    folders = crumbs[:-1] if crumbs and crumbs[-1].rpartition("/")[2] == name else crumbs
    if folders:
        return "/".join([*folders, name])
    return next((word for word in window_title.split() if word.endswith(f"/{name}")), title)


def _scope_name(stem: str, title: str, crumbs: list[str]) -> str:
    """Return the qualified name of a class or namespace, from the breadcrumbs, the file name or the title.

    HIDE_SCOPE_NAMES takes the scope out of the title, and a custom footer may lack the breadcrumbs.
    """
    if crumbs:
        return "::".join(crumbs)
    if _SHORTENED.fullmatch(stem):
        return title
    named = scope_named_by(stem)
    if named and bare_name(named[1]) in title:
        return named[1]
    return title.partition("<")[0] if title.count("<") == 1 and title.endswith(">") else title
