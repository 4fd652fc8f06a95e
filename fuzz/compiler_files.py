"""A compiler's messages and a build's compile_commands.json. Seed CORPUS with small examples of both."""

import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["scraper", "shlex"]):
    from scraper.compiler import messages
    from scraper.compiler.build_database import BuildDatabase

from harness import fuzz

FILE = Path(tempfile.mkdtemp(), "compile_commands.json")


def read(data: bytes) -> None:
    for reader in (messages.errors_in, messages.diagnostics_in, messages.opened_in):
        reader(data.decode(errors="replace"))
    if b"@/" in data or b'"/' in data:  # An absolute path would read the machine's files.
        return
    FILE.write_bytes(data)
    flags = BuildDatabase([FILE]).flags_for(FILE.with_name("main.cpp"))
    assert not any("\0" in flag for flag in flags)


if __name__ == "__main__":
    fuzz(read)
