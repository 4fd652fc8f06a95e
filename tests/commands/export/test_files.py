"""`export files`: what it touches, what it reports, and a consumer that knows only those reports."""

import json
import os
import random
import shutil
import subprocess

import pytest

import scraper
from tests.commands.export.folders import contents
from tests.commands.export.killing import export_killed_at
from tests.support.origin import Client
from tests.support.tools import command_line, run

CHOSEN = ["*__incl.map", "class*.html"]


def export(output, release, into, **options):
    return scraper.export("files", release, into=into, project="demo", output=output, jobs=1, **options)


def stamps(folder):
    return {path: (folder / path).stat().st_mtime_ns for path in contents(folder)}


def test_it_touches_and_reports_only_what_differs(output, tmp_path):
    into = tmp_path / "pages"
    assert export(output, "23.08", into, only=CHOSEN).paths.added == sorted(contents(into))
    was, before = contents(into), stamps(into)
    paths = export(output, "23.11", into, only=CHOSEN).paths
    now, files = contents(into), output / "demo/23.11/files"
    assert now == {file.name: file.read_bytes() for glob in CHOSEN for file in files.glob(glob)}
    assert paths.added == sorted(now.keys() - was.keys()) != []
    assert paths.changed == sorted(path for path in was if now.get(path, was[path]) != was[path])
    untouched = {path for path, stamp in stamps(into).items() if before.get(path) == stamp}
    assert untouched == now.keys() - {*paths.added, *paths.changed} != set()
    assert export(output, "23.08", into, only=CHOSEN).paths.removed == paths.added


def test_normalized_files_are_chosen_by_either_name(output, tmp_path):
    result = export(output, "23.11", tmp_path / "all", normalized=True)
    assert contents(tmp_path / "all") == contents(output / "demo/23.11/normalized")
    assert result.files == len(result.paths.added)
    for glob in ("Chain_8hpp__incl.svg", "Chain_8hpp__incl.dot"):
        assert (
            "Chain_8hpp__incl.dot"
            in export(output, "23.11", tmp_path / glob, only=glob, normalized=True).paths.added
        )


def test_the_command_prints_only_the_paths(output, tmp_path):
    command = ["export", "files", "--only", "index.html", "--into", tmp_path / "pages", "-q"]
    printed = [
        run(*command, release, "--project", "demo", "--output", output)
        for release in ("23.08", "23.11", "23.11")
    ]
    assert [(done.stdout, done.stderr) for done in printed] == [
        (b"added index.html\n", b""),
        (b"changed index.html\n", b""),
        (b"", b""),
    ]


@pytest.mark.parametrize("style", ["--json", "-q"])
def test_paths_that_could_not_be_printed_are_reported_again(output, tmp_path, style):
    command = ["export", "files", "--into", tmp_path / "pages", "--project", "demo", "--output", output]
    with open("/dev/full", "wb") as full:
        assert (
            subprocess.run(command_line(*command, style), stdout=full, stderr=subprocess.DEVNULL).returncode
            == 6
        )
    assert json.loads(run(*command, "--json").stdout)["paths"]["added"] == sorted(
        contents(tmp_path / "pages")
    )


def test_a_change_that_was_undone_is_reported_if_its_consumer_failed(output, tmp_path):
    into = tmp_path / "pages"
    export(output, "23.08", into)
    seen = []
    with pytest.raises(ZeroDivisionError):
        export(output, "23.11", into, consume=lambda result: (seen.append(result.paths), 1 / 0))
    again = export(output, "23.08", into).paths
    assert (again.added, again.changed, again.removed) == (
        [],
        sorted(seen[0].changed + seen[0].removed),
        seen[0].added,
    )


def test_a_deleted_file_comes_back_and_an_edited_one_stops_it(output, tmp_path):
    into = tmp_path / "pages"
    export(output, "23.11", into)
    (into / "index.html").unlink()
    assert export(output, "23.11", into).paths.changed == ["index.html"]
    status = (into / "files.html").stat()
    (into / "files.html").write_bytes(bytes(status.st_size))
    os.utime(into / "files.html", ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(scraper.UsageError, match=r"edited since: files\.html"):
        export(output, "23.11", into)


def test_a_damaged_release_changes_nothing_that_it_cannot_prove(output, tmp_path):
    into = tmp_path / "pages"
    export(output, "23.08", into, only="index.html")
    before = contents(into)
    (output / "demo/23.11/files/index.html").write_text("damaged")
    with pytest.raises(scraper.UsageError, match="verify --repair"):
        export(output, "23.11", into, only="index.html")
    assert (into / "index.html").read_bytes() == before["index.html"]
    assert export(output, "24.02", into, only="index.html").paths.changed == ["index.html"]


def test_a_partial_release_removes_only_what_it_knows_to_be_gone(output, tmp_path):
    into, partial = tmp_path / "pages", tmp_path / "partial"
    export(output, "23.11", into)
    before = contents(into)
    scraper.fetch("23.08", only="*.map", project="demo", output=partial)
    result = export(partial, "23.08", into)
    gone = [
        path for path in before if path.endswith(".map") and not (output / "demo/23.08/files" / path).exists()
    ]
    assert result.paths.removed == sorted(gone) != []
    others = [path for path in before if not path.endswith(".map")]
    assert [problem.path for problem in result.left_out] == sorted(others)
    assert all((into / path).read_bytes() == before[path] for path in others)


def test_bad_choices_lose_nothing(output, tmp_path):
    export(output, "23.11", tmp_path / "pages")
    before = contents(tmp_path / "pages")
    with pytest.raises(scraper.UsageError, match=r"no file that matches \*\.mpa"):
        export(output, "23.11", tmp_path / "pages", only="*.mpa")
    assert contents(tmp_path / "pages") == before
    with pytest.raises(scraper.UsageError, match="--only goes with `export files`"):
        scraper.export("tags", into=tmp_path / "a.tag", only="*")


def test_links_modes_and_a_file_that_becomes_a_folder(tmp_path):
    site, into = tmp_path / "site", tmp_path / "into"
    site.mkdir()
    (site / "run").write_text("#!/bin/sh")
    (site / "run").chmod(0o755)
    (site / "near").symlink_to("run")
    (site / "far").symlink_to("../secret")
    result = scraper.export("files", site, into=into, jobs=1)
    assert (result.paths.added, [problem.path for problem in result.left_out]) == (["near", "run"], ["far"])
    assert os.access(into / "run", os.X_OK) and os.readlink(into / "near") == "run"
    (site / "run").unlink()
    (site / "run").mkdir()
    (site / "run/inner").write_text("text")
    paths = scraper.export("files", site, into=into, jobs=1).paths
    assert (paths.added, paths.changed, paths.removed) == (["run/inner"], [], ["run"])


@pytest.mark.parametrize("normalized", [False, True])
def test_a_consumer_of_the_reports_misses_nothing_through_kills(corpus, tmp_path, normalized):
    rule = {"message": "Update Doxygen documentation for {release}", "path": "latest"}
    user = Client(tmp_path / "user", {"git": str(corpus("libfranka"))}, releases=rule)
    releases = [row.release for row in user.call(all_releases=True).releases]
    options = {"into": tmp_path / "pages", "config": user.config} | (
        {"normalized": True} if normalized else {}
    )
    consumed, chance = {}, random.Random(26)

    def consume(result):
        for path in result.paths.removed:
            consumed.pop(path, None)
        for path in result.paths.added + result.paths.changed:
            consumed[path] = (tmp_path / "pages" / path).read_bytes()

    kills = 0
    for release in [*releases, *chance.sample(releases, 3)]:
        for function, most in (("Path.replace", 40), ("Path.unlink", 3)):
            other = chance.choice([release, *releases])
            done = export_killed_at(
                function, chance.randint(1, most), "files", other, may_finish=True, **options
            )
            kills += done is None
            if done:
                consume(done)
        scraper.export("files", release, consume=consume, jobs=1, **options)
        shutil.rmtree(tmp_path / "fresh", ignore_errors=True)
        scraper.export("files", release, jobs=1, **options | {"into": tmp_path / "fresh"})
        assert consumed == contents(tmp_path / "fresh") == contents(tmp_path / "pages")
    assert kills >= 10


def test_a_closed_pipe_is_no_fault_and_reports_nothing(output, tmp_path):
    command = ("export", "files", "--project", "demo", "--output", output, "--into", tmp_path / "pages")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command_line(*command), stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
    assert run(*command).stdout.startswith(b"added ")
