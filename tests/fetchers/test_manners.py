"""Logins, pacing, retries and walls."""

import base64
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from email.utils import formatdate

import pytest

from scraper.config import HttpSettings
from scraper.fetchers import scheduler
from scraper.fetchers.faults import FinalError
from scraper.fetchers.http.policy import retry_after
from tests.support.gitiles import Answer, StandIn
from tests.support.origin import Client, closed_port
from tests.support.tools import program

SECRET = "s3cr3t-w0rd"
BASIC = "Basic " + base64.b64encode(f"reader:{SECRET}".encode()).decode()


def log_in_by(way, home, server):
    """(the source's entry, the environment, the header that the server must see)."""
    source = {"gitiles": server.url}
    if way == "netrc":
        (home / ".netrc").write_text(f"machine 127.0.0.1 login reader password {SECRET}\n")
    elif way == "netrc default":
        (home / ".netrc").write_text(f"default login reader password {SECRET}\n")
    elif way == "gitcookies":
        lines = ["127.0.0.1\tFALSE\t/\tFALSE\t1\told\tx", "elsewhere.example\tTRUE\t/\tFALSE\t0\tother\tx"]
        (home / ".gitcookies").write_text(
            "\n".join([*lines, f"127.0.0.1\tFALSE\t/\tFALSE\t0\to\tgit={SECRET}\n"])
        )
        return source, {}, ("cookie", f"o=git={SECRET}")
    elif way == "token":
        return (
            source | {"token_env": "DOCS_TOKEN"},
            {"DOCS_TOKEN": SECRET},
            ("authorization", f"Bearer {SECRET}"),
        )
    elif way == "password":
        return (
            source | {"token_env": "DOCS_TOKEN", "user": "reader"},
            {"DOCS_TOKEN": SECRET},
            ("authorization", BASIC),
        )
    elif way == "url":
        source = {"gitiles": server.url.replace("://", f"://reader:{SECRET}@")}
    return source, {}, ("authorization", BASIC)


WAYS = ["netrc", "netrc default", "gitcookies", "token", "password", "url"]


@pytest.mark.parametrize("way", WAYS)
def test_a_login_works_under_the_prefix_and_leaks_nowhere(tmp_path, home, client, server, way):
    source, environment, (header, value) = log_in_by(way, home, server)

    def gerrit(seen, answer):
        if not seen.url.startswith("/a/") or seen.headers.get(header) != value:
            return Answer(status=401)
        reply = answer(seen.url.removeprefix("/a"))
        reply.headers["Set-Cookie"] = f"session={SECRET}; Path=/elsewhere"
        return reply

    server.meddle = gerrit
    client.configure(source)
    done = client.run(
        "fetch", "--release", "1.0", "-v", "--json", "--record", tmp_path / "a.warc", env=environment
    )
    assert done.returncode == 0, done.stderr
    assert sum(not seen.url.startswith("/a/") for seen in server.seen) == 1
    written = [path.read_bytes() for path in client.folder.rglob("*") if path.is_file()]
    for text in (done.stdout, done.stderr, (tmp_path / "a.warc").read_bytes(), *written):
        assert SECRET.encode() not in text
        assert BASIC[6:].encode() not in text


@pytest.mark.parametrize("way", WAYS)
def test_credentials_do_not_follow_a_redirect(home, client, server, origin, way):
    source, environment, (header, value) = log_in_by(way, home, server)
    with StandIn(origin.path, host="127.0.0.2") as other:
        server.meddle = lambda seen, _: Answer(status=302, headers={"Location": other.origin + seen.url})
        client.configure(source)
        client.get("1.0", env=environment)
    assert all(seen.headers[header] == value for seen in server.seen)
    assert {name for seen in other.seen for name in seen.headers}.isdisjoint({"authorization", "cookie"})


def test_a_token_for_git_reaches_only_its_host(client, server, origin):
    server.meddle = lambda seen, answer: (
        answer() if seen.headers.get("authorization") == BASIC else Answer(status=401)
    )
    client.configure({"git": server.git_url, "token_env": "DOCS_TOKEN", "user": "reader"})
    client.get("1.0", env={"DOCS_TOKEN": SECRET})
    assert not any(
        BASIC[6:].encode() in path.read_bytes() for path in client.folder.rglob("*") if path.is_file()
    )
    with StandIn(origin.path, host="127.0.0.2") as other:
        server.meddle = lambda seen, _: Answer(status=302, headers={"Location": other.origin + seen.url})
        client.get("1.1", env={"DOCS_TOKEN": SECRET}, code=4)
    assert other.seen == []


def test_a_password_in_a_dead_url_is_not_shown(client):
    url = closed_port().replace("://", f"://reader:{SECRET}@")
    client.configure(url, {"git": url})
    done = client.run("fetch", "--release", "1.0", "-v", "--json")
    assert done.returncode == 4
    assert SECRET.encode() not in done.stdout + done.stderr


def test_a_missing_token_is_named(client, server):
    client.configure({"gitiles": server.url, "token_env": "DOCS_TOKEN"})
    assert "token_env" in client.fetch("--release", "1.0", code=2)["error"]


def test_a_proxy_from_the_environment(client, server):
    server.meddle = lambda seen, answer: answer("/" + seen.url.split("/", 3)[3])
    target = closed_port()
    client.configure(target + server.views.root)
    client.get("1.0", env={"http_proxy": server.origin, "no_proxy": "", "NO_PROXY": ""})
    assert all(seen.url.startswith(target) for seen in server.seen)


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_ca_bundle_from_the_environment(tmp_path, origin, variable):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [program("openssl"), *request.split(), "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    unset = dict.fromkeys(("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"), "")
    with StandIn(origin.path, tls=context) as server:
        user = Client(tmp_path / "user", server.url)
        assert "certificate is not trusted" in user.get("1.0", code=4, env=unset)["error"]
        user.get("1.0", env=unset | {variable: str(certificate)})


def test_the_user_agent_is_honest(client, server):
    client.get("1.0")
    assert {seen.headers["user-agent"].partition("/")[0] for seen in server.seen} == {"gitiles-scraper"}


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (b'<html><form><input type="password" name="p"></form></html>', "login page"),
        (b"<html><title>Sign in - Example</title></html>", "login page"),
        (b"<html><title>Making sure you&#39;re not a bot!</title></html>", "bot wall"),
    ],
)
@pytest.mark.parametrize("first_walled", ["?format=JSON", "+archive"])
def test_a_wall_is_reported_and_not_worked_around(client, server, page, words, first_walled):
    server.meddle = lambda seen, answer: Answer(page) if first_walled in seen.url else answer()
    assert words in client.get("1.0", code=4)["error"]
    assert [first_walled in seen.url for seen in server.seen] == [False] * (len(server.seen) - 1) + [True]


def test_a_file_that_looks_like_a_wall_is_a_file(client, origin):
    origin.publish("2.0", {"login.html": b'<title>Sign in</title><input type="password"> not a bot\n'})
    assert client.get("2.0", "--via", "page")["files"] == 1


def cut(reply):
    yield reply.whole()[:50]
    raise ConnectionError


def stalled(reply):
    time.sleep(1.5)
    yield reply.whole()


def trickling(reply):
    for byte in reply.whole():
        time.sleep(0.05)
        yield bytes([byte])


@pytest.mark.parametrize("fault", [429, 500, 503, "reset", cut, stalled, trickling])
def test_passing_faults_are_tried_again(client, server, fault):
    client.configure(server.url, http={"timeout": 0.7, "attempts": 20})
    archives = []

    def meddle(seen, answer):
        archives.extend([seen] * ("+archive" in seen.url))
        if "+archive" not in seen.url or len(archives) > 2:
            return answer()
        if fault == "reset":
            raise ConnectionError
        return (
            Answer(status=fault) if isinstance(fault, int) else Answer(fault(answer()), "application/x-gzip")
        )

    server.meddle = meddle
    assert client.get("1.0", "--via", "archive")["files"] == 100
    assert len(archives) >= 3


@pytest.mark.parametrize(("status", "requests"), [(503, 4), (429, 4), (403, 1), (401, 1)])
def test_attempts_are_bounded(client, server, status, requests):
    client.configure(server.url, http={"attempts": 4})
    server.meddle = lambda seen, answer: Answer(status=status)
    assert f"HTTP {status}" in client.get("1.0", code=4)["error"]
    assert len(server.seen) == requests


def test_retry_after_in_both_forms():
    assert retry_after("120") == retry_after("120\x1f") == 120
    assert 3500 < retry_after(formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert [retry_after(text) for text in ("", "soon", "-5", "nan", formatdate(0, usegmt=True))] == [0] * 5


@pytest.mark.parametrize(
    ("http", "words"), [({"max_retry_after": 60}, "pause of 200 s"), ({"deadline": 100}, "deadline")]
)
def test_a_pause_that_is_too_long_ends_the_run(client, server, http, words):
    client.configure(server.url, http=http)
    server.meddle = lambda seen, answer: Answer(status=429, headers={"Retry-After": "200"})
    assert words in client.get("1.0", code=4)["error"]
    assert len(server.seen) == 1


class Clock:
    """Time that passes only when something sleeps."""

    now = 1000.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(scheduler, "time", clock)
    return clock


def scheduler_on(clock, **settings):
    shared = scheduler.RequestScheduler(HttpSettings(**settings))
    shared.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    return shared


def turn_in_a_thread(shared, clock, host):
    thread = threading.Thread(target=shared.wait_turn, args=[host])
    thread.start()
    thread.join()
    return clock.now - 1000


def test_one_rate_and_one_pause_for_all_threads(clock):
    shared = scheduler_on(clock, requests_per_second=4)
    assert [turn_in_a_thread(shared, clock, "a") for _ in range(3)] == [0, 0.25, 0.5]
    shared.note_pause("a", "", 30)
    assert [turn_in_a_thread(shared, clock, host) for host in "baa"] == [0.75, 30.5, 30.75]


@pytest.fixture
def waits(clock, monkeypatch):
    """Runs in this process wait by the clock, and so not at all."""

    def sleep(shared, seconds):
        shared.time_left()
        clock.now += seconds

    monkeypatch.setattr(scheduler.RequestScheduler, "sleep", sleep)


@pytest.mark.parametrize("header", [{}, {"Retry-After": "1"}])
def test_a_quota_of_minutes_is_waited_out(tmp_path, server, source, clock, waits, header):
    refusal = Answer(status=429, headers=header)
    server.meddle = lambda seen, answer: refusal if clock.now < 1300 else answer()
    user = Client(tmp_path / "user", source, http={"backoff": HttpSettings().backoff})
    assert user.call("1.0").releases[0].files == 100


def test_a_quota_is_not_waited_out_past_the_deadline(tmp_path, server, source, clock, waits):
    server.meddle = lambda seen, answer: Answer(status=429)
    error = (
        Client(tmp_path / "user", source, http={"backoff": 0.5, "deadline": 100})
        .call("1.0")
        .releases[0]
        .error
    )
    assert ("429" in error, "deadline" in error, clock.now <= 1100) == (True, True, True)


def test_git_honours_retry_after(tmp_path, server, clock, waits):
    refusal = Answer(status=429, headers={"Retry-After": "200"})
    server.meddle = lambda seen, answer: refusal if len(server.seen) == 1 else answer()
    assert Client(tmp_path / "user", {"git": server.git_url}).call("1.0").releases[0].files == 100
    assert clock.now == 1200


def test_a_429_holds_every_thread_and_counts_once(clock):
    shared = scheduler_on(clock, requests_per_second=0)
    for pause in (12, 24):
        started = clock.now - 1000
        for _ in range(4):
            shared.note_throttling("a", "HTTP 429", 0)
        assert turn_in_a_thread(shared, clock, "a") == started + pause
    shared.note_success("a")
    shared.note_throttling("a", "HTTP 429", 0)
    assert turn_in_a_thread(shared, clock, "a") == 12 + 24 + 12


@pytest.mark.parametrize(
    "start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"]
)
@pytest.mark.parametrize(
    ("http", "words"), [({"timeout": 0.5, "attempts": 1}, "trickles"), ({"deadline": 1}, "deadline")]
)
def test_headers_and_chunk_sizes_that_trickle(tmp_path, start, http, words):
    def trickle():
        with listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(start)
            for _ in range(3000):
                time.sleep(0.02)
                connection.sendall(b"0")
            heard_out.set()

    heard_out = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, daemon=True).start()
        user = Client(tmp_path / "user", f"http://127.0.0.1:{listener.getsockname()[1]}/site", http=http)
        assert words in user.call("1.0").releases[0].error
        assert not heard_out.is_set()


def test_cloudflares_passive_script_is_no_wall_but_its_challenge_is(client, server):
    page = b'<html>Busy<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script></html>'
    server.meddle = lambda seen, answer: Answer(page, status=503) if len(server.seen) == 1 else answer()
    assert client.call("1.0").releases[0].files == 100
    server.meddle = lambda seen, answer: Answer(page, status=403, headers={"cf-mitigated": "challenge"})
    assert "bot wall" in client.call("1.0").releases[0].error


def test_a_socks_proxy_without_its_package_is_named(tmp_path, client):
    (tmp_path / "socks.py").write_text("raise ImportError")
    proxy = {"http_proxy": closed_port().replace("http", "socks5"), "no_proxy": "", "NO_PROXY": ""}
    error = client.get("1.0", code=2, env=proxy, cwd=tmp_path)["error"]
    assert ("requests[socks]" in error, "try later" in error) == (True, False)


def test_the_deadline(clock):
    shared = scheduler_on(clock, requests_per_second=1, deadline=1.5)
    shared.wait_turn("a")
    shared.wait_turn("a")
    with pytest.raises(FinalError, match="deadline"):
        shared.wait_turn("a")
