"""Removes the parts that two versions of a page share, so that only the rest needs to be parsed."""

import re
from collections import Counter
from itertools import pairwise

# Each pattern matches a part that the parser reads by itself, and without which the page stays well-formed.
_TOOLTIP = re.compile(rb'(<div class="ttc" [^\n]*+(?<=</div></div>)\n)')
_ROW = re.compile(
    rb'(<tr class="memitem:(?:[^\n]*+\n(?!<tr class="(?:separator|heading)|</table>))*+[^\n]*+\n)'
)
_CODE_LINE = re.compile(rb'(<div class="line">[^\n]*+(?<=</div>))')
_HIGHLIGHTING = re.compile(rb"</?(?:a|span)\b[^<>]*+>")
_MEMBER_TITLE = re.compile(rb'\n<h2 class="memtitle">')
_ENTRY = re.compile(
    rb"(<li>[^<]*+(?:<a [^<]*+</a>[^<]*+)++</li>"
    rb'|<tr[^<>]*+><td class="(?:entry|dirtab)">[^\n]*?</tr>)'
)
_BLANK_LINE = b'<div class="line"></div>'
_CONTEXT_LINES = 8
# Rows stay where they tell which of the author's groups of members the page has.
_MEMBER_GROUP = b'class="groupHeader"'


def without_shared(old: bytes, new: bytes, *, is_index: bool, is_listing: bool) -> tuple[bytes, bytes]:
    """Return both versions without the tooltips, rows, members' details or index entries that both have."""
    if is_index:
        was, now = _without_shared(_ENTRY.split(old), _ENTRY.split(new))
        return (old, new) if was == now else (was, now)  # If nothing is left, the entries' order differs.
    old, new = _without_shared(_TOOLTIP.split(old), _TOOLTIP.split(new))
    if is_listing:
        return _with_blank_ends(_CODE_LINE.split(old), _CODE_LINE.split(new))
    old, new = _without_shared(_members(old), _members(new))
    if _MEMBER_GROUP in old or _MEMBER_GROUP in new:
        return old, new
    return _without_shared(_ROW.split(old), _ROW.split(new))


def _members(page: bytes) -> list[bytes]:
    """Split a page so that every second piece is one member's details, as `re.split` with a group would.

    A member ends where the next begins, so the last one stays with the footer.
    """
    starts = [page.rfind(b"<a ", 0, title.start()) for title in _MEMBER_TITLE.finditer(page)]
    members = [part for start, end in pairwise(starts) for part in (page[start:end], b"")]
    return [page[: starts[0]], *members[:-1], page[starts[-1] :]] if members else [page]


def _with_blank_ends(old: list[bytes], new: list[bytes]) -> tuple[bytes, bytes]:
    """Return two versions of a page of source code, with the lines well before and after all edits blank.

    Each version comes as a list of pieces, of which every second is a line of code.
    """
    was, now = old[1::2], new[1::2]
    shorter = min(len(was), len(now))
    head = next((i for i in range(shorter) if was[i] != now[i]), shorter)
    tail = next((i for i in range(shorter - head) if was[-1 - i] != now[-1 - i]), shorter - head)
    head, tail = max(head - _CONTEXT_LINES, 0), max(tail - _CONTEXT_LINES, 0)
    for pieces, lines in ((old, was), (new, now)):
        # Line numbers must stay, and so must the links of a tooltip that stands on the last line.
        code, mark, rest = b"\n".join(lines[head : len(lines) - tail]).partition(b'<div class="ttc"')
        bare = (code if b'"lineno"' in code else _HIGHLIGHTING.sub(b"", code)) + mark + rest
        pieces[1::2] = [_BLANK_LINE] * head + (bare.split(b"\n") if bare else []) + [_BLANK_LINE] * tail
    return b"".join(old), b"".join(new)


def _without_shared(old: list[bytes], new: list[bytes]) -> tuple[bytes, bytes]:
    """Return two versions of a page without the parts, such as rows, that both have equally often.

    Each version comes as a list of pieces, of which every second is such a part.
    """
    was, now = Counter(old[1::2]), Counter(new[1::2])
    for pieces in (old, new):
        pieces[1::2] = [part if was[part] != now[part] else b"" for part in pieces[1::2]]
    return b"".join(old), b"".join(new)
