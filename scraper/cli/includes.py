"""Defines the options and the output of the `includes` command."""

from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, format_option, jobs_option, json_option, print_rendered


@click.command("includes")
@click.argument("site")
@click.option("--of", metavar="FILE", help="What this file pulls in, at any depth.")
@click.option("--dependants", metavar="FILE", help="What includes this file, at any depth.")
@click.option("--why", nargs=2, metavar="FROM TO", help="The shortest chain of includes between the two.")
@format_option("dot", "graphml", "html")
@json_option
@click.option("--full", is_flag=True, help="In text, show every file and every cycle.")
@jobs_option
@common_options
def command(site: str, style: str, as_json: bool, full: bool, **options: Any) -> int:
    """Show the include graph of SITE, the costliest header first.

    SITE is a fetched release, a folder of Doxygen's output, or the .map file of an include graph or a saved
    page or diff of one. A map or a folder may be a Gitiles URL. A FILE may be named by any ending of its
    path.
    """
    from scraper.commands.includes.api import includes
    from scraper.commands.includes.render import render

    style = "json" if as_json else style
    print_rendered(includes(site, whole=style == "html", **options), render, style, full)
    return exits.DONE
