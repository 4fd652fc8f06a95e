"""Reads one Gitiles reply from a web archive. The reply's URL says what kind of content it holds."""

import re
from collections.abc import Iterator
from posixpath import join

from scraper.formats.addresses import Address, Place
from scraper.formats.gitiles_json import JSON_GUARD, Blame, Tree, decode_json
from scraper.formats.patches.diffnames import unquoted
from scraper.formats.patches.diffs import read_patches
from scraper.formats.streams import UntilCut, lines, read_whole, unbase64
from scraper.formats.tars import tar_members
from scraper.gitobjects import FOLDER, SUBMODULE
from scraper.recover.capture import Capture
from scraper.recover.found import Blamed, Finding, Found, Listed, MissingFile
from scraper.recover.kinds import html_page
from scraper.recover.not_captures import RENDERED_MARKDOWN, RENDERED_MARKDOWN_SIGN
from scraper.recover.pages.shown import SUBMODULE_PAGE

_TREE_ROW = re.compile(rb"^([0-7]{6}) blob ([0-9a-f]{40})\t(.+)$", re.MULTILINE)


def read_cut_reply(
    address: Address, place: Place, body: Capture, kind: str | None, mode: str | None, reason: str
) -> Iterator[Finding]:
    """Yield the files, patches or listing rows that a truncated HTTP reply still holds.

    The last one may be incomplete, so it is dropped or marked as partial, unless it is known to be whole.
    """
    last: Finding | None = None
    for finding in read_reply(address, place, body, kind, mode, is_cut=True):
        if address.view == "archive":  # Each file in a tar archive states its own length.
            yield finding
        else:
            yield from [last] if last else []
            last = finding
    if not isinstance(last, Found):
        yield MissingFile(place.path or None, reason)
        return
    if last.proof != "verified":
        last.proof, last.note, last.is_cut = "partial", reason, True
    yield last


def read_reply(
    address: Address, place: Place, body: Capture, kind: str | None, mode: str | None, *, is_cut: bool = False
) -> Iterator[Finding]:
    """Yield the files, patches, listing rows or blame that one reply holds.

    `kind` and `mode` are the reply's headers `X-Gitiles-Object-Type` and `X-Gitiles-Path-Mode`.
    """
    limits = body.settings.limits
    revision, path = f"{address.repository} {place.revision}", place.path or ""
    decoded = UntilCut(unbase64(body.chunks)) if is_cut else unbase64(body.chunks)
    if address.view == "archive":
        for name, mode, content in tar_members(body.chunks, bool, limits):
            yield Found(
                path=join(path, name), content=content, proof="unverified", mode=mode, revision=revision
            )
    elif body.head.startswith(JSON_GUARD) and address.view == "blame":
        yield Blamed(revision, path, decode_json(body.content, Blame).rows(path))
    elif body.head.startswith(JSON_GUARD):
        tree = decode_json(body.content, Tree)
        if tree.id and tree.path:
            yield Listed(revision, path, tree.id, None)
        for entry in tree.listed():
            if entry.mode not in (FOLDER, SUBMODULE):
                yield Listed(revision, join(path, entry.path), entry.id, entry.mode)
    elif body.is_markup and RENDERED_MARKDOWN_SIGN in body.head and not html_page.recognises(body):
        yield MissingFile(path, f"the page is {RENDERED_MARKDOWN}")
    elif address.format != "text":
        for finding in html_page.read(body) if html_page.recognises(body) else ():
            if isinstance(finding, Found):
                finding.revision = revision
            if not isinstance(finding, MissingFile) or finding.reason != SUBMODULE_PAGE:
                yield finding
    elif place.old or address.view == "diff":
        yield from read_patches(lines(decoded, limits))
    elif kind == "tree" or (kind != "commit" and mode != SUBMODULE and path):
        content = read_whole(decoded, "the reply", limits)
        if kind == "tree" or (kind is None and _TREE_ROW.match(content)):
            for row_mode, blob, quoted in _TREE_ROW.findall(content):
                yield Listed(revision, join(path, unquoted(quoted)), blob.decode(), row_mode.decode())
        else:
            yield Found(path=path, content=content, proof="unverified", mode=mode, revision=revision)
