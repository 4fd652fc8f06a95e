"""Doxygen's blocks of code: a source listing, a function's body or an author's example."""

from scraper.doxygen.parser.tree import Node, link_of, mention, text_of
from scraper.model.pages import Listing, Mention


def code_lines(fragment: Node) -> list[str]:
    """The text of each line, without line numbers or tooltips."""
    lines = fragment.css("div.line")
    if not lines:
        return [line.rstrip() for line in fragment.text().strip("\n").split("\n")]
    return _texts(lines, _numbers(fragment, lines))


def read_listing(path: str, container: Node) -> Listing:
    """Where the page has lost its line numbers, the lines are counted from 1."""
    lines = container.css("div.line")
    numbers = _numbers(container, lines)
    try:
        counted = list(map(int, numbers))
    except ValueError:
        counted = list(range(1, len(lines) + 1))
    number_of = dict(zip([line.mem_id for line in lines], counted, strict=True))
    declares = {}
    for link in container.css("a.line"):
        line = link.parent
        line = line.parent if line and line.tag == "span" else line
        if line and line.mem_id in number_of:
            declares[number_of[line.mem_id]] = link_of(path, link)
    return Listing(_texts(lines, numbers), counted, declares)


def _numbers(container: Node, lines: list[Node]) -> list[str]:
    """The text of the number in front of each line, which is empty where there is none."""
    numbers = container.css("span.lineno")
    if len(numbers) == len(lines):
        return [number.text() for number in numbers]
    by_line = {number.parent.mem_id: number.text() for number in numbers if number.parent}
    return [by_line.get(line.mem_id, "") for line in lines]


def _texts(lines: list[Node], numbers: list[str]) -> list[str]:
    """Up to Doxygen 1.9.1 a no-break space follows the number."""
    return [
        line.text()[len(number) :].removeprefix("\xa0").rstrip()
        for line, number in zip(lines, numbers, strict=True)
    ]


def read_tooltips(path: str, root: Node) -> list[Mention]:
    """Each has the name, declaration and brief description of something that the code uses."""
    tooltips = []
    for tooltip in root.css("div.ttc"):
        parts = (text_of(part) for part in tooltip.iter() if part.attributes.get("class") != "ttdef")
        tooltips.append(mention("tooltip", path, tooltip, "\n".join(parts)))
    return tooltips
