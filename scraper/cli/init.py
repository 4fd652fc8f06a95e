"""Defines the options and the output of the `init` command."""

from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, json_option, print_json, say
from scraper.commands.init.api import init


@click.command("init")
@click.argument("url", required=False)
@click.option("--force", is_flag=True, help="Replace a configuration that exists.")
@json_option
@common_options
def command(as_json: bool, **options: Any) -> int:
    """Write a commented config.yaml, for the project at URL if one is given.

    URL may be that of any page of Gitiles or of a website, or of a zip or tar file. If the configuration
    exists, the project is added to it.
    """
    result = init(**options)
    if as_json:
        print_json(result)
    elif result.added:
        name = result.project
        say(f"Added the project {name} to {result.config}. `releases --project {name}` shows what it finds.")
    else:
        say(f"Wrote {result.config} for the project {result.project}. `releases` shows what it finds.")
    return exits.DONE
