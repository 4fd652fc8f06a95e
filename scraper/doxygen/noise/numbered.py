"""Files that Doxygen merely numbers: what each shows, and the links that lead to them."""

import hashlib
import posixpath
import re
from collections.abc import Mapping

from scraper.model.graphs import Graph

_STEM = (
    r"(inherit_graph|form|(?:dot_|msc_|dia_)?inline_(?:dot|msc|uml|dia)graph|dir(?=_\d{6}_\d{6}\.))"
    r"_\d++(?:_\d{6})?"
)
_ENDING = r"(?:_dark|_org)?\.[a-z0-9]{2,5}+"
_NAME = re.compile(rf"({_STEM}){_ENDING}", re.ASCII)
_LINK = re.compile(rf'="[$#]?+((?:\.\./)*+)({_STEM})(?={_ENDING}["#])'.encode())
_HINTS = (b"inherit_graph_", b'<img class="formula', b"inline_")
_COLUMN = re.compile(rb'<th class="dirtab">(?:File in |Includes file in )?([^<]*+)')
_WORD = re.compile(r"[A-Za-z0-9_]++")
_LONGEST_SLUG = 80


def numbered_stem(path: str) -> str | None:
    """`a/inherit_graph_7` for `a/inherit_graph_7.map`: the files of one stem are renamed together."""
    folder, slash, name = path.rpartition("/")
    found = _NAME.fullmatch(name)
    return folder + slash + found[1] if found else None


def subject_of(content: bytes, graph: Graph | None) -> tuple[str, str]:
    """What a numbered file shows, and a detail for when several show the same. Empty for a picture.

    A hierarchy goes by the page of its base class, which a map knows as well as an SVG does.
    """
    if graph is None:
        return " to ".join(column.decode(errors="replace") for column in _COLUMN.findall(content)[:2]), ""
    root = next((node for node in graph.nodes if node.id == graph.root), None)
    if root is None or not (root.href or root.label):
        return graph.root if graph.kind == "other" else "", ""
    page = (root.href or "").rpartition("/")[2].partition(".")[0]
    return page or root.label or "", root.label or " ".join(node.id for node in graph.nodes)


def stable_stem(stem: str, subject: str, identity: str) -> str:
    """The digest of `identity` keeps apart subjects that differ only in case or punctuation."""
    folder, slash, name = stem.rpartition("/")
    slug = "-".join(_WORD.findall(subject))[-_LONGEST_SLUG:].lstrip("-") or "image"
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    return f"{folder}{slash}{name.rstrip('0123456789_')}_{slug}-{digest}"


def linked_stems(path: str, content: bytes) -> tuple[str, ...]:
    # Only the pages and graphs of folders link to the pages of pairs of folders.
    hints = (*_HINTS, b"dir_0") if "dir_" in path else _HINTS
    if not any(hint in content for hint in hints):
        return ()
    return tuple(sorted({_target(path, link) for link in _LINK.finditer(content)}))


def follow_renames(path: str, content: bytes, stems: Mapping[str, str]) -> bytes:
    """Point the links of the raw file at `path` to the new stems."""

    by_name = {posixpath.basename(old).encode(): new for old, new in stems.items()}

    def renamed(link: re.Match[bytes]) -> bytes:
        # `alt` and `usemap` repeat a picture's name without its folder.
        stem = stems.get(_target(path, link)) or (None if link[1] else by_name.get(link[2]))
        return link[0].removesuffix(link[2]) + posixpath.basename(stem).encode() if stem else link[0]

    return _LINK.sub(renamed, content) if stems else content


def _target(path: str, link: re.Match[bytes]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), (link[1] + link[2]).decode()))
