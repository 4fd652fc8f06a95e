"""What is read back from disk: an input is a cassette, a manifest, a list of checksums and a state."""

import logging
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["scraper", "warcio"]):
    from scraper.config import HttpSettings
    from scraper.fetchers.http.cassette import Cassette
    from scraper.fetchers.scheduler import RequestScheduler
    from scraper.store.damage import find_damage, looks_whole
    from scraper.store.published import Release, open_if_readable
    from scraper.store.state import read_state

from harness import fuzz

FOLDER = Path(tempfile.mkdtemp())
(FOLDER / "files").mkdir()
logging.disable()


def read(data: bytes) -> None:
    for name in ("manifest.json", "SHA256SUMS", ".state.json"):
        (FOLDER / name).write_bytes(data)
    find_damage(Release(FOLDER))
    if release := open_if_readable(FOLDER):
        looks_whole(release)
    state = read_state(FOLDER)
    state.in_order([*state.releases, *state.order])
    cassette = Cassette(FOLDER / "SHA256SUMS", RequestScheduler(HttpSettings()))
    for repository in cassette.repositories():
        with cassette.open(f"{repository}/+/refs/heads/gh-pages/?format=JSON") as reply:
            reply.beginning()


if __name__ == "__main__":
    fuzz(read)
