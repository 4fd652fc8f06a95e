"""Parses HTML into a tree of nodes, and reads the text and the links of a node."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from scraper.errors import UnreadableError
from scraper.model.links import Link, resolve
from scraper.model.pages import Mention, MentionKind

__all__ = ["Node"]

# This selects the boxes of an image map. A minifier drops `shape="rect"`, since it is the default.
BOXES = 'area:is([shape="rect"], :not([shape]))'
TOO_DEEP = "its elements are nested too deeply"

_VOID = rb"(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)\b"
_SELF_CLOSING = re.compile(rb"/>(?<!<br />)")
_ELEMENT = re.compile(rb"<(?!%b)([a-z]\w*+)[^<>]*+>" % _VOID)
# This matches the tags of the elements that stay open until their end tag.
_NESTING = re.compile(rb"<(/?)(?!%b|(?:p|li|d[dt]|t[rdh])\b)([a-z]\w*+)" % _VOID, re.IGNORECASE)
_DEEPEST = 4000
_CHUNK_SIZE = 1 << 15


def parse(content: bytes) -> Node:
    """Return the root of the tree that a browser would build. Raises `UnreadableError` if it is too deep."""
    if len(content) > _CHUNK_SIZE and _may_be_deep(content) and _is_deep(content):
        raise UnreadableError(TOO_DEEP)
    content = content.replace(b".nosp@m.", b"")  # Doxygen hides this within e-mail addresses.
    root = LexborHTMLParser(_with_end_tags(content), encoding=True).root
    assert root is not None  # HTML has a tree for any input.
    return root


def _may_be_deep(content: bytes) -> bool:
    """Tell by a quick count of tags whether a page may be nested too deeply. Most pages are not.

    The depth is limited because the parser's time grows with its square.
    """
    unclosed = 0
    for start in range(0, len(content), _CHUNK_SIZE):
        end = start + _CHUNK_SIZE
        unclosed = max(0, unclosed + content.count(b"<", start, end) - 2 * content.count(b"</", start, end))
        if unclosed > _DEEPEST:
            return True
    return False


def _is_deep(content: bytes) -> bool:
    depth, opened = 0, Counter[bytes]()
    for is_end, name in _NESTING.findall(content):
        step = -min(opened[name], 1) if is_end else 1
        opened[name] += step
        if (depth := depth + step) > _DEEPEST:
            return True
    return False


def _with_end_tags(content: bytes) -> bytes:
    """Rewrite XHTML's empty elements, such as `<a/>`, with an end tag, since HTML would leave them open."""
    parts, done, searched = [], 0, 0
    for closing in _SELF_CLOSING.finditer(content):
        start = content.rfind(b"<", searched, closing.start())
        searched = closing.end()
        if start >= 0 and (element := _ELEMENT.fullmatch(content, start, searched)):
            parts += [content[done : closing.start()], b"></%b>" % element[1]]
            done = searched
    return b"".join([*parts, content[done:]]) if parts else content


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def text_of(node: Node | None) -> str:
    """Return a node's text on one line, or an empty string for None."""
    return " ".join(node.text().split()) if node else ""


def text_of_all(nodes: Iterable[Node]) -> str:
    return on_one_line("".join([node.text() for node in nodes]))


def attribute(node: Node | None, name: str) -> str:
    return (node.attributes.get(name) or "") if node else ""


def style_of(node: Node) -> str:
    """Return the first of an element's CSS classes."""
    return (node.attributes.get("class") or "").partition(" ")[0]


def anchor_of(node: Node | None) -> str:
    return attribute(node, "id") or attribute(node, "name")


def rows_of(table: Node) -> list[Node]:
    return [row for part in table.iter() for row in part.iter() if row.tag == "tr"]


def element_beside(node: Node, side: Literal["prev", "next"]) -> Node | None:
    beside: Node | None = getattr(node, side)
    while beside and not beside.is_element_node:
        beside = getattr(beside, side)
    return beside


def labels_in(node: Node) -> list[str]:
    """Return the words that Doxygen sets beside a name, such as `explicit`."""
    return [label.text() for label in node.css("span.mlabel")]


def link_of(path: str, node: Node) -> Link:
    """Return the page and the anchor that a link on the page at `path` leads to."""
    return resolve(path, attribute(node, "href"))


def page_linked_in(path: str, node: Node | None) -> str | None:
    """Return the page that the first link made by Doxygen in a node leads to, or None."""
    link = node.css_first("a.el") if node else None
    return link_of(path, link).page if link else None


def links_in(path: str, node: Node) -> tuple[Link, ...]:
    return tuple([resolve(path, link.attrs.sget("href")) for link in node.css("[href]")])


def mention(kind: MentionKind, path: str, node: Node, text: str) -> Mention:
    """Return a record of a node that repeats something from another page, such as an entry of an index.

    The record's target is the node's first link.
    """
    links = links_in(path, node)
    return Mention(kind, text, links[0] if links else None, links)
