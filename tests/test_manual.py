"""The README's and the manual's examples are run, and their links and keys checked."""

import importlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import click
import msgspec
import pytest

import scraper
from scraper.cli import COMMANDS
from scraper.config import load_project
from scraper.config import settings as model
from tests.changes.support import demo_output
from tests.support.gitiles import StandIn
from tests.support.origin import Origin, closed_port, text_files
from tests.support.tools import ROOT, git, program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OWN_PAGES = {
    "diff": "changes",
    "recover": "recovering",
    "normalize": "noise-rules",
    **{command: command for command in ("includes", "history", "export", "outdated")},
    **dict.fromkeys(("show", "search", "mcp"), "assistants"),
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())


def shell(command, folder):
    """As cron runs it: /bin/sh, next to no environment, and this interpreter for the user's."""
    command = re.sub(r"(?:\S*venv/bin/)?\bpython(?= )", shlex.quote(sys.executable), command)
    kept = {name: value for name, value in os.environ.items() if "proxy" in name or name == "PYTHONPATH"}
    environment = kept | {"PATH": "/usr/bin:/bin", "HOME": str(folder)}
    return subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture
def armnn_on_loopback(tmp_path):
    """The shipped configuration in `tmp_path`, with its Gitiles host gone and its git source alive."""
    origin = Origin(tmp_path / "origin.git")
    origin.publish("23.11", text_files(3))
    with StandIn(origin.path) as server:
        text = re.sub(r"(?<=gitiles: )https://\S+", closed_port(), (ROOT / "config.yaml").read_text())
        text = re.sub(r"(?<=git: )https://\S+", server.git_url, text)
        assert "https://" not in text
        (tmp_path / "config.yaml").write_text(text)
        yield origin


def test_the_readmes_commands(tmp_path, armnn_on_loopback):
    demo, test, real = (line.partition("#")[0].strip() for line in blocks("README.md", "sh")[0].splitlines())
    assert (demo, test) == ("make demo", "make test")
    assert "make test" in (ROOT / ".ci/run").read_text()
    assert shell(real, tmp_path).returncode == 0
    assert (tmp_path / "output/armnn/23.11/files/page0.txt").exists()


def write_application(folder):
    program("g++")
    (folder / "src").mkdir()
    (folder / "src/main.cpp").write_text(*blocks("docs/guides/upgrade.md", "cpp"))
    (folder / "config.yaml").write_text(blocks("docs/guides/upgrade.md", "yaml")[0])


def write_library(folder):
    git(folder, "init")
    (folder / "include").mkdir()
    for tag, members in (("v1.2", "void heat(int degrees);"), ("next", "")):
        (folder / "include/oven.h").write_text(f"namespace kiln {{ struct Oven {{ {members} }}; }}")
        git(folder, "add", "include")
        git(folder, "commit", "-m", tag)
        git(folder, "tag", tag)


GUIDES = {"upgrade.md": write_application, "gate.md": write_library}


@pytest.mark.parametrize("page", GUIDES)
@pytest.mark.parametrize(("number", "schema"), [(1, "github-workflows"), (2, "gitlab-ci")])
def test_a_guides_workflow_is_valid_and_fails_on_a_break(tmp_path, page, number, schema):
    workflow = blocks(f"docs/guides/{page}", "yaml")[number]
    (tmp_path / "workflow.yml").write_text(workflow)
    checked = shell(f"python -m check_jsonschema --builtin-schema vendor.{schema} workflow.yml", tmp_path)
    assert checked.returncode == 0, checked.stdout
    GUIDES[page](tmp_path)
    (tmp_path / "cassettes").symlink_to(ROOT / "cassettes")
    variables = "GITHUB_STEP_SUMMARY=summary.md; CI_MERGE_REQUEST_DIFF_BASE_SHA=v1.2"
    for arguments in re.findall(r"(?m)(?:-|run:) gitiles-scraper (.*)", workflow):
        done = shell(f"{variables}; python -m scraper {arguments}", tmp_path)
        assert done.returncode == (0 if arguments.startswith("fetch") else 1), done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_a_page_shows_what_is_printed(once, tmp_path, page):
    """A line of just `…` stands for any lines, and within a line it stands for the current folder."""
    examples = re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]
    if page.name in GUIDES:
        GUIDES[page.name](tmp_path)
    elif " fetch " not in examples[0]:
        shutil.copytree(demo_output(once), tmp_path / "output", symlinks=True)
    (tmp_path / "cassettes").symlink_to(ROOT / "cassettes")
    for example in examples:
        command, *shown = example.splitlines()
        if "1 accepted" in example:
            (tmp_path / "config.yaml").write_text(blocks(page, "yaml")[0])
        pattern = "".join(r"(?:.*\n)+" if line == "…" else re.escape(f"{line}\n") for line in shown)
        printed = shell(command, tmp_path).stdout.replace(str(tmp_path), "…")
        assert re.fullmatch(pattern, printed), printed


def test_make_demo(tmp_path):
    dry_run = [program("make"), "-s", "--dry-run", "--old-file=.venv/installed", "demo"]
    recipe = subprocess.run(dry_run, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    done = shell(f"set -e\n{recipe}", tmp_path)
    assert done.returncode == 0
    assert "23.08 -> 23.11: 13 changes" in done.stdout


def test_the_nightly_script_makes_up_for_a_failed_night(tmp_path):
    script = blocks("docs/guides/nightly-job.md", "sh")[0]
    nights = [shell(text, tmp_path) for text in (script.replace("echo", "false"), script, script)]
    assert [night.returncode for night in nights] == [1, 0, 0]
    pages = sorted(file.name for file in (tmp_path / "pages").glob("[!.]*"))
    assert nights[1].stdout.splitlines() == [f"index {name}" for name in pages] != []
    assert nights[2].stdout == ""


def test_the_python_example(tmp_path):
    (example,) = blocks("docs/python.md", "python")
    done = shell(f"python -c {shlex.quote(example)}", tmp_path)
    assert done.stdout.startswith("published\n")
    assert "brook::Delay::Reset" in done.stdout


def test_the_crontab_line_speaks_only_of_news(tmp_path, armnn_on_loopback):
    (line,) = blocks("docs/guides/nightly-job.md", "crontab")
    command = line.split(None, 5)[5].replace("/srv/docs/config.yaml", str(tmp_path / "config.yaml"))
    cron_runs = [shell(command, "/") for _ in range(2)]
    armnn_on_loopback.publish("24.02", text_files(4))
    cron_runs.append(shell(command, "/"))
    assert [(cron_run.returncode, cron_run.stderr) for cron_run in cron_runs] == [(0, "")] * 3
    assert cron_runs[1].stdout == ""
    assert "page3.txt" in cron_runs[2].stdout


def test_cron_and_systemd_accept_their_examples(tmp_path):
    (line,), (service, timer) = blocks("docs/guides/nightly-job.md", "crontab"), blocks("docs/cron.md", "ini")
    assert f"ExecStart={line.split(None, 5)[5]}" in service
    units = [tmp_path / f"gitiles-scraper.{kind}" for kind in ("service", "timer")]
    for unit, text in zip(units, (service, timer), strict=True):
        unit.write_text(text.replace("/srv/docs/venv/bin/python", sys.executable))
    checked = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True, text=True)
    assert (checked.returncode, "gitiles-scraper" in checked.stderr) == (0, False)
    (tmp_path / "crontab").write_text(line)
    if "-n" not in subprocess.run([program("crontab"), "-h"], capture_output=True, text=True).stderr:
        pytest.skip("needs a crontab program with a dry run")
    assert subprocess.run(["crontab", "-n", tmp_path / "crontab"], capture_output=True).returncode == 0


def test_the_configuration_page_has_every_key_and_a_sound_example(tmp_path):
    text = (ROOT / "docs/configuration.md").read_text()
    records = [kind for kind in vars(model).values() if isinstance(kind, msgspec.StructMeta)]
    records = [kind for kind in records if kind.__module__ == model.__name__ and kind is not model.Project]
    assert [key for kind in records for key in kind.__struct_fields__ if f"`{key}`" not in text] == []
    (tmp_path / "config.yaml").write_text(blocks("docs/configuration.md", "yaml")[0])
    assert load_project(tmp_path / "config.yaml", "by-message").settings.pins["0.9"].path == "html"


def words_in_code(text):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`[^`\n]+`", text))))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_on_its_commands_page(command):
    options = importlib.import_module(f"scraper.cli.{command}").command.params
    flags = {flag for option in options if isinstance(option, click.Option) for flag in option.opts}
    pages = {"commands", OWN_PAGES.get(command, "commands")}
    text = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages)
    assert flags - words_in_code(text) == set()


def test_every_field_and_function_is_in_the_manual():
    names = {name for name in scraper.__all__ if name[0].islower()}

    def note_fields(node):
        names.update(node.get("properties", ()), filter(None, node.get("enum", ())))
        return node

    for schema in (ROOT / "scraper/schemas").iterdir():
        json.loads(schema.read_text(), object_hook=note_fields)
    assert set(map(str, names)) - words_in_code("".join(page.read_text() for page in PAGES)) == set()


@pytest.mark.parametrize("page", ["architecture", "contributing", "accuracy"])
def test_paths_in_the_code_exist(page):
    """Each is the end of a real path, and a module needs no `.py`."""
    named = re.findall(r"`(?:pytest )?([a-z.]\w*/[\w/.-]*|\w+\.py)", (ROOT / f"docs/{page}.md").read_text())
    real = [path for top in ("scraper", "tests", "fuzz", ".ci") for path in (ROOT / top).rglob("*")]
    paths = "".join(f"{path}/\n" for path in [*real, *ROOT.iterdir()])
    absent = {name for name in named if not re.search(rf"/{re.escape(name.rstrip('/'))}(?:\.py)?/\n", paths)}
    assert absent <= {"files/", "normalized/", "data/", ".work/cache/"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([^):\s]+)\)", page.read_text())
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
