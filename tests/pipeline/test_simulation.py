"""Simulates a daily fetch from two sources, for a few days. `make survival` sets the full count."""

import os
import random
import shutil
import traceback

import pytest

from tests.pipeline import one_run
from tests.pipeline.oracle import Oracle
from tests.pipeline.upstream import Upstream
from tests.pipeline.world import World
from tests.support.forked import PROCESSES
from tests.support.origin import Client

pytestmark = pytest.mark.slow

DAYS = int(os.environ.get("DAYS", "40"))
SEED = int(os.environ.get("DAYS_SEED", "1"))
KEEP = 3


def test_daily_runs(tmp_path):
    chance = random.Random(SEED)
    outputs = [tmp_path / "stdout", tmp_path / "stderr"]
    with Upstream(tmp_path) as upstream, (tmp_path / "days.log").open("w") as log:
        world = World(tmp_path, upstream, chance)
        user = Client(tmp_path / "user", *upstream.sources, keep=KEEP, http={"attempts": 2})
        oracle = Oracle(world, user.folder, KEEP)
        asked, fatal_step, failures = ["--release", "1.0"], None, []
        for day in range(DAYS):
            arguments = ["fetch", *asked, "--changes", "-q", "--jobs", "1", "--config", str(user.config)]
            process = PROCESSES.Process(
                target=one_run.run_command, args=(arguments, outputs, day, fatal_step)
            )
            process.start()
            process.join()
            printed, said = (path.read_text() for path in outputs)
            sources = [(follower.shown, follower.trouble) for follower in world.followers]
            print(
                day, asked, process.exitcode, sources, world.timeline[-1], printed, said, file=log, flush=True
            )
            try:
                oracle.check(asked, process.exitcode, printed, said)
            except AssertionError:
                failures.append(day)
                print(f"day {day}:", traceback.format_exc(), flush=True)

            known = len(world.timeline)
            world.pass_a_day()
            for follower in world.followers:
                follower.server.seen.clear()
            asked = ["--all"] if chance.random() < 0.15 else ["--release", "latest"]
            is_killed = chance.random() < (0.3 if len(world.timeline) > known else 0.03)
            fatal_step = chance.randint(1, 60) if is_killed else None
            # Only early on, or it would hide any growth.
            if chance.random() < 0.05 and day < DAYS / 4:
                shutil.rmtree(user.folder / ".work", ignore_errors=True)
                oracle.settled = None
    print(f"\n{DAYS} days: {dict(oracle.counts)}\nupstream: {dict(world.events)}")
    assert failures == [], f"see {log.name}"
    assert all(oracle.counts[kind] for kind in ("killed", "clear", "quiet", "published", "notices"))
