"""Cassettes: Gitiles' replies as WARC `response` records, to be replayed with no network."""

import io
import logging
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import responses
from pathlib import Path
from typing import IO, Any

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException
from warcio.warcwriter import WARCWriter

from scraper.errors import UsageError
from scraper.fetchers.faults import NotRecordedError
from scraper.fetchers.http.reply import Reply, Transport
from scraper.fetchers.pace import Pace
from scraper.formats.addresses import without_login_prefix
from scraper.formats.streams import chunks_of
from scraper.formats.walls import is_gitiles_page
from scraper.version import USER_AGENT

log = logging.getLogger(__name__)

# Only these are kept, and nothing of the request but its URL, so no credential or cookie can be.
_KEPT_HEADERS = ("content-type", "content-encoding", "x-gitiles-")
_LASTING_REFUSALS = (400, 401, 403, 404, 410)
_DAMAGE = (
    ArchiveLoadFailed,
    StatusAndHeadersParserException,
    EOFError,
    OverflowError,
    ValueError,
    AttributeError,
    zlib.error,
)


class Recording:
    """A cassette being written. It takes its name when it is closed."""

    def __init__(self, file: Path) -> None:
        if file.exists() and not (file.is_file() and _is_replaceable(file)):
            raise UsageError(f"{file} exists and is no cassette; record to another name")
        file.parent.mkdir(parents=True, exist_ok=True)
        self._file = file
        self._aside = file.with_name(f".{file.name}.new")
        self._stream = self._aside.open("wb")
        self._writer = WARCWriter(self._stream, gzip=file.suffix == ".gz")
        self._writer.write_record(self._writer.create_warcinfo_record(file.name, {"software": USER_AGENT}))
        self._lock = threading.Lock()

    @contextmanager
    def through(self, transport: Transport, url: str) -> Iterator[Reply]:
        """The transport's reply, recorded."""
        with transport(url) as reply, tempfile.SpooledTemporaryFile(1 << 22) as body:
            # All of it first: the reader must not use bytes that the cassette won't have.
            for chunk in reply.wire:
                body.write(chunk)
            if reply.status == 200 and (
                not reply.is_html or is_gitiles_page(_reread(reply, body).beginning())
            ):
                self._add(url, reply, body)
            elif reply.status in _LASTING_REFUSALS:
                # A page that is not Gitiles' own may hold a session's tokens, so only the status is kept.
                code = {name: value for name, value in reply.headers.items() if name == "x-gitiles-error"}
                self._add(url, reply._replace(headers=code), io.BytesIO())
            yield _reread(reply, body)

    def _add(self, url: str, reply: Reply, body: IO[bytes]) -> None:
        headers = [pair for pair in reply.headers.items() if pair[0].startswith(_KEPT_HEADERS)]
        size = body.seek(0, io.SEEK_END)
        body.seek(0)
        status = f"{reply.status} {responses.get(reply.status, 'Unknown')}"
        head = StatusAndHeaders(status, [*headers, ("content-length", str(size))], protocol="HTTP/1.1")
        with self._lock:
            record = self._writer.create_warc_record(url, "response", body, size, http_headers=head)
            self._writer.write_record(record)

    def close(self, succeeded: bool) -> None:
        with self._lock:
            self._stream.close()
        if succeeded or not self._file.exists():
            self._aside.replace(self._file)
        else:
            self._aside.unlink()
            log.warning("the run failed, so the earlier %s is kept", self._file)


def _is_replaceable(file: Path) -> bool:
    with file.open("rb") as stream:
        start = stream.read(4096)
    with suppress(zlib.error):
        start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, 4096)
    return not start or (start.startswith(b"WARC/") and b"software: gitiles-scraper/" in start)


def _reread(reply: Reply, body: IO[bytes]) -> Reply:
    body.seek(0)
    return reply._replace(wire=chunks_of(body))


class Cassette:
    """A transport that answers from a file. A URL's replies come in their order, and the last repeats."""

    def __init__(self, file: Path, pace: Pace) -> None:
        self._file = file
        self._pace = pace
        self._offsets: dict[str, list[int]] = {}
        self._lock = threading.Lock()
        with self._records(0) as records:
            for record in records:
                if record.rec_type == "response":
                    offsets = self._offsets.setdefault(_key(record.rec_headers["WARC-Target-URI"]), [])
                    offsets.append(records.get_record_offset())

    def repositories(self) -> list[str]:
        """The URLs of the repositories that it has replies from."""
        return list(dict.fromkeys(url.partition("/+")[0] for url in self._offsets if "/+" in url))

    @contextmanager
    def open(self, url: str) -> Iterator[Reply]:
        self._pace.count(requests=1)
        with self._lock:
            offsets = self._offsets.get(_key(url))
            if offsets is None:
                raise NotRecordedError(f"the cassette {self._file.name} has no reply to {url}")
            offset = offsets.pop(0) if len(offsets) > 1 else offsets[0]
        with self._records(offset) as records:
            record = next(iter(records))
            headers = {name.lower(): value for name, value in record.http_headers.headers}
            # warcio undoes the chunking and the content encoding.
            headers.pop("content-encoding", None)
            status = int(record.http_headers.get_statuscode())
            self._pace.count(size=record.length or 0)
            yield Reply(url, status, headers, chunks_of(record.content_stream()))

    @contextmanager
    def _records(self, offset: int) -> Iterator[Any]:
        try:
            stream = self._file.open("rb")
        except OSError as error:
            raise UsageError(f"can't read the cassette {self._file}: {error.strerror}") from error
        with stream:
            stream.seek(offset)
            try:
                yield WARCIterator(stream)
            except _DAMAGE as error:
                raise UsageError(f"{self._file} is no cassette, or a damaged one") from error


def _key(url: str) -> str:
    """The same whether or not the request was made under the login prefix."""
    repository, mark, rest = url.partition("/+")
    return without_login_prefix(repository) + mark + rest
