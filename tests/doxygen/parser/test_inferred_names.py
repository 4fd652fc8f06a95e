"""Inferred names, against the names that Doxygen really gave."""

import pytest

from scraper.doxygen.parser import inferred_name


@pytest.mark.parametrize(
    ("name", "release", "suffix", "least"),
    [
        ("libfranka", "0.19.0", "map", 0.2),
        ("libfranka", "0.19.0", "html", 0.5),
        ("tinyxml2", "10.0.0", "html", 0.3),
    ],
)
def test_an_inferred_name_is_the_real_one(site, name, release, suffix, least):
    files = list(site(name, release).glob(f"*.{suffix}"))
    inferred = {file.name: inferred_name(file.read_bytes()) for file in files}
    named = {real: guess for real, guess in inferred.items() if guess}
    assert {real: guess for real, guess in named.items() if real != guess} == {}
    assert len(named) >= least * len(files)
