"""This module compares our rows for Debian's libraries with what libclang finds in their headers.

`python -m tests.cxx.libraries PACKAGE...` prints every disagreement. A -dev package is opened as a folder of
headers, and a -doc package as the Doxygen site that it holds.
"""

import hashlib
import html
import os
import re
import sys
from collections import Counter
from itertools import takewhile
from pathlib import Path

import msgspec
import pytest
from filelock import FileLock

from scraper.config.noise import NoiseSettings
from scraper.sites.opener import SiteOpener
from tests.cxx.scoring import score
from tests.support import clang
from tests.support.doxygen import library_headers

C_LIBRARIES = {"libgit2-dev", "libuv1-dev", "libyaml-dev", "libmpdclient-dev"}
# These packages expect a folder below `include` on the include path.
INCLUDE_FOLDERS = {"libjsoncpp-dev": "jsoncpp", "libtag1-dev": "taglib"}
# This site has no listing of the header that defines the macro for its namespace's name.
UNSEEN_NAMES = {"libxerces-c-doc": ("XERCES_CPP_NAMESPACE::", "xercesc_3_2::")}


def language_and_flags(package):
    """Return the language of a -dev package's headers, and the flags that they need."""
    flags = [f"-I{library_headers(package).resolve() / INCLUDE_FOLDERS.get(package, '')}"]
    return clang.C if package in C_LIBRARIES else clang.CXX, flags


def clang_answer(package):
    """Return what clang sees in a -dev package. It is kept beside the package until the question changes."""
    headers = library_headers(package).resolve()
    language, flags = language_and_flags(package)
    question = Path(clang.__file__).read_bytes() + repr((language, flags)).encode()
    kept = headers.parents[1] / f"clang-{hashlib.sha256(question).hexdigest()[:12]}.json"
    with FileLock(headers.parents[1] / "clang.lock"):
        if not kept.exists():
            kept.write_bytes(msgspec.json.encode(clang.compile_folder(headers, language, flags)))
        return msgspec.json.decode(kept.read_bytes(), type=clang.Answer)


def symbols_of(folder):
    """Return our rows for a folder of headers or of pages."""
    with SiteOpener(NoiseSettings(), 1) as opener:
        return opener.folder(folder.name, folder).symbols


def judged(package):
    """Return the `Score` of a -dev package's headers, or of the listings in a -doc package."""
    if not package.endswith("-doc"):
        return score(symbols_of(library_headers(package)), clang_answer(package))
    listings = sorted(Path(os.environ.get("DEBIAN_HEADERS", os.devnull), package).rglob("*_source.html"))
    if not listings:
        pytest.skip(f"needs {package} in DEBIAN_HEADERS")
    answer = clang_answer(package.removesuffix("-doc") + "-dev")
    headers = [*answer.skipped, *answer.errors]
    titles = Counter(map(_listed_name, listings))
    listed = {header for header in headers if Path(header).name in titles}
    assert Counter(Path(header).name for header in listed) <= titles, "a title fits too many headers"
    rows = symbols_of(listings[0].parent)
    rows = [_renamed(row, *UNSEEN_NAMES[package]) for row in rows] if package in UNSEEN_NAMES else rows
    paths = {file: _same_header(file, listed) or file for file in {row.file for row in rows} if file}
    return score([msgspec.structs.replace(row, file=paths.get(row.file)) for row in rows], answer, listed)


def _renamed(row, macro, name):
    fields = {field: f"{getattr(row, field)}::".replace(macro, name)[:-2] for field in ("name", "scope")}
    return msgspec.structs.replace(row, **fields)


def _listed_name(listing):
    """Return the name, without folders, of the file that a listing shows."""
    title = re.search(r'<div class="title">([^<]+)', listing.read_text())[1]
    return Path(html.unescape(title).strip()).name


def _same_header(file, headers):
    """Return the installed header whose path ends most like the path that a site shows, if there is one."""

    def shared_parts(header):
        both = zip(Path(header).parts[::-1], Path(file).parts[::-1], strict=False)
        return len(list(takewhile(lambda parts: parts[0] == parts[1], both)))

    return max(filter(shared_parts, sorted(headers)), key=shared_parts, default=None)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        result = judged(name)
        for header, error in clang_answer(re.sub("-doc$", "-dev", name)).errors.items():
            print(f"not compiled {header}: {error}")
        print(*result.disagreements, f"{name}: {result}", sep="\n")
