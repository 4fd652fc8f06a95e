"""Reads an input that is simply the file itself, perhaps with its path on the first line."""

import re

from scraper.doxygen.marks import is_doxygen_page
from scraper.errors import UnreadableError
from scraper.formats.saved_text import decoded
from scraper.recover.capture import Capture
from scraper.recover.found import Found
from scraper.recover.not_captures import is_binary, what_it_is_instead

_FIRST_LINE = re.compile(rb"\s*+([^\n<>|*\"=;:(){}\[\]\0]{1,1000}+)\n([ \t]*+\n)?")
_FILE_NAME = re.compile(r"(?![#!]|//)[^\t]*\.[A-Za-z][A-Za-z0-9]{0,9}")
_NO_FINAL_NEWLINE = (".md5", ".js")  # Doxygen ends its checksums and data scripts without a newline.


def recognises(capture: Capture) -> bool:
    return True


def read(capture: Capture, *, exact: bool = False) -> list[Found]:
    """Return the input itself as the one recovered file, not checked against any hash.

    Raise `UnreadableError` if it seems to be something else, such as an error page.

    `exact` says that the content came in a form that changes no bytes. Otherwise its line ends and outer
    white space are set as git most likely has them.
    """
    settings, exact = capture.settings, exact or is_binary(capture.head)
    path, content = settings.path, capture.content
    if not exact:
        path, content = path_line(capture.text) or (path, capture.text)
    is_doxygens = is_doxygen_page(content)
    if not is_doxygens and (what := what_it_is_instead(content, named=path is not None)):
        raise UnreadableError(f"no capture: it seems to be {what}")
    inferred = settings.inferred_name(content) if path is None else None
    path = path or inferred
    content = content if exact else _likeliest(content, path or "", is_doxygens)
    return [Found(path=path, content=content, proof="unverified", inferred=inferred is not None)]


def path_line(text: bytes) -> tuple[str, bytes] | None:
    """Split text into the path on its first line and the content below, or return None if there is no path.

    A first line that may not be a path stays part of the file.
    """
    first = _FIRST_LINE.match(text)
    if not first:
        return None
    path, rest = decoded(first[1]).strip(), text[first.end() :]
    if not _FILE_NAME.fullmatch(path) or not rest.strip():
        return None
    if rest.lstrip().startswith(b"<"):
        return path, rest.lstrip(b"\n")
    return (path, rest) if first[2] and " " not in path else None


def _likeliest(text: bytes, path: str, is_doxygens: bool) -> bytes:
    """Return pasted text with the white space and final newline that the original file most likely has."""
    if text.lstrip().startswith(b"<map id="):  # An image map has one tag on each line, and nothing else.
        return b"".join(line.strip() + b"\n" for line in text.split(b"\n") if line.strip())
    if is_doxygens and text.rstrip().endswith(b"</html>"):
        return text.strip().replace(b"\r\n", b"\n") + b"\n"
    return text if text.endswith(b"\n") or path.endswith(_NO_FINAL_NEWLINE) else text + b"\n"
