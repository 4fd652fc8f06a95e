"""Stand-ins for the two sides of a patch whose base is not at hand, made of the lines that it shows."""

import html
import re

from scraper.analysis.changes.conventions import is_page
from scraper.analysis.changes.outline import GAP
from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.model.graphs import graph_kind
from scraper.model.links import stem_of
from scraper.model.qualified import scope_named_by, unmangled

_DOXYGENS_MARKUP = re.compile(
    rb'class="(?:el|mem\w++|line|ttc|fragment|footer|definition|reference|textblock)[":]|id="projectnumber"|oxygen'
)
_INDEX_SCRIPT = re.compile(rb"""^\s*+(?:\[ ?["']|"[^"]*+":\[|"[^"]*+html[^"]*+",?$)""", re.MULTILINE)
_FURTHEST_LINE = 1_000_000
_PROTOTYPE = (b'class="memtitle"', b'class="memproto"', b'class="memname"', b'<td class="param')
_DETAILS = b'<div class="memdoc">'
# In lines: from a member's anchor to its description, and from there on to the next member's description.
_SHORTEST_HEADING = 11
_SHORTEST_SECTION = 16


def excerpts(patch: FilePatch) -> tuple[bytes, bytes]:
    """Raises `UnreadableError` where some lines of a file do not tell what changed in it."""
    if patch.problem:
        raise UnreadableError(patch.problem)
    path = patch.new_path or patch.old_path or ""
    if not patch.hunks:
        # All that is known is whether the content differs. The NUL keeps this from being shown as text.
        same = f"\0{patch.old_path}".encode(errors="replace")
        return same, same + b"\0" if patch.is_binary else same
    shown = b"".join(line for hunk in patch.hunks for line in hunk.lines)
    if is_page(path) and _DOXYGENS_MARKUP.search(shown):
        return _page(patch, path, shown), _page(patch.reversed(), path, shown)
    if path.endswith(".map") and b"<area " in shown and b' id="edge' not in shown:
        return _map(patch), _map(patch.reversed())
    is_graph = path.endswith((".svg", ".map")) and (graph_kind(path) != "other" or b'class="node"' in shown)
    if is_graph or (path.endswith(".js") and (stem_of(path) == "searchdata" or _INDEX_SCRIPT.search(shown))):
        raise UnreadableError("the diff shows only part of a graph or an index; give --base")
    return _text(patch), _text(patch.reversed())


def _page(patch: FilePatch, path: str, shown: bytes) -> bytes:
    opening = '<meta name="generator" content="Doxygen"/>\n'
    if b'<div class="title">' not in shown:
        opening += (
            f'<div class="headertitle"><div class="title">{html.escape(_title(stem_of(path)))}</div></div>\n'
        )
    opening += '<table class="memberdecls">\n'
    pieces, end, in_prototype = [opening.encode()], None, False
    for hunk in patch.hunks:
        lines = b"".join(hunk.old)
        pieces += [_bridge(None if end is None else hunk.old_start - end, in_prototype, lines), lines]
        end = hunk.old_start + len(hunk.old)
        in_prototype = max(lines.rfind(mark) for mark in _PROTOTYPE) > lines.rfind(_DETAILS)
    page = b"".join([*pieces, GAP.encode()])
    if b'"textblock"><code>#include ' not in page:
        page = page.replace(b"\n<code>#include ", b'\n<div class="textblock"><code>#include ', 1)
    return page


def _bridge(gap: int | None, after_prototype: bool, lines: bytes) -> bytes:
    """What stands for the lines between two hunks. A gap too short for a heading stays in its section."""
    first = min((found for mark in (*_PROTOTYPE, _DETAILS) if (found := lines.find(mark)) >= 0), default=-1)
    starts_in_prototype = first >= 0 and not lines.startswith(_PROTOTYPE[0], first)
    if gap is None or gap >= (_SHORTEST_SECTION if after_prototype else _SHORTEST_HEADING):
        return GAP.encode()
    if starts_in_prototype:
        return b"" if after_prototype else GAP.encode()
    if not after_prototype:
        return b""
    return _DETAILS + (b'<p class="definition"></p>\n' if lines.startswith(b'<div class="line"') else b"")


def _title(stem: str) -> str:
    if "_8" in stem:
        name = unmangled(stem.removesuffix("_source"))
        return f"{name} Source File" if stem.endswith("_source") else f"{name} File Reference"
    named = scope_named_by(stem)
    return f"{named[1]} {named[0].title()} Reference" if named and not stem.endswith("-members") else stem


def _map(patch: FilePatch) -> bytes:
    """An area that no hunk shows is on both sides, so those that are shown tell what came and went."""
    areas = (line for hunk in patch.hunks for line in hunk.old if line.startswith(b"<area "))
    return b"".join([b'<map id="" name="">\n', *areas, b"</map>\n"])


def _text(patch: FilePatch) -> bytes:
    """Empty lines fill the gaps, so that line numbers stay true."""
    lines: list[bytes] = []
    for hunk in patch.hunks:
        lines += [b"\n"] * (min(hunk.old_start, _FURTHEST_LINE) - len(lines))
        lines += hunk.old
    return b"".join(lines)
