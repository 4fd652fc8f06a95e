"""The one rule for the characters that no document of ours may hold."""

from scraper.text import printable


def document_safe(text: str) -> str:
    r"""Spell out, as `\x1b` or `\uffff`, whatever a terminal would obey or XML forbids.

    Tabs and line breaks stay, and no markup is added, so this can be applied to a whole document.
    """
    return printable(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
