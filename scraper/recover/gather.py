"""Collects the files and patches from all inputs, and enforces the limits on their number and size."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from scraper.errors import LimitError, SourceError, UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.recover.archives.crawl import Crawl
from scraper.recover.candidates import Collected
from scraper.recover.capture import ReadSettings
from scraper.recover.choice import mark_cut_files, prove_by_listings
from scraper.recover.found import Absent, ArchivedReply, Blamed, Finding, Found, Listed, MissingFile
from scraper.recover.kinds.web_archive import EMPTY_ARCHIVE
from scraper.recover.patches.queue import PatchQueue, StoredBases
from scraper.recover.spool import Spool, SpooledBlobs

log = logging.getLogger(__name__)


class Gatherer:
    """Collects the files in saved pages, diffs and archives, applies patches, and checks git's hashes.

    For each input, call `take` with each file, patch or other item in it, inside a `reading` block. Then call
    `finish` once.
    """

    def __init__(self, spool: Spool, bases: StoredBases, side: str, settings: ReadSettings) -> None:
        self._collected = Collected(SpooledBlobs(spool), settings.path)
        self._patches = PatchQueue(self._collected, spool, bases, side)
        self._crawl = Crawl(spool, settings)
        self._limits = settings.limits
        self._order: dict[str, int] = {}
        self._name = ""
        self._counts: Counter[type] = Counter()
        self._size_before = 0

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Make `name` the current input for the length of the block.

        If the input turns out to be unreadable or unreachable, that is recorded and not raised, and what it
        gave until then is kept.
        """
        log.debug("reading %s", name)
        self._order.setdefault(name, len(self._order))
        self._name, self._counts, self._size_before = name, Counter(), self._collected.size
        try:
            yield
        except (UnreadableError, LimitError) as error:
            self._collected.skip(name, None, "unusable", str(error))
        except SourceError as error:
            self._collected.skip(name, None, "unreachable", str(error))

    def take(self, finding: Finding) -> None:
        """Add a file, patch or other item that was read from the current input.

        Raise `LimitError` if the input gives too many files or bytes.
        """
        name, collected, limits = self._name, self._collected, self._limits
        self._counts[type(finding)] += 1
        if self._counts[type(finding)] > limits.file_count:
            raise LimitError("the number of its files", "file_count", limits.file_count)
        match finding:
            case Found():
                self._patches.offer(collected.add(name, finding))
            case FilePatch():
                self._patches.take(name, finding)
            case ArchivedReply():
                self._crawl.add(name, finding)
            case MissingFile():
                collected.missing.append((name, finding))
            case Absent():
                collected.skip(name, finding.path, "absent", finding.reason)
            case Listed():
                collected.listed.append((name, finding))
            case Blamed():
                collected.blamed.append(finding)
        if collected.size - self._size_before > limits.unpacked_size:
            raise LimitError("what it gives", "unpacked_size", limits.unpacked_size)

    def _read_archives(self) -> None:
        archives, empty = self._crawl.check_replies(), []
        for name in archives:
            with self.reading(name):
                for finding in self._crawl.findings(name):
                    self.take(finding)
                empty += [] if self._counts else [name]
        for name in empty:
            # An archive without files is no failure if others have some, as they may have needed its refs.
            self._collected.skip(name, None, "unusable" if empty == archives else "absent", EMPTY_ARCHIVE)
        if archives:
            # Between equal proofs the earlier input wins, though web archives are read last.
            self._collected.candidates.sort(key=lambda candidate: self._order[candidate.input])

    def finish(self) -> Collected:
        """Read the web archives, apply the waiting patches, and return all that was collected."""
        self._read_archives()
        self._patches.finish()
        prove_by_listings(self._collected)
        mark_cut_files(self._collected)
        return self._collected
