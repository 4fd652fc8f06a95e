"""Defines the options, the output and the exit code of the `outdated` command."""

import logging
from typing import TYPE_CHECKING, Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, jobs_option, json_option, print_rendered
from scraper.formats.terminal import BOLD, DIM, YELLOW, Styler, table

if TYPE_CHECKING:
    from scraper.commands.outdated import OutdatedResult

log = logging.getLogger(__name__)


@click.command("outdated")
@click.option("--compile/--no-compile", default=None, help="Compile your code against each release.")
@json_option
@jobs_option
@common_options
def command(as_json: bool, **options: Any) -> int:
    """Say how far your code can upgrade among the fetched releases, and what to edit for the next.

    It covers each project with the keys `current` and `uses`, and exits 1 if a latest release needs edits.
    """
    from scraper.commands.outdated import outdated

    result = outdated(**options)
    print_rendered(result, _as_text, "json" if as_json else "text", full=True)
    codes = [exits.DONE]
    for row in result.projects:
        if row.error:
            log.error("%s: %s", row.project, row.error)
            codes.append(exits.USAGE)
        elif row.next:
            codes.append(exits.DIFFERENT if row.changes else exits.INCOMPLETE)
    return max(codes)


def _as_text(result: "OutdatedResult", style: str, *, full: bool, colour: bool) -> str:
    from scraper.changes.render.upgrade_wording import answer, sections

    styler = Styler(colour)
    rows = [(row.project, row.current, row.safe or "?", row.latest or "?") for row in result.projects]
    lines = table(("project", "current", "safe", "latest"), rows, styler)
    for row in (row for row in result.projects if not row.error):
        lines += ["", styler.style(f"{row.project}: {answer(row)}", BOLD)]
        lines += (styler.style(f"Note: {note}", YELLOW) for note in row.notes)
        for title, places in sections(row):
            lines += ["", styler.style(title, BOLD)]
            for place, text, advice in places:
                lines += [
                    styler.style(f"{place}: {text}"),
                    *(styler.style(f"    {each}", DIM) for each in advice),
                ]
    return "\n".join([*lines, ""])
