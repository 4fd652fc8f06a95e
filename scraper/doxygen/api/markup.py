"""Text and links out of small pieces of a Doxygen page. Every step is linear in its input."""

import html
import re

_TAG = re.compile(r"<[^<>]*+>")
_HUGE_REFERENCE = re.compile(r"&#(?=\d{9})")


def decoded(content: bytes) -> str:
    return content.decode(errors="replace")


def unescaped(text: str) -> str:
    if "&" not in text:
        return text
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    if text.count("&") == text.count("&amp;"):
        return text.replace("&amp;", "&")
    # A number of thousands of digits would make `html.unescape` raise.
    return html.unescape(_HUGE_REFERENCE.sub("&amp;#", text))


def without_tags(markup: str) -> str:
    return unescaped(_TAG.sub("", markup) if "<" in markup else markup)


def text_of(markup: str) -> str:
    """What a browser shows, on one line."""
    return " ".join(without_tags(markup.replace("&#160;", " ")).split())


def between(content: bytes, opening: bytes, closing: bytes, start: int = 0) -> str:
    """The markup after the first `opening`, up to `closing`; empty if either is missing."""
    first = content.find(opening, start)
    last = content.find(closing, first + len(opening)) if first >= 0 else -1
    return decoded(content[first + len(opening) : last]) if last >= 0 else ""
