import pytest

from tests.support.gitiles import StandIn
from tests.support.origin import Client, Origin, text_files


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test reads the logins of whoever runs it."""
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NETRC", raising=False)
    return tmp_path / "home"


@pytest.fixture
def origin(tmp_path):
    """Releases 1.0 and 1.1 of 100 files, which differ in 8."""
    origin = Origin(tmp_path / "origin.git")
    origin.publish("1.0", text_files(100, 8, "first"))
    origin.publish("1.1", text_files(100, 8, "second"))
    return origin


@pytest.fixture
def server(origin):
    with StandIn(origin.path) as server:
        yield server


@pytest.fixture(params=["gitiles", "git"])
def source(request, server):
    return server.url if request.param == "gitiles" else {"git": server.git_url}


@pytest.fixture
def client(tmp_path, server):
    return Client(tmp_path / "user", server.url)
