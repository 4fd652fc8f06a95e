"""Captures for the tests: recorded replies, pages rendered like Gitiles', and the forms they are saved in."""

import difflib
import gzip
import html
import io
import json
import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from scraper.config import Limits
from scraper.gitobjects import blob_id
from scraper.recover.capture import ReadSettings
from scraper.recover.proof import split_lines
from scraper.recover.read import read_capture
from scraper.store.disk import walk
from tests.support.tools import shared

COMMIT = "0123456789abcdef0123456789abcdef01234567"
TIME = "2024-02-29 08:30:00 +0530"


class Reply(NamedTuple):
    url: str
    view: str
    status: int
    headers: list
    wire: bytes

    @property
    def body(self):
        return gzip.decompress(self.wire) if ["Content-Encoding", "gzip"] in self.headers else self.wire

    @property
    def place(self):
        """The revision and the path in its address."""
        address = unquote(self.url.partition("?")[0])
        return re.search(r"/\+\w*/((?:refs/\w+/)?[^/]*)/?(.*?)/?$", address).groups()


@cache
def replies(folder):
    index = shared(f"gitiles/{folder}/index.json")
    return [
        Reply(
            row["url"], row["view"], row["status"], row["headers"], (index.parent / row["body"]).read_bytes()
        )
        for row in json.loads(index.read_bytes())
        if row["method"] == "GET" and row["body"]
    ]


def web_archive(recorded, packed=False):
    stream = io.BytesIO()
    writer = WARCWriter(stream, gzip=packed)
    for reply in recorded:
        headers = [tuple(pair) for pair in reply.headers if pair[0] != "Transfer-Encoding"]
        head = StatusAndHeaders(f"{reply.status} Status", headers, protocol="HTTP/1.1")
        url, payload = f"https://gitiles.example{reply.url}", io.BytesIO(reply.wire)
        writer.write_record(
            writer.create_warc_record(url, "response", payload, len(reply.wire), http_headers=head)
        )
    return stream.getvalue()


def findings(capture, path=None):
    return list(read_capture([capture], ReadSettings(Limits(), path, lambda content: None)))


def rows_of(content, authors):
    """The cells of each blame row; `authors` maps a line's number to the author of the region it starts."""
    return [
        ([authors[number], COMMIT[:7], TIME, "[diff] [blame]"] if number in authors else [])
        + [str(number), line]
        for number, line in enumerate(content.removesuffix("\n").split("\n"), 1)
    ]


def _text_page(content, body, menu, footer):
    header = "Gitiles\n" + "Code Review Sign In\n" * menu
    header += (" / " if menu else "/").join(["gitiles.example", "repo", COMMIT, ".", "docs", "a file.txt"])
    header += f"\nblob: {blob_id(content.encode())} [file] [log] [blame]\n"
    return (header + body + "\nPowered by Gitiles| Privacy| Terms\ntxt json" * footer).encode()


def blame_text(content, authors, separator, menu=False, footer=False):
    body = "\n".join(separator.join(cells) for cells in rows_of(content, authors))
    return _text_page(content, body, menu, footer)


def file_text(content, before, menu=False, footer=False):
    """`before` is what the number's cell left: nothing, a tab, or a format for the number itself."""
    body = "\n".join(before.format(number) + line for number, line in rows_of(content, {}))
    return _text_page(content, body, menu, footer)


def blame_html(content, authors):
    def cell(kind, text):
        spans = "".join(f'<span class="pln">{html.escape(run)}</span>' for run in re.findall(r"\w+|\W", text))
        return f'<td class="Blame-{kind}">{spans}</td>'

    kinds = ["author", "sha1", "time", "regionLink", "lineNum", "lineContent"]
    rows = ("".join(map(cell, kinds[-len(cells) :], cells)) for cells in rows_of(content, authors))
    crumbs = "".join(
        f'<a class="Breadcrumbs-crumb">{name}</a>' for name in (COMMIT, ".", "docs", "a file.txt")
    )
    return (
        f'<!DOCTYPE html>{crumbs}<div class="u-sha1 BlobSha1">blob: {blob_id(content.encode())}</div>'
        f'<table class="Blame"><tr>{"</tr><tr>".join(rows)}</tr></table></body></html>'
    ).encode()


def _windows(capture):
    return capture.replace(b"\n", b"\r\n")


SAVINGS = {
    "as it is": lambda capture: capture,
    "with a final newline": lambda capture: capture + b"\n",
    "CRLF": _windows,
    "BOM": lambda capture: b"\xef\xbb\xbf" + capture,
    "BOM and CRLF": lambda capture: b"\xef\xbb\xbf" + _windows(capture),
    "PowerShell": lambda capture: _windows(capture + b"\n").decode().encode("utf-16"),
    "UTF-16 big-endian": lambda capture: ("\ufeff" + capture.decode()).encode("utf-16-be"),
    "UTF-16 without a BOM": lambda capture: capture.decode().encode("utf-16-le"),
    "gzip": gzip.compress,
}


def tree(folder="into"):
    """Every file below a folder with its git mode and bytes."""
    files = {}
    for _, entry in walk(folder):
        path = os.path.relpath(entry.path, folder)
        if entry.is_symlink():
            files[path] = ("120000", os.fsencode(os.readlink(entry.path)))
        elif entry.is_file():
            mode = "100755" if entry.stat().st_mode & 0o100 else "100644"
            files[path] = (mode, Path(entry.path).read_bytes())
    return files


def contents(folder="into"):
    return {path: content for path, (_, content) in tree(folder).items()}


def diff_of(old, new, path="p.txt", context=3):
    """A diff with git's headers, without the cost of running git."""
    lines = difflib.diff_bytes(difflib.unified_diff, split_lines(old), split_lines(new), n=context)
    header = f"diff --git a/{path} b/{path}\nindex {blob_id(old)[:7]}..{blob_id(new)[:7]} 100644\n"
    return f"{header}--- a/{path}\n+++ b/{path}\n".encode() + b"".join(list(lines)[2:])


def addition(path, content, mode="100644"):
    header = f"diff --git a/{path} b/{path}\nnew file mode {mode}\nindex 0000000..{blob_id(content)[:7]}\n"
    lines = split_lines(content)
    header += f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n"
    end = b"" if content.endswith(b"\n") else b"\n\\ No newline at end of file\n"
    return header.encode() + b"".join(b"+" + line for line in lines) + end
