"""Defines the options and the output of the `verify` command."""

import logging
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option, print_json, say
from scraper.commands.verify import verify
from scraper.store.layout import release_label
from scraper.text import counted, printable

log = logging.getLogger(__name__)


@click.command("verify")
@click.option("--release", "releases", multiple=True, metavar="R", help="Repeats. Default: all on disk.")
@click.option("--repair", is_flag=True, help="Mend what is damaged, fetching what the disk can't give.")
@jobs_option
@json_option
@common_options
def command(as_json: bool, **options: Any) -> int:
    """Check the releases on disk against their recorded hashes. Only --repair may use the network."""
    result = verify(**options)
    codes = [exits.DONE]
    for release in result.releases:
        name = release_label(release.release, release.complete)
        lines = [f"{name}: {release.status}, {counted(release.files, 'file')}"]
        text = "\n  ".join(lines + [f"{problem.path}: {problem.reason}" for problem in release.damage])
        if release.status == "damaged":
            codes.append(exits.BY_CAUSE[release.cause] if release.cause else exits.DIFFERENT)
        if not as_json and release.status == "damaged":
            click.echo(printable(text))
        elif not as_json:
            say(text)
        if release.error:
            log.error("%s could not be repaired: %s", name, release.error)
    if as_json:
        print_json(result)
    return max(codes)
