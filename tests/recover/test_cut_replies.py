"""A reply that is shorter than its own framing says is never taken for the file."""

import base64
import gzip
import io
import random
import re
import socketserver
import subprocess
import tarfile
import threading
from pathlib import Path

import pytest

import scraper
from scraper.config import HttpSettings
from scraper.fetchers.faults import NotRecordedError
from scraper.fetchers.http.cassette import Cassette
from scraper.fetchers.scheduler import RequestScheduler
from scraper.gitobjects import blob_id
from tests.recover.forms import COMMIT, addition, contents, replies
from tests.recover.test_archives import PACKERS
from tests.support.tools import program, run, shared

FILE = b"".join(b"line %d\n" % random.Random(number).getrandbits(32) for number in range(200))
BODY = base64.b64encode(FILE)
SIZE = len(BODY)
PLACE = f"/r/+/{COMMIT}/a.txt?format=TEXT"
URL = f"https://gitiles.example{PLACE}"
GAP = b"[... the rest is not known ...]\n"
CHUNKED = "Transfer-Encoding: chunked"


def http(body, *headers, status=200):
    return "\r\n".join([f"HTTP/1.1 {status} X", *headers, "", ""]).encode() + body


def record(block, *fields, kind="response", url=URL):
    head = ["WARC/1.1", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", *fields]
    return "\r\n".join([*head, f"Content-Length: {len(block)}", "", ""]).encode() + block + b"\r\n\r\n"


def chunked(body):
    pieces = [body[at : at + 1000] for at in range(0, len(body), 1000)]
    return b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def ranged(start, end, *headers, total=SIZE, body=BODY):
    return http(body[start:end], f"Content-Range: bytes {start}-{end - 1}/{total}", *headers, status=206)


def segments(block, total=None):
    first = record(block[:850], "WARC-Record-ID: <urn:a>", "WARC-Segment-Number: 1")
    last = f"WARC-Segment-Total-Length: {total or len(block)}"
    origin = "WARC-Segment-Origin-ID: <urn:a>"
    second = record(block[850:1500], origin, "WARC-Segment-Number: 2", kind="continuation")
    return [first, second, record(block[1500:], origin, "WARC-Segment-Number: 3", last, kind="continuation")]


WHOLE = http(BODY, f"Content-Length: {SIZE}")
SHORT = http(BODY[:800], f"Content-Length: {SIZE}")
CUT = {
    "length": record(SHORT),
    "length, within a group of base64": record(SHORT[:-1]),
    "length given twice": record(http(BODY[:800], *[f"Content-Length: {SIZE}"] * 2)),
    "no body": record(http(b"", f"Content-Length: {SIZE}")),
    "within a chunk": record(http(chunked(BODY)[:805], CHUNKED)),
    "after a chunk": record(http(chunked(BODY)[:1007], CHUNKED)),
    "within the first chunk's size": record(http(b"1000", CHUNKED)),
    "no chunk": record(http(b"", CHUNKED)),
    "after an interim reply": record(http(b"", status=103) + SHORT),
    "first range": record(ranged(0, 800)),
    "range of an unknown total": record(ranged(0, 800, total="*")),
    "short range": record(ranged(0, SIZE)[:-400]),
    "ranges with a gap": record(SHORT) + record(ranged(1200, SIZE)),
    "ranges of two versions": record(ranged(0, 800, 'ETag: "a"')) + record(ranged(800, SIZE, 'ETag: "b"')),
    "ranges of two lengths": record(SHORT) + record(ranged(800, SIZE - 4, total=SIZE - 4)),
    "ranges that disagree": record(SHORT) + record(ranged(400, SIZE, body=BODY.swapcase())),
    "truncated": record(http(BODY[:800]), "WARC-Truncated: time"),
    "truncated resource": record(BODY[:800], "WARC-Truncated: length", kind="resource"),
    "first segment": segments(http(BODY))[0],
    "no middle segment": b"".join(segments(http(BODY))[::2]),
    "segments that do not add up": b"".join(segments(http(BODY[:2000]), total=9999)),
    "no compressed body": record(http(b"", "Content-Encoding: gzip")),
    **{name: record(http(pack(BODY)[:-300], f"Content-Encoding: {name}")) for name, pack in PACKERS.items()},
}
DAMAGED = {
    "record": record(http(BODY))[:-404],
    "packed record": gzip.compress(record(http(BODY)))[:-300],
    "record that is longer than it says": record(http(BODY[:800]))[:-4] + BODY[800:] + b"\r\n\r\n",
}
NO_START = {
    "within the headers": record(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n"),
    "empty record": record(b""),
    "last range": record(ranged(800, SIZE)),
    "several ranges": record(http(b"--x--", "Content-Type: multipart/byteranges; boundary=x", status=206)),
    "last segment": segments(WHOLE)[2],
}
SOUND = {
    "length": [record(WHOLE)],
    "chunks": [record(http(chunked(BODY), CHUNKED, "Content-Length: 99999"))],
    "chunks with a trailer": [record(http(chunked(BODY)[:-5] + b"0;x=y\r\nA: b\r\n\r\n", CHUNKED))],
    "chunks that a browser joined": [record(http(BODY, CHUNKED))],
    "a body that a browser unpacked": [record(http(BODY, "Content-Encoding: gzip", "Content-Length: 9999"))],
    "one range": [record(ranged(0, SIZE))],
    "overlapping ranges": [record(SHORT), record(ranged(401, 1001)), record(ranged(700, SIZE))],
    "segments": segments(WHOLE),
}


@pytest.mark.parametrize("case", CUT | DAMAGED)
def test_a_cut_reply_is_a_partial_file(recover, case):
    [file] = recover((CUT | DAMAGED)[case]).files
    start = contents()["a.txt.partial"]
    assert (file.proof, file.blob) == ("partial", None) and start.endswith(GAP)
    assert FILE.startswith(start.removesuffix(GAP)[:-1])


@pytest.mark.parametrize("case", NO_START)
def test_a_reply_without_its_start_is_incomplete(recover, case):
    result = recover(NO_START[case])
    assert not result.files and [(row.path, row.why) for row in result.skipped] == [("a.txt", "incomplete")]


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("case", CUT | NO_START)
def test_a_whole_reply_wins(recover, case, order):
    archives = list(order([(CUT | NO_START)[case], record(WHOLE)]))
    for result in (recover(*archives), recover(b"".join(archives))):
        assert contents() == {"a.txt": FILE} and {row.why for row in result.skipped} <= {"absent"}


@pytest.mark.parametrize("order", [list, reversed])
def test_so_does_a_whole_copy_in_another_kind_of_capture(recover, order):
    result = recover(*order([CUT["length"], addition("a.txt", FILE)]))
    assert contents() == {"a.txt": FILE} and [row.why for row in result.skipped] == ["outranked"]


@pytest.mark.parametrize("order", [list, reversed])
def test_the_longest_start_is_kept(recover, order):
    recover(*order([CUT["length"], CUT["no body"]]))
    assert contents()["a.txt.partial"].startswith(FILE[:600])


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("case", SOUND)
def test_whole_replies_and_those_whose_parts_are_all_there(recover, case, order):
    result = recover(*order(SOUND[case]))
    assert contents() == {"a.txt": FILE} and {row.why for row in result.skipped} <= {"absent"}


@pytest.mark.parametrize(("body", "proof"), [(BODY, "verified"), (BODY[:800], "partial")])
def test_a_listing_decides(recover, body, proof):
    row = base64.b64encode(f"100644 blob {blob_id(FILE)}\ta.txt\n".encode())
    listing = record(http(row, "X-Gitiles-Object-Type: tree"), url=URL.replace("a.txt", ""))
    assert [file.proof for file in recover(record(http(chunked(body)[:-5], CHUNKED)) + listing).files] == [
        proof
    ]


@pytest.mark.parametrize("earlier", [SHORT, http(BODY[:800], "Content-Length: 800")])
def test_a_revisit_of_the_same_start_is_partial_too(recover, earlier):
    digest = "WARC-Payload-Digest: sha1:A"
    first = record(earlier, digest, url=URL.replace("a.txt", "b.txt"))
    recover(first + record(SHORT[:-800], digest, kind="revisit"))
    assert "a.txt.partial" in contents()


def test_a_cut_packed_archive_keeps_its_earlier_records(recover):
    recover(gzip.compress(record(WHOLE, url=URL.replace("a.txt", "b.txt"))) + DAMAGED["packed record"])
    assert contents().keys() == {"a.txt.partial", "b.txt"} and contents()["b.txt"] == FILE


def test_a_tar_archive_or_a_diff_that_is_cut_between_two_files_is_incomplete(recover):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("empty"))
    diff = base64.b64encode(addition("first", FILE) + addition("second", FILE))
    for view, body in [
        (f"+archive/{COMMIT}.tar", packed.getvalue()[:512]),
        (f"+/{COMMIT}^!?format=TEXT", diff),
    ]:
        result = recover(record(http(body, "Content-Length: 99999"), url=f"https://gitiles.example/r/{view}"))
        assert len(result.files) == 1 and [row.why for row in result.skipped] == ["incomplete"]


def test_a_real_page_that_is_cut_is_partial(recover):
    page = next(r for r in replies("recordings") if "+blame" in r.url and r.url.endswith("incl.map"))
    block = http(page.body[: len(page.body) * 2 // 3], f"Content-Length: {len(page.body)}")
    [file] = recover(record(block, url=f"https://gitiles.example{page.url}")).files
    assert file.proof == "partial"


@pytest.mark.parametrize("name", ["short-length.warc", "short-chunked.warc"])
def test_the_exit_code_is_3(name):
    done = run("recover", shared(f"capture-cases/{name}"), "--into", "into")
    assert done.returncode == 3 and list(contents()) == ["a.txt.partial"]


FRAMED = {"length": WHOLE, "chunks": http(chunked(BODY), CHUNKED), "none": http(BODY)}


def crawl_with_wget(whole, takes_ranges, tries, *, stalls=False):
    """Run wget on a server whose first two replies break off, and return the bytes that wget saved."""
    requests = []

    class BreaksOff(socketserver.StreamRequestHandler):
        def handle(self):
            requests.append(b"".join(iter(self.rfile.readline, b"\r\n")))
            asked, reply, count = re.search(rb"Range: bytes=(\d+)-", requests[-1]), whole, len(requests)
            if asked and takes_ranges:
                reply = ranged(int(asked[1]), SIZE, f"Content-Length: {SIZE - int(asked[1])}")
            self.wfile.write(reply[: count * 1301] if count < 3 else reply)
            if count < 3 and stalls:
                self.rfile.read()

    with socketserver.TCPServer(("127.0.0.1", 0), BreaksOff) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_address[1]}{PLACE}"
        patience = f"--waitretry=0 --read-timeout={0.5 if stalls else 30} --tries={tries}"
        options = f"--no-config -q -O body --warc-file=crawl {patience}"
        subprocess.run([program("wget"), *options.split(), url], timeout=60)
        server.shutdown()
    return Path("body").read_bytes()


@pytest.mark.parametrize("takes_ranges", [False, True])
def test_wgets_retries_give_the_whole_file(takes_ranges):
    assert crawl_with_wget(WHOLE, takes_ranges, tries=9) == BODY
    result = scraper.recover_captures("crawl.warc.gz", into="into")
    assert contents() == {"a.txt": FILE} and not result.skipped


@pytest.mark.parametrize(("takes_ranges", "tries"), [(False, 1), (False, 2), (True, 2)])
@pytest.mark.parametrize("framing", ["length", "chunks"])
def test_where_wget_gives_up_the_partial_file_has_what_wget_has(framing, takes_ranges, tries):
    saved = crawl_with_wget(FRAMED[framing], takes_ranges, tries)
    scraper.recover_captures("crawl.warc.gz", into="into")
    start = base64.b64decode(saved[: len(saved) // 4 * 4]).removesuffix(b"\n")
    assert contents() == {"a.txt.partial": start + b"\n" + GAP}


@pytest.mark.parametrize("takes_ranges", [False, True])
@pytest.mark.parametrize("framing", FRAMED)
def test_after_a_timeout_wget_stores_only_the_end_which_is_not_the_file(framing, takes_ranges):
    assert crawl_with_wget(FRAMED[framing], takes_ranges, tries=9, stalls=True) == BODY
    result = scraper.recover_captures("crawl.warc.gz")
    assert not result.files and [(row.path, row.why) for row in result.skipped] == [("a.txt", "incomplete")]
    with pytest.raises(NotRecordedError, match="only part"):
        cassette = Cassette(Path("crawl.warc.gz"), RequestScheduler(HttpSettings()))
        cassette.open(cassette.repositories()[0] + PLACE.removeprefix("/r"), {}).__enter__()


def test_a_later_range_shows_that_a_reply_without_a_length_is_cut(recover):
    recover(record(http(BODY[:800])) + record(ranged(1200, SIZE)))
    assert list(contents()) == ["a.txt.partial"]


def replayed(archive):
    Path("cassette").write_bytes(archive)
    cassette = Cassette(Path("cassette"), RequestScheduler(HttpSettings()))
    for _ in range(2):
        with cassette.open(URL, {}) as reply:
            yield b"".join(reply.chunks())


@pytest.mark.parametrize("case", [case for case in CUT | DAMAGED | NO_START if case != "last segment"])
def test_a_cassette_replays_no_cut_reply(case):
    with pytest.raises((NotRecordedError, scraper.UsageError), match=r"only part|no reply|damaged"):
        list(replayed((CUT | DAMAGED | NO_START)[case]))


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("case", CUT)
def test_a_cassette_replays_the_whole_reply_instead(case, order):
    assert list(replayed(b"".join(order([CUT[case], record(WHOLE)])))) == [BODY, BODY]
