"""The user's own code, as `diff --uses` reads it. Seed CORPUS with small C and C++ sources."""

import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["scraper"]):
    from scraper.changes.client.mentions import mentions_in_file
    from scraper.sites.client_code import ClientCode

from harness import fuzz

# It lies this deep so that an include such as "../a.h" finds nothing.
FILE = Path(tempfile.mkdtemp(), *"1234", "main.cpp")
FILE.parent.mkdir(parents=True)


def read(data: bytes) -> None:
    if b'"/' in data:  # An include of an absolute path would read the machine's files.
        return
    FILE.write_bytes(data)
    client = ClientCode([FILE])
    for path, file in client.files.items():
        mentions_in_file(file.code, file.shown, lambda name: len(name) == 3)
        for include in file.includes:
            client.included_by(path, include)


if __name__ == "__main__":
    fuzz(read)
