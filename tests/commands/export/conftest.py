import shutil

import pytest

from tests.changes.support import demo_output


@pytest.fixture
def output(once, tmp_path):
    return shutil.copytree(demo_output(once), tmp_path / "output", symlinks=True)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "brook ?#.db"
