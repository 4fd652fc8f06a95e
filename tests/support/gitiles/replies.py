"""Gitiles' views: from a URL to an answer."""

import base64
import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote

from tests.support.gitiles import pages

HTML = "text/html;charset=utf-8"
TEXT = "text/plain;charset=utf-8"
JSON = "application/json;charset=utf-8"


@dataclass
class Answer:
    """`body` is bytes or chunks. A chunk generator may raise ConnectionError to cut the reply off."""

    body: bytes | Iterable[bytes] = b""
    content_type: str = HTML
    status: int = 200
    headers: dict = field(default_factory=dict)

    def chunks(self):
        return [self.body] if isinstance(self.body, bytes) else self.body

    def whole(self):
        return b"".join(self.chunks())


class _Refusal(Exception):
    def __init__(self, status=404, code="OBJECT_NOT_FOUND"):
        self.answer = Answer(pages.page(f"<h1>{code}</h1>"), HTML, status, {"X-Gitiles-Error": code})


def gzipped(chunks):
    packer = zlib.compressobj(wbits=31)
    yield from map(packer.compress, chunks)
    yield packer.flush()


def _base64(chunks):
    rest = b""
    for chunk in chunks:
        rest += chunk
        whole = len(rest) - len(rest) % 3
        yield base64.b64encode(rest[:whole])
        rest = rest[whole:]
    yield base64.b64encode(rest)


def _json(document):
    return Answer(b")]}'\n" + json.dumps(document, indent=2).encode() + b"\n", JSON)


class Views:
    def __init__(self, repository, root):
        self.repository = repository
        self.root = root
        self.log_page = 100

    def answer(self, url):
        path, _, query = url.partition("?")
        options = dict(parse_qsl(query))
        options["format"] = options.get("format", "HTML").upper()
        found = re.fullmatch(
            rf"{re.escape(self.root)}(?:\.git)?/\+([a-z]*)(?:/(.*))?", unquote(path), re.DOTALL
        )
        try:
            if not found or found[1] not in ("", "show", "refs", "log", "blame", "diff", "archive"):
                raise _Refusal(code="CANNOT_PARSE_GITILES_VIEW")
            return getattr(self, f"_{found[1] or 'auto'}")(found[2] or "", options)
        except _Refusal as refusal:
            return refusal.answer

    def _split(self, target):
        """The shortest run of segments that resolves is the revision: (old, commit, path or None)."""
        segments = target.split("/")
        for length in range(1, len(segments) + 1):
            revision = "/".join(segments[:length])
            old, is_range, new = revision.removesuffix("^!").rpartition("..")
            commit = self.repository.commit(new)
            if commit and (not is_range or self.repository.commit(old)):
                old = (self.repository.commit(f"{commit}^") or "") if revision.endswith("^!") else old or None
                return old, commit, "/".join(segments[length:]).rstrip("/") if segments[length:] else None
        raise _Refusal

    def _refs(self, target, options):
        refs = self.repository.refs()
        prefix = f"refs/{target}/" if target else ""
        if prefix[:-1] in refs:
            return _json({prefix[:-1]: refs[prefix[:-1]]})
        return _json(
            {name.removeprefix(prefix): ref for name, ref in refs.items() if name.startswith(prefix)}
        )

    def _log(self, target, options):
        old, commit, path = self._split(target)
        commits = self.repository.log(f"{old}..{commit}" if old else commit, path)
        ids = [entry["commit"] for entry in commits]
        start = 0 if "s" not in options else ids.index(options["s"]) if options["s"] in ids else len(ids)
        end = start + int(options.get("n", self.log_page))
        return _json({"log": commits[start:end]} | ({"next": ids[end]} if end < len(ids) else {}))

    def _auto(self, target, options):
        old, _, path = self._split(target)
        if old is not None:
            return self._diff(target, options)
        if path and path.endswith(".md") and options["format"] != "HTML":
            raise _Refusal(400, "UNSUPPORTED_RESPONSE_FORMAT")
        return self._show(target, options)

    def _show(self, target, options):
        _, commit, path = self._split(target)
        if path is None and options["format"] == "JSON":
            return _json(self.repository.log(commit, None)[0])
        if path is None:
            if self.repository.read(target)[1] != "commit":
                raise _Refusal(code="UNSUPPORTED_OBJECT_TYPE")
            return Answer(
                base64.b64encode(self.repository.read(commit)[2]),
                TEXT,
                headers={"X-Gitiles-Object-Type": "commit"},
            )
        mode, blob = self.repository.entry(commit, path) or self._refuse()
        if mode == "40000":
            is_recursive = options.get("recursive") == "1"
            rows = self.repository.entries(blob, is_recursive)
            entries = [
                {"mode": int(m, 8), "type": kind, "id": oid, "name": name} for m, kind, oid, name in rows
            ]
            return _json(
                {"id": self.repository.entry(commit, "")[1] if is_recursive else blob, "entries": entries}
            )
        content = blob.encode() if mode == "160000" else self.repository.read(blob)[2]
        if options["format"] == "TEXT":
            headers = {
                "X-Gitiles-Object-Type": "commit" if mode == "160000" else "blob",
                "X-Gitiles-Path-Mode": mode,
            }
            return Answer(base64.b64encode(content), TEXT, headers=headers)
        if options["format"] == "JSON":
            if mode in ("100755", "120000") or "recursive" in options:
                raise _Refusal(code="UNSUPPORTED_OBJECT_TYPE")
            return _json(
                {"repo": self.root, "revision": commit, "path": path}
                | ({"id": blob} if mode == "100644" else {})
            )
        if mode in ("120000", "160000"):
            return self._page(
                pages.symlink(content) if mode == "120000" else pages.submodule(blob), commit, path
            )
        return self._page(pages.file(self.root, commit, path, blob, content), commit, path)

    def _blame(self, target, options):
        _, commit, path = self._split(target)
        mode, blob = self.repository.entry(commit, path or "") or self._refuse()
        if not mode.startswith("100"):
            raise _Refusal
        regions = self.repository.blame(commit, path) or self._refuse(code="BLAME_REGION_NOT_FOUND")
        if options["format"] == "JSON":
            return _json({"regions": regions})
        return self._page(
            pages.file(self.root, commit, path, blob, self.repository.read(blob)[2], regions), commit, path
        )

    def _diff(self, target, options):
        old, commit, path = self._split(target)
        return Answer(_base64(self.repository.diff(old, commit, path)), TEXT)

    def _archive(self, target, options):
        if not target.endswith(".tar.gz") or target.endswith("/.tar.gz"):
            raise _Refusal(code="CANNOT_PARSE_GITILES_VIEW")
        _, commit, path = self._split(target.removesuffix(".tar.gz"))
        mode, tree = self.repository.entry(commit, path or "") or (None, None)
        if mode != "40000":
            raise _Refusal(400, "INCORRECT_OBJECT_TYPE")

        def tar():
            # A bare repository has no work tree, so no attribute applies, as in Gitiles.
            with self.repository.start("archive", "--worktree-attributes", tree) as process:
                yield from iter(lambda: process.stdout.read(1 << 18), b"")

        return Answer(gzipped(tar()), "application/x-gzip")

    def _page(self, body, commit, path):
        crumbs = ["gitiles.example", *self.root.split("/")[-2:], commit, ".", *path.split("/")]
        return Answer(pages.page(body, crumbs))

    def _refuse(self, **details):
        raise _Refusal(**details)
