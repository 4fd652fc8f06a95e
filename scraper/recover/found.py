"""Defines the records for what a saved page, diff or web archive holds, such as a file or a listing's row."""

from msgspec import Struct

from scraper.formats.addresses import Address
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.warcs import Record
from scraper.model.release import BlameRegion, Proof

NO_CONTENT = "a submodule has no content"
NOT_ON_SIDE = "the diff's {} side does not have it"


class Found(Struct, kw_only=True):
    """A file that was read from an input such as a saved page, a diff or a web archive.

    `path` and `mode` are None if the input does not give them.

    `stated` is the blob id that the input gives for the file. `revision` says where a web archive has the
    file from, so that it can be looked up in the archive's folder listings. `inferred` is true if the path
    was worked out from the content, and `is_cut` if the content is only the start of the file.
    """

    path: str | None
    content: bytes
    proof: Proof
    mode: str | None = None
    stated: str | None = None
    revision: str | None = None
    inferred: bool = False
    is_cut: bool = False
    note: str | None = None
    regions: list[BlameRegion] = []


class Listed(Struct):
    """A row of a folder listing in a web archive, which gives the blob id of the file at `path`."""

    revision: str
    path: str
    blob: str
    mode: str | None
    note: str | None = None


class Blamed(Struct):
    """A blame reply in a web archive, which says who last changed each line of a file but has no content."""

    revision: str
    path: str
    regions: list[BlameRegion]


class MissingFile(Struct):
    """A file that a saved page, diff or web archive refers to but does not hold.

    `stated` is its blob id, if that input gives one.
    """

    path: str | None
    reason: str
    stated: str | None = None


class Absent(Struct):
    """A file that an input mentions but that has no content to recover, which does not count as a failure."""

    path: str | None
    reason: str


class ArchivedReply(Struct):
    """A record of a web archive that holds a reply, or a part of one."""

    address: Address
    record: Record


Finding = Found | MissingFile | Absent | FilePatch | Listed | Blamed | ArchivedReply
