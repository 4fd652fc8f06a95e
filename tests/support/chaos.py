"""A server's faults, drawn from a seed."""

import gzip
import io
import random
import tarfile
import threading
import time

from tests.support.gitiles import Answer

FAULTS = ["429", "5xx", "reset", "stall", "cut", "short", "empty", "flip", "html", "move"]


def _cut(body):
    yield body
    raise ConnectionError


def _shortened(reply, chance):
    """As when Gitiles can't read a blob: well-formed, and lacking its end."""
    body = reply.whole()
    if reply.content_type != "application/x-gzip":
        return body[: chance.randrange(len(body) + 1) // 4 * 4]
    tar = gzip.decompress(body)
    with tarfile.open(fileobj=io.BytesIO(tar)) as archive:
        return gzip.compress(tar[: chance.choice(archive.getmembers()).offset] + bytes(1024))


def _flipped(reply, chance):
    """Within the archive, where gzip's own checksum can't give it away."""
    is_archive = reply.content_type == "application/x-gzip"
    body = bytearray(gzip.decompress(reply.whole()) if is_archive else reply.whole())
    filled = [position for position, byte in enumerate(body) if byte]
    if filled:
        body[chance.choice(filled)] ^= 1 << chance.randrange(7)
    return gzip.compress(body) if is_archive else bytes(body)


class Chaos:
    """A `meddle`. A reply's fate depends on the seed, its URL and how often that was asked."""

    def __init__(self, seed, rate, stall, move_branch, kinds=FAULTS):
        self.kinds = kinds
        self.seed, self.rate, self.stall, self.move_branch = seed, rate, stall, move_branch
        self.asked = {}
        self.faults = []
        self._lock = threading.Lock()

    def __call__(self, seen, answer):
        with self._lock:
            self.asked[seen.url] = self.asked.get(seen.url, 0) + 1
            chance = random.Random(f"{self.seed} {seen.url} {self.asked[seen.url]}")
            fault = chance.choice(self.kinds) if chance.random() < self.rate else None
            self.faults += [fault] * bool(fault)
            if fault == "move":
                self.move_branch()
        match fault:
            case "429":
                return Answer(status=429, headers={"Retry-After": "0"})
            case "5xx":
                return Answer(status=chance.choice([500, 502, 503, 504]))
            case "reset":
                raise ConnectionError
            case "stall":
                time.sleep(self.stall)
                raise ConnectionError
            case "html":
                return Answer(b"<html><body>Down for maintenance</body></html>")
        reply = answer()
        match fault:
            case "cut":
                body = reply.whole()
                reply.body = _cut(body[: chance.randrange(len(body) + 1)])
            case "short":
                reply.body = _shortened(reply, chance)
            case "empty":
                reply.body = b""
            case "flip":
                reply.body = _flipped(reply, chance)
        return reply
