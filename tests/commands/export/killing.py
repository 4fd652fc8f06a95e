"""An export in a process of its own, which is killed at a chosen step."""

import signal
import subprocess
import sys

_SCRIPT = """import itertools, os, signal, scraper
from pathlib import Path
from scraper.commands.export.database.tables import Tables
calls, real = itertools.count(1), {function}
def call(*arguments, **options):
    if next(calls) == {number}:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, **options)
{function} = call
scraper.export(*{arguments!r}, **{options!r}, jobs=1)"""


def export_killed_at(function, number, *arguments, **options):
    """Kill the export just before that call of a method of `Path` or `Tables`."""
    arguments, options = list(map(str, arguments)), {name: str(value) for name, value in options.items()}
    script = _SCRIPT.format(function=function, number=number, arguments=arguments, options=options)
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
