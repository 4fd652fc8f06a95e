"""Names pairs of real library versions, and unpacks their headers from conda-forge into `LIBRARY_HEADERS`.

Run as a program, it unpacks those that the tests need.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest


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
CORRECTED_ON += pairs_in(
    """libssh2 1.8.0 1.11.1, re2 2022.04.01 2023.03.02, muparser 2.2.5 2.3.5, libevent 2.0.22 2.1.12,
    libspatialindex 1.9.3 2.1.0, json-c 0.13.1 0.18, nlopt 2.4.2 2.10.0, libraw 0.20.2 0.22.1,
    imath 3.1.4 3.2.2, urdfdom_headers 1.0.4 2.1.0, openjpeg 2.1.0 2.5.4, xtl 0.6.18 0.7.7,
    console_bridge 0.4.3 1.0.2, gsl 1.16 2.8"""
)
# These were kept for last, and the manual has the figures of their first try.
TRIED_LAST = pairs_in(
    """c-ares 1.19.1 1.34.5, double-conversion 3.1.1 3.4.0, kealib 1.4.7 1.5.3, libarchive 3.3.2 3.8.2,
    libwebp 0.5.1 1.0.0, lz4-c 1.7.5 1.10.0, libsodium 1.0.8 1.0.20, pcre2 10.21 10.45, utfcpp 3.1.2 4.0.6,
    cpr 1.12.0 1.14.2, draco 1.3.4 1.5.7, libmicrohttpd 0.9.75 1.0.5, proj 8.0.0 9.5.1, libzip 1.5.1 1.11.2,
    libpng 1.6.28 1.6.50"""
)


def headers_of(package, version):
    """Return the folder of a package's headers, which is only to be read. Skip the test if it is absent."""
    folder = Path(os.environ.get("LIBRARY_HEADERS", os.devnull), f"{package}-{version}")
    return folder if folder.is_dir() else pytest.skip(f"needs {folder.name} in LIBRARY_HEADERS")


def unpack(pairs):
    """Download each version that `LIBRARY_HEADERS` lacks, and keep its headers there."""
    root = Path(os.environ.get("LIBRARY_HEADERS") or sys.exit("Set LIBRARY_HEADERS to a folder."))
    root.mkdir(parents=True, exist_ok=True)
    for package, version in ((pair.package, version) for pair in pairs for version in (pair.old, pair.new)):
        if not (root / f"{package}-{version}").exists():
            with tempfile.TemporaryDirectory(dir=root) as scratch:
                command = ["micromamba", "create", "-q", "-y", "--no-deps", "-c", "conda-forge"]
                subprocess.run([*command, "-p", f"{scratch}/env", f"{package}=={version}"], check=True)
                shutil.copytree(f"{scratch}/env/include", f"{scratch}/include")
                Path(scratch, "include").rename(root / f"{package}-{version}")


if __name__ == "__main__":
    unpack(QUICK)
