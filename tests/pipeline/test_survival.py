"""Chaos and kills. These run a quick share; `make survival` sets the full counts."""

import hashlib
import os
import random
import shutil
import subprocess
import threading
import time
from collections import Counter
from contextlib import contextmanager

import pytest
from filelock import FileLock

import scraper
from tests.support.chaos import FAULTS, Chaos
from tests.support.gitiles import StandIn
from tests.support.origin import Client, Origin, in_git, on_disk, text_files
from tests.support.tools import command_line, git, program
from tests.support.web import Place, StaticHost, WebClient, doxygen_like

pytestmark = pytest.mark.slow

CHAOS_RUNS = int(os.environ.get("CHAOS_RUNS", "30"))
KILLS = int(os.environ.get("KILLS", "6"))


def chaos_runs(tmp_path, rate, runs):
    """How each run ended, once it is checked to be the exact release or a failure that left the old one."""
    origin = Origin(tmp_path / "origin.git")
    old = origin.publish("1.0", text_files(80))
    # Editions that call for single files, a diff and an archive; the branch moves on to one more change.
    editions = []
    for changed in (3, 7, 50):
        files = text_files(80, changed, "new")
        editions.append(
            [origin.publish("1.0", files), origin.publish("1.0", files | {"late.txt": b"late\n"})]
        )

    def move_to(commit):
        git(origin.path, "update-ref", "refs/heads/gh-pages", commit)

    endings, faults = Counter(), Counter()
    with StandIn(origin.path) as server:
        user = Client(tmp_path / "user", server.url, http={"timeout": 0.5})
        move_to(old)
        Client(tmp_path / "first", server.url).get("1.0")
        for seed in range(runs):
            first, second = editions[seed % 3]
            move_to(first)
            shutil.rmtree(user.folder, ignore_errors=True)
            if seed % 4:
                shutil.copytree(tmp_path / "first/output/docs", user.folder, symlinks=True)
            before = on_disk(user.folder / "1.0")
            server.meddle = chaos = Chaos(seed, rate, 0.6, lambda second=second: move_to(second))
            try:
                scraper.fetch("1.0", config=user.config)
            except (scraper.SourceError, scraper.IncompleteError):
                assert on_disk(user.folder / "1.0") == before, seed
                endings["failed"] += 1
            else:
                commit = user.manifest("1.0")["commit"]
                assert commit in (first, second), seed
                assert user.files("1.0") == in_git(origin.path, f"{commit}:1.0"), seed
                assert user.passes_sha256sum("1.0"), seed
                endings["exact"] += 1
            faults.update(chaos.faults)
    print(f"\nfaults in {rate:.0%} of replies: {dict(endings)}; {dict(faults)}")
    return endings, faults


def test_a_fifth_of_replies_are_faulty(tmp_path):
    endings, _ = chaos_runs(tmp_path, 0.2, CHAOS_RUNS)
    assert endings["exact"] >= 0.99 * CHAOS_RUNS


def test_most_replies_are_faulty(tmp_path):
    endings, faults = chaos_runs(tmp_path, 0.7, max(20, CHAOS_RUNS // 5))
    assert endings["failed"] and endings["exact"]
    assert faults.keys() == set(FAULTS)


def pages(edition):
    page = b'<html><head><meta name="generator" content="Doxygen 1.9.4"/></head><body>%d %b</body></html>\n'
    return {f"page{number}.html": page % (number, edition * (number % 2)) for number in range(400)}


class Reader(threading.Thread):
    """Checks the release over and over from within its folder, as `cd` and `sha256sum -c` would."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.seen, self.stop = folder, Counter(), threading.Event()

    def run(self):
        while not self.stop.is_set():
            try:
                self.seen[self.look()] += 1
            except OSError as error:
                self.seen[repr(error)] += 1

    def look(self):
        inside = os.open(self.folder, os.O_RDONLY)

        def read(path):
            with open(os.open(path, os.O_RDONLY, dir_fd=inside), "rb") as file:
                return file.read()

        try:
            sums = read("SHA256SUMS")
            is_whole = all(
                hashlib.sha256(read(line[66:])).hexdigest() == line[:64]
                for line in sums.decode().splitlines()
            )
            return sums + read("manifest.json") if is_whole else "mixed"
        finally:
            os.close(inside)


def wait_for_lock(folder):
    """The workers share the lock, so getting it shows that none is left."""
    with FileLock(folder / ".lock", timeout=20):
        pass


@contextmanager
def two_editions(folder, source):
    """Yield a user of this kind of source, and a function that makes edition 0 or 1 the published one."""
    if source in ("gitiles", "git"):
        origin = Origin(folder / "origin.git")
        commits = [origin.publish("1.0", pages(edition)) for edition in (b"old", b"new")]
        with StandIn(origin.path) as server:
            user = Client(folder / "user", server.url if source == "gitiles" else {"git": server.git_url})
            yield (
                user,
                lambda edition: git(origin.path, "update-ref", "refs/heads/gh-pages", commits[edition]),
            )
        return
    with StaticHost(folder / "www") as host:
        place = Place(source, host)
        for edition in range(2):
            place.publish(f"edition{edition}", doxygen_like("1.0", 300, str(edition)))

        def publish(edition):
            (host.root / "1.0").unlink(missing_ok=True)
            (host.root / "1.0").symlink_to(f"edition{edition}")

        yield WebClient(folder / "user", place.source), publish


@pytest.mark.parametrize("source", ["gitiles", "git", "site", "archive", "folder"])
def test_kills_at_random_moments(tmp_path, source):
    chance = random.Random(1)
    with two_editions(tmp_path, source) as (user, publish):
        release, stage = user.folder / "1.0", user.folder / ".work/stage/1.0"
        command = command_line("fetch", "--release", "1.0", "--jobs", "2", "-q", "--config", user.config)
        clean, records = [], set()
        for edition in range(2):
            publish(edition)
            shutil.rmtree(user.folder, ignore_errors=True)
            started = time.monotonic()
            user.get("1.0")
            duration = time.monotonic() - started
            clean.append(on_disk(release))
            records.add(Reader(release).look())
        reader = Reader(release)
        reader.start()
        moments, turn = Counter(), 0
        try:
            while moments.total() < KILLS:
                edition = turn % 2
                publish(edition)
                with subprocess.Popen(command) as run:
                    # Publishing is brief, so every other kill waits for the manifest before its random delay.
                    while (
                        (is_aimed := turn % 4 > 1)
                        and run.poll() is None
                        and not (stage / "manifest.json").exists()
                    ):
                        time.sleep(0.0005)
                    time.sleep(
                        chance.random() ** 2 * (0.05 if is_aimed else 0)
                        + chance.random() * duration * (not is_aimed)
                    )
                    run.kill()
                wait_for_lock(user.folder)
                assert on_disk(release) in clean
                if run.returncode:
                    moments["after the swap" if on_disk(release) == clean[edition] else "before it"] += 1
                assert scraper.fetch("1.0", config=user.config).releases[0].status != "failed"
                assert on_disk(release) == clean[edition]
                turn += 1
        finally:
            reader.stop.set()
            reader.join()
    print(f"\n{source}: killed {dict(moments)}; the reader looked {reader.seen.total()} times")
    assert reader.seen and reader.seen.keys() <= records
    assert subprocess.run([program("pgrep"), "-f", str(user.config)], capture_output=True).stdout == b""
