"""One Gitiles reply out of a web archive. Its address says what it is, so nothing is guessed."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from scraper.config import Limits
from scraper.formats.patches.diffnames import unquoted
from scraper.formats.patches.diffs import read_patches
from scraper.formats.shapes import JSON_GUARD, Blame, Tree, decode_json
from scraper.formats.streams import Stream, lines, read_whole, unbase64
from scraper.formats.tars import tar_members
from scraper.formats.wrappings import unpacked
from scraper.gitobjects import FOLDER, SUBMODULE
from scraper.recover.captures import Finding, read_html
from scraper.recover.findings import Blamed, Found, Listed, Missed
from scraper.recover.htmlpages import SUBMODULE_PAGE

_ADDRESS = re.compile(r"/\+(|show|blame|diff|archive)/(.+)", re.DOTALL)
# Nothing marks where a revision ends, so a ref is taken to have the usual number of parts.
_REVISION = re.compile(r"(refs/changes/\d+/\d+/\d+|refs/(?:heads|tags)/[^/]+|[^/]*)/?(.*)", re.DOTALL)
_ARCHIVE_SUFFIX = re.compile(r"\.(?:tar(?:\.gz|\.bz2|\.xz)?|tgz|tbz2|txz)$")
_TREE_ROW = re.compile(rb"^([0-7]{6}) blob ([0-9a-f]{40})\t(.+)$", re.MULTILINE)


class Address(NamedTuple):
    view: str
    revision: str  # with its repository's address, since one archive may hold several
    path: str
    format: str
    is_diff: bool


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
    address: Address, body: Stream, kind: str | None, mode: str | None, limits: Limits
) -> Iterator[Finding | Listed | Blamed]:
    """`kind` and `mode` are the reply's `X-Gitiles-Object-Type` and `X-Gitiles-Path-Mode`."""
    if address.view == "archive":
        for member in tar_members(unpacked(body, limits), bool, limits):
            yield _unproved(address, _below(address, member.name), member.content, member.mode)
    elif body.head.startswith(JSON_GUARD):
        yield from _document(address, read_whole(body, "the reply", limits))
    elif address.format != "text":
        for finding in read_html(read_whole(body, "the reply", limits)) or ():
            if isinstance(finding, Found):
                finding.revision = address.revision
            if not isinstance(finding, Missed) or finding.reason != SUBMODULE_PAGE:
                yield finding
    elif address.is_diff:
        yield from read_patches(lines(unbase64(body), limits))
    elif kind == "tree" or (kind != "commit" and mode != SUBMODULE and address.path):
        content = read_whole(unbase64(body), "the reply", limits)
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
    if address.view == "blame":
        yield Blamed(address.revision, address.path, decode_json(body, Blame).rows(address.path))
        return
    tree = decode_json(body, Tree)
    if tree.id and tree.path:
        yield Listed(address.revision, address.path, tree.id, None)
    for entry in tree.listed():
        if entry.mode not in (FOLDER, SUBMODULE):
            yield Listed(address.revision, _below(address, entry.path), entry.id, entry.mode)
