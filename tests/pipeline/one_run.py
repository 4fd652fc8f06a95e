"""The command line in a process of its own, on a given day, and killed at a given step."""

import os
import signal
import sys
import time

import scraper.cli
from tests.support.forked import write_to

STEPS = {"os.rename", "os.remove", "os.symlink", "os.link", "os.rmdir", "subprocess.Popen"}


def run_command(arguments, outputs, day, fatal_step):
    write_to(outputs)
    clock, steps = time.time_ns, iter(range(1, 10**9))
    time.time_ns = lambda: clock() + day * 86_400 * 10**9
    time.time = lambda: time.time_ns() / 1e9

    def count(event, details):
        is_step = event in STEPS or (event == "open" and details[2] & os.O_CREAT)
        if is_step and next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    sys.argv[1:] = arguments
    scraper.cli.main()
