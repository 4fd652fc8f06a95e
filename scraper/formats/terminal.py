"""Formats coloured text and tables for a terminal.

All text from a source goes through `Styler.style`, so that a terminal never obeys control characters in it.
"""

from collections.abc import Sequence

from scraper.text import printable

BOLD, DIM, REVERSE, RED, GREEN, YELLOW, CYAN = "1", "2", "7", "31", "32", "33", "36"


def spelt_out(text: str) -> str:
    """Return the text with its line breaks and other control characters written as backslash escapes."""
    return printable(text).replace("\n", "\\n")


class Styler:
    """Formats text for a terminal, in colour only if `colour` is true."""

    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def style(self, text: str, *codes: str) -> str:
        """Return the text with its control characters escaped, in the styles `codes`, such as `BOLD`."""
        text, style = spelt_out(text), ";".join(filter(None, codes))
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style and text else text


def table(heads: Sequence[str], rows: Sequence[Sequence[int | str | None]], styler: Styler) -> list[str]:
    """Return the lines of a table with aligned columns.

    A column that holds no text is aligned to the right.
    """
    columns = []
    for head, cells in zip(heads, zip(*rows, strict=True), strict=True):
        texts = [head, *(f"{cell:,}" if isinstance(cell, int) else cell or "-" for cell in cells)]
        pad = str.ljust if any(isinstance(cell, str) for cell in cells) else str.rjust
        width = max(map(len, texts))
        columns.append([pad(text, width) for text in texts])
    first, *rest = ("  " + "  ".join(row).rstrip() for row in zip(*columns, strict=True))
    return [styler.style(first, DIM), *map(styler.style, rest)]


def with_notes(lines: list[str], notes: list[str], styler: Styler) -> str:
    """Join the lines of a text, and end it with its notes."""
    closing = [styler.style(f"Note: {note}", YELLOW) for note in notes]
    return "\n".join([*lines, *[""] * bool(closing), *closing, ""])
