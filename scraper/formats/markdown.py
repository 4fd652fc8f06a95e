"""Writes text as GitHub's Markdown, and reads back the Markdown of descriptions.

The functions that read understand only the Markdown that the parser of Doxygen's pages writes. The only HTML
in it is `<a id>`, `<br>`, `<sub>` and `<sup>`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, unquote

_SPECIAL = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w++;)|_(?:(?<![^\W_]_)|(?![^\W_]))")
_BLOCK_START = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=-]))", re.MULTILINE)
_BACKTICKS = re.compile(r"`++")
_UNSAFE_IN_ADDRESS = re.compile(r"[\x00-\x20()<>\\|`\x7f]")
_NOT_A_PARAGRAPH = re.compile(r"```[^`\n]*+\n|````|[-|>#]|\d++\. ")
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*+:|/")

_CONTAINERS = re.compile(r"(?: ++|> ?|(?:-|\d{1,9}\.)(?: |$))*+")
_FENCE = re.compile(r"(`{3,}+)[^`]*+")
_CODE = r"(?P<ticks>`++)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
_ADDRESS = r"\]\((?P<address>[^()\s]*+)\)"
_INLINE = re.compile(
    rf"\\(?P<escaped>.|$)|\$?{_CODE}\$?|(?P<opening>!?\[)|{_ADDRESS}"
    r'|<a id="(?P<anchor>[^"]*+)"></a>|(?P<space><br>|\|)|</?su[bp]>|\*++|~~'
)
_UNDER_HEADING = re.compile(r"(?:\| --- )++\|")
_HEADING = re.compile(r"(#{1,6}) ")


def escaped(text: str) -> str:
    """Escape text so that Markdown shows it literally within a line or a table's cell."""
    return _SPECIAL.sub(r"\\\g<0>", text) if _SPECIAL.search(text) else text


def paragraph(line: str) -> str:
    """Escape a leading `#`, `-`, `1.` or the like, which would start a block.

    Apply `escaped` to the text first.
    """
    return _BLOCK_START.sub(r"\g<0>\\", line) if _BLOCK_START.search(line) else line


def code_span(text: str, *, in_table: bool = False) -> str:
    text = " ".join(text.split())
    ticks = "`" * (_longest_backticks(text) + 1)
    space = " " if "`" in text else ""
    span = f"{ticks}{space}{text}{space}{ticks}" if text else ""
    return span.replace("|", "\\|") if in_table else span


def code_block(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_backticks(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def _longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text))) if "`" in text else 0


def link(label: str, address: str) -> str:
    """Return a Markdown link. `label` must be Markdown already, and `address` is quoted here."""
    return f"[{label}]({_quoted(address)})"


def _quoted(address: str) -> str:
    return _UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]), address)


def anchor(name: str) -> str:
    """Return an HTML anchor that a link to `#name` leads to."""
    return f'<a id="{quote(name)}"></a>'


def list_item(blocks: Iterable[str], marker: str = "-") -> str:
    """Return blocks of Markdown as one item of a list, indented under its marker."""
    text = "".join(("\n" if block.startswith(("- ", "1. ")) else "\n\n") + block for block in blocks)
    first, *rest = text.lstrip("\n").split("\n")
    indent = " " * (len(marker) + 1)
    return "\n".join([f"{marker} {first}".rstrip(), *(line and indent + line for line in rest)])


def led_by(lead: str, blocks: list[str]) -> list[str]:
    """Return the blocks with the label `lead` in front of them.

    If the first block is a paragraph, the label and a colon start that paragraph. Otherwise the label becomes
    a block of its own.
    """
    if not blocks or _NOT_A_PARAGRAPH.match(blocks[0]):
        return [lead, *blocks]
    if blocks[0].startswith("\\- "):  # The author's own dash stands for the colon.
        return [f"{lead} {blocks[0][1:]}", *blocks[1:]]
    return [f"{lead}{' ' if lead.endswith(':**') else ': '}{blocks[0]}", *blocks[1:]]


def table(rows: list[list[str]]) -> str:
    """Return a Markdown table whose heading is the first row. Each cell must be one line of Markdown."""
    width = max(map(len, rows))
    heading, *rest = ([f"\\{cell}" if cell == "---" else cell for cell in row] for row in rows)
    heading += [""] * (width - len(heading))
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * width, *rest))


def is_external(address: str) -> bool:
    """Return whether a link's address leads out of the site, because it starts with a scheme or a slash."""
    return _EXTERNAL.match(address) is not None


def with_brief(brief: str, details: str) -> str:
    """Join a brief and a detailed description, unless the details start with the brief one already.

    Doxygen repeats the brief description in the details, unless REPEAT_BRIEF is off.
    """
    if not brief or details.startswith(brief) or _letters(details).startswith(_letters(brief)):
        return details
    return f"{brief}\n\n{details}" if details else brief


def _letters(markdown: str) -> str:
    return "".join(filter(str.isalnum, plain_text(markdown)))


def plain_lines(markdown: str, *, with_markers: bool = False) -> list[str]:
    """Return Markdown as plain text, with a line for each paragraph, item, table row and line of code.

    Code keeps its indentation. An image, or a link out of the site, is followed by its address. With
    `with_markers`, items and quotations keep their markers and indentation.
    """
    lines = []
    for lead, line, is_code in _lines(markdown):
        marker = lead if with_markers and line.strip() else ""
        if is_code:
            lines.append(marker + line.rstrip())
        elif not _UNDER_HEADING.fullmatch(line) and not _FENCE.fullmatch(line):
            heading = _HEADING.match(line)
            lines.append(marker + " ".join(_plain(line[heading.end() :] if heading else line).split()))
    return [line for line in lines if line]


def plain_text(markdown: str) -> str:
    """Return Markdown as plain text on one line."""
    return " ".join(" ".join(plain_lines(markdown)).split())


def _plain(line: str) -> str:
    """Return one line of Markdown without its inline markup."""

    def shown(found: re.Match[str]) -> str:
        if code := found["code"]:
            return (code.replace("\\|", "|") if line.startswith("|") else code).strip()
        return found["escaped"] or (" " if found["space"] else "")

    def with_address(label: str, address: str, is_image: bool) -> str:
        is_told = (is_image or is_external(address)) and _plain(label) != address.removeprefix("mailto:")
        # The asterisks, which are dropped, keep code in the label apart from code beside it.
        return f"*{label} ({escaped(address)})" if is_told else f"*{label}*"

    return _INLINE.sub(shown, _rewritten(line, with_address))


def links(markdown: str) -> list[str]:
    """Return the addresses of the links and images in some Markdown, in order."""
    return _found(markdown, "address")


def anchors(markdown: str) -> list[str]:
    """Return the names of the `<a id>` anchors in some Markdown."""
    return [unquote(name) for name in _found(markdown, "anchor")] if "<a " in markdown else []


def anchor_titles(markdown: str) -> dict[str, str]:
    """Return the `<a id>` anchors in some Markdown, each with the heading that it begins, if any."""
    titles = dict.fromkeys(anchors(markdown), "")
    for _, line, is_code in _lines(markdown) if titles else ():
        if not is_code and _HEADING.match(line) and line.lstrip("# ").startswith("<a "):
            titles.update(dict.fromkeys(anchors(line)[:1], plain_text(line)))
    return titles


def heading_anchors(markdown: str) -> list[str]:
    """Return the anchors that GitHub, and most other viewers, generate for the headings in some Markdown."""
    if "# " not in markdown:
        return []
    headings = (line for _, line, is_code in _lines(markdown) if not is_code and _HEADING.match(line))
    return [re.sub(r"[^\w -]", "", plain_text(line).lower()).replace(" ", "-") for line in headings]


def _found(markdown: str, group: str) -> list[str]:
    """Return each match of one group of `_INLINE` outside the code blocks."""
    prose = (line for _, line, is_code in _lines(markdown) if not is_code)
    return [found[group] for line in prose for found in _INLINE.finditer(line) if found[group]]


def relinked(markdown: str, new_address: Callable[[str], str | None]) -> str:
    """Return Markdown in which each link and image has the address that `new_address` gives for its old one.

    Where `new_address` returns None, only the label is left.
    """

    def replaced(label: str, address: str, is_image: bool) -> str:
        new = new_address(address)
        return label if new is None else "!" * is_image + link(label, new)

    if "](" not in markdown:
        return markdown
    lines = _lines(markdown)
    return "\n".join(
        lead + (line if is_code else _rewritten(line, replaced)) for lead, line, is_code in lines
    )


def with_headings_below(markdown: str, level: int) -> str:
    """Return Markdown with its headings shifted, so that the highest is one level below `level`."""
    if "# " not in markdown:
        return markdown
    lines = [
        (lead, line, None if is_code else _HEADING.match(line)) for lead, line, is_code in _lines(markdown)
    ]
    shift = level + 1 - min((len(heading[1]) for *_, heading in lines if heading), default=0)
    return "\n".join(
        lead + ("#" * min(len(heading[1]) + shift, 6) + line.lstrip("#") if heading else line)
        for lead, line, heading in lines
    )


def _rewritten(line: str, rewrite: Callable[[str, str, bool], str]) -> str:
    """Replace each link and image in a line with `rewrite(label, address, is_image)`.

    A link may hold an image, which is rewritten first.
    """
    if "](" not in line:
        return line
    parts: list[str] = []
    opened: list[int] = []
    done = 0
    for found in _INLINE.finditer(line):
        if found["opening"]:
            parts += [line[done : found.start()], found[0]]
            opened.append(len(parts) - 1)
            done = found.end()
        elif found["address"] is not None and opened:
            start = opened.pop()
            label = "".join(parts[start + 1 :]) + line[done : found.start()]
            parts[start:] = [rewrite(label, found["address"], parts[start] == "![")]
            done = found.end()
    return "".join(parts) + line[done:]


def _lines(markdown: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each line's list and blockquote markers, its other text, and whether it is in a code block."""
    fence, indent = "", 0
    for line in markdown.split("\n"):
        if fence:
            is_closing = line[indent:] == fence
            yield line[:indent], line[indent:], not is_closing
            fence = "" if is_closing else fence
            continue
        indent = containers.end() if (containers := _CONTAINERS.match(line)) else 0
        fence = opening[1] if (opening := _FENCE.fullmatch(line, indent)) else ""
        yield line[:indent], line[indent:], False
