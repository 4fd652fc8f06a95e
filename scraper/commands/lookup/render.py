"""Renders the results of `show` and `search` as text."""

import textwrap
from collections.abc import Iterator
from urllib.parse import quote

from scraper.commands.lookup.records import Listed, Reference, SearchResult, ShowResult
from scraper.formats.markdown import plain_lines
from scraper.formats.terminal import BOLD, CYAN, DIM, YELLOW, Styler, with_notes
from scraper.grouping import grouped
from scraper.text import counted

_MOST_REFERENCES = 20
_MOST_MEMBERS = 200
_LONGEST_BRIEF = 200


def render_reference(
    result: ShowResult, format: str = "text", *, full: bool = False, colour: bool = False
) -> str:
    """Return the result of `show` as text, which is shortened unless `full`."""
    styler = Styler(colour)
    lines = [styler.style(f"{result.name} in {result.project} {result.release}", BOLD)]
    shown = result.members if full else result.members[:_MOST_REFERENCES]
    for reference in shown:
        lines += ["", *_reference(reference, result.url, styler)]
        lines += _members(reference, styler, None if full else _MOST_MEMBERS)
    if rest := len(result.members) - len(shown):
        lines += [
            "",
            styler.style(f"Not shown: {counted(rest, 'more match', 'more matches')}. --full shows all.", DIM),
        ]
    return with_notes(lines, result.notes, styler)


def render_hits(
    result: SearchResult, format: str = "text", *, full: bool = False, colour: bool = False
) -> str:
    """Return the result of `search` as text. Brief descriptions are shortened unless `full`."""
    styler, place = Styler(colour), f"{result.project} {result.release}"
    title = f"Best matches in {place}" if result.hits else f"Nothing in {place} matches {result.words!r}."
    lines = [styler.style(title, BOLD), *[""] * bool(result.hits)]
    for hit in result.hits:
        marks = [hit.kind, *["not public"] * (not hit.public), *["deprecated"] * (hit.deprecated is not None)]
        kind = f"({', '.join(marks)})"
        lines.append(f"{styler.style(hit.name, BOLD)}  {styler.style(kind, DIM)}")
        if hit.brief:
            lines.append(f"    {styler.style(hit.brief if full else _shortened(hit.brief))}")
    return with_notes(lines, result.notes, styler)


def _reference(reference: Reference, url: str, styler: Styler) -> Iterator[str]:
    kind = f"({reference.kind}{'' if reference.public else ', not public'})"
    yield f"{styler.style(reference.name, BOLD)}  {styler.style(kind, DIM)}"
    for line in filter(None, [reference.include, *reference.declaration.split("\n")]):
        yield f"  {styler.style(line, CYAN)}"
    if reference.deprecated is not None:
        since = f" since {reference.deprecated_since}" if reference.deprecated_since else ""
        yield styler.style(
            f"  Deprecated{since}" + (f": {reference.deprecated}" if reference.deprecated else "."), YELLOW
        )
    description = plain_lines(reference.doc or "", with_markers=True)
    yield from (f"    {styler.style(line)}" for line in description)
    if facts := " ".join(_facts(reference)):
        yield styler.style(f"  {facts}", DIM)
    if reference.page:
        yield styler.style(f"  {url}{quote(reference.page, safe='/#')}", DIM)


def _facts(reference: Reference) -> Iterator[str]:
    if reference.since:
        changed = f", and declared like this since {reference.changed}" if reference.changed else ""
        yield f"Since {reference.since}{' or earlier' * reference.may_be_older}{changed}."
    if reference.file and reference.kind != "file":
        yield f"Declared in {reference.file}{f':{reference.line}' if reference.line else ''}."


def _members(reference: Reference, styler: Styler, most: int | None) -> Iterator[str]:
    shown = reference.members[:most]
    for title, members in grouped(shown, _heading).items():
        yield ""
        yield styler.style(f"  {title}", BOLD)
        for member in members:
            mark = styler.style("  [deprecated]", YELLOW) if member.deprecated is not None else ""
            yield f"    {styler.style(' '.join(member.declaration.split()))}{mark}"
            if member.brief:
                yield styler.style(f"        {_shortened(member.brief)}", DIM)
    if rest := len(reference.members) - len(shown):
        yield styler.style(f"    and {rest:,} more; --full shows all", DIM)


def _heading(member: Listed) -> str:
    title = "Members" if member.access == "public" else f"{member.access.title()} members"
    return f"{title} from {member.inherited_from}" if member.inherited_from else title


def _shortened(brief: str) -> str:
    return textwrap.shorten(brief, _LONGEST_BRIEF, placeholder=" …") if len(brief) > _LONGEST_BRIEF else brief
