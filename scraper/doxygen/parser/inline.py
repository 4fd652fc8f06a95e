"""Turns a description's running text into Markdown: words, links, emphasis, code, images and formulas."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from scraper.doxygen.parser.tree import Node, anchor_of, attribute, on_one_line, style_of
from scraper.formats import markdown
from scraper.model.links import resolve

LINE_BREAK = "\0"  # HTML never leaves this character in text.

_EMPHASIS = {"b": "**", "strong": "**", "em": "*", "i": "*", "s": "~~", "del": "~~", "strike": "~~"}
_CODE_TAGS = frozenset({"code", "tt", "kbd", "samp"})
_UNSEEN_TAGS = frozenset({"-comment", "script", "style", "map", "title", "button"})
_EMBEDDING = {"img": "src", "iframe": "src", "embed": "src", "video": "src", "object": "data"}
_MATHJAX = re.compile(r"\\\((.{1,2000}?)\\\)", re.DOTALL)
_ACTIVE_ADDRESS = re.compile(r"(?:javascript|vbscript|data):", re.IGNORECASE)
# Doxygen numbers these anchors across the whole site, or names them after the folder that it ran in.
_GENERATED_ANCHOR = re.compile(r"autotoc_md|md_|_[a-z]+\d++$|a\d++$|g?a[0-9a-f]{32}|details$|doc-[a-z-]++$")


def formula_in(text: str) -> str:
    """Return a formula without the delimiters around it, such as `$`."""
    text = text.strip()
    return (text[2:-2] if text.startswith(("\\[", "\\(")) else text.strip("$")).strip()


class InlineWriter:
    """Turns running text of the page at `path` into Markdown. The caller must collapse the white space."""

    def __init__(self, path: str, has_mathjax: bool) -> None:
        self.path = path
        self.has_mathjax = has_mathjax
        self.in_table = False
        self._open: set[str] = set()  # This has "emphasis" or "link" while the text is inside one.

    def write(self, nodes: Iterable[Node]) -> str:
        parts = [""]
        for node in nodes:
            if node.is_text_node:
                part = self._words(node.text())
            else:
                part = self._element(node, parts[-1][-1:])
                if part[:1] == "[" and parts[-1].endswith("!"):
                    parts[-1] = parts[-1][:-1] + "\\!"
                elif part[:1] == "`" == parts[-1][-1:]:
                    part = f" {part}"
            if part:
                parts.append(part)
        return "".join(parts)

    def line(self, node: Node, within: str = "") -> str:
        """Return a node as one line of Markdown. Pass `within="emphasis"` if the caller emphasises it all."""
        return on_one_line(self._within(node, within).replace(LINE_BREAK, " "))

    def code(self, text: str) -> str:
        return markdown.code_span(text, in_table=self.in_table)

    def _words(self, text: str) -> str:
        if not self.has_mathjax or "\\(" not in text:
            return markdown.escaped(text)
        parts = enumerate(_MATHJAX.split(text))
        return "".join(f"${self.code(part)}$" if n % 2 else markdown.escaped(part) for n, part in parts)

    def _element(self, node: Node, before: str) -> str:
        tag = node.tag or ""
        if tag == "a":
            return self._link(node)
        if tag == "br":
            return LINE_BREAK
        if tag in _UNSEEN_TAGS:
            return ""
        if tag in _CODE_TAGS or (tag == "span" and style_of(node) == "tt"):
            return self._code(node)
        if tag in _EMBEDDING:
            return self._embedded(node)
        if tag in _EMPHASIS:
            return self._emphasis(node, _EMPHASIS[tag], before)
        inner = self.write(node.iter(include_text=True))
        if tag in ("sub", "sup"):
            return f"<{tag}>{inner}</{tag}>"
        return f" {inner} " if tag in ("p", "div", "li", "td", "th", "dt", "dd") else inner

    def _within(self, node: Node, kind: str) -> str:
        was_open = self._open
        self._open = was_open | {kind}
        inner = self.write(node.iter(include_text=True))
        self._open = was_open
        return inner

    def _emphasis(self, node: Node, mark: str, before: str) -> str:
        """Write emphasised text, and leave out the marks where Markdown would not read them as emphasis.

        For example, emphasis can't begin or end with punctuation in the middle of a word.
        """
        inner = self._within(node, "emphasis")
        words = inner.strip()
        after = node.next.text()[:1] if node.next else ""
        if (
            not words
            or "emphasis" in self._open
            or LINE_BREAK in words
            or (before in ("*", "~") and not inner[0].isspace())
            or (before.isalnum() and not inner[0].isalnum() and not inner[0].isspace())
            or (after.isalnum() and not inner[-1].isalnum() and not inner[-1].isspace())
        ):
            return inner
        return _spaced_like(inner, f"{mark}{words}{mark}")

    def _code(self, node: Node) -> str:
        text = node.text()
        span = self.code(text)
        only = node.first_child
        if only and only.tag == "a" and not only.next:
            span = self._linked(span, only)
        return _spaced_like(text, span)

    def _link(self, node: Node) -> str:
        inner = self._within(node, "link")
        if "href" in node.attributes:
            return _spaced_like(inner, self._linked(inner.replace(LINE_BREAK, " ").strip(), node))
        name = anchor_of(node)
        return markdown.anchor(name) + inner if name and not _GENERATED_ANCHOR.match(name) else inner

    def _linked(self, label: str, node: Node) -> str:
        address = self._address(attribute(node, "href"))
        return markdown.link(label, address) if label and address and "link" not in self._open else label

    def _address(self, href: str) -> str:
        """Return a link's target from the site's root. A link to a line of a listing leads to the listing."""
        href = href.strip()
        if href in ("", "#") or markdown.is_external(href):
            return "" if href == "#" or _ACTIVE_ADDRESS.match(href) else href
        page, anchor = resolve(self.path, href)
        if not anchor or re.fullmatch(r"l\d{5,}|autotoc_md\d*", anchor):
            return quote(page, safe="/%?=&+,@~") if ":" in page else page
        return f"{page}#{anchor}"

    def _embedded(self, node: Node) -> str:
        words = attribute(node, "alt") or node.text()
        if style_of(node).startswith("formula"):
            return "" if "dark-mode" in attribute(node, "class") else f"${self.code(formula_in(words))}$"
        source = attribute(node, _EMBEDDING[node.tag or ""])
        address = self._address(source)
        # Some versions give the file's name, or a sentence on browsers, where the author gave no words.
        label = "" if words == source or node.tag == "iframe" else markdown.escaped(on_one_line(words))
        return f"!{markdown.link(label, address)}" if address else label


def _spaced_like(text: str, written: str) -> str:
    """Return `written` with a space at each end at which `text` has white space."""
    return f"{' ' * text[:1].isspace()}{written}{' ' * text[-1:].isspace()}"
