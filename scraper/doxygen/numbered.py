"""Files that Doxygen merely numbers: what each shows, and the links that lead to them."""

import hashlib
import posixpath
import re
from collections.abc import Mapping

from scraper.doxygen.graphs import Graph

_STEM = (
    r"(inherit_graph|form|(?:dot_|msc_|dia_)?inline_(?:dot|msc|uml|dia)graph|dir(?=_\d{6}_\d{6}\.))"
    r"_\d++(?:_\d{6})?"
)
_ENDING = r"(?:_dark|_org)?\.[a-z0-9]{2,5}+"
_NAME = re.compile(rf"({_STEM}){_ENDING}", re.ASCII)
_LINK = re.compile(rf'="[$#]?+((?:\.\./)*+)({_STEM})(?={_ENDING}["#])'.encode())
_HINTS = (b"inherit_graph_", b"dir_0", b"form_", b"inline_")
_COLUMN = re.compile(rb'<th class="dirtab">(?:File in |Includes file in )?([^<]*+)')
_WORD = re.compile(r"[A-Za-z0-9]++")
_LONGEST_SLUG = 80


def numbered_stem(path: str) -> str | None:
    """`a/inherit_graph_7` for `a/inherit_graph_7.map`: the files of one stem are renamed together."""
    folder, slash, name = path.rpartition("/")
    found = _NAME.fullmatch(name)
    return folder + slash + found[1] if found else None


def subject_of(content: bytes, graph: Graph | None) -> str:
    """What a numbered file shows, in words; empty for a picture."""
    if graph is not None:
        return (
            graph.root.rpartition("/")[2].removesuffix(".html").removesuffix(".xhtml")
            if _by_link(graph)
            else graph.root
        )
    return " to ".join(column.decode(errors="replace") for column in _COLUMN.findall(content)[:2])


def _by_link(graph: Graph) -> bool:
    return all(node.label is None for node in graph.nodes)


def stable_stem(stem: str, subject: str, identity: str) -> str:
    """The digest of `identity` keeps apart subjects that differ only in case or punctuation."""
    folder, slash, name = stem.rpartition("/")
    slug = "-".join(_WORD.findall(subject))[-_LONGEST_SLUG:].lstrip("-") or "image"
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    return f"{folder}{slash}{name.rstrip('0123456789_')}_{slug}-{digest}"


def linked_stems(path: str, content: bytes) -> tuple[str, ...]:
    if not any(hint in content for hint in _HINTS):
        return ()
    return tuple(sorted({_target(path, link) for link in _LINK.finditer(content)}))


def follow_renames(path: str, content: bytes, stems: Mapping[str, str]) -> bytes:
    """Point the links of the raw file at `path` to the new stems."""

    def renamed(link: re.Match[bytes]) -> bytes:
        stem = stems.get(_target(path, link))
        return link[0] if stem is None else link[0].removesuffix(link[2]) + posixpath.basename(stem).encode()

    return _LINK.sub(renamed, content) if stems else content


def _target(path: str, link: re.Match[bytes]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), (link[1] + link[2]).decode()))
