"""Reads the errors of GCC and Clang, and the list of opened files that `-H` adds to them."""

import re
from itertools import pairwise
from typing import NamedTuple

_ERROR = re.compile(r"(.*?):\d++:(?:\d++:)? (?:fatal )?error: (.*)|[\w+-]++: (?:fatal )?error: (.*)")
_OPENED = re.compile(r"(\.++) (.+)")
_PLACE_IN_PIECE = re.compile(r"piece-(\d{1,9}+):\d")
_INSTANTIATED_BY = re.compile(
    r"(.*?):\d++:\d++: (?:  required from here|note: .* (?:requested|required) here)"
)
_CITED = re.compile(r"(.*?):(\d{1,9}+)[:,]")
_INCLUDED_FROM = re.compile(r"(?:In file included| ++) ?from (.*?):(\d{1,9}+)[:,]")
_NEW_CONTEXT = re.compile(r"(?:.*?: )?(?:In (?!file included)|At global scope|At top level)")


class Error(NamedTuple):
    """One error. `piece` is the number of the piece of code that led to it, or None if none did.

    If a header instantiated the template that has the error, `file` is that header.
    """

    file: str
    message: str
    piece: int | None

    @property
    def is_in_piece(self) -> bool:
        """Tell whether the error is in the piece's own text, and not in a template that it instantiated."""
        return self.file == f"piece-{self.piece}"


class Diagnostic(NamedTuple):
    """One error in a user's file, with the text of its `notes`.

    `places` are the files and lines that it cites: first its own, and then those that led to it.
    `includers` are those of the includes that brought its file in.
    """

    message: str
    places: list[tuple[str, int]]
    includers: list[tuple[str, int]]
    notes: str


def numbered(number: int, code: str) -> str:
    """Return a piece of code behind a directive that lets its errors be told from those of the others."""
    return f'#line 1 "piece-{number}"\n{code}\n'


def errors_in(output: str) -> list[Error]:
    """Return the errors in a compiler's output. GCC names the cause of one before it, and Clang after it."""
    errors: list[Error] = []
    context, user, is_about_error = None, "", False
    for line in output.split("\n"):
        place = _PLACE_IN_PIECE.match(line)
        piece = int(place[1]) if place else None
        if found := _ERROR.fullmatch(line):
            file = found[1] if place else user or found[1] or ""
            errors.append(Error(file, found[2] or found[3] or "", piece if place else context))
            is_about_error = True
        elif ": warning: " in line:
            is_about_error = False
        elif _NEW_CONTEXT.match(line):
            context, user, is_about_error = None, "", False
        elif place and ": note: " not in line:
            context = piece
        elif place and is_about_error and errors[-1].piece is None:
            errors[-1] = errors[-1]._replace(piece=piece)
        elif not place and (header := _INSTANTIATED_BY.fullmatch(line)):
            if ": note: " not in line:
                user = header[1]
            elif is_about_error and errors[-1].piece is None:
                errors[-1] = errors[-1]._replace(file=header[1])
    return errors


def diagnostics_in(output: str) -> list[Diagnostic]:
    """Return the errors in a compiler's output, each with all the lines of code that it cites."""
    found: list[Diagnostic] = []
    context: list[tuple[str, int]] = []
    includers: list[tuple[str, int]] = []
    is_about_error = False
    for before, line in pairwise(["", *output.split("\n")]):
        cited = _CITED.match(line)
        place = [(cited[1], int(cited[2]))] if cited else []
        if includer := _INCLUDED_FROM.match(line):
            is_listing = bool(_INCLUDED_FROM.match(before))
            includers = [*(includers if is_listing else []), (includer[1], int(includer[2]))]
        elif error := _ERROR.fullmatch(line):
            found.append(Diagnostic(error[2] or error[3] or "", place + context, includers, ""))
            is_about_error = True
        elif ": warning: " in line:
            is_about_error = False
        elif _NEW_CONTEXT.match(line):
            context, is_about_error = [], False
        elif ": note: " not in line:
            context += place
        elif is_about_error:
            found[-1].places.extend(place)
            found[-1] = found[-1]._replace(notes=f"{found[-1].notes} {line.partition(': note: ')[2]}")
    return found


def is_about_absent_file(message: str) -> bool:
    return message.endswith(("No such file or directory", "file not found"))


def opened_in(output: str) -> list[tuple[str, str | None]]:
    """Return each file that the compiler opened, in order, with the one that included it or else None."""
    opened: list[tuple[str, str | None]] = []
    chain: list[str] = []
    for found in filter(None, map(_OPENED.fullmatch, output.split("\n"))):
        del chain[len(found[1]) - 1 :]
        opened.append((found[2], chain[-1] if chain else None))
        chain.append(found[2])
    return opened
