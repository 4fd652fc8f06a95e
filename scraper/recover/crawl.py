"""The replies in all web archives together. They wait on disk, as one may be needed to read another.

A revisit record has its body in another record, perhaps in another archive. And only the refs and
breadcrumbs in other replies tell where the revision in an address ends.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from scraper.errors import LimitError, UnreadableError
from scraper.formats.addresses import Address, ref_named
from scraper.formats.compression import unpacked
from scraper.formats.walls import wall_in
from scraper.recover.capture import Capture, ReadSettings
from scraper.recover.found import ArchivedReply, Finding, Found, Listed, Missed
from scraper.recover.replies import read_reply
from scraper.recover.revisions import could_be_longer, revisions_in
from scraper.recover.spool import Spool, Spooled

log = logging.getLogger(__name__)

_ELSEWHERE = "the web archive only refers to an earlier one for it; give that archive too"


class _Body(NamedTuple):
    spooled: Spooled
    encoding: str


class _Waiting(NamedTuple):
    """`body` is the keys of the record that has it, for a revisit, or why there is none, for a failure."""

    address: Address
    kind: str | None
    mode: str | None
    body: _Body | list[str] | str


class Crawl:
    def __init__(self, spool: Spool, settings: ReadSettings) -> None:
        self._spool = spool
        self._settings = settings
        self._replies: dict[str, list[_Waiting]] = {}
        self._bodies: dict[str, _Body] = {}
        self._guessed: set[str] = set()
        self._answered: set[Address] = set()
        self._revisions: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, name: str, reply: ArchivedReply) -> None:
        address, waiting = reply.address, self._replies.setdefault(name, [])
        body: _Body | list[str] | str = reply.keys
        if reply.status != 200:
            is_refused_file = reply.status in (401, 403) and address.view in ("", "show")
            if reply.status != 429 and reply.status < 500 and not is_refused_file:
                return
            body = f"the server answered the crawler with HTTP {reply.status}"
        elif reply.body is not None:
            try:
                body = self._keep(reply, reply.body)
            except (UnreadableError, LimitError) as error:
                body = str(error)
        if address.may_show_files:
            kind, mode = (reply.headers.get(f"x-gitiles-{key}") for key in ("object-type", "path-mode"))
            waiting.append(_Waiting(address, kind, mode, body))

    def inputs(self) -> list[str]:
        return list(self._replies)

    def findings(self, name: str) -> Iterator[Finding]:
        """What one archive holds. Call it once all have been added."""
        return chain.from_iterable(map(self._read, self._replies[name]))

    def _keep(self, reply: ArchivedReply, chunks: Iterable[bytes]) -> _Body:
        body = _Body(self._spool.put(chunks), reply.headers.get("content-encoding", ""))
        opened = self._opened(body)
        if opened.is_markup and (wall := wall_in(opened.head)):
            raise UnreadableError(f"the server answered the crawler with {wall}")
        self._bodies |= dict.fromkeys(reply.keys, body)
        self._revisions[reply.address.repository].update(revisions_in(reply.address, opened))
        self._answered.add(_request(reply.address))
        return body

    def _opened(self, body: _Body) -> Capture:
        chunks = unpacked(self._spool.chunks(body.spooled), self._settings.limits, body.encoding)
        return Capture(chunks, self._settings)

    def _read(self, reply: _Waiting) -> Iterator[Finding]:
        address, body = reply.address, reply.body
        known = self._revisions[address.repository]
        place = address.place(known)
        if isinstance(body, list):
            body = next((self._bodies[key] for key in body if key in self._bodies), _ELSEWHERE)
        if isinstance(body, str):
            if _request(address) not in self._answered:
                yield Missed(place.path or None, body)
            return
        is_guess = could_be_longer(place.revision) and not ref_named(place.revision, known)
        try:
            for finding in read_reply(address, place, self._opened(body), reply.kind, reply.mode):
                if is_guess and isinstance(finding, Found | Listed):
                    finding.note = finding.note or self._guess_note(place.revision)
                yield finding
        except (UnreadableError, LimitError) as error:
            yield Missed(place.path or None, str(error))

    def _guess_note(self, revision: str) -> str:
        if revision not in self._guessed:
            self._guessed.add(revision)
            log.warning("paths are wrong if a branch's name goes on after %s; crawl +refs too", revision)
        return f"the path is a guess: no reply tells whether the revision is {revision}"


def _request(address: Address) -> Address:
    """What a second try has in common with the first: it may have gone to `/a/`."""
    return address._replace(repository="")
