"""Reads Doxygen's blocks of code: a source listing, a function's body or an author's example."""

import re

from scraper.doxygen.parser.tree import Node, mention, style_of, text_of
from scraper.model.pages import Listing, Mention

_NUMBER_WIDTH = 5
_BETWEEN_WORDS = re.compile(r"(?<=\w)\0++(?=\w)")


def code_lines(fragment: Node) -> list[str]:
    """Return the text of each line in a block of code, without line numbers or tooltips."""
    lines = _lines_and_numbers(fragment)[0]
    return lines or [line.rstrip() for line in fragment.text().strip("\n").split("\n")]


def read_listing(container: Node) -> Listing:
    """Return the lines of a source listing. If the page has lost their numbers, they are counted from 1."""
    lines, numbers = _lines_and_numbers(container)
    try:
        return Listing(lines, list(map(int, numbers)))
    except ValueError:
        return Listing(lines, list(range(1, len(lines) + 1)))


def _lines_and_numbers(container: Node) -> tuple[list[str], list[str]]:
    """Return the text of each line, and its number as the page shows it, which may be empty."""
    lines = container.css("div.line")
    texts = [line.text() for line in lines]
    by_line = {span.parent.mem_id: span.text() for span in container.css("span.lineno") if span.parent}
    if not by_line:
        return list(map(str.rstrip, texts)), [""] * len(texts)
    numbers = [by_line.get(line.mem_id, "") for line in lines]
    if any(0 < len(number) < _NUMBER_WIDTH for number in numbers):  # A minifier has removed spaces.
        texts = list(map(_with_spaces_restored, lines))
    return _without_numbers(texts, numbers), numbers


def _with_spaces_restored(line: Node) -> str:
    """Return a line of code with a space wherever an element ends between two words, as Doxygen had it."""
    return _BETWEEN_WORDS.sub(" ", line.text(separator="\0")).replace("\0", "")


def _without_numbers(texts: list[str], numbers: list[str]) -> list[str]:
    """Remove each line's number, and the no-break space that follows it up to Doxygen 1.9.1."""
    return [text[len(n) :].removeprefix("\xa0").rstrip() for text, n in zip(texts, numbers, strict=True)]


def read_tooltips(path: str, root: Node) -> list[Mention]:
    """Return a page's tooltips. Each has the name, declaration and brief of something that the code uses."""
    tooltips = []
    for tooltip in root.css("div.ttc"):
        parts = (text_of(part) for part in tooltip.iter() if style_of(part) != "ttdef")
        tooltips.append(mention("tooltip", path, tooltip, "\n".join(parts)))
    return tooltips
