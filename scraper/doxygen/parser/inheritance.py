"""Reads a class's direct base classes from its page, as far as the page shows them."""

import re
from typing import NamedTuple

from scraper.cxx.qualified_names import split_outside_brackets
from scraper.doxygen.filenames import scope_named_by
from scraper.doxygen.parser.tree import BOXES, Node, attribute, link_of, text_of
from scraper.model.links import stem_of
from scraper.model.members import BaseClass

_DIAGRAM = 'img[usemap$="_map"]:not([src*="graph."]), [src*="__inherit__graph."]'
_DIAGRAM_WITHOUT_MAP = 'img:not([src*="graph."])'
_COORDINATES = re.compile(r"(\d{1,9}),(\d{1,9}),(\d{1,9}),(\d{1,9})")


class _Box(NamedTuple):
    """A class in a diagram. `page` is empty if it has no link."""

    top: int
    bottom: int
    page: str
    name: str


def read_bases(path: str, root: Node, sentences: list[Node]) -> list[BaseClass] | None:
    """Return a class's direct base classes, or None if its page does not tell.

    `sentences` are the paragraphs that Doxygen writes in place of a diagram, such as "Inherits A, and B."
    """
    links = (link for header in root.css("tr.inherit_header") for link in header.css("a.el, a.elRef"))
    ancestors = {link_of(path, link).page: text_of(link) for link in links}
    frames = root.css("div.dyncontent")
    if sentences:
        names = _named_in(path, sentences, ancestors)
    elif diagram := next(filter(None, (frame.css_first(_DIAGRAM) for frame in frames)), None):
        names = _drawn_in(path, diagram, ancestors)
    elif ancestors:
        names = list(ancestors.values())[:1]  # The first is a direct base, unless that has no members.
    else:
        names = None if any(frame.css_first(_DIAGRAM_WITHOUT_MAP) for frame in frames) else []
    return None if names is None else [BaseClass(name) for name in names]


def _named_in(path: str, sentences: list[Node], ancestors: dict[str, str]) -> list[str] | None:
    """Return the base classes that a sentence such as "Inherits A, and B." names, or None if unsure."""
    text = text_of(sentences[0])
    if text.startswith("Inherited by "):
        return []
    if text.startswith("Inherits "):
        return split_outside_brackets(text.removeprefix("Inherits ").removesuffix("."), ",? and |, ")
    # In another language, only the links can be told from the words around them.
    links = sentences[0].css("a")
    if len(sentences) > 1 or any(link_of(path, link).page in ancestors for link in links):
        return [text_of(link) for link in links] or None
    return None


def _drawn_in(path: str, diagram: Node, ancestors: dict[str, str]) -> list[str] | None:
    """Return the base classes that an inheritance diagram shows, or None if unsure."""
    frame = diagram.parent and diagram.parent.parent
    boxes = []
    for area in frame.css(BOXES) if frame else []:
        if corners := _COORDINATES.fullmatch(attribute(area, "coords")):
            target = link_of(path, area).page if attribute(area, "href") else ""
            boxes.append(_Box(int(corners[2]), int(corners[4]), target, attribute(area, "alt")))
    if not boxes:
        return None
    if "__inherit__graph" in attribute(diagram, "src"):
        return _in_graphviz_diagram(boxes, ancestors)
    # Doxygen's own diagram has no area for the class itself, and lists the row above that first.
    if boxes[0].page in ancestors or any(box.top == 0 for box in boxes):
        return [box.name for box in boxes if box.top == boxes[0].top]
    return None


def _in_graphviz_diagram(boxes: list[_Box], ancestors: dict[str, str]) -> list[str] | None:
    """Return the classes in the row above the first box, which is the class itself, or None if unsure.

    Graphviz's image map has links but no names, so each name comes from the linked page.
    """
    own, *others = boxes
    above = [box for box in others if box.bottom < own.top]
    if own.page or any(box.top <= own.bottom and box.bottom >= own.top for box in others):
        return None  # The diagram runs from left to right, or has no area for the class.
    nearest = max((box.top for box in above), default=0)
    pages = [box.page for box in above if box.bottom > nearest and box.page]
    names = [ancestors.get(page) or (scope_named_by(stem_of(page)) or ("", ""))[1] for page in pages]
    return list(filter(None, names)) or None if above else []
