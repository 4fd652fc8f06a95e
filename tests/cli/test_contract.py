"""What programs rely on: the schemas, the Python API, the command line's manners."""

import importlib
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import jsonschema
import pytest

import scraper
from scraper import cli
from tests.support import schemas
from tests.support.tools import command_line, run


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    scraper.fetch("23.08", project="demo", output=folder / "output")
    scraper.fetch("23.11", blame="*.map", project="demo", output=folder / "output")
    return folder


@pytest.mark.parametrize("name", schemas.RECORDS)
def test_the_shipped_schema_is_the_records(name):
    assert schemas.shipped(name) == schemas.generated(name), "run `make schemas`"


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("fetch", "fetch --release 23.11 --release 0.0"),
        ("releases", "releases"),
        ("recover", "recover output/demo/23.11/files/Chain_8hpp__incl.map --into recovered"),
        ("normalize", "normalize output/demo/23.11/files --into normalized"),
        ("diff", "diff 23.08 23.11"),
        ("includes-result", "includes 23.11"),
        ("export", "export tags --into brook.tag"),
        ("export", "export files --only *.map --into maps"),
        ("history", "history Chain"),
        ("show", "show Chain"),
        ("search", "search delay"),
        ("verify", "verify"),
        ("init", "init --config other.yaml"),
        ("failure", "fetch --no-such-flag"),
        ("failure", "diff 23.08 0.0"),
    ],
)
def test_results_fit_their_schemas(demo, name, command):
    document = json.loads(run(*command.split(), "--json", "--project", "demo", cwd=demo).stdout)
    jsonschema.validate(document, schemas.shipped(name))
    assert document["format"] == 1


def test_stored_records_fit_their_schemas(demo):
    project = demo / "output/demo"
    for file in (project / "index.json", project / "23.11/manifest.json"):
        jsonschema.validate(json.loads(file.read_bytes()), schemas.shipped(file.stem))
    datasets = list((project / "23.11/data").iterdir())
    assert {file.stem for file in datasets} == {
        "members",
        "includes",
        "files",
        "pages",
        "graphs",
        "blame",
        "sources",
        "declarations",
        "unread",
    }
    for file in (file for file in datasets if file.stem not in ("declarations", "unread")):
        validator = jsonschema.Draft202012Validator(schemas.shipped(file.stem))
        assert {validator.is_valid(json.loads(line)) for line in file.read_bytes().splitlines()} == {True}


def test_reading_a_release(demo):
    release = scraper.open_release(project="demo", output=demo / "output")
    assert release.manifest.release == "23.11"
    assert release.read("index.html") == (release.folder / "files/index.html").read_bytes()
    assert "brook::Delay::Reset" in {member.name for member in release.members()}
    assert "deque" in {include.include for include in release.includes()}
    assert all(isinstance(graph, scraper.Graph) for graph in release.graphs()) and any(release.graphs())
    assert {region.author for region in release.blame()} == {"Docs Bot"}
    with pytest.raises(scraper.UsageError, match=r"holds 23\.08, 23\.11"):
        scraper.open_release("24.02", project="demo", output=demo / "output")


def test_the_api_raises_unless_told_not_to(demo):
    where = {"project": "demo", "output": demo / "output"}
    with pytest.raises(scraper.UsageError, match="no such release"):
        scraper.fetch("0.0", **where)
    assert scraper.fetch("0.0", check=False, **where).releases[0].cause == "usage"


def test_every_public_name_loads():
    assert [name for name in scraper.__all__ if not hasattr(scraper, name)] == []


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_takes_the_common_options(command):
    options = importlib.import_module(f"scraper.cli.{command}").command.params
    flags = {flag for option in options for flag in option.opts}
    assert flags >= {"--config", "--project", "--output", "-q", "--quiet", "-v", "--verbose", "--json"}


def test_a_progress_bar_on_a_terminal_and_none_in_a_pipe(tmp_path):
    arguments = ("fetch", "--project", "demo", "--release")
    assert run(*arguments, "23.08", cwd=tmp_path).stderr == b""
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(
        command_line(*arguments, "23.11"), cwd=tmp_path, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    assert b"23.11 publishing" in shown


def test_a_run_with_nothing_new_loads_nothing_heavy(demo):
    script = (
        "import sys, scraper, scraper.cli.fetch\n"
        "assert scraper.fetch('23.11', project='demo').releases[0].status == 'unchanged'\n"
        "print(*sorted({'bs4', 'rich', 'jinja2', 'unidiff'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=demo, capture_output=True).stdout == b"\n"
