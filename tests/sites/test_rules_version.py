"""Deriving must give the same bytes for as long as `RULES_VERSION` stays the same.

A fetch derives a published release again only if that number has changed. So a change to the parser or the
noise rules that forgets to raise it would leave every user's `normalized/` and `data/` out of date.
"""

import hashlib
import json
import os
from pathlib import Path

import pytest
from filelock import FileLock

import scraper
from scraper.config.noise import RULES_VERSION
from tests.doxygen.noise.conftest import contents, derive
from tests.doxygen.parser.samples import sample_site

DIGESTS = Path(__file__).with_name("derived_digests.json")
PUBLISHED = [
    "armnn 23.11",
    "libfranka 0.13.5",
    "libfranka 0.19.0",
    "tinyxml2 6.0.0",
    "tinyxml2 10.0.0",
    "cmsis-nn v7.0.0",
]


def check(name, files, tmp_path_factory):
    """Hold the files to the digest on record. `make digests` records those of a new `RULES_VERSION` only."""
    assert files
    digest = hashlib.sha256(
        repr([(path, hashlib.sha256(files[path]).digest()) for path in sorted(files)]).encode()
    )
    with FileLock(tmp_path_factory.getbasetemp().parent / "digests.lock"):
        recorded = json.loads(DIGESTS.read_text())
        if os.environ.get("RECORD_DIGESTS"):
            if recorded["rules_version"] < RULES_VERSION:
                recorded = {"rules_version": RULES_VERSION, "sites": {}}
            recorded["sites"].setdefault(name, digest.hexdigest()[:16])
            DIGESTS.write_text(json.dumps(recorded, indent=2, sort_keys=True) + "\n")
    assert recorded["rules_version"] == RULES_VERSION, "run `make digests`"
    advice = (
        "deriving gives other bytes: raise RULES_VERSION in scraper/config/noise.py, then run `make digests`"
    )
    assert digest.hexdigest()[:16] == recorded["sites"][name], advice


def derived_files(folder):
    return {
        f"{part}/{path}": content
        for part in ("normalized", "data")
        for path, content in contents(folder / part).items()
    }


def test_the_demo(tmp_path, tmp_path_factory):
    scraper.fetch("24.02", project="demo", output=tmp_path, jobs=1)
    check("demo 24.02", derived_files(tmp_path / "demo/24.02"), tmp_path_factory)


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_site(derived, name, tmp_path_factory):
    check(name, derived_files(derived(*name.split())), tmp_path_factory)


@pytest.mark.parametrize("version", ["1.13.2", "1.18.0"])
def test_a_site_from_a_recent_doxygen(once, version, tmp_path, tmp_path_factory):
    """The names of some pages depend on the folder of the build, so only the members are held."""
    derive(sample_site(once, version), tmp_path)
    members = {"members": (tmp_path / "data/members.jsonl").read_bytes()}
    check(f"sample {version}", members, tmp_path_factory)
