"""The `diff` command."""

import os
import sys

import click

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "markdown", "html"]),
    default="text",
    show_default=True,
    help="How to print the result.",
)
@json_option
@click.option("--full", is_flag=True, help="In text and Markdown, show every change and every text diff.")
@click.option(
    "--fail-on",
    type=click.Choice(["change", "breaking"]),
    default="change",
    show_default=True,
    help="What makes the exit code 1.",
)
@click.option("--base", metavar="DIR", help="Holds the files that a raw diff applies to.")
@jobs_option
@common_options
def command(
    old: str,
    new: str | None,
    style: str,
    as_json: bool,
    full: bool,
    fail_on: str,
    base: str | None,
    jobs: int | None,
    config: str | None,
    project: str | None,
    output: str | None,
) -> int:
    """Say what really changed between OLD and NEW.

    They are two fetched releases, two folders or two files. Without NEW, OLD is a raw diff, or - to read one.
    """
    from scraper.commands.diff import diff
    from scraper.render.report import render

    report = diff(old, new, base=base, jobs=jobs, config=config, project=project, output=output)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    click.echo(render(report, "json" if as_json else style, full=full, colour=colour).encode(), nl=False)
    if report.summary.breaking if fail_on == "breaking" else report.changes:
        return exits.DIFFERENT
    return exits.INCOMPLETE if report.unknown and fail_on == "change" else exits.DONE
