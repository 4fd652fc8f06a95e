"""Colour for a terminal. Whatever came from a source goes through `Pen.paint`, and so stays text."""

from scraper.text import printable

BOLD, DIM, REVERSE, RED, GREEN, YELLOW, CYAN = "1", "2", "7", "31", "32", "33", "36"


class Pen:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def paint(self, text: str, *codes: str) -> str:
        """The text on one line, with control characters spelt out."""
        text = printable(text).replace("\n", "\\n")
        style = ";".join(filter(None, codes))
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style and text else text
