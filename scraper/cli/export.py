"""Defines the options and the output of the `export` command."""

from typing import Any, get_args

import click

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option, print_json, say
from scraper.commands.export.records import ExportKind
from scraper.text import counted

_SOURCES_NOTE = "These are Doxygen's listings: it may have dropped comments and expanded tabs."


@click.command("export")
@click.argument("kind", type=click.Choice(get_args(ExportKind)))
@click.argument("site", required=False)
@click.option("--into", metavar="PATH", required=True, help="The folder to fill, or the file to write.")
@json_option
@jobs_option
@common_options
def command(kind: ExportKind, site: str | None, as_json: bool, **options: Any) -> int:
    """Write SITE in a form that other tools read.

    SITE is a fetched release, by default the latest, or a folder of Doxygen's output.
    An export replaces only what an export wrote.

    \b
    sqlite    A database with full-text search, by default of every release.
    markdown  A file for each class, namespace, file, group and page, and llms.txt.
    tags      A Doxygen tag file, for links from other documentation.
    sources   Each source listing as a file at its path.
    """
    from scraper.commands.export.api import export

    result = export(kind, site, **options)
    if as_json:
        print_json(result)
    else:
        counts = [counted(result.files, "file")]
        counts += [f"{len(result.added):,} added"] * (kind == "sqlite")
        counts += [f"{result.removed:,} removed"] * bool(result.removed)
        counts += [f"{len(result.left_out):,} left out"] * bool(result.left_out)
        say(f"{result.into}: {', '.join(result.sites)} as {kind} ({', '.join(counts)})")
        if kind == "sources":
            say(_SOURCES_NOTE)
    return exits.INCOMPLETE if result.left_out else exits.DONE
