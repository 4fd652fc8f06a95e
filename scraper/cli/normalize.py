"""`normalize INPUT`."""

import sys
from pathlib import Path

import click

from scraper.cli.common import common_options, jobs_option, json_option, print_json, say
from scraper.commands.normalize import normalize, normalize_folder
from scraper.errors import UsageError
from scraper.text import counted


@click.command("normalize")
@click.argument("source", metavar="INPUT", type=click.Path(exists=True, allow_dash=True))
@click.option("--into", metavar="DIR", help="For a folder: where its normalized files go. New or empty.")
@jobs_option
@json_option
@common_options
def command(
    source: str,
    into: str | None,
    jobs: int | None,
    as_json: bool,
    config: str | None,
    project: str | None,
    output: str | None,
) -> None:
    """Strip Doxygen's and Graphviz's noise.

    One file, or - for standard input, goes to standard output, so this can be git's textconv.
    Only a folder gets the rules that need the whole site.
    """
    if source == "-" or not Path(source).is_dir():
        if into is not None or as_json:
            raise UsageError("--into and --json are for a folder; one file goes to standard output")
        name, content = (
            ("", sys.stdin.buffer.read()) if source == "-" else (source, Path(source).read_bytes())
        )
        sys.stdout.buffer.write(normalize(content, name, config=config, project=project, output=output))
        sys.stdout.buffer.flush()
        return
    if not into:
        raise UsageError("a folder needs --into DIR")
    result = normalize_folder(source, into, jobs=jobs, config=config, project=project, output=output)
    if as_json:
        print_json(result)
    else:
        say(f"{into}: {counted(result.files, 'file')} written, {result.left_out:,} left out")
