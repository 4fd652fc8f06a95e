"""Doxygen's blocks of code: a source listing, a function's body or an author's example."""

from contextlib import suppress

from scraper.doxygen.parser.tree import Node, link_of, mention, text_of
from scraper.model.pages import Listing, Mention

_NUMBER_WIDTH = 5


def code_lines(fragment: Node) -> list[str]:
    """The text of each line, without line numbers or tooltips."""
    lines = fragment.css("div.line")
    if not lines:
        return [line.rstrip() for line in fragment.text().strip("\n").split("\n")]
    return _texts_and_numbers(fragment, lines)[0]


def read_listing(path: str, container: Node) -> Listing:
    """Where the page has lost its line numbers, the lines are counted from 1."""
    lines = container.css("div.line")
    texts, numbers = _texts_and_numbers(container, lines)
    numbers = numbers or list(range(1, len(lines) + 1))
    declares = {}
    if links := container.css("a.line"):
        number_of = dict(zip([line.mem_id for line in lines], numbers, strict=True))
        for link in links:
            line = link.parent
            line = line.parent if line and line.tag == "span" else line
            if line and line.mem_id in number_of:
                declares[number_of[line.mem_id]] = link_of(path, link)
    return Listing(texts, numbers, declares)


def _texts_and_numbers(container: Node, lines: list[Node]) -> tuple[list[str], list[int] | None]:
    """There are numbers only if each line has one. Up to Doxygen 1.9.1 a no-break space follows it."""
    texts = [line.text() for line in lines]
    last = lines[-1].css_first("span.lineno") if lines else None
    if last and len(last.text()) == _NUMBER_WIDTH:
        with suppress(ValueError):  # The usual case, which needs no look at each line's number.
            numbers = [int(text[:_NUMBER_WIDTH]) for text in texts]
            return [text[_NUMBER_WIDTH:].removeprefix("\xa0").rstrip() for text in texts], numbers
    by_line = {span.parent.mem_id: span.text() for span in container.css("span.lineno") if span.parent}
    if not by_line:
        return list(map(str.rstrip, texts)), None
    shown = [by_line.get(line.mem_id, "") for line in lines]
    texts = [
        text[len(number) :].removeprefix("\xa0").rstrip() for text, number in zip(texts, shown, strict=True)
    ]
    with suppress(ValueError):
        return texts, list(map(int, shown))
    return texts, None


def read_tooltips(path: str, root: Node) -> list[Mention]:
    """Each has the name, declaration and brief description of something that the code uses."""
    tooltips = []
    for tooltip in root.css("div.ttc"):
        parts = (text_of(part) for part in tooltip.iter() if part.attributes.get("class") != "ttdef")
        tooltips.append(mention("tooltip", path, tooltip, "\n".join(parts)))
    return tooltips
