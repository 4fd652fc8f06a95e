"""Defines the options and the output of the `history` command."""

from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, format_option, jobs_option, json_option, print_rendered


@click.command("history")
@click.argument("name", required=False)
@format_option("markdown", "html")
@json_option
@click.option("--full", is_flag=True, help="In text and Markdown, show every member of a large scope.")
@jobs_option
@common_options
def command(name: str | None, style: str, as_json: bool, full: bool, **options: Any) -> int:
    """Follow NAME through the fetched releases. Without NAME, show the releases themselves.

    NAME is a symbol, a scope or a file. It may be given without its scope or folders, or as a glob.
    """
    from scraper.commands.history.api import history
    from scraper.commands.history.render import render

    style = "json" if as_json else style
    result = history("*" if name is None and style == "html" else name, **options)
    print_rendered(result, render, style, full)
    return exits.DONE
