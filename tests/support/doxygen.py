"""Sites that real Doxygen builds: from a test's own sources, and from Debian's libraries."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.tools import program

DOXYGENS = ["doxygen", *filter(None, os.environ.get("MORE_DOXYGENS", "").split(os.pathsep))]
SETTINGS = {
    "RECURSIVE": "YES",
    "EXTRACT_ALL": "YES",
    "EXTRACT_STATIC": "YES",
    "GENERATE_LATEX": "NO",
    "HAVE_DOT": "NO",
    "QUIET": "YES",
}


def doxygen_of(version):
    """The program of that version, such as `1.13.2`; skips the test where there is none."""
    for candidate in DOXYGENS:
        if shutil.which(candidate) and _version(candidate) == version:
            return candidate
    return pytest.skip(f"needs Doxygen {version} in MORE_DOXYGENS")


@functools.cache
def _version(doxygen):
    return subprocess.run([doxygen, "--version"], capture_output=True, text=True).stdout.split()[0]


def build(sources, into, doxygen="doxygen", **settings):
    """Run Doxygen in the folder `sources`, and give the folder of its pages."""
    settings = SETTINGS | {"INPUT": ".", "OUTPUT_DIRECTORY": into} | settings
    doxyfile = "".join(f"{key} = {value}\n" for key, value in settings.items())
    Path(into).mkdir(parents=True, exist_ok=True)
    subprocess.run(
        [program(doxygen), "-"], cwd=sources, input=doxyfile.encode(), capture_output=True, check=True
    )
    return Path(into) / "html"


def built(folder, files, doxygen="doxygen", **settings):
    """The pages for these sources, which are texts by their paths and are written to `folder/src`."""
    for name, text in files.items():
        (folder / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "src" / name).write_text(text)
    return build(folder / "src", folder, doxygen, **settings)


def library_headers(package):
    """The headers of a Debian package that `.ci/debian-headers` has unpacked."""
    folder = Path(os.environ.get("DEBIAN_HEADERS", os.devnull), package, "usr/include")
    return folder if folder.is_dir() else pytest.skip(f"needs {package} in DEBIAN_HEADERS")


def library_site(package, version):
    """Its pages under that Doxygen, with `xml/` and `tags.xml` beside them. Built once, so read only."""
    headers, doxygen = library_headers(package), doxygen_of(version)
    into = headers.parents[1] / f"doxygen-{version}"
    with FileLock(f"{into}.lock"):
        if not (into / "done").exists():
            judges = {
                "GENERATE_XML": "YES",
                "XML_PROGRAMLISTING": "NO",
                "GENERATE_TAGFILE": into / "tags.xml",
            }
            build(headers, into, doxygen, **judges)
            (into / "done").touch()
    return into / "html"
