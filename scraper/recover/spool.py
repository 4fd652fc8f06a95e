"""A place on disk for bytes that must wait, so that memory does not grow with the input."""

import io
from typing import IO, NamedTuple


class Ticket(NamedTuple):
    offset: int
    size: int


class Spool:
    """Give it a temporary file without a name, and nothing is left behind however the run ends."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def put(self, content: bytes) -> Ticket:
        offset = self._file.seek(0, io.SEEK_END)
        self._file.write(content)
        return Ticket(offset, len(content))

    def get(self, ticket: Ticket) -> bytes:
        self._file.seek(ticket.offset)
        return self._file.read(ticket.size)
