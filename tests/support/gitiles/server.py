"""The stand-in's HTTP side, on loopback."""

import os
import re
import socket
import struct
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.gitiles.replies import Answer, Views, gzipped
from tests.support.gitiles.repository import Repository


class Seen(NamedTuple):
    url: str
    headers: dict


class SignIn(NamedTuple):
    """URLs that match `views` get `status`, unless they are under /a/ and carry this `authorization`."""

    views: str
    status: int = 403
    authorization: str | None = None


LOGS_OF_A_PATH = r"/\+log/.*&follow=0"
ALL_HISTORY = r"/\+(log|blame)/"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        stand_in = self.server.stand_in
        seen = Seen(self.path, {name.lower(): value for name, value in self.headers.items()})
        stand_in.seen.append(seen)
        body = self._request_body()
        self._send(stand_in.meddle(seen, lambda url=self.path: stand_in.answer(url, seen.headers, body)))

    do_POST = do_GET

    def _request_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            body += chunk
        return body

    def _send(self, answer):
        chunks = answer.chunks()
        self.send_response(answer.status)
        headers = {"Content-Type": answer.content_type, "Transfer-Encoding": "chunked", **answer.headers}
        if "gzip" in self.headers.get("Accept-Encoding", "") and "charset" in answer.content_type:
            headers["Content-Encoding"], chunks = "gzip", gzipped(chunks)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if answer.status == 304:
            return
        for chunk in filter(None, chunks):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def handle(self):
        try:
            super().handle()
        except (OSError, ValueError):
            with suppress(OSError):  # Closing with no lingering sends a reset.
                self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                self.connection.close()

    def log_message(self, *arguments):
        pass


class Server:
    """An HTTP server at `origin`, which sends what `answer` returns and lists the requests in `seen`."""

    def __init__(self, host="127.0.0.1", tls=None):
        self.seen = []
        self.meddle = lambda seen, answer: answer()
        self._server = ThreadingHTTPServer((host, 0), _Handler)
        self._server.stand_in = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://{host}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *details):
        self._server.shutdown()
        self._server.server_close()


class StandIn(Server):
    """Serves Gitiles at `url`, and real `git http-backend` at `git_url`.

    A test may set `meddle(seen, answer)`: `answer()` gives the true Answer, and `answer(url)` another URL's.
    `sign_in_for = SignIn(...)` refuses history as googlesource.com is reported to.
    Raising ConnectionError there resets the connection.
    """

    def __init__(self, repository, root="/plugins/gitiles/ml/armnn", host="127.0.0.1", tls=None):
        self.repository = Repository(str(repository))
        self.views = Views(self.repository, root)
        super().__init__(host, tls)
        self.sign_in_for = None
        self.git_settings = {"uploadpack.allowFilter": "true"}
        self.url, self.git_url = self.origin + root, f"{self.origin}/git"

    def __exit__(self, *details):
        super().__exit__(*details)
        self.repository.close()

    def answer(self, url, headers=None, body=b""):
        if url.startswith("/git/"):
            return self._git_backend(url, headers, body)
        if rule := self.sign_in_for:
            if url.startswith("/a/"):
                is_known = rule.authorization and headers.get("authorization") == rule.authorization
                return self.views.answer(url.removeprefix("/a")) if is_known else Answer(status=403)
            if re.search(rule.views, url):
                return Answer(b"<html>Please sign in to view history.</html>", status=rule.status)
        return self.views.answer(url)

    def _git_backend(self, url, headers, body):
        path, _, query = url.removeprefix("/git").partition("?")
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": self.repository.path,
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": "POST" if body else "GET",
            "CONTENT_TYPE": headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": headers.get("content-encoding", ""),
            "GIT_PROTOCOL": headers.get("git-protocol", ""),
        }
        settings = [word for pair in self.git_settings.items() for word in ("-c", "=".join(pair))]
        output = subprocess.run(
            ["git", *settings, "http-backend"], input=body, env=environment, capture_output=True
        )
        head, _, content = output.stdout.partition(b"\r\n\r\n")
        fields = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return Answer(content, fields.get("Content-Type", "text/plain"), int(fields.get("Status", "200")[:3]))
