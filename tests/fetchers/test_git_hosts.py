"""Git sources that want a login, and those that are no repository."""

import base64
import json

import pytest

from tests.support.gitiles import Answer
from tests.support.origin import Client, closed_port, in_git
from tests.support.tools import git

TOKEN = "t0ken-for-tests"
BEARER = f"Bearer {TOKEN}"
BASIC = "Basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()


def demand(server, authorization, status=401):
    """Real `git http-backend` answers only requests that carry this header."""
    refusal = Answer(status=status, headers={"WWW-Authenticate": 'Basic realm="git"'})
    server.meddle = lambda seen, answer: (
        answer() if seen.headers.get("authorization") == authorization else refusal
    )


@pytest.fixture
def user(tmp_path, server, monkeypatch):
    monkeypatch.setenv("DOCS_TOKEN", TOKEN)
    return Client(tmp_path / "user", {"git": server.git_url, "token_env": "DOCS_TOKEN"})


@pytest.mark.parametrize(("wanted", "status"), [(BASIC, 401), (BASIC, 403), (BEARER, 401)])
def test_a_token_goes_in_the_form_that_the_host_takes(user, origin, server, wanted, status):
    demand(server, wanted, status)
    assert user.call("1.1", blame="page0.txt").releases[0].status == "published"
    assert user.files("1.1") == in_git(origin.path, "gh-pages:1.1")
    server.seen.clear()
    assert user.call("1.1").releases[0].status == "unchanged"
    assert [seen.headers["authorization"] for seen in server.seen] == [wanted] * 2
    stored = b"".join(file.read_bytes() for file in user.folder.rglob("*") if file.is_file())
    assert TOKEN.encode() not in stored and BASIC.split()[1].encode() not in stored

    demand(server, BEARER if wanted == BASIC else BASIC)
    assert user.call("1.0").releases[0].status == "published"


def test_a_refused_token_is_named_and_leaves_the_users_stored_login_alone(user, server, home):
    login = server.origin.replace("//", "//me:mine@") + "\n"
    (home / ".git-credentials").write_text(login)
    (home / ".gitconfig").write_text("[credential]\nhelper = store\n")
    demand(server, "another token")
    (row,) = user.call("1.0").releases
    assert (row.cause, "DOCS_TOKEN" in row.error, "try later" in row.error) == ("source", True, False)
    assert [seen.headers["authorization"] for seen in server.seen] == [BEARER, BASIC]
    assert TOKEN not in row.error
    assert (home / ".git-credentials").read_text() == login


def test_a_refused_login_does_not_cost_the_local_copy(tmp_path, server):
    user = Client(tmp_path / "user", {"git": server.git_url}, branch=None)
    user.call("1.0")
    demand(server, BASIC)
    error = user.call("1.1").releases[0].error
    assert ("wants a login" in error, "try later" in error) == (True, False)
    assert list(user.folder.glob(".work/git/*/objects/pack/*.pack"))


REPLIES = {
    "404": Answer(status=404),
    "410": Answer(status=410),
    "page": Answer(b"<html>\n<body>Welcome</body>\n</html>\n"),
    "page of one line": Answer(b"<html><body>Welcome</body></html>"),
}


@pytest.fixture(params=["absent", "folder", "text", "large", *REPLIES])
def no_repository(request, tmp_path, server):
    (tmp_path / "folder").mkdir()
    (tmp_path / "text").write_text("no bundle\n")
    (tmp_path / "large").write_bytes(bytes(2 << 20))
    server.meddle = lambda seen, answer: REPLIES[request.param]
    return {"git": server.git_url if request.param in REPLIES else str(tmp_path / request.param)}


@pytest.mark.parametrize("branch", ["gh-pages", None])
def test_what_is_no_repository_is_a_wrong_configuration(tmp_path, origin, no_repository, branch):
    user = Client(tmp_path / "user", no_repository, branch=branch)
    (row,) = user.call("latest").releases
    assert (row.cause, "no git repository" in row.error, "try later" in row.error) == ("usage", True, False)
    user.configure(no_repository, {"git": str(origin.path)}, branch=branch)
    assert user.call("latest").releases[0].status == "published"


def test_exit_codes_where_no_source_answers(tmp_path):
    user = Client(tmp_path / "user", {"git": "absent"})
    user.get("1.0", code=2)
    done = user.run("releases", "--json")
    assert (done.returncode, json.loads(done.stdout)["sources"][0]["cause"]) == (2, "usage")
    user.configure({"git": "absent"}, {"git": closed_port()})
    assert "try later" in user.get("1.0", code=4)["error"]
    assert user.run("releases").returncode == 4


@pytest.mark.parametrize("branch", ["gh-pages", None])
def test_a_repository_served_as_plain_files(tmp_path, origin, server, branch):
    def plain_file(seen, answer):
        # Should git start fetches without end, this refusal stops them.
        if sum("info/refs" in earlier.url for earlier in server.seen) > 10:
            return Answer(status=400)
        file = origin.path / seen.url.removeprefix("/git/").partition("?")[0]
        return Answer(file.read_bytes()) if file.is_file() else Answer(status=404)

    git(origin.path, "update-server-info")
    server.meddle = plain_file
    user = Client(tmp_path / "user", {"git": server.git_url}, branch=branch)
    assert user.call("1.0").releases[0].error is None
    assert user.files("1.0") == in_git(origin.path, "gh-pages:1.0")
