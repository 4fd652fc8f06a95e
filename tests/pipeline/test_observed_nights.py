"""Chaos and simulated nights on websites, archives and folders. `make survival` sets the full counts."""

import os
import random
import re
import shutil
from collections import Counter

import pytest

from tests.pipeline import one_run
from tests.pipeline.world import version
from tests.support.chaos import FAULTS, Chaos
from tests.support.forked import PROCESSES
from tests.support.gitiles import Answer
from tests.support.web import Place, StaticHost, WebClient, deploy, doxygen_like

pytestmark = pytest.mark.slow

CHAOS_RUNS = int(os.environ.get("CHAOS_RUNS", "30")) // 3
DAYS = int(os.environ.get("DAYS", "40"))
KEEP = 3


@pytest.mark.parametrize("rate", [0.2, 0.6])
@pytest.mark.parametrize("kind", ["site", "archive"])
def test_faulty_replies_give_one_whole_edition_or_leave_the_old(tmp_path, kind, rate):
    """Only a hash shows a flipped byte, or a file without an end mark that comes short with no error."""
    faults = [fault for fault in FAULTS if kind == "archive" or fault not in ("flip", "short")]
    old, new, newer = (doxygen_like("1.0", 20, edition) for edition in ("old", "new", "newer"))
    endings = Counter()
    with StaticHost(deploy(tmp_path / "www", {"index.html": b""})) as host:
        place = Place(kind, host)
        user = WebClient(tmp_path / "user", place.source, http={"timeout": 0.3})
        for seed in range(CHAOS_RUNS):
            host.meddle = lambda seen, answer: answer()
            shutil.rmtree(user.folder, ignore_errors=True)
            place.publish("1.0", old)
            user.call("1.0")
            place.publish("1.0", new)
            deploys = [newer] * (seed % 3 == 0)

            def deploy_once(deploys=deploys):
                return deploys and place.publish("1.0", deploys.pop())

            host.meddle = Chaos(seed, rate, 0.35, deploy_once, faults)
            status = user.call("1.0").releases[0].status
            assert user.contents("1.0") in ([new, newer] if status == "published" else [old]), seed
            endings[status] += 1
    print(f"\n{kind}, faults in {rate:.0%} of replies: {dict(endings)}")
    assert rate > 0.5 or endings["published"] >= 0.5 * CHAOS_RUNS


@pytest.mark.parametrize("kind", ["site", "archive", "folder"])
def test_daily_runs(tmp_path, kind):
    chance, counts = random.Random(1), Counter()
    outputs, editions, ever = [tmp_path / "stdout", tmp_path / "stderr"], {}, set()
    (tmp_path / "www").mkdir()
    with StaticHost(tmp_path / "www") as host:
        place = Place(kind, host)
        user = WebClient(tmp_path / "user", place.source, keep=KEEP, http={"attempts": 2})
        owed, was_settled, on_disk = set(), False, {}
        for day in range(DAYS):
            event = (
                chance.choices(["new", "corrected", "withdrawn", "none"], [2, 2, 1, 5])[0] if day else "new"
            )
            newest = max(editions, key=version, default=None)
            if event == "withdrawn" and len(editions) > 1:
                shutil.rmtree(host.root / newest)
                del editions[newest]
                owed |= {f"{newest} was withdrawn"} if newest in on_disk else set()
            elif event in ("new", "corrected"):
                release = f"1.{day}" if event == "new" else newest
                editions[release] = doxygen_like(release, 4, f"edition{day}x")
                place.publish(release, editions[release])
                ever.add((release, editions[release]["index.html"]))
            is_down = kind != "folder" and day > 0 and chance.random() < 0.12
            host.meddle = lambda seen, answer, is_down=is_down: Answer(status=503) if is_down else answer()
            host.seen.clear()
            step = chance.randint(1, 30) if day and event != "none" and chance.random() < 0.6 else None
            arguments = [
                "fetch",
                "--release",
                "latest",
                "--changes",
                "-q",
                "--jobs",
                "1",
                "--config",
                str(user.config),
            ]
            process = PROCESSES.Process(target=one_run.run_command, args=(arguments, outputs, day, step))
            process.start()
            process.join()
            printed, said = (path.read_text() for path in outputs)
            code, before = process.exitcode, on_disk
            on_disk = {folder.name: user.contents(folder.name) for folder in user.folder.glob("1.*")}
            assert code in (-9, 4 if is_down else 0), (day, said)
            for release, files in on_disk.items():
                edition = files["page1.html"].split(b"page 1 ")[1].split(b"<")[0].decode()
                assert files == doxygen_like(release, 4, edition) and (release, files["index.html"]) in ever
                owed |= {release} if before and files != before.get(release) else set()
            owed = {words for words in owed if not re.search(rf"{words}\b", printed + said)}
            if code == 0:
                newest = max(editions, key=version)
                assert (os.readlink(user.folder / "latest"), on_disk[newest]) == (newest, editions[newest]), (
                    day
                )
                assert owed == set() and len(on_disk) <= 2 * KEEP, day
            if code == 0 and was_settled and event == "none":
                assert (printed, said) == ("", "") and len(host.seen) <= 5, day
                counts["quiet"] += 1
            was_settled = code == 0
            counts[code] += 1
    print(f"\n{kind}, {DAYS} days: {dict(counts)}")
    assert counts["quiet"] and counts[-9] and len(list(user.folder.rglob("*"))) < 600
