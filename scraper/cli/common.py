"""Defines the options that the commands share, and prints their messages and results."""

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
release_option = click.option(
    "--release", metavar="NAME", default="latest", show_default=True, help="The fetched release to look in."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes to derive with. Default: one a core."
)


def format_option(*others: str) -> Callable[[Command], Command]:
    """Return a `--format` option that accepts text, json and `others`, and passes its value as `style`."""
    styles = click.Choice(["text", "json", *others])
    return click.option(
        "--format", "style", type=styles, default="text", show_default=True, help="How to print the result."
    )


class _Messages(logging.Handler):
    """A log handler that looks up standard error for each message, since a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        label = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(printable(without_credentials(label + self.format(record))), file=sys.stderr)


def show_messages(level: int) -> None:
    """Print the product's log messages of this level and above to standard error."""
    logger = logging.getLogger("scraper")
    logger.handlers = [_Messages()]
    logger.propagate = False
    logger.setLevel(level)


def is_quiet() -> bool:
    return not logging.getLogger("scraper").isEnabledFor(logging.WARNING)


def common_options(command: Command) -> Command:
    """Add the options that every command has, and pass `config`, `project` and `output` on to the command."""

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
    """Print a line of a summary to standard output, unless `--quiet` was given."""
    if not is_quiet():
        click.echo(printable(text))


def print_json(document: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(document)) + b"\n")
    sys.stdout.buffer.flush()


def print_rendered(result: object, render: Callable[..., str], style: str, full: bool) -> None:
    """Print a result as JSON if `style` is `json`, and otherwise as the text that `render` makes of it."""
    if style == "json":
        print_json(result)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        click.echo(render(result, style, full=full, colour=colour).encode(), nl=False)
