"""A place on disk for bytes that must wait, so that memory does not grow with the input."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from scraper.formats.streams import CHUNK
from scraper.gitobjects import blob_id

_SHORTEST_ID = 4  # git abbreviates no further


class Spooled(NamedTuple):
    """Where some bytes are in the spool."""

    offset: int
    size: int


class Spool:
    """Give it a temporary file without a name, and nothing is left behind however the run ends."""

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
    """Every content that has been recovered so far, by its id."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._by_id: defaultdict[str, dict[str, Spooled]] = defaultdict(dict)

    def add(self, content: bytes) -> str:
        blob = blob_id(content)
        by_id = self._by_id[blob[:_SHORTEST_ID]]
        if blob not in by_id:
            by_id[blob] = self._spool.put([content])
        return blob

    def ids(self, stated: str) -> list[str]:
        return [blob for blob in self._by_id.get(stated[:_SHORTEST_ID], ()) if blob.startswith(stated)]

    def get(self, blob: str) -> bytes:
        return self._spool.get(self._by_id[blob[:_SHORTEST_ID]][blob])
