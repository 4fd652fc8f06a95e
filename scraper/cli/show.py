"""Defines the options and the output of the `show` command."""

from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option, print_rendered, release_option


@click.command("show")
@click.argument("name")
@release_option
@json_option
@click.option("--full", is_flag=True, help="Show every match, and every member of a large scope.")
@jobs_option
@common_options
def command(name: str, as_json: bool, full: bool, **options: Any) -> int:
    """Print the reference of NAME in one release: declarations, include, description and age.

    NAME is a symbol or a file, as for `history`, or the title of a page.
    """
    from scraper.commands.lookup.api import show
    from scraper.commands.lookup.render import render_reference

    print_rendered(show(name, **options), render_reference, "json" if as_json else "text", full)
    return exits.DONE
