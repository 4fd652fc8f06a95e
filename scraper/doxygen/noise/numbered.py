"""Finds stable names for the files that Doxygen only numbers, such as `inherit_graph_7.map`.

The new name comes from what the file shows. Links to the file are rewritten to match.
"""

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
    """Return the path without its extension if Doxygen names this file by a serial number, or else None.

    `a/inherit_graph_7.map` gives `a/inherit_graph_7`. Files that give the same result are renamed together.
    """
    folder, slash, name = path.rpartition("/")
    found = _NAME.fullmatch(name)
    return folder + slash + found[1] if found else None


def subject_of(content: bytes, graph: Graph | None) -> tuple[str, str]:
    """Return what a file such as `inherit_graph_7.map` shows, and a detail that tells similar ones apart.

    Both are empty for a picture. The subject of a class hierarchy is the page of its base class, which an
    image map and an SVG both tell.
    """
    if graph is None:
        return " to ".join(column.decode(errors="replace") for column in _COLUMN.findall(content)[:2]), ""
    root = next((node for node in graph.nodes if node.id == graph.root), None)
    if root is None or not (root.href or root.label):
        return graph.root if graph.kind == "other" else "", ""
    page = (root.href or "").rpartition("/")[2].partition(".")[0]
    return page or root.label or "", root.label or " ".join(node.id for node in graph.nodes)


def stable_stem(stem: str, subject: str, identity: str) -> str:
    """Return a path to replace one with a serial number, such as `inherit_graph_7`, without extension.

    The new name is made of `subject`, which is what the file shows, and a digest of `identity`. The digest
    keeps apart subjects that differ only in case or punctuation.
    """
    folder, slash, name = stem.rpartition("/")
    slug = "-".join(_WORD.findall(subject))[-_LONGEST_SLUG:].lstrip("-") or "image"
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    return f"{folder}{slash}{name.rstrip('0123456789_')}_{slug}-{digest}"


def linked_stems(path: str, content: bytes) -> tuple[str, ...]:
    """Return the paths, without extension, of the files with serial numbers that this file links to."""
    # Only the pages and graphs of folders link to the pages of pairs of folders.
    hints = (*_HINTS, b"dir_0") if "dir_" in path else _HINTS
    if not any(hint in content for hint in hints):
        return ()
    return tuple(sorted({_target(path, link) for link in _LINK.finditer(content)}))


def follow_renames(path: str, content: bytes, stems: Mapping[str, str]) -> bytes:
    """Rewrite the links in a file so that they lead to renamed files.

    `stems` maps old paths to new ones, both without extension.
    """

    by_name = {posixpath.basename(old).encode(): new for old, new in stems.items()}

    def renamed(link: re.Match[bytes]) -> bytes:
        # `alt` and `usemap` repeat a picture's name without its folder.
        stem = stems.get(_target(path, link)) or (None if link[1] else by_name.get(link[2]))
        return link[0].removesuffix(link[2]) + posixpath.basename(stem).encode() if stem else link[0]

    return _LINK.sub(renamed, content) if stems else content


def _target(path: str, link: re.Match[bytes]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), (link[1] + link[2]).decode()))
