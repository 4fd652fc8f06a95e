"""What reading a capture can yield."""

from msgspec import Struct

from scraper.formats.addresses import Address
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.warcs import Record
from scraper.model.release import BlameRegion, Proof

NO_CONTENT = "a submodule has no content"
NOT_ON_SIDE = "the diff's {} side does not have it"


class Found(Struct, kw_only=True):
    """One file. `path` is None if the capture names none, and `mode` if it does not tell."""

    path: str | None
    content: bytes
    proof: Proof
    mode: str | None = None
    stated: str | None = None  # the id that the capture gives for it
    revision: str | None = None  # where a web archive has it from, to look it up in the listings
    inferred: bool = False
    is_cut: bool = False  # the content is only the start of the file
    note: str | None = None
    regions: list[BlameRegion] = []


class Listed(Struct):
    """A row of a folder listing in a web archive."""

    revision: str
    path: str
    blob: str
    mode: str | None
    note: str | None = None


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


class Absent(Struct):
    """A file that an input mentions, but that has no content to recover. That is no failure."""

    path: str | None
    reason: str


class ArchivedReply(Struct):
    """A record of a web archive that holds a reply, or a part of one."""

    address: Address
    record: Record


Finding = Found | Missed | Absent | FilePatch | Listed | Blamed | ArchivedReply
