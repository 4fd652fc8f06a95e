"""`fetch`."""

import logging
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, is_quiet, jobs_option, json_option, print_json, say
from scraper.cli.progress import progress_bar
from scraper.commands.fetch import fetch
from scraper.fetchers.gitiles.plan import ROUTES
from scraper.results import FetchedRelease
from scraper.text import counted, printable, some_of

log = logging.getLogger(__name__)


@click.command("fetch")
@click.option("--release", "releases", multiple=True, metavar="R", help="A release, or `latest`. Repeats.")
@click.option("--all", "all_releases", is_flag=True, help="Every release.")
@click.option("--only", multiple=True, metavar="GLOB", help="Just these files, into the partial release.")
@click.option("--via", type=click.Choice(ROUTES), help="Just this route, with no reuse from disk.")
@click.option("--blame", multiple=True, metavar="GLOB", help="Keep these files' blame in data/blame.jsonl.")
@click.option("--files-only", is_flag=True, help="Skip normalized/ and the datasets.")
@click.option("--changes", is_flag=True, help="Print what a new release changes, as Markdown, and no more.")
@click.option("--record", metavar="FILE", help="Keep Gitiles' replies in a cassette.")
@click.option("--replay", metavar="FILE", help="Take the replies from a cassette, with no network.")
@jobs_option
@json_option
@common_options
def command(as_json: bool, **options: Any) -> int:
    """Get, prove and publish releases."""
    with progress_bar(is_wanted=not is_quiet()) as progress:
        result = fetch(**options, progress=progress, check=False)
    is_summary_wanted = not as_json and not options["changes"]
    for release in result.releases:
        if release.error:
            problems = [f"\n  {problem.path}: {problem.reason}" for problem in release.missing]
            most = len(problems) if log.isEnabledFor(logging.DEBUG) else 50
            log.error("%s: %s%s", release.release, release.error, some_of(problems, most, " "))
        elif is_summary_wanted:
            say(_summary(release))
        elif release.changes and not as_json:
            click.echo(printable(release.changes))
    if as_json:
        print_json(result)
    elif is_summary_wanted and not all(release.error for release in result.releases):
        size = f"{result.bytes / 1e6:,.1f} MB" if result.bytes >= 1e6 else f"{result.bytes / 1e3:,.1f} kB"
        say(f"{counted(result.requests, 'request')}, {size}")
    return max(
        (exits.BY_CAUSE[release.cause] for release in result.releases if release.cause), default=exits.DONE
    )


def _summary(release: FetchedRelease) -> str:
    line = f"{release.release}: {release.status}, {counted(release.files, 'file')}"
    if release.status == "published":
        routes = ", ".join(f"{route} {count:,}" for route, count in release.routes.items())
        line += f" proved ({routes}) from {release.source}"
    return f"{line}\n  {release.folder}"
