"""Recovers the code of a source file from its listing, which is the page that shows its text."""

from scraper.cxx.lexer import SOFT_BREAK, without_comments
from scraper.model.pages import Listing

_LONGEST_EXAMPLE, _SHORTEST_HIDDEN = 100, 4  # Both count lines.


def code_of(listing: Listing) -> str:
    """Return a listing's text without the rest of each comment that Doxygen stopped hiding too early.

    Newer Doxygens end a comment at a `//!` in its code example. The rest then shows as code, up to
    `\\endcode` and `*/`. It starts after a long gap in the line numbers, which is the hidden part of the
    comment.
    """
    ends = [at for at, line in enumerate(listing.lines) if line.strip() in ("\\endcode", "@endcode")]
    lines, numbers = list(listing.lines), listing.numbers
    code = without_comments("\n".join(lines)).replace(SOFT_BREAK, "\n").split("\n") if ends else []
    for end in (end for end in ends if "endcode" in "".join(code[end : end + 1])):
        near = range(end, max(end - _LONGEST_EXAMPLE, 0), -1)
        gaps = [at for at in near if numbers[at] - numbers[at - 1] > _SHORTEST_HIDDEN] or [end]
        # The example may have long comments of its own, between its indented lines.
        outer = next((at for at in near if at < gaps[0] and lines[at][:1].strip()), 0)
        start = min(at for at in gaps if at > outer) if lines[gaps[0]][:1].isspace() else gaps[0]
        last = next(
            (at for at in range(end, min(end + _LONGEST_EXAMPLE, len(lines))) if "*/" in lines[at]), end
        )
        lines[start : last + 1] = [""] * (last + 1 - start)
    return Listing(lines, numbers).text
