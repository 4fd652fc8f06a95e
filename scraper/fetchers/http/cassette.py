"""Records and replays cassettes: WARC files of HTTP replies, with which a fetch needs no network."""

import io
import logging
import tempfile
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import responses
from itertools import chain, islice
from pathlib import Path
from typing import IO

import msgspec
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from scraper.config import SourceSettings
from scraper.doxygen.marks import is_doxygen_page
from scraper.errors import UnreadableError, UsageError
from scraper.fetchers.faults import NotRecordedError
from scraper.fetchers.http.reply import Reply, Transport
from scraper.fetchers.scheduler import RequestScheduler
from scraper.formats.addresses import without_login_prefix
from scraper.formats.blocking_pages import is_gitiles_page, wall_in
from scraper.formats.compression import without_encoding
from scraper.formats.http_replies import ReplyHead, read_body, read_head
from scraper.formats.streams import UntilCut, as_file, chunks_of
from scraper.formats.warcs import Record, read_records
from scraper.text import without_credentials
from scraper.version import USER_AGENT

log = logging.getLogger(__name__)

# Only these reply headers and the request's URL are recorded, so a cassette holds no credential or cookie.
_KEPT_HEADERS = ("content-type", "content-encoding", "x-gitiles-")
_ALSO_OF_WEBSITES = ("last-modified", "etag", "location")
# A record with this URL holds the settings of a website or an archive whose replies were recorded.
_SOURCE = "urn:gitiles-scraper:source"
_LASTING_REFUSALS = (400, 401, 403, 404, 410)
_MOST_CHECKED_CHUNKS = 10_000


class Recording:
    """A file of recorded HTTP replies that is being written. It has a temporary name until it is closed."""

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

    def describe_source(self, source: SourceSettings) -> None:
        """Record where a website or an archive is, without its login, so that a replay needs no settings."""
        kind = "site" if source.site else "archive"
        content = msgspec.json.encode({kind: source.name, "path": source.path})
        with self._lock:
            self._writer.write_record(
                self._writer.create_warc_record(_SOURCE, "metadata", io.BytesIO(content), len(content))
            )

    @contextmanager
    def record_reply(
        self, transport: Transport, is_gitiles: bool, url: str, headers: Mapping[str, str]
    ) -> Iterator[Reply]:
        """Request a URL by calling `transport`, write the reply to the recording, and yield the reply.

        Transient errors, and web pages that stand in for Gitiles or ask for a login, are not recorded.
        """
        with transport(url, headers) as reply, tempfile.SpooledTemporaryFile(1 << 22) as body:
            # The whole body is read first, so that the caller never uses bytes that the cassette lacks.
            for chunk in reply.raw_body:
                body.write(chunk)
            page = _reread(reply, body).beginning() if reply.status == 200 and reply.is_html else None
            is_own = page is None or (
                is_gitiles_page(page) if is_gitiles else is_doxygen_page(page) or not wall_in(page)
            )
            if reply.status == 200 and is_own:
                self._add(url, reply, body, _KEPT_HEADERS + _ALSO_OF_WEBSITES * (not is_gitiles))
            elif 300 <= reply.status < 400:
                where = {"location": without_credentials(reply.headers.get("location", "").partition("?")[0])}
                self._add(url, reply._replace(headers=where), io.BytesIO(), _ALSO_OF_WEBSITES)
            elif reply.status in _LASTING_REFUSALS:
                # A page that is not Gitiles' own may hold a session's tokens, so only the status is kept.
                code = {name: value for name, value in reply.headers.items() if name == "x-gitiles-error"}
                self._add(url, reply._replace(headers=code), io.BytesIO(), _KEPT_HEADERS)
            yield _reread(reply, body)

    def _add(self, url: str, reply: Reply, body: IO[bytes], kept: tuple[str, ...]) -> None:
        headers = [pair for pair in reply.headers.items() if pair[0].startswith(kept)]
        size = body.seek(0, io.SEEK_END)
        body.seek(0)
        status = f"{reply.status} {responses.get(reply.status, 'Unknown')}"
        head = StatusAndHeaders(status, [*headers, ("content-length", str(size))], protocol="HTTP/1.1")
        with self._lock:
            record = self._writer.create_warc_record(url, "response", body, size, http_headers=head)
            self._writer.write_record(record)

    def close(self, succeeded: bool) -> None:
        """Give the recording its final name, unless the run failed and an earlier recording has that name."""
        with self._lock:
            self._stream.close()
        if succeeded or not self._file.exists():
            self._aside.replace(self._file)
        else:
            self._aside.unlink()
            log.warning("the run failed, so the earlier %s is kept", self._file)


def _is_replaceable(file: Path) -> bool:
    """Return whether a file is empty or holds HTTP replies that this program recorded."""
    with file.open("rb") as stream:
        start = stream.read(4096)
    with suppress(zlib.error):
        start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, 4096)
    return not start or (start.startswith(b"WARC/") and b"software: gitiles-scraper/" in start)


def _reread(reply: Reply, body: IO[bytes]) -> Reply:
    """Return the reply with its body read from the start of a file."""
    body.seek(0)
    return reply._replace(raw_body=chunks_of(body))


class Cassette:
    """Answers HTTP requests from a file of recorded replies, in place of the network.

    The replies to one URL are given in their recorded order, and the last one repeats. Incomplete replies are
    left out, and a request for a URL that has no complete reply fails.
    """

    def __init__(self, file: Path, scheduler: RequestScheduler) -> None:
        self._file = file
        self._scheduler = scheduler
        self.websites: list[SourceSettings] = []
        self._offsets: dict[str, list[int]] = {}
        self._lock = threading.Lock()
        with self._opened() as stream:
            try:
                for record in read_records(stream):
                    if record.kind == "response":
                        offsets = self._offsets.setdefault(_key(record.url), [])
                        offsets += [record.offset] if _is_whole(record) else []
                    elif record.url == _SOURCE:
                        self.websites.append(_described_source(record))
            except UnreadableError as error:
                if not any(self._offsets.values()):
                    raise UsageError(f"{file} is no cassette, or a damaged one") from error
                log.warning("%s is cut off or damaged, so it may lack replies", file)

    def repositories(self) -> list[str]:
        """Return the URLs of the repositories that this recording has replies from."""
        return list(dict.fromkeys(url.partition("/+")[0] for url in self._offsets if "/+" in url))

    @contextmanager
    def open(self, url: str, headers: Mapping[str, str]) -> Iterator[Reply]:
        """Yield the next recorded reply to a URL. Raises NotRecordedError if there is none."""
        self._scheduler.count(requests=1)
        with self._lock:
            offsets = self._offsets.get(_key(url))
            if offsets is None:
                raise NotRecordedError(f"the cassette {self._file.name} has no reply to {url}")
            if not offsets:
                raise NotRecordedError(f"the cassette {self._file.name} has only part of the reply to {url}")
            offset = offsets.pop(0) if len(offsets) > 1 else offsets[0]
        with self._opened() as stream:
            stream.seek(offset)
            records = read_records(stream)
            record = next(records)
            self._scheduler.count(size=int(record.fields["content-length"]))
            head, body = _read(record)
            received = {name: value for name, value in head.headers.items() if name != "content-encoding"}
            yield Reply(url, 200 if head.status == 206 else head.status, received, body)

    def _opened(self) -> IO[bytes]:
        try:
            return self._file.open("rb")
        except OSError as error:
            raise UsageError(f"can't read the cassette {self._file}: {error.strerror}") from error


def _described_source(record: Record) -> SourceSettings:
    """Return the website or the archive that a record names. A cassette can't point at the local disk."""
    try:
        source = msgspec.json.decode(b"".join(record.block), type=SourceSettings)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UnreadableError(str(error)) from error
    if not (source.observed and source.url):
        raise UnreadableError("it names a source that is no website")
    return source


def _read(record: Record) -> tuple[ReplyHead, Iterator[bytes]]:
    """Return a reply's head, and its body without chunking or content encoding."""
    file = as_file(record.block)
    head = read_head(file)
    return head, filter(None, without_encoding(read_body(head, iter(file.read1, b"")), head.encoding))


def _is_whole(record: Record) -> bool:
    """Return whether a record holds a complete reply: not a range, not a segment and not cut off."""
    try:
        head, body = _read(record)
        start, size, total = head.stated_range()
        start = start if head.is_range else record.resumed_at
        is_part = record.is_segment or (head.status in (200, 206) and (start > 0 or size != total))
        # A body may unpack to any size, so only its start is checked. A later cut raises during the replay.
        cut = UntilCut(chain(islice(body, _MOST_CHECKED_CHUNKS), record.block)).read_to_end()
    except UnreadableError:
        return False
    return not is_part and not cut


def _key(url: str) -> str:
    """Return a URL without Gerrit's login prefix `/a/`, so that both forms find the same replies."""
    repository, mark, rest = url.partition("/+")
    return without_login_prefix(repository) + mark + rest
