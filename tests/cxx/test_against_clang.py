"""These tests compare the public declarations of real libraries with those that libclang finds.

`make accuracy` runs every library and prints the figures. `python -m tests.cxx.libraries PACKAGE` prints each
disagreement.
"""

import os

from tests.cxx.libraries import judged
from tests.cxx.scoring import Score

HEADERS = ["libjsoncpp-dev", "libleveldb-dev", "libuv1-dev", "libyaml-cpp-dev", "libyaml-dev"]
LISTINGS = ["libmpdclient-doc", "libsfml-doc"]
if os.environ.get("ALL_LIBRARIES"):
    HEADERS += ["libarmnn-dev", "libfmt-dev", "libgit2-dev", "libmsgsl-dev", "libpugixml-dev", "libre2-dev"]
    HEADERS += ["libtclap-dev", "libtinyxml2-dev", "rapidjson-dev"]
    LISTINGS += ["libcppunit-doc", "libtag1-doc", "libxerces-c-doc"]


def check(group, packages):
    """Print each package's figures, and assert that their total is good enough."""
    scores = {package: judged(package) for package in packages}
    total = sum(scores.values(), Score())
    for name, result in (*scores.items(), (group, total)):
        print(f"\n{name}: {result}", end="")
    assert [package for package, result in scores.items() if result.agreed < 100] == []
    assert total.precision >= 0.99, "\n".join((total.extra + total.misplaced)[:50])
    assert total.recall >= 0.99, "\n".join((total.missed + total.misplaced)[:50])


def test_folders_of_headers():
    check("All headers", HEADERS)


def test_listings_of_published_sites():
    check("All listings", LISTINGS)
