"""An export in a process of its own, which is killed at a chosen step."""

import pickle
import signal
import subprocess
import sys

_SCRIPT = """import itertools, os, pickle, signal, sys, scraper
from pathlib import Path
from scraper.commands.export.database.tables import Tables
calls, real = itertools.count(1), {function}
def call(*arguments, **options):
    if next(calls) == {number}:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, **options)
{function} = call
sys.stdout.buffer.write(pickle.dumps(scraper.export(*{arguments!r}, **{options!r}, jobs=1)))"""


def export_killed_at(function, number, *arguments, may_finish=False, **options):
    """Kill the export just before that call of a method of `Path` or `Tables`, or return its result."""
    arguments, options = list(map(str, arguments)), {name: str(value) for name, value in options.items()}
    script = _SCRIPT.format(function=function, number=number, arguments=arguments, options=options)
    done = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE)
    assert done.returncode == -signal.SIGKILL or (may_finish and done.returncode == 0)
    return None if done.returncode else pickle.loads(done.stdout)
