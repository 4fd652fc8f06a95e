"""Websites on loopback: real nginx, and mocks that treat a folder as the well-known hosts are said to."""

import hashlib
import io
import mimetypes
import os
import posixpath
import random
import re
import shutil
import socket
import subprocess
import time
import zipfile
from contextlib import contextmanager
from email.utils import formatdate
from itertools import count
from urllib.parse import quote, unquote, urljoin, urlsplit

from tests.support.gitiles import Answer
from tests.support.gitiles.server import Server
from tests.support.origin import Client, closed_port
from tests.support.tools import program

_MOMENTS = count(1_700_000_000, 60)


def deploy(folder, files):
    """Replace a folder, at a later time, with another folder's files or with bytes by their paths."""
    shutil.rmtree(folder, ignore_errors=True)
    moment = next(_MOMENTS)
    for path, content in (files if isinstance(files, dict) else contents(files)).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
        os.utime(folder / path, (moment, moment))
    return folder


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def doxygen_like(version, pages=10, edition="", extra=()):
    """Return a small site with Doxygen's marks, whose main page links to all others."""

    def page(text):
        return (
            '<html><head><meta name="generator" content="Doxygen 1.9.4"/>'
            '<link href="doxygen.css"/></head><body>\n'
            f'<span id="projectnumber">{version}</span><!-- end header part -->\n<div class="contents">{text}'
            "</div><!-- contents -->\n</body></html>\n"
        ).encode()

    files = {f"page{n}.html": page(f"page {n} {edition * (n % 2)}") for n in range(pages)}
    links = "".join(f'<a href="{name}">{name}</a>' for name in (*files, *extra))
    return files | {"index.html": page(links + edition), "doxygen.css": b"body { color: black }\n"}


class WebClient(Client):
    """A user whose project has only sources without history."""

    def configure(self, *sources, **settings):
        entries = [{"site": source} if isinstance(source, str) else source for source in sources]
        super().configure(*entries, **{"releases": None, "rolling": None} | settings)

    def contents(self, release):
        return contents(self.folder / release / "files")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class Place:
    """Releases below a host's root, as one kind of source has them."""

    def __init__(self, kind, host):
        self.kind, self.root = kind, host.root
        start = str(host.root) if kind == "folder" else host.origin
        self.source = {kind: start + ("/{release}/docs.zip" if kind == "archive" else "/{release}/")}

    def publish(self, release, files):
        deploy(self.root / release, {"docs.zip": zipped(files)} if self.kind == "archive" else files)


class StaticHost(Server):
    """Serves `root` with ETags of time and size, and lists a folder without a main page."""

    def __init__(self, root, **options):
        super().__init__(**options)
        self.root = root

    def answer(self, url, headers=None, body=b""):
        path = unquote(urlsplit(url).path)
        file = self.file_for(path)
        if isinstance(file, Answer):
            return file
        content, status = file.read_bytes(), file.stat()
        validators = {
            "ETag": self.tag(content, status),
            "Last-Modified": formatdate(status.st_mtime, usegmt=True),
        }
        if (headers or {}).get("if-none-match") == validators["ETag"]:
            return Answer(content_type="", status=304)
        content = (
            self.rewritten(f"/{file.relative_to(self.root)}", content) if file.suffix == ".html" else content
        )
        return Answer(
            content, mimetypes.guess_type(file.name)[0] or "application/octet-stream", 200, validators
        )

    def file_for(self, path):
        file = self.root / path[1:]
        if file.is_dir() and not path.endswith("/"):
            return moved(f"{path}/")
        if file.is_dir() and not (file / "index.html").exists():
            names = (each.name + "/" * each.is_dir() for each in sorted(file.iterdir()))
            links = "".join(f'<a href="{quote(name)}">{name}</a>' for name in names)
            return Answer(f"<html><head><title>Index of {path}</title></head>{links}</html>".encode())
        file = file / "index.html" if file.is_dir() else file
        return file if file.is_file() else self.not_found(path)

    def not_found(self, path):
        return Answer(b"<html><title>Page not found</title><input type=password></html>", status=404)

    def tag(self, content, status):
        return f'"{int(status.st_mtime):x}-{status.st_size:x}"'

    def rewritten(self, path, page):
        return page


def moved(path, status=301):
    return Answer(status=status, headers={"Location": quote(path, safe="/:")})


class GitHubPages(StaticHost):
    """`/x` and `/x.html` both answer, and now and then a request is turned away."""

    def file_for(self, path):
        if len(self.seen) % 40 == 20:
            return Answer(b"<html><title>Rate limit</title></html>", status=429)
        return super().file_for(f"{path}.html" if (self.root / f"{path[1:]}.html").is_file() else path)


class ReadTheDocs(StaticHost):
    def tag(self, content, status):
        return f'W/"{hashlib.md5(content).hexdigest()}"'

    def rewritten(self, path, page):
        values = {"project-slug": "lib", "version-slug": path.split("/")[-2], "resolver-filename": path}
        tags = (
            '<script async type="text/javascript" src="/_/static/javascript/readthedocs-addons.js"></script>'
        )
        tags += "".join(
            f'<meta name="readthedocs-{name}" content="{value}" />' for name, value in values.items()
        )
        return page.replace(
            b"</head>", f'{tags}<meta name="readthedocs-http-status" content="200" /></head>'.encode()
        )


class CloudflarePages(ReadTheDocs):
    """It redirects `/x.html` to `/x`, and gives its root page for every unknown path."""

    def file_for(self, path):
        file = self.root / path[1:]
        if path.endswith(".html") and file.is_file():
            return moved(path.removesuffix(".html").removesuffix("index"), 308)
        return super().file_for(f"{path}.html" if file.with_name(f"{file.name}.html").is_file() else path)

    def not_found(self, path):
        return self.root / "index.html"

    def rewritten(self, path, page):
        return page


class CloudflareProxy(StaticHost):
    """It hides e-mail addresses under a new key in each reply, and so sends no validators with a page."""

    def answer(self, url, headers=None, body=b""):
        answer = super().answer(url, None if url.endswith(("/", ".html")) else headers)
        answer.headers = {} if answer.status == 200 and "html" in answer.content_type else answer.headers
        return answer

    def rewritten(self, path, page):
        def hidden(address):
            key = random.randrange(1, 256)
            return bytes([key, *(byte ^ key for byte in address)]).hex().encode()

        address = rb"([\w.]+@[\w.]+\.org)"
        new = re.sub(
            b"mailto:" + address, lambda found: b"/cdn-cgi/l/email-protection#" + hidden(found[1]), page
        )
        span = b'<span class="__cf_email__" data-cfemail="%b">[email&#160;protected]</span>'
        new = re.sub(address, lambda found: span % hidden(found[1]), new)
        script = (
            b'<script data-cfasync="false" src="/cdn-cgi/scripts/5c5d/cloudflare-static/email-decode.min.js">'
        )
        return page if new == page else new.replace(b"</body>", script + b"</script></body>")


class Netlify(StaticHost):
    """It redirects pages to lower case without `.html`, and rewrites links to that form in single quotes."""

    def file_for(self, path):
        files = {f"/{file.relative_to(self.root)}".lower(): file for file in self.root.rglob("*.html")}
        file = files.get(path.lower()) or files.get(f"{path.lower()}.html")
        pretty = self.pretty(path)
        return super().file_for(path) if not file else file if path == pretty else moved(pretty)

    def pretty(self, path):
        return re.sub(r"(?:(?<=/)index)?\.html$", "", path.lower())

    def rewritten(self, path, page):
        def link(tag):
            found = re.search(r'href="([^":#]+\.html)', tag[0])
            target = found and self.pretty(posixpath.normpath(urljoin(path, found[1])))
            is_plain = found and "'" not in tag[0]
            return tag[0].replace(found[1], target, 1).replace('"', "'") if is_plain else tag[0]

        return re.sub(r"<a [^<>]*>", link, page.decode()).encode()


@contextmanager
def nginx(root, work):
    """Serve a folder with real nginx, and yield its origin."""
    origin = closed_port()
    work.mkdir(exist_ok=True)
    folders = "".join(
        f"{kind}_temp_path {work};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (work / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {work}/pid; events {{}} http {{ {folders} access_log off;"
        "types { text/html html; }"
        f"server {{ listen {urlsplit(origin).netloc}; root '{root}'; autoindex on; }} }}"
    )
    path = shutil.which("nginx", path="/usr/sbin") or program("nginx")
    with subprocess.Popen([path, "-e", work / "error.log", "-c", work / "nginx.conf"]) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", urlsplit(origin).port)) == 0:
                        break
                time.sleep(0.01)
            yield origin
        finally:
            server.terminate()
