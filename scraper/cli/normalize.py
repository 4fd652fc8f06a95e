"""Defines the options and the output of the `normalize` command."""

import logging
import os
import sys
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option, print_json, say
from scraper.commands.normalize.api import normalize, normalize_folder
from scraper.errors import UsageError
from scraper.formats.addresses import is_url
from scraper.store.user_files import STANDARD_INPUT, read_input
from scraper.text import counted

log = logging.getLogger(__name__)


@click.command("normalize")
@click.argument("source", metavar="INPUT")
@click.option("--into", metavar="DIR", help="Where the files go, if there are several. New or empty.")
@click.option("--base", metavar="DIR", help="A folder with the files that a diff applies to.")
@jobs_option
@json_option
@common_options
def command(source: str, into: str | None, jobs: int | None, as_json: bool, **options: Any) -> int:
    """Strip noise, such as build dates, from Doxygen's and Graphviz's output.

    The input is a file, a folder, a Gitiles URL, or a saved Gitiles page, diff or web archive.

    One file, or - for standard input, goes to standard output, so this can be git's textconv.
    Only a folder gets the rules that need the whole site.
    """
    if into is None and (source == STANDARD_INPUT or not os.path.isdir(source)):
        if as_json:
            raise UsageError("--json goes with --into; one file goes to standard output")
        name = "" if source == STANDARD_INPUT or is_url(source) else source
        content = source if is_url(source) else read_input(source)
        sys.stdout.buffer.write(normalize(content, name, **options))
        sys.stdout.buffer.flush()
        return exits.DONE
    if not into:
        raise UsageError("a folder needs --into DIR")
    result = normalize_folder(source, into, jobs=jobs, **options)
    for path, reason in result.unrecovered.items():
        log.error("%s: %s", path, reason)
    if as_json:
        print_json(result)
    else:
        say(f"{into}: {counted(result.files, 'file')} written, {result.left_out:,} left out")
    return exits.INCOMPLETE if result.unrecovered else exits.DONE
