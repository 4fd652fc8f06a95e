"""Gitiles' diff pages, as HTML (known by `pre.Diff`) or copied as text, back to the diff that they show."""

import re

from scraper.formats.patches.hunks import HUNK_HEADER
from scraper.recover.markup import classed, decoded, own_text, parse
from scraper.recover.textpages import without_footer

_BROKEN_LINE = re.compile(r'(<span class="Diff-(?:insert|delete|change)">)([^<\n]*+\n[^<]*+)')
_BLOCK = re.compile(rb"^(?=@@ -|diff --git )", re.MULTILINE)


def diff_in_html(html: bytes) -> bytes:
    # A line's span never holds an LF: a browser has made it from a CR.
    text = _BROKEN_LINE.sub(lambda span: span[1] + span[2].replace("\n", "\r"), decoded(html))
    blocks = (tag for name, tag in classed(parse(text)) if name in ("Diff", "Diff-unified"))
    return "".join(own_text(block) for block in blocks if block.name == "pre").encode()


def diff_in_text(text: bytes) -> bytes:
    start = text.find(b"\ndiff --git ") + 1
    # Without a commit message above it, the first header can run on from the breadcrumbs.
    run_on = text.find(b"diff --git ", 0, start or None)
    text = text[start:] if run_on < 0 else text[run_on:]
    return b"".join(map(_with_carriage_returns, _BLOCK.split(without_footer(text))))


def _with_carriage_returns(block: bytes) -> bytes:
    """If a hunk is whole without its empty lines, a browser has made them from the CR of the line before."""
    header = HUNK_HEADER.match(block)
    if not header:
        return block
    first, _, body = block.partition(b"\n")
    marks = [line[:1] for line in body.split(b"\n")]
    if marks.count(b" ") + marks.count(b"-") != int(header[2] or 1) or b"\n\n" not in body.rstrip(b"\n"):
        return block
    return first + b"\n" + body.replace(b"\n\n", b"\r\n")
