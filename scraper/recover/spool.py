"""Keeps bytes in a temporary file until they are needed, so that memory does not grow with the input."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from scraper.formats.streams import CHUNK
from scraper.gitobjects import blob_id

_SHORTEST_ID = 4  # git never abbreviates an id to fewer digits.


class Spooled(NamedTuple):
    """The position and length of some bytes that were put aside in a temporary file."""

    offset: int
    size: int


class Spool:
    """Appends bytes to a file, and reads them back by their position.

    If it is given a temporary file without a name, nothing is left behind however the run ends.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def put(self, chunks: Iterable[bytes]) -> Spooled:
        offset = end = self._file.seek(0, io.SEEK_END)
        for chunk in chunks:
            self._file.seek(end)  # The chunk may have been read from this very file.
            end += self._file.write(chunk)
        return Spooled(offset, end - offset)

    def get(self, spooled: Spooled) -> bytes:
        self._file.seek(spooled.offset)
        return self._file.read(spooled.size)

    def chunks(self, spooled: Spooled) -> Iterator[bytes]:
        for start in range(0, spooled.size, CHUNK):
            yield self.get(Spooled(spooled.offset + start, min(CHUNK, spooled.size - start)))


class SpooledBlobs:
    """Stores the content of each recovered file once in a temporary file, under its blob id."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._by_id: defaultdict[str, dict[str, Spooled]] = defaultdict(dict)

    def add(self, content: bytes) -> str:
        """Store the content unless it is stored already, and return its blob id."""
        blob = blob_id(content)
        by_id = self._by_id[blob[:_SHORTEST_ID]]
        if blob not in by_id:
            by_id[blob] = self._spool.put([content])
        return blob

    def ids(self, stated: str) -> list[str]:
        """Return the stored blob ids that start with `stated`."""
        return [blob for blob in self._by_id.get(stated[:_SHORTEST_ID], ()) if blob.startswith(stated)]

    def get(self, blob: str) -> bytes:
        return self._spool.get(self._by_id[blob[:_SHORTEST_ID]][blob])
