"""Defines the options and the output of the `releases` command."""

import logging
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, json_option, print_json
from scraper.commands.releases import ReleasesResult, list_releases
from scraper.text import printable

log = logging.getLogger(__name__)


@click.command("releases")
@json_option
@common_options
def command(as_json: bool, **options: Any) -> int:
    """List the releases that the configured repositories have, and those that are on disk."""
    result = list_releases(**options)
    are_all_down = all(source.error for source in result.sources)
    for source in result.sources:
        if source.error:
            log.log(logging.ERROR if are_all_down else logging.WARNING, "%s: %s", source.source, source.error)
    if as_json:
        print_json(result)
    elif result.releases:
        _print_tables(result)
    elif not are_all_down:
        log.warning("no release was found; check `sources`, `branch` and `releases` in the configuration")
    if are_all_down:
        return max(exits.BY_CAUSE[source.cause or "source"] for source in result.sources)
    return exits.DONE


def _print_tables(result: ReleasesResult) -> None:
    rows = [("release", "on disk", "date", "offered by")]
    for row in result.releases:
        sources = ", ".join(row.sources) or "-"
        sources += " (withdrawn)" if row.withdrawn else ""
        rows.append((row.release, row.on_disk or "-", (row.date or "-")[:10], sources))
    width = max(len(row[0]) for row in rows)
    for name, on_disk, date, sources in rows:
        click.echo(printable(f"{name:{width}}  {on_disk:8}  {date:10}  {sources}"))
    click.echo(f"\n{'last answered':20}  source")
    for source in result.sources:
        when = source.last_answered[:16].replace("T", " ") + " UTC" if source.last_answered else "never"
        click.echo(printable(f"{when:20}  {source.source}"))
