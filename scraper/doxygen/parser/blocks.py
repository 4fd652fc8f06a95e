"""Turns an author's description into Markdown, block by block, and leaves out what Doxygen adds to it."""

import re
from collections.abc import Callable, Iterable
from typing import ClassVar

from scraper.doxygen.parser.fragments import code_lines
from scraper.doxygen.parser.inline import LINE_BREAK, InlineWriter, formula_in
from scraper.doxygen.parser.tree import TOO_DEEP, Node, attribute, on_one_line, rows_of, style_of, text_of
from scraper.errors import UnreadableError
from scraper.formats import markdown

# A caption is chosen by the CSS class of its list, so that it is the same in every version and language.
_CAPTIONS = {
    "params": "Parameters",
    "tparams": "Template parameters",
    "retval": "Return values",
    "exception": "Exceptions",
    "return": "Returns",
    "see": "See also",
    "pre": "Precondition",
    "post": "Postcondition",
    "remark": "Remarks",
    **{word: word.title() for word in ("attention", "author", "bug", "copyright", "date", "important")},
    **{word: word.title() for word in ("invariant", "note", "since", "test", "todo", "version", "warning")},
}
# These CSS classes mark Doxygen's own drawings and headings, and the parts that other modules read.
_SKIPPED_STYLES = frozenset(
    {"dynheader", "dyncontent", "toc", "ttc", "groupheader", "memberdecls", "memtitle", "memitem"}
    | {"footer", "navpath", "definition", "reference", "compoundTemplParams", "navtab", "header", "levels"}
)
_SPACE_AFTER_ANCHOR = re.compile(r'^(<a id="[^"]*+"></a>) ')
_JOINER = "\u200d"  # Some versions of Doxygen begin a quotation with this character.


class DescriptionWriter:
    """Turns the descriptions of one page into Markdown.

    After each `write`, `deprecated` is the deprecation message of that description, or None.
    """

    def __init__(self, path: str, has_mathjax: bool) -> None:
        self.deprecated: str | None = None
        self._inline = InlineWriter(path, has_mathjax)

    def write(self, nodes: Iterable[Node]) -> str:
        """Return the nodes as Markdown. Raises `UnreadableError` if they are nested too deeply."""
        self.deprecated = None
        try:
            return "\n\n".join(self._blocks(nodes))
        except RecursionError:
            raise UnreadableError(TOO_DEEP) from None

    def _blocks(self, nodes: Iterable[Node]) -> list[str]:
        blocks: list[str] = []
        running: list[Node] = []
        for node in nodes:
            writer = self._WRITERS.get(node.tag or "")
            if writer is None:
                if running or not node.is_empty_text_node:
                    running.append(node)
                continue
            if running:
                blocks += self._paragraph(running)
                running = []
            if style_of(node) not in _SKIPPED_STYLES:
                blocks += writer(self, node)
        return blocks + self._paragraph(running) if running else blocks

    def _inside(self, node: Node) -> list[str]:
        return self._blocks(node.iter(include_text=True))

    def _paragraph(self, nodes: Iterable[Node]) -> list[str]:
        lines = filter(None, map(on_one_line, self._inline.write(nodes).lstrip(_JOINER).split(LINE_BREAK)))
        text = "<br>".join(lines) if self._inline.in_table else markdown.paragraph("\\\n".join(lines))
        return [text] if text else []

    def _container(self, node: Node) -> list[str]:
        style = style_of(node)
        if style in ("fragment", "line"):
            return self._code(node)
        if style == "formulaDsp":
            formula = formula_in(attribute(node.css_first("img"), "alt") or node.text())
            return self._code_block(formula.split("\n"), "math")
        return self._inside(node)

    def _code(self, node: Node) -> list[str]:
        return self._code_block(code_lines(node), "")

    def _code_block(self, lines: list[str], language: str) -> list[str]:
        code = "\n".join(lines).replace("\r", " ").strip("\n")
        if self._inline.in_table:
            return list(filter(None, map(self._inline.code, lines)))
        return [markdown.code_block(code, language)] if code.strip() else []

    def _heading(self, node: Node) -> list[str]:
        title = _SPACE_AFTER_ANCHOR.sub(r"\1", self._inline.line(node))
        if not title or self._inline.in_table:
            return [title] if title else []
        title = title[:-1] + "\\#" if title.endswith("#") else title
        return [f"{'#' * int((node.tag or 'h1')[1])} {title}"]

    def _quotation(self, node: Node) -> list[str]:
        blocks = self._inside(node)
        if not blocks or self._inline.in_table:
            return blocks
        return ["\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).split("\n"))]

    def _list(self, node: Node) -> list[str]:
        items, number = [], _number(node, "start", 1)
        for child in node.iter(include_text=True):
            if item := self._blocks([child]):
                number = _number(child, "value", number) if child.tag == "li" else number
                items.append(markdown.list_item(item, f"{number}." if node.tag == "ol" else "-"))
                number += 1
        return _joined(items)

    def _table(self, node: Node) -> list[str]:
        captions = [block for part in node.iter() if part.tag == "caption" for block in self._inside(part)]
        is_nested, self._inline.in_table = self._inline.in_table, True
        rows = [[self._cell(cell) for cell in row.iter()] for row in rows_of(node)]
        self._inline.in_table = is_nested
        if is_nested or not any(map(any, rows)):
            return captions + [" ".join(row) for row in rows if any(row)]
        return [*captions, markdown.table(_spanned(node, rows))]

    def _cell(self, cell: Node) -> str:
        return "<br>".join(on_one_line(line) for line in "\n".join(self._inside(cell)).split("\n") if line)

    def _definitions(self, node: Node) -> list[str]:
        """Write a `<dl>` list, which Doxygen uses for parameters, notes and the like, and authors may too.

        A deprecation notice is not written, but kept in `deprecated`.
        """
        style = attribute(node, "class").removeprefix("section ").partition(" ")[0]
        if style == "examples" or (not style and text_of(node.css_first("dt")) == "Examples:"):
            return []
        blocks: list[str] = []
        caption = ""
        for part in node.iter(include_text=True):
            if part.tag == "dt":
                blocks += _captioned(caption, [])
                caption = "" if style == "deprecated" else _CAPTIONS.get(style) or self._term(part, style)
            elif entry := self._entry(part, style):
                blocks += _captioned(caption, entry)
                caption = ""
        if style != "deprecated":
            return blocks + _captioned(caption, [])
        message = markdown.plain_text("\n\n".join(blocks))
        self.deprecated = f"{self.deprecated or ''} {message}".strip()
        return []

    def _term(self, term: Node, style: str) -> str:
        is_generated_list = style not in ("", "user")  # `\xrefitem` makes such a list, with a link as title.
        words = markdown.escaped(text_of(term)) if is_generated_list else self._inline.line(term, "emphasis")
        return words.rstrip(": ")

    def _entry(self, part: Node, style: str) -> list[str]:
        if style in ("params", "tparams", "retval", "exception") and (table := part.css_first("table")):
            return _joined([self._parameter(row) for row in rows_of(table)])
        return self._blocks([part])

    def _parameter(self, row: Node) -> str:
        names, direction, blocks = [], "", []
        for cell in row.iter():
            style = style_of(cell)
            if style == "paramdir":
                direction = markdown.escaped(text_of(cell).strip("[]").replace(" ", ""))
            elif style in ("paramname", "paramtype"):
                names.append(cell.text())
            else:
                blocks += self._inside(cell)
        lead = self._inline.code(" ".join(names)) + (f" ({direction})" if direction else "")
        return markdown.list_item(markdown.led_by(lead, blocks) if lead else blocks)

    _WRITERS: ClassVar[dict[str, Callable[["DescriptionWriter", Node], list[str]]]] = {
        **dict.fromkeys(("p", "div", "center", "section", "article", "address"), _container),
        **dict.fromkeys(("details", "summary", "figure", "figcaption"), _container),
        **dict.fromkeys(("li", "dd", "dt", "hr"), _inside),
        **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), _heading),
        "pre": _code,
        "blockquote": _quotation,
        "ul": _list,
        "ol": _list,
        "table": _table,
        "dl": _definitions,
    }


def _spanned(table: Node, rows: list[list[str]]) -> list[list[str]]:
    """Add empty cells where a cell spans rows or columns, which a Markdown table can't express."""
    covered: dict[int, int] = {}  # This has, for each column, the last row that a cell above reaches.
    placed: list[list[str]] = []
    for number, (row, texts) in enumerate(zip(rows_of(table), rows, strict=True)):
        line: list[str] = []
        for cell, text in zip(row.iter(), texts, strict=True):
            while covered.get(len(line), -1) >= number:
                line.append("")
            for column in range(_span(cell, "colspan")):
                covered[len(line)] = number + _span(cell, "rowspan") - 1
                line.append("" if column else text)
        placed.append(line)
    return placed


def _span(cell: Node, name: str) -> int:
    span = attribute(cell, name)
    return max(int(span), 1) if span.isdecimal() and len(span) < 3 else 1


def _number(node: Node, name: str, default: int) -> int:
    """Return the number in an attribute of a list or of its item, if Markdown can start an item with it."""
    number = attribute(node, name).strip()
    return int(number) if number.isdecimal() and len(number) < 9 else default


def _joined(items: list[str]) -> list[str]:
    return ["\n".join(items)] if items else []


def _captioned(caption: str, blocks: list[str]) -> list[str]:
    return markdown.led_by(f"**{caption}:**", blocks) if caption else blocks
