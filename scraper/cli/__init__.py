"""The command line parses arguments, calls the functions in `commands/` and prints their results.

Start at `main` below. Each command is a module here with a function `command`, which returns the exit code.
"""

import gc
import importlib
import logging
import os
import signal
import sys
from contextlib import suppress
from itertools import pairwise
from types import FrameType
from typing import NoReturn

import click

from scraper.cli import exits
from scraper.cli.common import print_json, show_messages
from scraper.cli.exits import Failure
from scraper.errors import ScraperError, describe_fault
from scraper.text import printable, without_credentials
from scraper.url_secrets import hide_in_command_line, logins_set_aside
from scraper.version import VERSION

COMMANDS = (
    "fetch",
    "releases",
    "recover",
    "normalize",
    "diff",
    "outdated",
    "includes",
    "history",
    "show",
    "search",
    "export",
    "mcp",
    "verify",
    "init",
)
log = logging.getLogger(__name__)


class _Interrupted(BaseException):
    """The signal `number`, which is SIGINT or SIGTERM, has asked the program to stop."""

    def __init__(self, number: int) -> None:
        self.number = number


class _Commands(click.Group):
    """A group that imports only the command that is run, so that a run with nothing to do ends quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"scraper.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="gitiles-scraper")
def _program() -> None:
    """Download files from Gitiles, check them against git's hashes, and compare Doxygen sites."""


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    raise _Interrupted(number)


def _fail(message: str, code: int) -> int:
    """Report a failure, also as a JSON document if the arguments ask for JSON, and return its exit code."""
    with suppress(OSError):
        log.error("%s", message)
    words = sys.argv[1:]
    if "--json" in words or "--format=json" in words or ("--format", "json") in pairwise(words):
        try:
            print_json(Failure(format=1, error=printable(without_credentials(message)), exit_code=code))
        except OSError as error:
            with suppress(OSError):
                log.error("the result could not be printed: %s", describe_fault(error))
    return code


def _run() -> int:
    """Run the command that the arguments name, and turn any error into a message and an exit code."""
    try:
        with logins_set_aside():
            return int(_program.main(hide_in_command_line(sys.argv[1:]), standalone_mode=False) or exits.DONE)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return exits.USAGE
    except click.ClickException as error:
        return _fail(f"{error.format_message()} See --help.", exits.USAGE)
    except ScraperError as error:
        return _fail(str(error), exits.BY_CAUSE[error.cause])
    except OSError as error:
        return _fail(describe_fault(error), exits.LOCAL_FAULT)
    except SystemExit:
        # Click exits with 1 when the reader of a pipe has gone, but our code 1 means "differences found".
        return exits.SIGNALLED + signal.SIGPIPE
    except Exception as error:
        log.debug("where it happened:", exc_info=True)
        return _fail(f"internal error: {error!r}; -v shows where", exits.LOCAL_FAULT)


def _drop_unwritable_output() -> None:
    """Flush standard output and standard error, and discard whatever can't be written to them.

    Otherwise Python would try again as it exits, print a traceback and change the exit code.
    """
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main() -> NoReturn:
    """Run the command line, and end the process with the command's exit code."""
    # A command makes many objects and almost no reference cycles, so frequent garbage collection wastes time.
    gc.set_threshold(100_000)
    show_messages(logging.INFO)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        code = _run()
    except _Interrupted as interruption:
        code = _fail("interrupted", exits.SIGNALLED + interruption.number)
        # A normal exit would wait for threads that are still reading from a slow server.
        os._exit(code)
    _drop_unwritable_output()
    gc.freeze()  # This skips the slow garbage collection that Python runs on exit.
    sys.exit(code)
