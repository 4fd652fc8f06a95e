"""What every command shares: its options, its messages and its output."""

import functools
import logging
import os
import sys
from collections.abc import Callable
from typing import Any

import click
import msgspec

from scraper.text import printable, without_credentials

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON document.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes to derive with. Default: one a core."
)


def format_option(*others: str) -> Callable[[Command], Command]:
    """`--format`, which takes text, json and these others. The function gets `style`."""
    styles = click.Choice(["text", "json", *others])
    return click.option(
        "--format", "style", type=styles, default="text", show_default=True, help="How to print the result."
    )


class _Messages(logging.Handler):
    """Writes to whatever standard error is at the time, since a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        label = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(printable(without_credentials(label + self.format(record))), file=sys.stderr)


def show_messages(level: int) -> None:
    logger = logging.getLogger("scraper")
    logger.handlers = [_Messages()]
    logger.propagate = False
    logger.setLevel(level)


def is_quiet() -> bool:
    return not logging.getLogger("scraper").isEnabledFor(logging.WARNING)


def common_options(command: Command) -> Command:
    """Adds the options of every command. The function gets `config`, `project` and `output`."""

    @click.option("--config", metavar="FILE", help="Default: ./config.yaml, else the shipped one.")
    @click.option("--project", metavar="NAME", help="Default: the configuration's `default`.")
    @click.option("--output", metavar="DIR", help="Default: the configuration's `output`.")
    @click.option("-q", "--quiet", is_flag=True, help="Say nothing unless something failed.")
    @click.option("-v", "--verbose", is_flag=True, help="Show every step and request.")
    @functools.wraps(command)
    def with_options(*, quiet: bool, verbose: bool, **options: Any) -> Any:
        show_messages(logging.ERROR if quiet else logging.DEBUG if verbose else logging.INFO)
        return command(**options)

    return with_options


def say(text: str) -> None:
    """A line of a summary, on standard output. `-q` silences it."""
    if not is_quiet():
        click.echo(printable(text))


def print_json(document: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(document)) + b"\n")
    sys.stdout.buffer.flush()


def print_rendered(result: object, render: Callable[..., str], style: str, full: bool) -> None:
    """As JSON, or as `render` puts it."""
    if style == "json":
        print_json(result)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        click.echo(render(result, style, full=full, colour=colour).encode(), nl=False)
