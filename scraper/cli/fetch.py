"""Defines the options and the output of the `fetch` command."""

import logging
from contextlib import ExitStack
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, is_quiet, jobs_option, json_option, print_json, say
from scraper.cli.progress import progress_bar
from scraper.commands.fetch import fetching_projects
from scraper.config import load_project
from scraper.fetchers.source import ROUTES
from scraper.pipeline.fetching import fetching
from scraper.pipeline.request import Request
from scraper.pipeline.results import FetchedRelease, FetchResult, ProjectsResult
from scraper.text import counted, printable, some_of, without_credentials

log = logging.getLogger(__name__)


@click.command("fetch")
@click.option("--release", "releases", multiple=True, metavar="R", help="A release, or `latest`. Repeats.")
@click.option("--all", "all_releases", is_flag=True, help="Every release.")
@click.option("--all-projects", is_flag=True, help="Do the same for every project of the configuration.")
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
def command(as_json: bool, all_projects: bool, **options: Any) -> int:
    """Download releases into the output folder. Files from a repository are checked against git's hashes."""
    # Summaries of changes and notices are marked as delivered when this block ends, so it must print them.
    with ExitStack() as stack:
        with progress_bar(is_wanted=not is_quiet()) as progress:
            if all_projects:
                results = stack.enter_context(fetching_projects(**options, progress=progress))
            else:
                project = load_project(options.pop("config"), options.pop("project"), options.pop("output"))
                results = [stack.enter_context(fetching(Request(project, **options, progress=progress)))[0]]
        for result in results:
            prefix = f"{result.project}: " if all_projects else ""
            _print_errors_and_notices(result, prefix)
            if options["changes"] and not as_json:
                _print_changes(result, all_projects)
            elif not as_json:
                _print_summary(result, prefix)
        if as_json:
            print_json(ProjectsResult(projects=results) if all_projects else results[0])
    causes = (release.cause for result in results for release in result.releases if release.cause)
    return max((exits.BY_CAUSE[cause] for cause in causes), default=exits.DONE)


def _print_errors_and_notices(result: FetchResult, prefix: str) -> None:
    for release in result.releases:
        if release.error:
            problems = [f"\n  {problem.path}: {problem.reason}" for problem in release.missing]
            most = len(problems) if log.isEnabledFor(logging.DEBUG) else 50
            log.error("%s%s: %s%s", prefix, release.release, release.error, some_of(problems, most, " "))
    for notice in result.notices:
        click.echo(printable(without_credentials(f"notice: {prefix}{notice}")), err=True)


def _print_changes(result: FetchResult, names_project: bool) -> None:
    """Print the Markdown summary of what each new release changes, under the project's name if asked."""
    rows = [release for release in result.releases if release.changes]
    if rows and names_project:
        click.echo(f"Project `{result.project}`:\n")
    # A row without a source only carries a summary that an earlier run did not print, so it comes first.
    for release in sorted(rows, key=lambda release: release.source is not None):
        click.echo(printable(release.changes or ""))


def _print_summary(result: FetchResult, prefix: str) -> None:
    succeeded = [release for release in result.releases if not release.error]
    for release in succeeded:
        say(prefix + _summary(release))
    for label in result.removed:
        say(f"{prefix}{label}: removed, as `keep` asks")
    if succeeded:
        size = f"{result.bytes / 1e6:,.1f} MB" if result.bytes >= 1e6 else f"{result.bytes / 1e3:,.1f} kB"
        say(f"{prefix}{counted(result.requests, 'request')}, {size}")


def _summary(release: FetchedRelease) -> str:
    """Return the lines that say what became of one release, and where its folder is."""
    line = f"{release.release}: {release.status}, {counted(release.files, 'file')}"
    if release.status == "published":
        share = f", {release.files - release.unproved:,} of them" if release.unproved else ""
        routes = ", ".join(f"{route} {count:,}" for route, count in release.routes.items())
        line += f"{share} proved" * (release.unproved < release.files) + f" ({routes}) from {release.source}"
    return f"{line}\n  {release.folder}"
