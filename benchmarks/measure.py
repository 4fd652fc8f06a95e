"""Timing whole commands, turn and turn about."""

import os
import statistics
import subprocess
import sys
import tempfile
from typing import NamedTuple

# A child starts with its parent's peak memory, so a small process stands between.
_TIMER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - started, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=file)
"""


class Sample(NamedTuple):
    seconds: float
    megabytes: float = 0
    output: bytes = b""


def timed(command, codes=(0,), keep_output=True, is_quiet=False):
    """`megabytes` is the peak resident memory of the largest process."""
    os.sync()  # No command pays for writing what the one before left in memory.
    with tempfile.NamedTemporaryFile("r") as figures:
        output = subprocess.PIPE if keep_output else subprocess.DEVNULL
        done = subprocess.run(
            [sys.executable, "-S", "-c", _TIMER, figures.name, *map(str, command)],
            stdout=output,
            stderr=subprocess.DEVNULL if is_quiet else None,
        )
        seconds, peak, code = figures.read().split()
    if int(code) not in codes:
        raise SystemExit(f"{command} ended with {code}")
    return Sample(float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024), done.stdout)


def interleaved(rounds, *contestants):
    """Each contestant's median time, with its largest memory and last output."""
    by_round = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [
        Sample(
            statistics.median(s.seconds for s in samples),
            max(s.megabytes for s in samples),
            samples[-1].output,
        )
        for samples in zip(*by_round, strict=True)
    ]
