import json

import pytest

from scraper.config.noise import NoiseSettings
from scraper.gitobjects import blob_id
from scraper.sites.derive.deriver import Deriver
from scraper.sites.derive.workers import InlineExecutor
from tests.doxygen.noise.builds import build, rebuild
from tests.support.doxygen import DOXYGENS

STYLES = {
    "svg": {"INTERACTIVE_SVG": "YES", "HTML_DYNAMIC_SECTIONS": "YES", "CALLER_GRAPH": "YES"},
    "png": {
        "DOT_IMAGE_FORMAT": "png",
        "CREATE_SUBDIRS": "YES",
        "GENERATE_TREEVIEW": "NO",
        "OUTPUT_LANGUAGE": "German",
    },
}


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def derive(files, into, settings=None, order=sorted, executor=None, **reuse):
    deriver = Deriver(files, into, settings or NoiseSettings(), executor or InlineExecutor(), **reuse)
    for path in order(str(path.relative_to(files)) for path in files.rglob("*") if path.is_file()):
        deriver.add(path, blob_id((files / path).read_bytes()) if reuse else "")
    return deriver.finish()


@pytest.fixture(scope="session")
def built(once):
    """`built(doxygen, style, make)`: a folder with the sample's `html/`, `normalized/` and `data/`."""

    def folder(doxygen="doxygen", style="svg", make=build):
        def fill(folder):
            assert derive(make(folder, doxygen, **STYLES[style]), folder).failures == {}

        return once(f"sample-{DOXYGENS.index(doxygen)}-{style}-{make.__name__}", fill)

    return folder


@pytest.fixture(params=[(doxygen, style) for doxygen in DOXYGENS for style in STYLES], ids="-".join)
def two_builds(request, built):
    return built(*request.param, build), built(*request.param, rebuild)


@pytest.fixture(scope="session")
def derived(once, site):
    """`derived("armnn", "23.11")`: a folder with that release's `normalized/` and `data/`."""

    def folder(name, release):
        def fill(into):
            assert derive(site(name, release), into).failures == {}

        return once(f"derived-{name}-{release}", fill)

    return folder
