"""Reads the replies of all web archives together, because one reply may be needed to read another.

Only the refs and breadcrumbs in other replies tell where the revision in a URL ends. A reply that failed or
broke off counts only if no other reply to the same request is complete.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from scraper.errors import LimitError, UnreadableError
from scraper.formats.addresses import Address, Place, read_address, ref_named
from scraper.formats.blocking_pages import wall_in
from scraper.formats.compression import unpacked
from scraper.formats.gitiles_json import JSON_GUARD, Ref, Tree, decode_json
from scraper.formats.saved_text import decoded
from scraper.formats.streams import UntilCut, capped
from scraper.recover.archives.bodies import Bodies, StoredReply
from scraper.recover.archives.replies import read_cut_reply, read_reply
from scraper.recover.capture import Capture, ReadSettings
from scraper.recover.found import ArchivedReply, Finding, Found, Listed, MissingFile
from scraper.recover.spool import Spool
from scraper.text import unescaped

log = logging.getLogger(__name__)
_REF_LINK = re.compile(r'class="RefList-item"><a href="([^"]++)"')
_REF_ROW = re.compile(r"^[0-9a-f]{40} ([^\s^]++)", re.MULTILINE)
_CRUMB = re.compile(r'class="Breadcrumbs-crumb"[^<>]*+>([^<]*+)')
_COMMIT_JSON = re.compile(re.escape(JSON_GUARD) + rb'\s*+\{\s*+"commit"')
_FILE_JSON = re.compile(re.escape(JSON_GUARD) + rb'[^\[]*?"revision":')
_WHOLE = re.compile(r"(?:[0-9a-f]{7,40}|HEAD|refs/changes/.*)|.*[\^~].*", re.DOTALL)


class Crawl:
    """Holds the replies of all the web archives among the inputs, and finds the files in them.

    Call `add` for each record, then `check_replies` once, and then `findings` for each archive.
    """

    def __init__(self, spool: Spool, settings: ReadSettings) -> None:
        self._bodies = Bodies(spool)
        self._settings = settings
        self._replies: dict[str, list[StoredReply]] = {}
        self._guessed: set[str] = set()
        self._answered: set[Address] = set()
        self._started: set[Address] = set()
        self._revisions: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, name: str, reply: ArchivedReply) -> None:
        self._replies.setdefault(name, [])
        self._bodies.add(name, reply)

    def check_replies(self) -> list[str]:
        """Work out which archived HTTP replies are complete, and return the names of the archives."""
        for reply in self._bodies.replies():
            address, status = reply.address, reply.head.status
            if reply.has_body:
                try:
                    self._examine(reply)
                except (UnreadableError, LimitError) as error:
                    reply.failure = str(error)
            elif not reply.failure:
                is_refused_file = status in (401, 403) and address.view in ("", "show")
                if status != 429 and status < 500 and not is_refused_file:
                    continue
                reply.failure = f"the server answered the crawler with HTTP {status}"
            if address.may_show_files:
                self._replies[reply.input].append(reply)
        return list(self._replies)

    def findings(self, name: str) -> Iterator[Finding]:
        """Yield the files, patches, listings and blame that the archive `name` holds."""
        return chain.from_iterable(map(self._read, self._replies[name]))

    def _examine(self, reply: StoredReply) -> None:
        """Note whether a reply is complete and which revisions it names.

        Raise if it is a login page or bot check.
        """
        if reply.address.view is not None and not reply.cut:
            # A body over the limit is not checked here. If it is cut off, reading it later raises an error.
            with suppress(LimitError):
                chunks = capped(self._unpacked(reply), "the reply", self._settings.limits, "file_size", 2)
                reply.cut = UntilCut(chunks).read_to_end()
        opened = self._opened(reply)
        if opened.is_markup and (wall := wall_in(opened.head)):
            raise UnreadableError(f"the server answered the crawler with {wall}")
        if not reply.cut:
            self._revisions[reply.address.repository].update(revisions_in(reply.address, opened))
        (self._started if reply.cut else self._answered).add(_request(reply.address))

    def _unpacked(self, reply: StoredReply) -> Iterable[bytes]:
        return unpacked(self._bodies.chunks(reply), self._settings.limits, reply.head.encoding)

    def _opened(self, reply: StoredReply) -> Capture:
        chunks = self._unpacked(reply)
        return Capture(UntilCut(chunks) if reply.cut else chunks, self._settings)

    def _read(self, reply: StoredReply) -> Iterator[Finding]:
        """Yield what one reply holds, or the reason why it gives nothing if no other reply replaces it."""
        address, request = reply.address, _request(reply.address)
        known = self._revisions[address.repository]
        place = address.place(known)
        if (reply.failure or reply.cut) and request in self._answered:
            return
        if reply.failure:
            if request not in self._started:
                yield MissingFile(place.path or None, reply.failure)
            return
        is_guess = could_be_longer(place.revision) and not ref_named(place.revision, known)
        try:
            for finding in self._in_body(reply, place):
                if isinstance(finding, Found | Listed) and not finding.note:
                    notes = (self._guess_note(place.revision) if is_guess else None, reply.note)
                    finding.note = "; ".join(filter(None, notes)) or None
                yield finding
        except (UnreadableError, LimitError) as error:
            yield MissingFile(place.path or None, reply.cut or str(error))

    def _in_body(self, reply: StoredReply, place: Place) -> Iterator[Finding]:
        kind, mode = (reply.head.headers.get(f"x-gitiles-{key}") for key in ("object-type", "path-mode"))
        if reply.cut:
            return read_cut_reply(reply.address, place, self._opened(reply), kind, mode, reply.cut)
        return read_reply(reply.address, place, self._opened(reply), kind, mode)

    def _guess_note(self, revision: str) -> str:
        """Return a note that a file's path may be wrong, as it is unknown where the revision in its URL ends.

        Also log a warning, once for each revision.
        """
        if revision not in self._guessed:
            self._guessed.add(revision)
            log.warning("paths are wrong if a branch's name goes on after %s; crawl +refs too", revision)
        return f"the path is a guess: no reply tells whether the revision is {revision}"


def _request(address: Address) -> Address:
    """Return an address without its repository, so that a retry under Gerrit's `/a/` is the same request."""
    return address._replace(repository="")


def could_be_longer(revision: str) -> bool:
    """Return whether a revision cut from a URL may be only the start of a ref's name, as `a` is of `a/b`."""
    return not _WHOLE.fullmatch(revision)


def revisions_in(address: Address, body: Capture) -> Iterator[str]:
    """Yield the names of the revisions that a reply shows to exist."""
    if address.may_show_files and not (place := address.place()).path:
        yield place.revision  # The URL has no path, so this is the whole revision.
    if body.is_markup:
        yield from _in_page(address, body)
    elif address.view == "refs" and body.head.startswith(JSON_GUARD):
        # The names lack the prefix that was asked for, unless that is a whole ref.
        prefix = f"refs/{address.target.strip('/')}/" if address.target else ""
        for name in decode_json(body.content, dict[str, Ref]):
            yield name if name.startswith("refs/") else prefix + name
    elif address.view == "refs":
        yield from _REF_ROW.findall(decoded(body.content))
    elif address.view in ("", "show") and _COMMIT_JSON.match(body.head):
        yield address.target
    elif address.view in ("", "show") and _FILE_JSON.match(body.head):
        yield address.target.removesuffix(f"/{decode_json(body.content, Tree).path}")


def _in_page(address: Address, page: Capture) -> Iterator[str]:
    """Yield the revisions that an HTML page names in its list of refs and in its breadcrumbs."""
    if b"RefList-item" in page.head:
        links = _REF_LINK.findall(decoded(page.content))
        yield from (read_address(unescaped(link)).target for link in links)
    crumbs = [unescaped(crumb) for crumb in _CRUMB.findall(page.head.decode(errors="replace"))]
    # The root folder is shown as a dot, after the revision. A commit's page has no more than the revision.
    last = crumbs[: crumbs.index(".") if "." in crumbs else None][-1:]
    if last and address.target.startswith(last[0]):
        for revision in last[0].split(".."):
            name = re.split(r"[\^~]", revision)[0]
            yield from (name, f"refs/heads/{name}")
