"""What reading a capture can yield."""

from msgspec import Struct

from scraper.formats.patches.filepatch import FilePatch
from scraper.records import BlameRegion, Proof


class Found(Struct, kw_only=True):
    """One file. `path` is None if the capture names none, and `mode` if it does not tell."""

    path: str | None
    content: bytes
    proof: Proof
    mode: str | None = None
    stated: str | None = None  # the id that the capture gives for it
    revision: str | None = None  # where a web archive has it from, to look it up in the listings
    inferred: bool = False
    note: str | None = None
    regions: list[BlameRegion] = []


class Listed(Struct):
    """A row of a folder listing in a web archive."""

    revision: str
    path: str
    blob: str
    mode: str | None


class Blamed(Struct):
    """A blame reply in a web archive, which has regions but no content."""

    revision: str
    path: str
    regions: list[BlameRegion]


class Missed(Struct):
    """A file that a capture is about but does not hold."""

    path: str | None
    reason: str
    stated: str | None = None


Finding = Found | Missed | FilePatch | Listed | Blamed
