"""The stand-in answers as the real Gitiles did, for each kind of request that the product makes."""

import base64
import gzip
import io
import json
import re
import tarfile
from collections import Counter

import pytest

from scraper.recover.pages.html import read_page
from tests.support.gitiles import StandIn
from tests.support.tools import shared

ID = "[0-9a-f]{40}"
REVISION = rf"(?:{ID}|refs/heads/[\w-]+|gh-pages|main|v23\.11|nothing)"
PATH = r"[^?;%]*(?:%(?!41)[0-9A-F]{2}[^?;%]*)*"
KINDS = {
    "refs": r"\+refs[\w/-]*\?format=JSON",
    "log": rf"\+log/{REVISION}(?:/(?!.*renamed){PATH})?\?format=JSON(?:&follow=0|&n=[1-9]|&s={ID})*",
    "range": rf"\+log/{ID}\.\.{ID}\?format=JSON",
    "commit": rf"\+/(?:{REVISION}|refs/tags/v23\.11|44f712f)\?format=TEXT",
    "commit's JSON": rf"\+/(?:{REVISION}|refs/tags/v23\.11)\?format=JSON",
    "listing": rf"\+/{REVISION}/{PATH}\?format=JSON(?:&recursive=1)?",
    "diff": rf"(?:\+/{ID}(?:\.\.{ID}|%5E%21)|\+diff/{ID})/{PATH}\?format=TEXT",
    "raw": rf"\+(?:show)?/{ID}/{PATH}\.\w+\?format=TEXT",
    "page": rf"(?:\+show/{ID}/{PATH}|\+/{ID}/{PATH}(?:\.(?!md)\w+|symlink))",
    "blame page": rf"\+blame/{ID}/{PATH}",
    "blame": rf"\+blame/{ID}/{PATH}\?format=JSON",
    "archive": rf"\+archive/{ID}(?:/{PATH})?\.tar\.gz",
}


def recorded(folder):
    """The first reply to each URL, as (url, status, headers, body)."""
    first = {}
    for row in json.loads((shared(f"gitiles/{folder}") / "index.json").read_bytes()):
        if row["method"] == "GET" and set(dict(row.get("request_headers", {}))) <= {"Accept-Encoding"}:
            first.setdefault(row["url"], row)
    for url, row in first.items():
        body = (shared(f"gitiles/{folder}") / row["body"]).read_bytes()
        yield (
            url,
            row["status"],
            dict(row["headers"]),
            gzip.decompress(body) if row["body"].endswith(".gz") else body,
        )


def meaning(kind, body):
    if kind == "archive":
        with tarfile.open(fileobj=io.BytesIO(body)) as archive:
            return {
                member.name: member.linkname or (member.mode & 0o100, archive.extractfile(member).read())
                for member in archive
                if not member.isdir()
            }
    if "page" in kind:
        page = read_page(body)
        return page.blob, page.path, page.not_shown or page.likeliest(), page.regions("")
    if kind == "diff":
        # JGit scores similarity in its own way.
        return re.sub(rb"similarity index \d+", b"", base64.b64decode(body, validate=True))
    if kind in ("commit", "raw"):
        return body
    document = json.loads(body.removeprefix(b")]}'\n"))
    unused = ("previous", "repo", "url", "revision", "tree_diff")
    return {key: value for key, value in document.items() if key not in unused}


@pytest.mark.parametrize(
    ("folder", "root"), [("recordings", "/ml/armnn"), ("recordings-v1.3.0", "/plugins/gitiles/ml/armnn")]
)
def test_same_status_headers_and_meaning(corpus, folder, root):
    compared, different = Counter(), []
    with StandIn(corpus("armnn-mini"), root) as server:
        for url, status, headers, body in recorded(folder):
            kind = next((kind for kind, shape in KINDS.items() if re.fullmatch(f"{root}/{shape}", url)), None)
            if kind is None or "lines-49999" in url:
                continue
            answer = server.answer(url)
            names = ("X-Gitiles-Object-Type", "X-Gitiles-Path-Mode")
            ours = [answer.status, answer.content_type.split(";")[0], *map(answer.headers.get, names)]
            theirs = [status, headers["Content-Type"].split(";")[0], *map(headers.get, names)]
            if status == answer.status == 200:
                ours.append(meaning(kind, answer.whole()))
                theirs.append(meaning(kind, body))
            compared[kind] += 1
            if ours != theirs:
                different.append((url, ours, theirs))
    assert different == []
    assert compared.keys() == KINDS.keys()
