"""Reads the HTML of a Gitiles blame, file or diff page, which it recognises by Gitiles' class names."""

import re
from collections.abc import Iterable

from scraper.recover.capture import Capture
from scraper.recover.found import Finding
from scraper.recover.kinds.raw_diff import patches_in
from scraper.recover.pages.shown import prove_shown
from scraper.recover.proof import split_lines

_CLASS = re.compile(
    rb'<(?:div|pre|table) class="(?:[\w-]{1,40} ){0,4}'
    rb'(?:BlobSha1|Blame|FileContents|symlink-detail|gitlink-detail|(?P<diff>Diff))[ "]'
)


def recognises(capture: Capture) -> bool:
    return capture.is_markup and _CLASS.search(capture.content) is not None


def read(capture: Capture) -> Iterable[Finding]:
    from scraper.recover.pages.html import diff_in_page, read_page

    if (first := _CLASS.search(capture.content)) and first["diff"]:
        return patches_in(split_lines(diff_in_page(capture.text)))
    return [prove_shown([read_page(capture.content)])]
