"""Defines the options and the output of the `search` command."""

from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option, print_rendered, release_option


@click.command("search")
@click.argument("words", nargs=-1, required=True)
@release_option
@click.option("--limit", type=click.IntRange(1), default=10, metavar="N", help="The most hits. Default: 10.")
@json_option
@jobs_option
@common_options
def command(words: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """List the symbols and pages of one release that best match WORDS.

    WORDS may be a qualified name, an operator, parts of a name or plain words.
    """
    from scraper.commands.lookup.api import search
    from scraper.commands.lookup.render import render_hits

    print_rendered(search(words, **options), render_hits, "json" if as_json else "text", False)
    return exits.DONE
