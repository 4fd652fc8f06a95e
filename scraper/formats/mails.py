"""Splits a mailbox into its mails, and undoes their MIME encodings as `git am` does."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import TYPE_CHECKING

from scraper.config.limits import Limits
from scraper.errors import UnreadableError
from scraper.formats.streams import lines, read_whole

if TYPE_CHECKING:
    from email.message import Message

# As in git, a line that starts a mail must have a time and a year. Python's `mailbox` would also split at a
# sentence that starts with "From".
_SEPARATOR = re.compile(rb"From \S[^\n]{0,400}\d\d:\d\d[^\n]{0,40} \d{4}\b")
_FIELD = re.compile(rb"[!-9;-~]++:|[ \t]++\S")
_START = re.compile(
    rb"\s*+(?:From [^\n]*+\n)?(?:(?:[!-9;-~]++:|[ \t])[^\n]*+\n)*?(?i:From|Subject|MIME-Version):"
)
_ENCODED = re.compile(
    rb"^Content-Transfer-Encoding:\s*+(?:base64|quoted-printable)|^Content-Type:\s*+(?:multipart|message)/"
    rb"|\bformat=\"?flowed",
    re.IGNORECASE | re.MULTILINE,
)


def is_mail(head: bytes) -> bool:
    return _START.match(head) is not None


class Mailbox:
    """An iterable over the mails of a mailbox, each given as its decoded lines.

    After the iteration, `is_damaged` says whether a mail was cut off. Text is never converted from its
    charset, since a patch must keep the bytes of the files that it changes.
    """

    def __init__(self, chunks: Iterable[bytes], limits: Limits) -> None:
        self._chunks = chunks
        self._limits = limits
        self._count = 0
        self.is_damaged = False

    def __iter__(self) -> Iterator[Iterator[bytes]]:
        return (self._decoded(mail) for _, mail in groupby(lines(self._chunks, self._limits), self._number))

    def _number(self, line: bytes) -> int:
        """Return the number of the mail that a line belongs to. Call this once for each line, in order."""
        self._count += line.startswith(b"From ") and _SEPARATOR.match(line) is not None
        return self._count

    def _decoded(self, mail: Iterator[bytes]) -> Iterator[bytes]:
        header: list[bytes] = []
        for line in mail:
            if header or line.strip():
                header.append(line if header else line.lstrip())
                if len(header) > 1 and not _FIELD.match(line):
                    break
        if not _ENCODED.search(b"".join(header)):
            yield from chain(header, mail)
            return
        whole = read_whole(chain(header, mail), "a mail", self._limits, times=3)
        if header[0].endswith(b"\r\n"):
            whole = whole.replace(b"\r\n", b"\n")
        # These two lines tell the reader of patches that a commit's message follows.
        yield from (line for line in header if line.startswith((b"From ", b"Subject: ")))
        yield from lines(self._parts(whole), self._limits)

    def _parts(self, whole: bytes) -> Iterator[bytes]:
        """Yield the decoded content of each MIME part of a mail, except for HTML parts."""
        from email import errors, message_from_bytes

        signs_of_a_cut = (
            errors.CloseBoundaryNotFoundDefect,
            errors.InvalidBase64LengthDefect,
            errors.InvalidBase64PaddingDefect,
        )
        try:
            for part in message_from_bytes(whole).walk():
                if encoding := part["Content-Transfer-Encoding"]:
                    # `get_payload` does not know the name of an encoding that has spaces around it.
                    part.replace_header("Content-Transfer-Encoding", str(encoding).strip())
                # An HTML part repeats the text in a form that is no patch.
                content = part.get_content_type() != "text/html" and part.get_payload(decode=True)
                self.is_damaged |= any(isinstance(defect, signs_of_a_cut) for defect in part.defects)
                if content and isinstance(content, bytes):
                    yield _unflowed(content, part).removesuffix(b"\n") + b"\n"
        except (RecursionError, ValueError) as error:
            raise UnreadableError("the mail's MIME structure is damaged") from error


def _unflowed(content: bytes, part: "Message") -> bytes:
    """Undo `format=flowed` (RFC 3676), which wraps long lines and adds a space before a leading one."""
    if str(part.get_param("format")).lower() != "flowed":
        return content
    joint = b"" if str(part.get_param("delsp")).lower() == "yes" else b" "
    return re.sub(rb"(?m)(?<!^--) \r?\n", joint, re.sub(rb"(?m)^ ", b"", content))
