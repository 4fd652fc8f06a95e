"""No login, query or fragment of a URL that the user gave gets out, wherever the URL was given."""

import base64
import importlib
import inspect
import logging
import os
import pickle
import traceback
from pathlib import Path

import click
import pytest

import scraper
from scraper.cli import COMMANDS
from scraper.text import without_credentials
from tests.recover.conftest import in_empty_folder  # noqa: F401
from tests.support.gitiles import StandIn
from tests.support.tools import git, run

SECRET = "s3cr3t"
LOGIN = f"{SECRET}-user:{SECRET}/pass#{SECRET}"
TAIL = f"?token={SECRET} {SECRET}#{SECRET}"
CONFIG = """
projects: {p: {sources: [%s], releases: {folder: '{release}'}, url: '%s'}}
http: {requests_per_second: 0, backoff: 0, attempts: 1}
"""
# These make a command get as far as the argument under test.
USUAL = {
    "fetch": {"releases": "latest"},
    "fetch_projects": {"releases": "latest"},
    "recover": {"inputs": "old/a.h"},
    "normalize": {"source": "old", "into": "into"},
    "diff": {"old": "old", "new": "new"},
    "includes": {"site": "old"},
    "export": {"kind": "sqlite", "into": "into"},
    "recover_captures": {"inputs": "old/a.h"},
    "normalize_folder": {"folder": "old", "into": "into"},
}
FUNCTIONS = [name for name in scraper.__all__ if name[0].islower()]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    git(folder, "init", "-b", "main")
    for release in ("1.0", "2.0"):
        (folder / release).mkdir()
        (folder / release / "a.h").write_text(f"// {release}\n")
        git(folder, "add", ".")
        git(folder, "commit", "-m", release)
    with StandIn(folder) as stand_in:
        yield stand_in


@pytest.fixture(autouse=True)
def project(server, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("config.yaml").write_text(CONFIG % (f"{{gitiles: '{server.url}'}}", server.url))
    for side in ("old", "new"):
        Path(side).mkdir()
        Path(side, "a.h").write_text(side)
    scraper.fetch(all_releases=True, jobs=1)


def secret_url(server, view="+/main/1.0/a.h"):
    return f"{server.url.replace('://', f'://{LOGIN}@')}/{view}{TAIL}"


def assert_clean(*texts):
    assert [text for text in texts if SECRET in str(text)] == []
    for path in Path().rglob("*"):
        is_written = path.is_file() and path.name != "given.yaml"
        assert SECRET not in str(path) and not (is_written and SECRET.encode() in path.read_bytes()), path


def run_clean(*words):
    done = run(*words, "-v")
    assert_clean(done.stdout, done.stderr)
    assert b"internal error" not in done.stderr
    return done


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.slow
def test_every_argument_of_every_command(server, name):
    parameters = importlib.import_module(f"scraper.cli.{name}").command.params
    for tested in (each for each in parameters if not getattr(each, "is_flag", False)):
        values, words = USUAL.get(name, {}) | {tested.name: secret_url(server)}, []
        for each in (each for each in parameters if each.name in values):
            words += [each.opts[0]] * isinstance(each, click.Option) + [values[each.name]] * max(
                each.nargs, 1
            )
        run_clean(name, *words, "--json")


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("form", [str, Path, lambda url: iter([url])], ids=["str", "Path", "iterator"])
def test_every_argument_of_every_function(server, name, form, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("scraper"), "propagate", True)
    caplog.set_level(logging.DEBUG)
    function = getattr(scraper, name)
    parameters = inspect.signature(scraper.fetch if name == "fetch_projects" else function).parameters
    usual = {"content": b"text"} if name == "normalize" else USUAL.get(name, {})
    for parameter in parameters:
        try:
            outcome = repr(function(**usual | {parameter: form(secret_url(server))}))
        except Exception as error:
            outcome = "".join(traceback.format_exception(error))
        assert_clean(outcome, caplog.text)


@pytest.mark.parametrize("style", ["text", "markdown", "html", "json"])
def test_a_reports_title_names_the_place_and_the_server_gets_the_login(server, style, monkeypatch):
    seen = []
    monkeypatch.setattr(server, "meddle", lambda request, answer: seen.append(request) or answer())
    urls = [secret_url(server, f"+/main/{release}/") for release in ("1.0", "2.0")]
    done = run_clean("diff", *urls, "--format", style)
    assert done.returncode == 1 and b"main/2.0/" in done.stdout
    logins = {request.headers.get("authorization") for request in seen}
    assert logins == {"Basic " + base64.b64encode(LOGIN.encode()).decode()}


def test_init_logs_in_too(server, monkeypatch):
    seen = []
    monkeypatch.setattr(server, "meddle", lambda request, answer: seen.append(request) or answer())
    assert run_clean("init", secret_url(server), "--force").returncode == 0
    assert seen and all(request.headers.get("authorization") for request in seen)


def test_urls_that_are_mistyped_or_misplaced(server):
    url = secret_url(server)
    for given in (url[7:], url.replace("//", "/"), f"view-source:{url}", url.replace("@", "@\u2100")):
        assert run_clean("recover", given, "--json").returncode == 2
    for words in (
        [url],
        ["verify", url],
        ["diff", "old", "new", f"--uses={url}"],
        ["init", url.replace("@", "@[")],
    ):
        assert run_clean(*words).returncode == 2


@pytest.mark.parametrize("key", ["gitiles", "git", "cassette"])
@pytest.mark.parametrize("tail", ["", f"?token={SECRET}#{SECRET}"])
def test_urls_in_the_configuration(server, key, tail):
    url = server.url.replace("://", f"://{SECRET}:{SECRET}@")
    Path("given.yaml").write_text(CONFIG % (f"{{{key}: '{url}{tail}'}}", url))
    for words in (["releases"], ["fetch", "--all"], ["fetch", "--record", "x.warc"], ["diff", "1.0", "2.0"]):
        run_clean(*words, "--config", "given.yaml", "--json")


def test_a_file_that_wget_named_after_its_url_is_still_read():
    name = "gitiles.example/r/+/main/a.txt?format=TEXT"
    os.makedirs(os.path.dirname(name))
    Path(name).write_bytes(b"eAo=")
    assert [file.input for file in scraper.recover_captures(name).files] == [name]


def test_the_functions_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(scraper.diff)) is scraper.diff


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("can't access 'https://a:b/c@h/r?t=x#y': 403", "can't access 'https://h/r': 403"),
        (
            "GET http://h:80/r/+/main/a@2x.png?format=JSON&n=1",
            "GET http://h:80/r/+/main/a@2x.png?format=JSON&n=1",
        ),
        ("http://h/r?format=TEXT&token=x and http://t@h/#y", "http://h/r and http://h/"),
    ],
)
def test_a_message_keeps_all_but_the_secrets(text, shown):
    assert without_credentials(text) == shown
