"""The configuration, and the cookie file that it may name."""

import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["scraper", "yaml"]):
    from scraper.config.settings import Settings, SourceSettings
    from scraper.config.yamlfile import read_yaml
    from scraper.fetchers.credentials import Credentials

from harness import fuzz

COOKIES = Path(tempfile.mkdtemp()) / "cookies"


def read(data: bytes) -> None:
    COOKIES.write_bytes(data)
    url = "https://gitiles.example/docs"
    Credentials(SourceSettings(gitiles=url, cookies=str(COOKIES))).headers_for(url)
    read_yaml(data, Settings, "config.yaml")


if __name__ == "__main__":
    fuzz(read)
