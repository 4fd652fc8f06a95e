"""One Gitiles reply out of a web archive. Its address says what it is, so nothing is guessed."""

import re
import tarfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

import msgspec

from scraper.errors import UnreadableError
from scraper.formats.patches.diffnames import unquoted
from scraper.formats.patches.diffs import read_patches
from scraper.formats.wrappings import Source, from_base64, gunzipped
from scraper.gitobjects import EXECUTABLE, FILE, SUBMODULE, SYMLINK
from scraper.records import BlameRegion
from scraper.recover.captures import Finding, read_html
from scraper.recover.findings import Blamed, Bounds, Found, Listed, Missed
from scraper.recover.htmlpages import SUBMODULE_PAGE, blame_time

_ADDRESS = re.compile(r"/\+(|show|blame|diff|archive)/(.+)", re.DOTALL)
# Nothing marks where a revision ends, so a ref is taken to have the usual number of parts.
_REVISION = re.compile(r"(refs/changes/\d+/\d+/\d+|refs/(?:heads|tags)/[^/]+|[^/]*)/?(.*)", re.DOTALL)
_ARCHIVE_SUFFIX = re.compile(r"\.(?:tar(?:\.gz|\.bz2|\.xz)?|tgz|tbz2|txz)$")
_TREE_ROW = re.compile(rb"^([0-7]{6}) blob ([0-9a-f]{40})\t(.+)$", re.MULTILINE)
_JSON_GUARD = b")]}'"


class Address(NamedTuple):
    view: str
    revision: str  # with its repository's address, since one archive may hold several
    path: str
    format: str
    is_diff: bool


class _Entry(msgspec.Struct):
    mode: int
    type: str
    id: str
    name: str


class _Person(msgspec.Struct):
    name: str
    time: str


class _Region(msgspec.Struct):
    start: int
    count: int
    commit: str
    author: _Person


class _Document(msgspec.Struct):
    """The parts of a folder's, a file's and a blame's JSON that matter here."""

    id: str | None = None
    path: str | None = None
    entries: list[_Entry] = []
    regions: list[_Region] = []


def gitiles_address(url: str) -> Address | None:
    location, _, query = url.partition("?")
    location = unquote(location, errors="surrogateescape")
    found = _ADDRESS.search(location)
    if not found:
        return None
    view, rest = found.groups()
    parts = _REVISION.fullmatch(_ARCHIVE_SUFFIX.sub("", rest) if view == "archive" else rest)
    assert parts  # it matches any text
    revision, path = parts.groups()
    asked = parse_qs(query).get("format", ["html"])[0].lower()
    is_diff = view == "diff" or ".." in revision or revision.endswith("^!")
    return Address(view, f"{location[: found.start()]} {revision}", path.strip("/"), asked, is_diff)


def read_reply(
    address: Address, body: Source, kind: str | None, mode: str | None, bounds: Bounds
) -> Iterator[Finding | Listed | Blamed]:
    """`kind` and `mode` are the reply's `X-Gitiles-Object-Type` and `X-Gitiles-Path-Mode`."""
    if address.view == "archive":
        yield from _members(address, gunzipped(body, bounds.unpacked_size), bounds)
    elif body.head.startswith(_JSON_GUARD):
        yield from _document(address, body.read(bounds.file_size))
    elif address.format != "text":
        for finding in read_html(body.read(bounds.file_size)) or ():
            if isinstance(finding, Found):
                finding.revision = address.revision
            if not isinstance(finding, Missed) or finding.reason != SUBMODULE_PAGE:
                yield finding
    elif address.is_diff:
        yield from read_patches(from_base64(body).lines(bounds.file_size))
    elif kind == "tree" or (kind != "commit" and mode != SUBMODULE and address.path):
        content = from_base64(body).read(bounds.file_size)
        if kind == "tree" or (kind is None and _TREE_ROW.match(content)):
            for row_mode, blob, name in _TREE_ROW.findall(content):
                path = _below(address, unquoted(name))
                yield Listed(address.revision, path, blob.decode(), row_mode.decode())
        else:
            yield _unproved(address, address.path, content, mode)


def _below(address: Address, name: str) -> str:
    return f"{address.path}/{name}" if address.path else name


def _unproved(address: Address, path: str, content: bytes, mode: str | None) -> Found:
    return Found(path=path, content=content, proof="unverified", mode=mode, revision=address.revision)


def _document(address: Address, body: bytes) -> Iterator[Listed | Blamed]:
    try:
        document = msgspec.json.decode(body[len(_JSON_GUARD) :], type=_Document)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        raise UnreadableError("its JSON is cut off or damaged") from None
    if document.id and document.path:
        yield Listed(address.revision, address.path, document.id, None)
    for entry in document.entries:
        if entry.type == "blob":
            yield Listed(address.revision, _below(address, entry.name), entry.id, f"{entry.mode:o}")
    if document.regions:
        regions = [
            BlameRegion(address.path, r.start, r.count, r.commit, r.author.name, blame_time(r.author.time))
            for r in document.regions
        ]
        yield Blamed(address.revision, address.path, regions)


def _members(address: Address, body: Source, bounds: Bounds) -> Iterator[Found]:
    unpacked = 0
    try:
        with tarfile.open(fileobj=body.file(), mode="r|*", encoding="utf-8") as archive:
            for count, member in enumerate(archive):
                unpacked += member.size
                if member.size > bounds.file_size or unpacked > bounds.unpacked_size:
                    raise UnreadableError("the archive passes limits.file_size or limits.unpacked_size")
                if count > bounds.file_count:
                    raise UnreadableError(f"the archive passes limits.file_count, {bounds.file_count:,}")
                path = _below(address, member.name)
                if member.issym():
                    yield _unproved(address, path, member.linkname.encode(errors="surrogateescape"), SYMLINK)
                elif member.isfile() and (stream := archive.extractfile(member)):
                    yield _unproved(address, path, stream.read(), EXECUTABLE if member.mode & 0o100 else FILE)
    except (tarfile.TarError, ValueError, EOFError, RecursionError):
        raise UnreadableError("the archive is cut off or damaged") from None
