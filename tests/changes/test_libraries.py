"""Debian's libraries under two Doxygens: equal headers give nothing, and an edit on one side is found.

`make any-doxygen` runs every library under every pair of versions, and prints the figures.
"""

import os
import random
import re
import shutil
from itertools import permutations

import pytest

from scraper.changes.reports import compare_sites
from scraper.config.noise import NoiseSettings
from scraper.sites.opener import SiteOpener
from tests.changes.support import checked, gist
from tests.support.doxygen import build, doxygen_of, library_headers, library_site

VERSIONS = ("1.9.1", "1.13.2", "1.18.0")
LIBRARIES = ["libyaml-cpp-dev", "libyaml-dev"]
if os.environ.get("ALL_LIBRARIES"):
    LIBRARIES += ["libarmnn-dev", "libgit2-dev", "libfmt-dev", "libtinyxml2-dev", "libjsoncpp-dev"]
    LIBRARIES += ["libpugixml-dev", "libre2-dev", "libleveldb-dev", "libuv1-dev", "rapidjson-dev"]
    LIBRARIES += ["libtclap-dev", "libmsgsl-dev"]


@pytest.fixture
def opener():
    with SiteOpener(NoiseSettings(), jobs=1) as opener:
        yield opener


@pytest.mark.parametrize("package", LIBRARIES)
def test_equal_headers_give_nothing(package, opener):
    sites = [opener.folder(version, library_site(package, version)) for version in VERSIONS]
    reports = [checked(compare_sites(old, new, opener)) for old, new in permutations(sites, 2)]
    records = [record for report in reports for record in gist(report)]
    print(f"\n{package}: {len(records)} records in {len(reports)} pairs")
    assert [record for record in records if record[0] in ("class", "member", "include")] == []
    assert len(records) < 2 * len(reports), records
    assert [report.unknown for report in reports if report.unknown] == []


# The GSL has no function whose name stands just once in its header.
@pytest.mark.parametrize("package", [package for package in LIBRARIES if package != "libmsgsl-dev"])
def test_an_edit_on_one_side_is_found(package, opener, tmp_path):
    chance = random.Random(package)
    older, newer = chance.sample(VERSIONS, 2)
    headers = shutil.copytree(library_headers(package), tmp_path / "include")
    site = opener.folder(older, library_site(package, older))
    symbols, includes = site.symbols, site.includes
    functions = [s for s in symbols if s.kind == "function" and s.file and s.own_name.isidentifier()]
    chance.shuffle(functions)

    redeclared = next(
        s for s in functions if replaced(headers / s.file, rf"\b{s.own_name} ?\((?=\w)", with_parameter)
    )
    # The listing lacks the comment, so it is the same on both sides if the edit is in a file of its own.
    functions.sort(key=lambda symbol: (not symbol.doc, symbol.file == redeclared.file))
    reworded = next(s for s in functions if s != redeclared and described_otherwise(headers / s.file, s))
    include = next(
        row
        for row in chance.sample(includes, len(includes))
        if replaced(
            headers / row.file, rf'# *include *[<"]{re.escape(row.include)}[>"]', "#include <seeded.h>"
        )
    )

    edited = opener.folder(newer, build(headers, tmp_path, doxygen_of(newer)))
    report = checked(compare_sites(site, edited, opener))
    assert any(c.name == redeclared.name and "seeded" in (c.new or "") for c in report.changes)
    assert any(
        c.rule == "description-changed" and reworded.name in (c.name, *c.also) and "Seeded" in c.diff
        for c in report.changes
    )
    found = {(c.name, c.old, c.new) for c in report.changes if c.subject == "include"}
    assert found == {(include.file, include.include, None), (include.file, None, "seeded.h")}
    others = {c.name for c in report.changes if c.subject in ("class", "member")} - {redeclared.name}
    assert others == set()


def with_parameter(found):
    return f"{found[0]}int seeded, "


def described_otherwise(header, symbol):
    """Put a word into a symbol's description in its header, or give the symbol a description."""
    if not symbol.doc:
        return replaced(header, rf"(?m)^.*\w.* \W?{symbol.own_name} ?\(.*;", r"/** Seeded. */\n\g<0>")
    words = re.search(r"(?:[A-Za-z]+ ){4}", symbol.doc)
    return words and replaced(header, re.escape(words[0]), r"\g<0>Seeded ")


def replaced(header, pattern, replacement):
    """Edit a header if the pattern matches at exactly one place, and tell whether it did."""
    text, count = re.subn(pattern, replacement, header.read_text(errors="surrogateescape"))
    return count == 1 and header.write_text(text, errors="surrogateescape")
