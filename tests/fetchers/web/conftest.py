import pytest

from tests.support.web import StaticHost


@pytest.fixture
def host(tmp_path):
    (tmp_path / "www").mkdir()
    with StaticHost(tmp_path / "www") as server:
        yield server
