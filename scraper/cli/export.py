"""Defines the options and the output of the `export` command."""

import logging
from typing import Any, get_args

import click
from msgspec.structs import asdict

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option, print_json, say
from scraper.commands.export.records import ExportKind, ExportResult
from scraper.errors import LocalError
from scraper.formats.terminal import spelt_out
from scraper.text import counted

log = logging.getLogger(__name__)
_SOURCES_NOTE = "These are Doxygen's listings: it may have dropped comments and expanded tabs."


@click.command("export")
@click.argument("kind", type=click.Choice(get_args(ExportKind)))
@click.argument("site", required=False)
@click.option("--into", metavar="PATH", required=True, help="The folder to fill, or the file to write.")
@click.option("--only", metavar="GLOB", multiple=True, help="For files: take just those that match.")
@click.option("--normalized", is_flag=True, help="For files: take the copies without noise.")
@click.option("--public-only", is_flag=True, help="For markdown: leave out all but the public API.")
@json_option
@jobs_option
@common_options
def command(kind: ExportKind, site: str | None, as_json: bool, **options: Any) -> int:
    """Write SITE in a form that other tools read.

    SITE is a fetched release, by default the latest, or a folder of Doxygen's output.
    An export replaces only what an export wrote.

    \b
    files     The files themselves. Prints the paths added, changed and removed.
    site      Linked pages on every release, for any static server.
    sqlite    A database with full-text search, by default of every release.
    markdown  A file for each class, namespace, file, group and page, and llms.txt.
    tags      A Doxygen tag file, for links from other documentation.
    sources   Each source listing as a file at its path.
    """
    from scraper.commands.export.api import export

    def print_result(result: ExportResult) -> None:
        if as_json:
            print_json(result)
        elif result.paths:
            lists = asdict(result.paths).items()
            lines = (f"{what} {spelt_out(path)}\n" for what, paths in lists for path in paths)
            click.echo("".join(lines).encode(), nl=False)
            log.info("%s", _summary(result))
        else:
            say(_summary(result))
            if kind == "sources":
                say(_SOURCES_NOTE)

    if kind == "files":  # The paths count as reported only once they are printed.
        try:
            result = export(kind, site, consume=print_result, **options)
        except LocalError as error:
            raise error.__cause__ if isinstance(error.__cause__, BrokenPipeError) else error from None
    else:
        print_result(result := export(kind, site, **options))
    return exits.INCOMPLETE if result.left_out else exits.DONE


def _summary(result: ExportResult) -> str:
    counts = [counted(result.files, "file")]
    if result.paths:
        counts += (f"{len(paths):,} {what}" for what, paths in asdict(result.paths).items() if paths)
    else:
        counts += [f"{len(result.added):,} added"] * (result.kind == "sqlite")
        counts += [f"{result.removed:,} removed"] * bool(result.removed)
    counts += [f"{len(result.left_out):,} left out"] * bool(result.left_out)
    return f"{result.into}: {', '.join(result.sites)} as {result.kind} ({', '.join(counts)})"
