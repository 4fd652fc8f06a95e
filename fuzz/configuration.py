"""The configuration, and the cookie file that it may name."""

import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["scraper", "yaml"]):
    from scraper.commands.init.add_project import with_project
    from scraper.config.settings import SourceSettings
    from scraper.fetchers.credentials import Credentials

from harness import fuzz

COOKIES = Path(tempfile.mkdtemp()) / "cookies"


def read(data: bytes) -> None:
    COOKIES.write_bytes(data)
    url = "https://gitiles.example/docs"
    Credentials(SourceSettings(gitiles=url, cookies=str(COOKIES))).headers_for(url)
    with_project(data, "new", "new: {sources: {git: a}, releases: {tip: b}}\n", "config.yaml")


if __name__ == "__main__":
    fuzz(read)
