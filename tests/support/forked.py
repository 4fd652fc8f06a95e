"""The command line in a process forked from one that has the product loaded.

Most of a small run is Python's start and its imports, and the tests make hundreds of runs.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import scraper.cli

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, "tests.support.preloaded"])


def run_forked(arguments, cwd):
    """Run the command line, and return what `subprocess.run` would."""
    words = list(map(str, arguments))
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        child = PROCESSES.Process(target=_run, args=(words, outputs, dict(os.environ), cwd))
        child.start()
        child.join(900)
        child.kill()
        child.join()
        return subprocess.CompletedProcess(words, child.exitcode, *(path.read_bytes() for path in outputs))


def write_to(outputs):
    """Sends this process's standard output and error to the two files."""
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)


def _run(arguments, outputs, environment, cwd):
    os.chdir(cwd or ".")
    write_to(outputs)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    scraper.cli.main()
