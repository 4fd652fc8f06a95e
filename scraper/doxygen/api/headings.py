"""What a page is about: a class, a namespace, a file, a listing or a group."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scraper.doxygen.api.markup import between, text_of
from scraper.model.links import stem_of
from scraper.model.qualified import scope_named_by, split_scope, unmangled
from scraper.model.symbols import Access

_TITLE_END = re.compile(
    r" (?:(Class|Struct|Union|Interface|Exception|Namespace|File|Directory)(?: Template)? Reference"
    r"|(Source) File|(Member List))$"
)
_KINDS = {"Interface": "class", "Exception": "class", "Directory": "other", "Member List": "other"}
_LABEL = re.compile(r'<span class="mlabel(?: [^"<>]*+)?">([^<>]*+)')
_FILE_STEM = re.compile(r"(?<!_)(?:__)*+_8[a-z_]")
_CRUMB = b'<li class="navelem">'


class Heading(NamedTuple):
    """`kind` is a class's keyword, `namespace`, `file`, `source`, `group` or `other`."""

    kind: str
    name: str
    title: str
    labels: list[str]


def labels_in(markup: str) -> list[str]:
    return _LABEL.findall(markup)


def access_in(labels: Sequence[str]) -> Access:
    return "private" if "private" in labels else "protected" if "protected" in labels else "public"


def read_heading(path: str, content: bytes) -> Heading:
    markup = between(content, b'<div class="title">', b"</div>", max(content.find(b'"headertitle"'), 0))
    title = text_of(markup.partition('<span class="mlabels">')[0].partition('<div class="ingroups">')[0])
    stem = stem_of(path)
    kind, title = _kind_and_subject(stem, title)
    if kind in ("group", "other"):
        return Heading(kind, title, title, [])
    crumbs = _breadcrumbs(content)
    if kind in ("file", "source"):
        return Heading(kind, _file_path(title, crumbs, content), title, [])
    return Heading(kind, _scope_name(stem, title, crumbs), title, labels_in(markup))


def _kind_and_subject(stem: str, title: str) -> tuple[str, str]:
    """An English title says it; in other languages the file's name does."""
    if stem.startswith("group_"):
        return "group", title
    if ending := _TITLE_END.search(title):
        word = ending[1] or ending[2] or ending[3]
        return _KINDS.get(word, word.lower()), title[: ending.start()]
    if _FILE_STEM.search(stem) and not stem.endswith("-example"):
        name = unmangled(stem.removesuffix("_source")).rpartition("/")[2]
        if name in title:
            return "source" if stem.endswith("_source") else "file", name
    if (named := scope_named_by(stem)) and not stem.endswith("-members"):
        own_name = split_scope(named[1])[1]
        if found := re.search(rf"(?<![A-Za-z0-9_]){re.escape(own_name)}(?![A-Za-z0-9_])(<.*>)?", title):
            return named[0], found[0]
    # With SHORT_NAMES a listing's title is the bare file name.
    return "source" if stem.endswith("_source") else "other", title


def _breadcrumbs(content: bytes) -> list[str]:
    last = content.rfind(_CRUMB)
    if last < 0:
        return []
    first = content.find(_CRUMB, content.rfind(b"\n", 0, last) + 1)
    trail = content[first : content.find(b"</li>", last)].decode(errors="replace")
    return [text_of(crumb) for crumb in trail.split(_CRUMB.decode())[1:]]


def _file_path(title: str, crumbs: list[str], content: bytes) -> str:
    name = title.rpartition("/")[2]
    folders = crumbs[:-1] if crumbs and crumbs[-1].rpartition("/")[2] == name else crumbs
    if folders:
        return "/".join([*folders, name])
    window_title = text_of(between(content, b"<title>", b"</title>")).split()
    return next((word for word in window_title if word.endswith(f"/{name}")), title)


def _scope_name(stem: str, title: str, crumbs: list[str]) -> str:
    """HIDE_SCOPE_NAMES takes the scope out of the title, and a custom footer may lack the breadcrumbs."""
    if crumbs:
        return "::".join(crumbs)
    named = scope_named_by(stem)
    if named and split_scope(named[1])[1].partition("<")[0] in title:
        return named[1]
    return title.partition("<")[0] if title.count("<") == 1 and title.endswith(">") else title
