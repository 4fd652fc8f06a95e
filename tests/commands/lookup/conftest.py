import shutil

import pytest

from tests.changes.support import demo_output
from tests.support.doxygen import built
from tests.support.origin import Client


@pytest.fixture
def demo(once, tmp_path):
    """The options that choose a copy of the demo's releases."""
    return {
        "project": "demo",
        "output": shutil.copytree(demo_output(once), tmp_path / "output", symlinks=True),
    }


@pytest.fixture
def library(tmp_path):
    """`library(files, ...)`: the options for a project with a release for each set of sources."""

    def fetched(*versions, doxyfile=None, **settings):
        for number, files in enumerate(versions, 1):
            pages = built(tmp_path / f"build-{number}", files, **doxyfile or {})
            shutil.copytree(pages, tmp_path / "sites" / str(number))
        user = Client(
            tmp_path / "user", {"folder": f"{tmp_path}/sites/{{release}}"}, releases=None, **settings
        )
        assert not any(row.error for row in user.call(all_releases=True).releases)
        return {"config": user.config}

    return fetched
