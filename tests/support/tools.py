"""Real git, the real command line and the reference data, as the tests reach them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.forked import run_forked

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Docs Bot",
    "GIT_AUTHOR_EMAIL": "docs-bot@example.com",
    "GIT_COMMITTER_NAME": "Docs Bot",
    "GIT_COMMITTER_EMAIL": "docs-bot@example.com",
}


def git(repository, *arguments, stdin=None, env=None):
    """What git prints, as bytes."""
    command = ["git", "-C", str(repository), *map(str, arguments)]
    environment = os.environ | GIT_ENVIRONMENT | (env or {})
    return subprocess.run(command, input=stdin, env=environment, capture_output=True, check=True).stdout


def command_line(*arguments):
    return [sys.executable, "-m", "scraper", *map(str, arguments)]


def run(*arguments, cwd=None, stdin=b"", env=None):
    """Run the product as a user does. Output is bytes.

    With `stdin` or `env` it gets a new interpreter, which may read the variables as it starts.
    """
    if env is None and not stdin:
        return run_forked(arguments, cwd)
    environment = os.environ | (env or {})
    return subprocess.run(
        command_line(*arguments), cwd=cwd, input=stdin, env=environment, capture_output=True, timeout=900
    )


def shared(path):
    """A path in the reference data; skips the test where that is absent."""
    if not (SHARED / path).exists():
        pytest.skip(f"needs ../shared/{path}")
    return SHARED / path


def program(name):
    """The path of a program; skips the test where that is absent."""
    return shutil.which(name) or pytest.skip(f"needs the program {name}")
