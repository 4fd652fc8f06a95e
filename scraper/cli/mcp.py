"""Defines the options of the `mcp` command."""

import signal
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options


@click.command("mcp")
@click.option("--json", is_flag=True, expose_value=False, help="Print a failure to start as a JSON document.")
@common_options
def command(**options: Any) -> int:
    """Answer a coding assistant from the fetched releases, over standard input and output.

    It speaks the Model Context Protocol, changes no release and uses no network.
    """
    from scraper.commands.mcp.api import serve_mcp

    # The server has nothing to clean up, and its thread that reads the input can't be interrupted.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    serve_mcp(**options)
    return exits.DONE
