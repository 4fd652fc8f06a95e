"""Removes the parts that two versions of a page share, so that only the rest needs to be parsed."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

# This gives, for each of some parts of a page, the bytes by which to compare it.
_Keys = Callable[[list[bytes]], list[bytes]]

# Each pattern matches a part that the parser reads by itself, and without which the page stays well-formed.
_TOOLTIP = re.compile(rb'(<div class="ttc" [^\n]*+(?<=</div></div>)\n)')
_ROW = re.compile(
    rb'(<tr class="memitem:(?:[^\n]*+\n(?!<tr class="(?:separator|heading)|</table>))*+[^\n]*+\n)'
)
_LINE_START, _LINE_END = b'<div class="line">', b"</div>"
_HIGHLIGHTING = re.compile(rb"</?(?:a|span)\b[^<>]*+>")
_TAG_WITHOUT_WORDS = re.compile(rb"<(?!img|object|iframe|area)[^<>]*+>")
_MEMBER_TITLE = re.compile(rb'\n<h2 class="memtitle">')
_ENTRY = re.compile(
    rb"(<li>[^<]*+(?:<a [^<]*+</a>[^<]*+)++</li>"
    rb'|<tr[^<>]*+><td class="(?:entry|dirtab)">[^\n]*?</tr>)'
)
_CONTEXT_LINES = 8
# Rows stay where they tell which of the author's groups of members the page has.
_MEMBER_GROUP = b'class="groupHeader"'


def without_shared(
    old: bytes, new: bytes, *, is_index: bool, is_listing: bool, by_words: bool = False
) -> tuple[bytes, bytes]:
    """Return both versions without the tooltips, rows, members' details or index entries that both have.

    With `by_words`, two parts count as the same if only their markup and spacing differ.
    """
    keys = _words if by_words else list
    if is_index:
        was, now = _without_shared(_ENTRY.split(old), _ENTRY.split(new), keys)
        return (old, new) if was == now else (was, now)  # If nothing is left, the entries' order differs.
    old, new = _without_shared(_TOOLTIP.split(old), _TOOLTIP.split(new), keys)
    if is_listing:
        return _around_edits(old, new, keys)
    old, new = _without_shared(_members(old), _members(new), keys)
    if _MEMBER_GROUP in old or _MEMBER_GROUP in new:
        return old, new
    return _without_shared(_ROW.split(old), _ROW.split(new), keys)


def _words(parts: list[bytes]) -> list[bytes]:
    """Return each part without its white space and tags. Pictures stay, since one may be a formula."""
    text = _TAG_WITHOUT_WORDS.sub(b"", b"\0".join(parts)).replace(b"&#160;", b"").translate(None, b" \t\n")
    words = text.split(b"\0")
    return words if len(words) == len(parts) else parts


def _members(page: bytes) -> list[bytes]:
    """Split a page so that every second piece is one member's details, as `re.split` with a group would.

    A member ends where the next begins, so the last one stays with the footer.
    """
    starts = [page.rfind(b"<a ", 0, title.start()) for title in _MEMBER_TITLE.finditer(page)]
    members = [part for start, end in pairwise(starts) for part in (page[start:end], b"")]
    return [page[: starts[0]], *members[:-1], page[starts[-1] :]] if members else [page]


def _around_edits(old: bytes, new: bytes, keys: _Keys) -> tuple[bytes, bytes]:
    """Return two versions of a page of source code, without the lines well before and after all edits."""
    (old_top, old_lines, old_bottom), (new_top, new_lines, new_bottom) = _listing(old), _listing(new)
    was, now = keys(old_lines), keys(new_lines)
    if b"".join(was) == b"".join(now):
        return old_top + old_bottom, new_top + new_bottom
    shorter = min(len(was), len(now))
    head = next((i for i in range(shorter) if old_lines[i] != new_lines[i]), shorter)
    tail = next((i for i in range(shorter - head) if was[-1 - i] != now[-1 - i]), shorter - head)
    head, tail = max(head - _CONTEXT_LINES, 0), max(tail - _CONTEXT_LINES, 0)
    return (
        old_top + _shortened(old_lines, head, tail) + old_bottom,
        new_top + _shortened(new_lines, head, tail) + new_bottom,
    )


def _listing(page: bytes) -> tuple[bytes, list[bytes], bytes]:
    """Split a page into what precedes its code, the markup within each line of that, and all the rest.

    The rest includes the tags between the lines, which open and close the folds.
    """
    top, *pieces = page.split(_LINE_START)
    parts = [piece.partition(_LINE_END) for piece in pieces]
    return top, [line for line, _, _ in parts], b"".join([after for _, _, after in parts])


def _shortened(lines: list[bytes], head: int, tail: int) -> bytes:
    """Return lines of code without their highlighting, and without the last `tail` of them.

    The first `head` become blank, so that the others keep their numbers.
    """
    code = b"".join([_LINE_START + line + _LINE_END for line in lines[head : len(lines) - tail]])
    return (_LINE_START + _LINE_END) * head + (code if b'"lineno"' in code else _HIGHLIGHTING.sub(b"", code))


def _without_shared(old: list[bytes], new: list[bytes], keys: _Keys) -> tuple[bytes, bytes]:
    """Return two versions of a page without the parts, such as rows, that both have equally often.

    Each version comes as a list of pieces, of which every second is such a part.
    """
    old_keys, new_keys = keys(old[1::2]), keys(new[1::2])
    was, now = Counter(old_keys), Counter(new_keys)
    differing = {key for key, _ in was.items() ^ now.items()}
    for pieces, own in ((old, old_keys), (new, new_keys)):
        pieces[1::2] = [
            part if key in differing else b"" for part, key in zip(pieces[1::2], own, strict=True)
        ]
    return b"".join(old), b"".join(new)
