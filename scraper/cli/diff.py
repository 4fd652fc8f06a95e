"""Defines the options, the output and the exit code of the `diff` command."""

import logging
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, format_option, jobs_option, json_option, print_rendered

log = logging.getLogger(__name__)


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@format_option("markdown", "html", "sarif", "github", "gitlab")
@json_option
@click.option("--full", is_flag=True, help="In text and Markdown, show every change and every text diff.")
@click.option(
    "--fail-on",
    type=click.Choice(["change", "risky", "breaking"]),
    default="change",
    show_default=True,
    help="What makes the exit code 1.",
)
@click.option("--public", multiple=True, metavar="GLOB", help="Files that are the API. Default: headers.")
@click.option("--uses", multiple=True, metavar="PATH", help="Only what your code under PATH could notice.")
@click.option("--compile/--no-compile", default=None, help="Have $CXX or $CC prove the verdicts.")
@click.option("--base", metavar="DIR", help="Holds the files that a raw diff applies to.")
@jobs_option
@common_options
def command(style: str, as_json: bool, full: bool, fail_on: str, **options: Any) -> int:
    """Say what really changed between OLD and NEW.

    They are two fetched releases (PROJECT/RELEASE for another project's), two folders or two files.
    REV:PATH is a folder or a file in the current git repository, such as v1.2:include. Without NEW, OLD
    is a raw diff, or - to read one. A file, a folder, a diff or a commit may be a Gitiles URL.
    """
    from scraper.changes.render import render
    from scraper.changes.render.for_ci import CI_FORMATS, for_ci
    from scraper.changes.render.wording import unread_sentences
    from scraper.commands.diff.api import diff
    from scraper.commands.diff.repository_paths import RepositoryPaths

    report = diff(**options)
    if style in CI_FORMATS and not as_json:
        places_of = RepositoryPaths(options["new"] or "").places_of
        click.echo(for_ci(report, style, places_of).encode(), nl=False)
        for entry in report.summary.unmatched:
            log.warning("the configuration accepts %s, which matches no change", entry)
    else:
        print_rendered(report, render, "json" if as_json else style, full)
    breaking, risky = report.summary.breaking, report.summary.risky
    unaccepted = len(report.changes) - report.summary.accepted
    if {"change": unaccepted, "risky": breaking or risky, "breaking": breaking}[fail_on]:
        return exits.DIFFERENT
    if fail_on == "change":
        return exits.INCOMPLETE if report.unknown else exits.DONE
    for sentence in unread_sentences(report):
        log.error("%s", sentence)
    return exits.DONE if report.summary.complete else exits.INCOMPLETE
