"""Zip and tar archives of a site. Seed CORPUS with small ones, also compressed and one inside another."""

import io

import atheris

with atheris.instrument_imports(include=["scraper", "zipfile", "tarfile"]):
    from scraper.doxygen.roots import site_root
    from scraper.formats.archives import archive_members
    from scraper.gitobjects import path_problem

from harness import LIMITS, fuzz


def read(data: bytes) -> None:
    members = list(archive_members(io.BytesIO(data), LIMITS))
    assert sum(len(member.content) for member in members) <= LIMITS.unpacked_size
    assert not any(path_problem(member.name) for member in members)
    site_root(member.name for member in members)


if __name__ == "__main__":
    fuzz(read)
