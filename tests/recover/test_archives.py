"""Web archives as real wget and browsers make them."""

import gzip
import re
import subprocess
import zlib
from pathlib import Path

import brotli
import pytest

import scraper
from tests.recover.forms import Reply, contents, replies, web_archive
from tests.support.gitiles import Answer, StandIn
from tests.support.tools import git, program

try:
    from compression import zstd
except ImportError:
    from backports import zstd

BRANCH = "refs/heads/branches/armnn_23_11"
COMMIT = "44f712fabad27d8da3ac8593a0c76fbe59120d3d"
PACKERS = {"br": brotli.compress, "zstd": zstd.compress, "gzip": gzip.compress, "deflate": zlib.compress}


@pytest.fixture
def server(corpus):
    with StandIn(corpus("armnn-mini")) as stand_in:
        yield stand_in


@pytest.fixture
def true(corpus):
    repository = corpus("armnn-mini")
    paths = git(repository, "ls-tree", "-r", "--name-only", COMMIT, "latest").decode().split()
    return {path: git(repository, "show", f"{COMMIT}:{path}") for path in paths}


def wget(server, name, views, *options):
    urls = "\n".join(f"{server.url}/{view}" for view in views)
    command = [program("wget"), "--no-config", "-q", "-i-", "-O", "body", f"--warc-file={name}", *options]
    subprocess.run(command, input=urls.encode())
    return f"{name}.warc.gz"


def raw_views(paths, revision=BRANCH):
    listing = f"+/{revision}/latest/?format=JSON&recursive=1"
    return [listing, *(f"+/{revision}/{path}?format=TEXT" for path in paths)]


@pytest.mark.parametrize(
    "telling", ["+refs?format=JSON", "+refs/heads?format=JSON", f"+/{BRANCH}?format=JSON"]
)
def test_a_later_reply_tells_where_a_branchs_name_ends(server, true, telling):
    result = scraper.recover_captures(wget(server, "crawl", [*raw_views(true), telling]), into="into")
    assert contents() == true and {(file.proof, file.note) for file in result.files} == {("verified", None)}


@pytest.mark.parametrize("folder", ["recordings", "recordings-v1.3.0"])
@pytest.mark.parametrize("telling", ["/+refs", "/", "/+refs?format=TEXT", "/+/branches/armnn_23_11"])
def test_so_does_a_real_list_of_refs_or_real_breadcrumbs(recover, folder, telling):
    reply = next(reply for reply in replies(folder) if reply.url.endswith(f"/ml/armnn{telling}"))
    url = f"{reply.url.removesuffix(telling)}/+/{BRANCH}/latest/x?format=TEXT"
    [file] = recover(web_archive([Reply(url, "blob", 200, [], b"eAo=")]), web_archive([reply])).files
    assert (file.path, file.note) == ("latest/x", None)


def test_where_nothing_tells_the_path_is_called_a_guess(server, true):
    result = scraper.recover_captures(wget(server, "crawl", raw_views(true)))
    assert len(result.files) == len(true) and all("the path is a guess" in file.note for file in result.files)


@pytest.mark.parametrize("order", [list, reversed])
def test_revisit_records_have_their_bodies_in_the_earlier_crawl(server, true, order):
    views = raw_views(true, COMMIT)
    first = wget(server, "first", views[:4], "--warc-cdx")
    second = wget(server, "second", views, "--warc-dedup=first.cdx")
    assert gzip.decompress(Path(second).read_bytes()).count(b"WARC-Type: revisit") == 4
    result = scraper.recover_captures(order([first, second]), into="into")
    assert contents() == true and not result.skipped
    missed = {row.path for row in scraper.recover_captures(second).skipped if "earlier" in row.note}
    assert missed == {"latest", *list(true)[:3]}


def test_a_revisit_gives_its_own_path_the_same_bytes(recover):
    def record(kind, name, body):
        http = b"HTTP/1.1 200 OK\r\n\r\n" + body
        url = f"https://gitiles.example/r/+/{COMMIT}/{name}?format=TEXT"
        head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Payload-Digest: sha1:A\r\n"
        return f"{head}Content-Length: {len(http)}\r\n\r\n".encode() + http + b"\r\n\r\n"

    recover(record("revisit", "copy", b"") + record("response", "first", b"eAo="))
    assert contents() == {"first": b"x\n", "copy": b"x\n"}


@pytest.mark.parametrize("encoding", PACKERS)
def test_replies_in_each_encoding_that_a_browser_accepts(server, true, encoding):
    def packing(seen, answer):
        plain = answer()
        return Answer(PACKERS[encoding](plain.whole()), "text/plain", 200, {"Content-Encoding": encoding})

    server.meddle = packing
    archive = wget(server, "crawl", [*raw_views(true, COMMIT), f"+blame/{COMMIT}/edge/utf8.txt"])
    result = scraper.recover_captures(archive, into="into")
    assert contents().items() > true.items() and {file.proof for file in result.files} == {"verified"}


@pytest.mark.parametrize("encoding", PACKERS)
def test_a_cut_or_huge_or_unpacked_body(recover, encoding):
    def reply(name, wire):
        return Reply(f"/r/+/{COMMIT}/{name}?format=TEXT", "blob", 200, [["Content-Encoding", encoding]], wire)

    project = "projects: {p: {sources: [{git: x}], releases: {folder: '{release}'}}}"
    Path("config.yaml").write_text(f"{project}\nlimits: {{file_size: 100000}}")
    cut, huge = PACKERS[encoding](b"eHh4" * 99)[:-2], PACKERS[encoding](b"eHh4" * 10**6)
    result = recover(web_archive([reply("cut", cut), reply("huge", huge), reply("plain", b"eAo=")]))
    notes = {row.path: row.note for row in [*result.skipped, *result.files]}
    assert "cut off" in notes["cut"] and "limits.file_size" in notes["huge"]
    assert contents().keys() == {"plain", "cut.partial"} and contents()["plain"] == b"x\n"


@pytest.mark.parametrize(
    ("refusal", "reason"),
    [
        (Answer(status=429), "HTTP 429"),
        (Answer(b"<title>Making sure you're not a bot!</title>"), "a bot wall"),
    ],
)
def test_a_file_that_the_crawler_was_refused_is_missed_unless_it_came_later(server, refusal, reason):
    view = f"+/{COMMIT}/latest/index.html?format=TEXT"
    later = wget(server, "later", [view])
    server.meddle = lambda seen, answer: refusal
    refused = wget(server, "refused", [view])
    [row] = scraper.recover_captures(refused).skipped
    assert (row.path, row.why) == ("latest/index.html", "incomplete") and reason in row.note
    assert [row.why for row in scraper.recover_captures([refused, later]).skipped] == ["absent"]


@pytest.mark.parametrize("length", [10**6, 2**63 - 1, 2**63, 10**30])
def test_a_record_that_states_more_bytes_than_there_are_loses_no_earlier_one(recover, length):
    whole, damaged = (
        web_archive([Reply(f"/r/+/{COMMIT}/{name}?format=TEXT", "blob", 200, [], b"eAo=")])
        for name in ("whole", "damaged")
    )
    result = recover(whole + re.sub(rb"(?<=Content-Length: )\d+", b"%d" % length, damaged))
    assert contents().keys() == {"whole", "damaged.partial"} and contents()["whole"] == b"x\n"
    assert any("cut off or damaged" in row.note for row in result.skipped)
