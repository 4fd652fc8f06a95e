"""A crawl keeps to its site, and publishes it whole or not at all."""

import os
import random
import re
import time
from itertools import pairwise

import pytest

from tests.support.gitiles import Answer
from tests.support.web import StaticHost, WebClient, contents, deploy, doxygen_like, moved


@pytest.fixture
def user(host, tmp_path):
    deploy(host.root / "1.0", doxygen_like("1.0", 40))
    return WebClient(tmp_path / "user", f"{host.origin}/{{release}}/")


def test_no_link_or_redirect_leads_elsewhere(host, user, tmp_path):
    with StaticHost(host.root) as other:
        links = [f"{other.origin}/1.0/page1.html", other.origin.removeprefix("http:"), "../secret", "/secret"]
        links += [
            "%2e%2e/secret",
            "..%2fsecret",
            "%252e%252e/secret",
            "..\\secret",
            "..;/secret",
            "/1.0x/secret",
        ]
        links += ["file:///etc/passwd", "http://[", ".git/secret", "a%00b", "%ff", "away.html", "up.html"]
        files = doxygen_like("1.0", extra=[*links, "a.js"]) | {"a.js": b'"../secret.js", "../../secret.html"'}
        deploy(host.root / "1.0", files)
        (host.root / "robots.txt").write_text(f"Sitemap: {other.origin}/sitemap.xml")
        targets = {"/1.0/away.html": f"{other.origin}/1.0/", "/1.0/up.html": "/secret"}
        host.meddle = lambda seen, answer: moved(targets[seen.url]) if seen.url in targets else answer()
        user.call("1.0")
    assert other.seen == [] and not [seen for seen in host.seen if "secret" in seen.url]
    assert user.contents("1.0") == files
    assert user.manifest("1.0")["dead_links"].keys() == {"away.html", "up.html"}


def test_robots_txt_is_obeyed_and_the_contact_is_sent(host, user):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: gitiles-scraper\n"
    rules += "Disallow: /*/page1*\nAllow: /1.0/page10.html$\n"
    (host.root / "robots.txt").write_text(rules)
    user.configure(f"{host.origin}/{{release}}/", http={"contact": "docs@example.org"})
    user.call("1.0")
    assert {seen.url for seen in host.seen if "page1" in seen.url} == {"/1.0/page10.html"}
    assert user.manifest("1.0")["dead_links"]["page11.html"] == "robots.txt disallows it"
    assert all(seen.headers["user-agent"].endswith(" (docs@example.org)") for seen in host.seen)
    (host.root / "robots.txt").write_text("User-agent: *\nDisallow: /\n")
    host.seen.clear()
    assert "robots.txt disallows" in user.call("1.0").releases[0].error
    assert [seen.url for seen in host.seen] == ["/robots.txt"]


def test_a_crawl_delay_is_kept(host, user, monkeypatch):
    (host.root / "robots.txt").write_text("User-agent: *\nCrawl-delay: 0.02\n")
    deploy(host.root / "1.0", doxygen_like("1.0", 3))
    moments = []
    host.meddle = lambda seen, answer: (moments.append(time.monotonic()), answer())[1]
    user.call("1.0")
    assert min(later - earlier for earlier, later in pairwise(moments[1:])) >= 0.02


@pytest.mark.parametrize("trap", ["deeper", "next", "branching", "link to itself"])
def test_endless_links_are_refused_quickly(host, user, trap):
    def page(url):
        chance = random.Random(url)
        names = {"deeper": ["more/"], "next": [f"p{chance.random()}.html"]}
        links = names.get(trap) or [f"{chance.getrandbits(40):x}.html" for _ in range(10)]
        return ("<html>" + "".join(f'<a href="{link}">x</a>' for link in links)).encode()

    deploy(host.root / "1.0", doxygen_like("1.0", extra=["trap/"]))
    if trap == "link to itself":
        os.symlink(".", host.root / "1.0/trap")
    else:
        host.meddle = lambda seen, answer: Answer(page(seen.url)) if "/trap/" in seen.url else answer()
    [row] = user.call("1.0").releases
    assert (row.cause, "no end" in row.error) == ("usage", True)
    assert len({seen.url for seen in host.seen}) < 300 and not (user.folder / "1.0").exists()


def cut(body):
    yield body[:100]
    raise ConnectionError


@pytest.mark.parametrize(
    "fault", ["503", "cut", "page for a style sheet", "deploy", "deploy that keeps the main page"]
)
def test_a_fault_leaves_the_last_good_copy_and_the_next_run_goes_on(host, user, fault):
    user.call("1.0")
    good, new = user.contents("1.0"), doxygen_like("1.0", 40, "new")
    deploy(host.root / "1.0", new)
    user.configure(f"{host.origin}/{{release}}/", http={"connections": 1})

    def meddle(seen, answer):
        if fault == "page for a style sheet" and seen.url.endswith(".css"):
            return Answer(b"<html>Down for maintenance</html>")
        if seen.url.endswith("page7.html") and fault.startswith("deploy"):
            newer = doxygen_like("1.0", 40, "newer") | (
                {"index.html": new["index.html"]} if "keeps" in fault else {}
            )
            deploy(host.root / "1.0", newer)
        if seen.url.endswith("page7.html") and fault in ("503", "cut"):
            return Answer(status=503) if fault == "503" else Answer(cut(new["page7.html"]))
        return answer()

    host.meddle = meddle
    assert user.call("1.0").releases[0].cause == "source"
    assert user.contents("1.0") == good
    host.meddle = lambda seen, answer: answer()
    host.seen.clear()
    assert user.call("1.0").releases[0].status == "published"
    assert user.contents("1.0") == contents(host.root / "1.0")
    assert fault not in ("503", "cut") or "/1.0/page11.html" not in [seen.url for seen in host.seen]


@pytest.mark.parametrize("way", ["404", "fixed page", "page with the path", "main page", "redirect"])
def test_a_dead_link_is_recorded_and_never_stored(host, user, way):
    files = doxygen_like("1.0", extra=["classGone.html", "gone.png"])
    deploy(host.root / "1.0", files)

    def meddle(seen, answer):
        reply = answer()
        stand_ins = {
            "fixed page": Answer(b"<html><title>Oops</title></html>"),
            "page with the path": Answer(
                f"<html><title>Oops</title>{seen.url} {random.random()}</html>".encode()
            ),
            "main page": Answer(files["index.html"]),
            "redirect": moved("/1.0/", 302),
        }
        return stand_ins.get(way, reply) if reply.status == 404 else reply

    host.meddle = meddle
    assert user.call("1.0").releases[0].status == "published"
    assert user.contents("1.0") == files
    assert user.manifest("1.0")["dead_links"].keys() == {"classGone.html", "gone.png"}


@pytest.mark.parametrize("body", [b"", b"<html><body>Back soon</body></html>"])
def test_a_stand_in_that_outlasts_the_tries_is_not_published(host, user, body):
    wrong = [body] * 3

    def meddle(seen, answer):
        reply = answer()
        if seen.url.endswith("/page1.html") and wrong:
            reply.body = wrong.pop()
        return reply

    host.meddle = meddle
    assert [user.call("1.0").releases[0].status for _ in range(2)] == ["failed", "published"]
    assert user.contents("1.0") == contents(host.root / "1.0")


def test_a_site_that_lost_most_pages_does_not_replace_the_good_copy(host, user):
    user.call("1.0")
    deploy(host.root / "1.0", doxygen_like("1.0", 3))
    first, second = (user.call("1.0") for _ in range(2))
    assert re.search(
        "kept as it is: .* has only 4 pages where there were 41; to take that, delete", first.notices[0]
    )
    assert second.notices == [] and len(user.contents("1.0")) == 42
    deploy(host.root / "1.1", doxygen_like("1.1", 3))
    assert user.call("latest").notices == ["1.1 has only 4 pages where there were 41 in 1.0"]


@pytest.mark.parametrize("limit", [{"file_size": 200}, {"file_count": 20}, {"unpacked_size": 3000}])
def test_the_limits_hold(host, user, limit):
    user.configure(f"{host.origin}/{{release}}/", limits=limit)
    assert f"limits.{next(iter(limit))}" in user.call("1.0").releases[0].error
