"""Puts the body of each reply in a web archive together from the records that hold its parts.

A revisit record has its body in another record, a long record may be split into segments, and a crawler asks
for the rest of a broken reply by its range. The other parts may be in another archive, so all parts are kept
on disk until every archive has been read.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count

from scraper.errors import CutOffError, LimitError, UnreadableError
from scraper.formats.addresses import Address
from scraper.formats.http_replies import ReplyHead, checked_length, read_body, read_head
from scraper.formats.streams import UntilCut, as_file
from scraper.formats.warcs import Record
from scraper.gitobjects import is_object_id
from scraper.recover.found import ArchivedReply
from scraper.recover.spool import Spool, Spooled

_ELSEWHERE = "the web archive only refers to an earlier one for it; give that archive too"
_NO_START = "the web archive lacks the start of this reply"
_JOINED = "it is joined from {} replies that each hold a part"


@dataclass(slots=True, eq=False)
class StoredReply:
    """One HTTP reply from the web archive named `input`.

    `parts` locate its body on disk, without chunking but still compressed. `cut` says why the body is
    incomplete, and `failure` why there is no body to read.
    """

    input: str
    address: Address
    head: ReplyHead = field(default_factory=lambda: ReplyHead(200, {}))
    parts: list[Spooled] = field(default_factory=list)
    cut: str | None = None
    failure: str | None = None
    note: str | None = None

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    @property
    def has_body(self) -> bool:
        return self.head.status in (200, 206) and not self.failure


@dataclass
class _Segment:
    record: Record
    spooled: Spooled
    cut: str | None


class Bodies:
    """Assembles the bodies of archived replies. Call `add` for each record, and then `replies` once."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._replies: list[StoredReply] = []
        self._by_key: dict[str, StoredReply] = {}
        self._revisits: list[tuple[StoredReply, list[str]]] = []
        self._segmented: list[tuple[StoredReply, _Segment]] = []
        self._continuations: dict[tuple[str | None, str | None], _Segment] = {}

    def add(self, name: str, archived: ArchivedReply) -> None:
        record, reply = archived.record, StoredReply(name, archived.address)
        self._replies.append(reply)
        if not record.is_segment:
            self._read(reply, record, record.block)
            return
        block = UntilCut(record.block)
        segment = _Segment(record, self._spool.put(block), block.cut)
        if record.kind != "continuation":
            self._segmented.append((reply, segment))
            return
        reply.failure = _NO_START  # This is reported only if no other reply to the request has a body.
        key = record.fields.get("warc-segment-origin-id"), record.fields.get("warc-segment-number")
        if not segment.cut or key not in self._continuations:
            self._continuations[key] = segment

    def replies(self) -> list[StoredReply]:
        """Return all replies in the order of their records, each with as much of its body as can be had."""
        for reply, first in self._segmented:
            self._read(reply, first.record, self._joined_segments(first))
        for reply, keys in self._revisits:
            self._take_earlier_body(reply, keys)
        ranges = defaultdict(list)
        for reply in self._replies:
            if reply.has_body:
                ranges[_version(reply)].append(reply)
        for same in ranges.values():
            self._join_ranges(same)
        return self._replies

    def chunks(self, reply: StoredReply) -> Iterator[bytes]:
        return chain.from_iterable(map(self._spool.chunks, reply.parts))

    def _read(self, reply: StoredReply, record: Record, block: Iterable[bytes]) -> None:
        """Fill in a reply's headers from a record's content, and store its body on disk."""
        stored = UntilCut(block)
        file = as_file(stored)
        is_revisit = record.kind == "revisit"
        names = ("warc-refers-to" if is_revisit else "warc-record-id", "warc-payload-digest")
        keys = list(filter(None, map(record.fields.get, names)))
        try:
            if record.kind == "response" or (is_revisit and file.peek(1)):
                reply.head = read_head(file)
            if not reply.head.is_range:
                # If a server ignores the range, wget stores its headers but not the bytes that it had.
                reply.head = reply.head._replace(skipped=record.resumed_at)
            if reply.has_body and is_revisit:
                self._revisits.append((reply, keys))
            elif reply.has_body:
                body = UntilCut(read_body(reply.head, iter(file.read1, b"")))
                reply.parts = [self._spool.put(body)]
                reply.cut = stored.read_to_end() or body.cut
                self._by_key |= {key: reply for key in keys if not reply.cut or key not in self._by_key}
        except (UnreadableError, LimitError) as error:
            reply.failure = str(error)

    def _joined_segments(self, first: _Segment) -> Iterator[bytes]:
        """Yield the content of a record that was split into segments.

        Raise `CutOffError` if some is missing.
        """
        segment: _Segment | None = first
        numbers, size = count(2), 0
        while segment:
            yield from self._spool.chunks(segment.spooled)
            size += segment.spooled.size
            total = segment.record.fields.get("warc-segment-total-length")
            if segment.cut or total not in (None, str(size)):
                raise CutOffError(segment.cut or "the reply's segments are not as long as the last one says")
            if total:
                return
            segment = self._continuations.get((first.record.fields.get("warc-record-id"), str(next(numbers))))
        raise CutOffError("a segment of the reply is missing; give all the archives of the crawl")

    def _take_earlier_body(self, reply: StoredReply, keys: list[str]) -> None:
        """Give the reply of a revisit record the body of the earlier record that it refers to."""
        earlier = next((self._by_key[key] for key in keys if key in self._by_key), None)
        if earlier is None:
            reply.failure = _ELSEWHERE
            return
        reply.parts, reply.cut = earlier.parts, earlier.cut
        if not reply.head.headers or reply.head.encoding != earlier.head.encoding:
            reply.head = earlier.head._replace(headers=earlier.head.headers | _gitiles_headers(reply.head))
        try:
            reply.cut = reply.cut or UntilCut(checked_length(reply.head, self.chunks(reply))).read_to_end()
        except UnreadableError as error:
            reply.failure = str(error)

    def _join_ranges(self, same: list[StoredReply]) -> None:
        """Extend each reply that has the start of a body with the replies that hold its later ranges."""
        same.sort(key=lambda reply: reply.head.stated_range().start)
        rests = [reply for reply in same if reply.head.stated_range().start]
        for reply in same[: len(same) - len(rests)]:
            total = reply.head.stated_range().total
            # A reply that ends with its connection is known to be cut only by the request for the rest.
            if not reply.cut and not reply.head.is_range and (total is not None or reply.head.is_chunked):
                continue
            for rest in rests:
                start, _, its_total = rest.head.stated_range()
                is_next = start <= reply.size < start + rest.size and total in (None, its_total)
                if is_next and self._overlap_agrees(reply, rest.parts[0], start):
                    known, [part] = reply.size - start, rest.parts
                    reply.parts = [*reply.parts, Spooled(part.offset + known, part.size - known)]
                    reaches_the_end = rest.head.skipped and not rest.cut
                    total = its_total or (reply.size if reaches_the_end else None)
                    reply.cut, reply.note = rest.cut, _JOINED.format(len(reply.parts))
            goes_on = not reply.cut and total is None and any(_total(rest) > reply.size for rest in rests)
            if reply.size != total and (reply.head.is_range or reply.note or goes_on):
                reply.cut = f"the web archive holds only the first {reply.size:,} bytes of this reply"
        for rest in rests:
            rest.failure = _NO_START

    def _overlap_agrees(self, reply: StoredReply, rest: Spooled, start: int) -> bool:
        """Return whether a range that begins at `start` agrees with the reply where they overlap."""
        for offset, size in reply.parts:
            if (shared := size - start) > 0:
                own, other = Spooled(offset + start, shared), Spooled(rest.offset, shared)
                if any(map(bytes.__ne__, self._spool.chunks(own), self._spool.chunks(other))):
                    return False
                rest = Spooled(rest.offset + shared, rest.size - shared)
            start = max(start - size, 0)
        return True


def _total(reply: StoredReply) -> int:
    return reply.head.stated_range().total or 0


def _gitiles_headers(head: ReplyHead) -> dict[str, str]:
    return {name: value for name, value in head.headers.items() if name.startswith("x-gitiles-")}


def _version(reply: StoredReply) -> tuple[object, ...]:
    """Return a key that is equal for replies that hold ranges of the same body.

    A branch may move between two crawls. So replies from different archives share a key only if they have a
    strong `ETag`, or their URL names a commit id.
    """
    tag, changed = map(reply.head.headers.get, ("etag", "last-modified"))
    is_fixed = (tag and not tag.startswith("W/")) or is_object_id(reply.address.target.partition("/")[0])
    return reply.address, reply.head.encoding, tag, changed, None if is_fixed else reply.input
