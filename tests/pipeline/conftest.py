import pytest

from tests.fetchers.conftest import client, home, origin, server, source  # noqa: F401
from tests.pipeline.upstream import Upstream
from tests.support.origin import Client


@pytest.fixture
def upstream(tmp_path):
    """Two sources that both have the release 1.0."""
    with Upstream(tmp_path) as upstream:
        upstream.publish("1.0", "first")
        upstream.catch_up()
        yield upstream


@pytest.fixture
def user(tmp_path, upstream):
    return Client(tmp_path / "user", *upstream.sources)


@pytest.fixture
def demo(tmp_path, monkeypatch):
    """Where the shipped demo's releases go."""
    monkeypatch.chdir(tmp_path)
    return tmp_path / "output/demo"
