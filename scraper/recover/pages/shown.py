"""Holds the file that a Gitiles blame or file page shows, and checks it against the git hash on that page."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from scraper.errors import UnreadableError
from scraper.gitobjects import FILE, SYMLINK, blob_id
from scraper.model.release import BlameRegion
from scraper.recover.found import Found, MissingFile
from scraper.recover.proof import first_match, originals

SUBMODULE_PAGE = "the page shows a submodule, which has no content"


class NotShownError(UnreadableError):
    """A valid page shows no content, as for a binary file, so asking for it again would not help."""


class RegionStart(NamedTuple):
    """The first line of a run of lines that blame attributes to one commit."""

    line: int
    commit: str
    author: str
    time: str


@dataclass
class ShownFile:
    """One guess at the file that a Gitiles page shows, not yet checked against git's hash.

    `blob` is the id that the page states. The content is in `lines`, or in `whole` if it is not split into
    lines, as for an inline image or a link's target. `not_shown` says why the page shows no content.
    """

    path: str | None = None
    blob: str | None = None
    mode: str = FILE
    lines: list[bytes] = field(default_factory=list)
    starts: list[RegionStart] = field(default_factory=list)
    whole: bytes | None = None
    not_shown: str | None = None

    def likeliest(self) -> bytes:
        """Return the content that the file most likely has. Raise `NotShownError` if the page shows none."""
        if self.whole is not None:
            return self.whole
        if self.not_shown:
            raise NotShownError(self.not_shown)
        return b"\n".join([*self.lines, b""])

    def regions(self, path: str) -> list[BlameRegion]:
        ends = [start.line for start in self.starts[1:]] + [len(self.lines) + 1]
        return [
            BlameRegion(path, start.line, end - start.line, start.commit, start.author, start.time)
            for start, end in zip(self.starts, ends, strict=False)
            if end > start.line
        ]


def not_shown_reason(notice: str) -> str:
    return f'the page shows no content, only "{notice[:60]}": Gitiles does so for binary and very large files'


def prove_shown(readings: Iterable[ShownFile]) -> Found | MissingFile:
    """Return the first guess at a page's file that hashes to the page's blob id, or else the likeliest guess.

    If the page shows no content, the result is a `MissingFile` with the reason.
    """
    readings = iter(readings)
    page = next(readings)
    try:
        content = page.likeliest()
    except NotShownError as error:
        return MissingFile(page.path, str(error), page.blob)
    found = Found(path=page.path, content=content, proof="unverified", stated=page.blob)
    if page.blob:
        found.proof = "mismatch"
        found.note = f"no reading of the page hashes to its id {page.blob}: it is cut off or was changed"
        tried: set[str] = set()
        for reading in chain([page], readings):
            blob = blob_id(content := reading.likeliest())
            if blob not in tried and (proved := first_match(originals(content), page.blob)) is not None:
                page, found.content, found.proof, found.note = reading, proved, "verified", None
                break
            tried.add(blob)
    found.mode = SYMLINK if page.mode == SYMLINK else None
    found.regions = page.regions(page.path or "")
    return found
