"""The answer of `includes` for a terminal."""

import textwrap

from scraper.model.includes import FileCost, IncludesResult
from scraper.render.includes.wording import headline
from scraper.render.terminal import BOLD, DIM, YELLOW, Pen, table

_MOST_FILES = 20
_MOST_CYCLES = 10
_WIDTH = 110


def as_text(result: IncludesResult, *, full: bool, colour: bool) -> str:
    pen = Pen(colour)
    lines = [pen.paint(f"{result.site}: {headline(result)}", BOLD)]
    if result.chain:
        lines += [pen.paint(f"  {'-> ' if at else '   '}{file}") for at, file in enumerate(result.chain)]
    elif result.chain is None:
        is_whole = full or bool(result.question or result.map)
        lines += _files(result, pen, None if is_whole else _MOST_FILES)
        lines += _cycles(result.cycles, pen, None if full else _MOST_CYCLES)
        if result.outside and (result.question == "of" or result.map):
            lines += ["", pen.paint(f"Outside the site ({len(result.outside):,})", BOLD)]
            names = ", ".join(header.name for header in result.outside)
            lines += [pen.paint(f"  {line}") for line in textwrap.wrap(names, _WIDTH, break_on_hyphens=False)]
    if result.notes:
        lines += ["", *(pen.paint(f"Note: {note}", YELLOW) for note in result.notes)]
    return "\n".join([*lines, ""])


def _files(result: IncludesResult, pen: Pen, most: int | None) -> list[str]:
    costs = [cost for cost in result.files if cost.file not in result.about]
    if not result.edges_from:
        return ["", *(pen.paint(f"  {cost.file}") for cost in costs)]
    if not costs:
        return []
    heads = ("adds lines", "sources", "dependants", "direct", "lines", "file")
    lines = ["", *table(heads, [_cells(cost) for cost in costs[:most]], pen)]
    if most and len(costs) > most:
        lines.append(pen.paint(f"  and {len(costs) - most:,} more; --full or --format html shows all", DIM))
    return lines


def _cells(cost: FileCost) -> tuple[int | str | None, ...]:
    return cost.added_lines, cost.sources, cost.dependants, cost.direct, cost.lines, cost.file


def _cycles(cycles: list[list[str]], pen: Pen, most: int | None) -> list[str]:
    if not cycles:
        return []
    lines = ["", pen.paint(f"Cycles ({len(cycles):,})", BOLD)]
    for cycle in cycles[:most]:
        chain = " -> ".join([*cycle, cycle[0]]) if len(cycle) > 1 else f"{cycle[0]} includes itself"
        lines.append(pen.paint(f"  {chain}"))
    if most and len(cycles) > most:
        lines.append(pen.paint(f"  and {len(cycles) - most:,} more", DIM))
    return lines
