import shutil

import pytest

import scraper
from scraper.config.noise import NoiseSettings
from scraper.sites.opener import SiteOpener


@pytest.fixture
def opened():
    """`opened(folder)`: a folder of pages as a `Site`."""
    with SiteOpener(NoiseSettings(), jobs=1) as opener:
        yield lambda folder: opener.folder(folder.name, folder)


@pytest.fixture
def without_svgs(tmp_path):
    """`without_svgs(folder)`: a copy of a site that has only the maps of its graphs."""

    def copied(folder):
        return shutil.copytree(folder, tmp_path / "maps", ignore=shutil.ignore_patterns("*.svg", "*.dot"))

    return copied


@pytest.fixture(scope="session")
def demo(once):
    """The options that find the demo's releases."""
    folder = once(
        "demo-output", lambda folder: scraper.fetch(all_releases=True, project="demo", output=folder)
    )
    return {"project": "demo", "output": folder}
