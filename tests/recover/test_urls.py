"""Pasted URLs, against what real Gitiles servers answered, with git as the judge."""

import base64
import io
import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest

import scraper
from scraper.recover.found import NO_CONTENT
from tests.recover.forms import addition, contents, replies, tree
from tests.support.gitiles import Answer, StandIn
from tests.support.tools import git, run, shared

ROOTS = {"recordings": "/ml/armnn", "recordings-v1.3.0": "/plugins/gitiles/ml/armnn"}
OLD, NEW = "8bb76ea387da50b3a623096c396624969bec8a42", "44f712fabad27d8da3ac8593a0c76fbe59120d3d"
MAP = "latest/_network_8hpp__incl.map"
PROJECT = "projects: {p: {sources: [%s], releases: {folder: '{release}'}}}\n"
MANNERS = "http: {requests_per_second: 0, backoff: 0, attempts: 2}\n"


@pytest.fixture(autouse=True)
def unpaced(in_empty_folder, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("config.yaml").write_text(PROJECT % "{git: nowhere}" + MANNERS)


@pytest.fixture
def server(corpus):
    with StandIn(corpus("armnn-mini")) as stand_in:
        yield stand_in


@cache
def files_at(repository, revision):
    rows = (row.split("\t") for row in git(repository, "ls-tree", "-rz", revision).decode().split("\0")[:-1])
    return {path: (facts[:6], facts[-40:]) for facts, path in rows if facts[:6] != "160000"}


def shown(server, revision, path):
    return git(server.repository.path, "show", f"{revision}:{path}")


def by_git(server, url):
    """The path and id of each file that a URL stands for, or None. The stand-in splits it as Gitiles does."""
    view, target = re.search(r"/\+(\w*)/(.*)", unquote(url.partition("?")[0]), re.DOTALL).groups()
    if view == "archive":
        target = re.sub(r"\.(tar(\.\w+)?|tgz)$", "", target) + "/"
    old, new, path = server.views._split(target)
    if path is None and old is None and view != "diff":
        old = server.repository.commit(f"{new}^")
    before = files_at(server.repository.path, old) if old else {}
    return {
        name: file[1]
        for name, file in files_at(server.repository.path, new).items()
        if f"{name}/".startswith(f"{path}/" if path else "") and before.get(name) != file
    }


def replaying(folder):
    """Answers with the real server's reply wherever there is one to the same request."""
    recorded = {reply.url: reply for reply in reversed(replies(folder))}

    def meddle(seen, answer):
        same = recorded.get(seen.url) or recorded.get(re.sub(r"\+show(?!.*\.md)", "+", seen.url))
        if same is None or (same.status == 200 and same.view == "variant"):
            return answer()
        headers = dict(same.headers)
        kept = {name: value.replace("http://gitiles.example", "") for name, value in headers.items()}
        kept = {name: value for name, value in kept.items() if name.startswith(("X-Gitiles", "Location"))}
        return Answer(same.body, headers.get("Content-Type", "text/html"), same.status, kept)

    return meddle


def one_of_each_kind(folder):
    """Of addresses that differ only in the file they name, in ids or in their query, the first."""
    kinds = {}
    for reply in replies(folder):
        kind = re.sub(r"[0-9a-f]{40}(%5E%21)?(/(?:edge|latest)/)?(?(2).*)|\?.*", r"\1\2 ", reply.url)
        kinds.setdefault((kind.rstrip(), reply.view, reply.status), reply)
    return [reply for reply in kinds.values() if reply.view != "limits"]


@pytest.mark.parametrize("folder", ROOTS)
def test_each_kind_of_recorded_url_gives_gits_bytes_or_a_reason(corpus, folder):
    outcomes = set()
    with StandIn(corpus("armnn-mini"), ROOTS[folder]) as server:
        server.meddle = replaying(folder)
        for reply in one_of_each_kind(folder):
            result = scraper.recover_captures(server.origin + reply.url)
            failures = [row for row in result.skipped if row.why != "absent"]
            outcomes.add((reply.view, bool(result.files)))
            if result.files:
                assert {file.path: file.blob for file in result.files} == by_git(server, reply.url), reply.url
                assert {file.proof for file in result.files} == {"verified"} and not failures
            elif failures:
                [row] = failures
                assert row.why == "unusable", (reply.url, row.note)
                assert re.search("give the URL of|there is no |has no branch|changes no file", row.note)
                is_page = reply.status == 200 and reply.view in (
                    "blob",
                    "blame",
                    "tree",
                    "revision",
                    "archive",
                )
                assert not is_page or "changes no file" in row.note, reply.url
            else:
                assert result.skipped and not by_git(server, reply.url), reply.url
    assert {(view, True) for view in ("blob", "blame", "tree", "revision", "diff", "archive")} <= outcomes
    assert {(view, False) for view in ("log", "refs", "index", "by-id", "error")} <= outcomes


@pytest.mark.parametrize(
    "rest",
    [
        f"/+/{NEW}/{MAP}#12",
        f"/+/{NEW[:7]}/{MAP}?autodive=0&pli=1",
        f"/+/v23.11/{MAP}?format=TEXT",
        f"/+/gh-pages~1/{MAP}",
        f"/+/refs/heads/branches/armnn_23_11/{MAP}",
        f"/+blame/branches/armnn_23_11/{MAP}#3",
        f"/+/{NEW}%5E%21/{MAP}#F0",
        f"/+/v23.08..branches/armnn_23_11/{MAP}",
        f".git/%2B/{NEW}/{MAP}",
    ],
)
def test_a_url_as_it_stands_in_the_address_bar(server, rest):
    stream = io.BytesIO()
    [file] = scraper.recover_captures(server.url + rest, into=stream).files
    assert (file.path, file.proof, stream.getvalue()) == (MAP, "verified", shown(server, NEW, MAP))
    assert bool(file.regions) == ("+blame" in rest)


def test_a_folder_comes_with_its_odd_names_modes_and_links_and_needs_into(server):
    url = f"{server.url}/+/{NEW}/edge"
    result = scraper.recover_captures(url, into="into")
    true = {path: mode for path, (mode, _) in files_at(server.repository.path, NEW).items()}
    assert tree() == {p: (mode, shown(server, NEW, p)) for p, mode in true.items() if p.startswith("edge/")}
    assert [(row.path, row.note) for row in result.skipped] == [("edge/submodule", NO_CONTENT)]
    server.seen.clear()
    done = run("recover", url)
    assert (done.returncode, done.stdout) == (2, b"") and b"--into" in done.stderr
    assert not any("+archive" in seen.url or "+show" in seen.url for seen in server.seen)


def test_the_old_side_of_a_commit(server):
    result = scraper.recover_captures(f"{server.url}/+/{NEW}", side="old")
    assert {f.path: f.blob for f in result.files} == by_git(server, f"/+/{NEW}..{OLD}")
    assert "edge/added.txt" in [row.path for row in result.skipped if row.why == "absent"]


def test_the_page_behind_the_partial_sample_comes_out_whole(corpus):
    page = "latest/classarmnn_1_1_graph.html"
    repository = corpus("armnn")
    commit = git(repository, "rev-list", "-1", "gh-pages", "--", "23.11").decode().strip()
    with StandIn(repository) as server:
        url = f"{server.url}/+/{commit}%5E%21/{page}"
        done = run("recover", url)
        assert (done.returncode, done.stdout) == (0, shown(server, commit, page))
        assert b"verified    60d877d" in done.stderr
        assert run("normalize", url).stdout == scraper.normalize(done.stdout, page) != done.stdout
        changes = [change for change in scraper.diff(url, jobs=1).changes if "Print" in change.name]
        assert changes and any("extended" in (change.new or "") for change in changes)


def test_a_file_that_the_server_fails_to_read_is_missed_and_the_others_come(server):
    def failing(seen, answer):
        if "+archive" in seen.url:
            return Answer(status=403)
        return Answer(b"", "text/plain") if "index.html" in seen.url or "+diff" in seen.url else answer()

    server.meddle = failing
    done = run("recover", f"{server.url}/+/{NEW}/latest/", "--into", "into")
    assert done.returncode == 3 and b"latest/index.html" in done.stderr
    assert "latest/index.html" not in contents() and contents()[MAP] == shown(server, NEW, MAP)


def test_a_server_that_fails_stops_no_other_input(server):
    server.meddle = lambda seen, answer: Answer(status=503)
    Path("capture").write_bytes(addition("x", b"x\n"))
    url = server.url.replace("://", "://reader:secret@") + f"/+/{NEW}/{MAP}"
    done = run("recover", url, "capture", "--into", "into", "--json", "-v")
    assert done.returncode == 4 and json.loads(done.stdout)["skipped"][0]["why"] == "unreachable"
    assert contents() == {"x": b"x\n"} and b"secret" not in done.stdout + done.stderr


@pytest.mark.parametrize("login", ["netrc", "token", "none"])
@pytest.mark.parametrize("prefix", ["", "/a"])
def test_logins_are_those_of_fetch(server, monkeypatch, login, prefix):
    basic = "Basic " + base64.b64encode(b"reader:secret").decode()

    def gerrit(seen, answer):
        """Without a login the repository is public, and with one it is private."""
        if seen.url.startswith("/a/"):
            return answer(seen.url[2:]) if seen.headers.get("authorization") == basic else Answer(status=401)
        return answer() if login == "none" else Answer(status=401)

    server.meddle = gerrit
    if login == "netrc":
        Path(".netrc").write_text("machine 127.0.0.1 login reader password secret\n")
    elif login == "token":
        monkeypatch.setenv("TOKEN", "secret")
        source = f"{{gitiles: '{server.origin}/other', user: reader, token_env: TOKEN}}"
        Path("config.yaml").write_text(PROJECT % source + MANNERS)
    url = f"{server.origin}{prefix}{server.views.root}/+/{NEW}/{MAP}"
    assert [file.proof for file in scraper.recover_captures(url).files] == ["verified"]


def test_the_login_prefix_on_a_server_that_has_none(server):
    assert scraper.recover_captures(f"{server.origin}/a{server.views.root}/+/{NEW}/{MAP}").files


@pytest.mark.parametrize("limit", ["file_size: 100", "file_count: 3", "unpacked_size: 1000"])
def test_limits(server, limit):
    Path("config.yaml").write_text(PROJECT % "{git: nowhere}" + MANNERS + f"limits: {{{limit}}}")
    [row] = scraper.recover_captures(f"{server.url}/+/{NEW}/latest").skipped
    assert f"limits.{limit.partition(':')[0]}" in row.note
    with pytest.raises(scraper.UsageError, match="limits"):
        scraper.normalize_folder(f"{server.url}/+/{NEW}/latest", "clean")


@pytest.mark.parametrize("command", ["recover", "normalize", "diff", "includes"])
def test_any_other_url_is_told_what_would_work_and_is_not_asked(server, command):
    for url in (
        f"{server.url}/+log/main",
        server.url,
        f"{server.origin}/c/ml/armnn/+/12345/2",
        "ftp://127.0.0.1/repo/+/main/x",
    ):
        done = run(command, url)
        assert done.returncode == 2 and b"give the URL of a Gitiles file, blame, diff" in done.stderr
    assert not server.seen


def test_no_url_is_taken_from_a_capture(server):
    url = f"{server.url}/+/{NEW}/{MAP}\n".encode()
    Path("links").write_bytes(url)
    assert run("recover", "links").stdout == run("normalize", "-", stdin=url).stdout == url
    assert not server.seen


def test_normalize_gives_a_url_what_it_gives_the_files(server):
    scraper.recover_captures(f"{server.url}/+/{NEW}/latest", into="into")
    scraper.normalize_folder("into/latest", "from files", jobs=1)
    scraper.normalize_folder(f"{server.url}/+/{NEW}/latest", "from url", jobs=1)
    assert contents("from url") == contents("from files") != contents("into/latest")
    assert scraper.normalize(f"{server.url}/+blame/{NEW}/{MAP}") == contents("from url")[Path(MAP).name]


def test_diff_gives_urls_what_it_gives_the_files(server):
    def told(*sides):
        return [(c.rule, c.name, c.old, c.new) for c in scraper.diff(*sides, jobs=1).changes]

    for commit in (OLD, NEW):
        scraper.recover_captures(f"{server.url}/+/{commit}/", into=commit)
    for path in ("latest", MAP):
        old, new = (f"{server.url}/+/{commit}/{path}" for commit in (OLD, NEW))
        assert told(old, new) == told(f"{OLD}/{path}", new) == told(f"{OLD}/{path}", f"{NEW}/{path}") != []
    assert told(f"{server.url}/+/{NEW}%5E%21/{MAP}") == told(str(shared("samples/diff-whole-map.txt")))
    assert told(f"{server.url}/+/{NEW}..{NEW}/") == []
    names = {name for _, name, *_ in told(f"{server.url}/+/{NEW}")}
    assert {"edge/image.png", "edge/symlink", "edge/submodule", "edge/mode-change.sh"} <= names
    with pytest.raises(scraper.UsageError, match="both OLD and NEW"):
        scraper.diff(new)
    with pytest.raises(scraper.UsageError, match="only one of them is a file"):
        scraper.diff(f"{OLD}/latest", new)


def test_includes_gives_a_maps_url_what_it_gives_a_capture(server):
    pasted, captured = map(
        scraper.includes, [f"{server.url}/+/{NEW}/{MAP}", shared("samples/diff-whole-map.txt")]
    )
    assert pasted.files == captured.files and len(pasted.files) > 50
