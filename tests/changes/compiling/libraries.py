"""Names pairs of real library versions, and unpacks their headers from conda-forge into `LIBRARY_HEADERS`."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

from tests.support.tools import program


class Versions(NamedTuple):
    """Two versions of one package."""

    package: str
    old: str
    new: str

    def __str__(self):
        return f"{self.package} {self.old} {self.new}"


def pairs_in(text):
    return [Versions(*pair.split()) for pair in text.split(",")]


QUICK = pairs_in("jsoncpp 1.8.4 1.9.6, libuv 1.23.2 1.46.0, yaml-cpp 0.6.2 0.8.0")
# The rules were corrected on these.
CORRECTED_ON = QUICK + pairs_in(
    """glog 0.3.5 0.4.0, glog 0.5.0 0.6.0, jsoncpp 0.10.6 1.8.1, zeromq 4.1.4 4.3.5, geos 3.7.1 3.8.1,
    geos 3.10.2 3.11.1, fmt 6.2.1 7.1.3, fmt 9.1.0 10.2.1, spdlog 1.5.0 1.9.2, tinyxml2 8.0.0 11.0.0,
    pugixml 1.9 1.15, leveldb 1.18 1.23, snappy 1.1.3 1.2.2, libgit2 0.27.8 1.1.0, libgit2 1.3.0 1.8.4,
    libtiff 4.0.6 4.7.0, zstd 1.1.3 1.5.7, benchmark 1.6.1 1.9.4, gtest 1.8.1 1.12.1,
    cli11 2.3.2 2.5.0, nlohmann_json 3.7.3 3.11.3, flatbuffers 1.9.0 2.0.8, cppzmq 4.3.0 4.10.0,
    octomap 1.9.5 1.10.0, assimp 4.1.0 5.2.5, mbedtls 2.27.0 3.0.0"""
)
UNSEEN = []


def headers_of(package, version):
    """Return the folder of a package's headers. It is made once, so only read it."""
    if not os.environ.get("LIBRARY_HEADERS"):
        pytest.skip("needs LIBRARY_HEADERS, a folder for the headers of real libraries")
    folder = Path(os.environ["LIBRARY_HEADERS"], f"{package}-{version}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (
        FileLock(folder.parent / "unpacking.lock"),
        tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
    ):
        if not folder.exists():
            command = [program("micromamba"), "create", "-q", "-y", "--no-deps", "-c", "conda-forge"]
            subprocess.run([*command, "-p", f"{scratch}/env", f"{package}=={version}"], check=True)
            shutil.copytree(f"{scratch}/env/include", f"{scratch}/include")
            Path(scratch, "include").rename(folder)
    return folder
