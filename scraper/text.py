"""Makes text from outside safe to print, and builds the small phrases that messages share."""

import html
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

# This matches control characters except tab and newline, the marks that reorder text, and what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_PRINTABLE_ASCII = b"\t\n" + bytes(range(0x20, 0x7F))
_ENDLESS_REFERENCE = re.compile(r"&#\d{100,}+;?")
# This matches the login between a URL's `://` and its host. People paste passwords with `/`, `?`, `#` and `@`
# unescaped, so a colon that is not followed by a port is taken to start a password.
LOGIN = r"(?:[^/?#:\[]*+:(?!\d++(?:[/?#]|$))[^@]*+@)?(?:[^/?#]*@)?"
_URL = re.compile(r"://\S{1,8192}")
# This matches a login, a query or a fragment. It spares the queries that the product itself sends, which
# start with Gitiles' `format`, because they tell requests apart in a log.
_SECRETS = re.compile(
    rf"(?<=^://){LOGIN}|(?!\?format=(?:JSON|TEXT)(?:&(?:recursive|follow|n|s)=[0-9a-f]+)*\W*$)[?#].*?(?=['\"):,;]*$)"
)


def printable(text: str) -> str:
    r"""Spell out, as `\x1b` or `\uffff`, whatever a terminal would obey or XML forbids.

    Tabs and newlines stay, and no markup is added, so this can be applied to a whole document.
    """
    if text.isascii() and not text.encode().translate(None, _PRINTABLE_ASCII):  # This is the quicker test.
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def unescaped(markup: str) -> str:
    """Decode HTML's character references. One with more digits than Python converts becomes U+FFFD."""
    return html.unescape(_ENDLESS_REFERENCE.sub("\ufffd", markup)) if "&" in markup else markup


def encodable(name: str) -> str:
    """Return a name that JSON can hold, by writing each byte that was not UTF-8 as a backslash escape."""
    return name.encode(errors="backslashreplace").decode()


def without_credentials(text: str) -> str:
    """Drop the login, the query and the fragment from every URL in a message or a setting."""
    return _URL.sub(lambda url: _SECRETS.sub("", url[0]), text)


def matches_any(path: str, globs: Iterable[str]) -> bool:
    """Return whether a path matches any of the globs.

    `*` also matches `/`, and a glob without a slash is also tried on the file's own name.
    """
    name = path.rpartition("/")[2]
    return any(fnmatchcase(path, glob) or ("/" not in glob and fnmatchcase(name, glob)) for glob in globs)


def as_tuple(words: str | Iterable[str]) -> tuple[str, ...]:
    """Return an argument that may be one string or several as a tuple of strings."""
    return (words,) if isinstance(words, str) else tuple(words)


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun in the singular or plural, such as `1 file` or `15,748 files`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def some_of(items: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    """Join the first `most` items, and add `and N more` if some are left out."""
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return separator.join([*items[:most], *rest])


def suggestion(word: str, known: Sequence[str]) -> str:
    """Return a hint for a mistyped word: the nearest known word, or else the list of all known words."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, known, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"known are: {', '.join(known)}"
