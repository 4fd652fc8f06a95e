"""Makes unified diffs of lines, and finds the words that differ between two lines."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from scraper.cxx.spacing import squeezed

CONTEXT = 2
MOST_LINES = 5000
# difflib can take quadratic time. A stretch larger than this is shown as replaced whole.
_MOST_PAIRS = 100_000_000
_MOST_WORDS = 600
_WORD = re.compile(r"\w++|\s++|.", re.DOTALL)
_CHANGED_RUN = re.compile(r"(?:^-.*+\n?)++|(?:^\+.*+\n?)++", re.MULTILINE)
_DOCUMENTATION = re.compile(r".\s*+//[/!]")

Marked = list[tuple[str, bool]]


def unified(old: Sequence[str], new: Sequence[str], *, ignore_spaces: bool = False) -> str:
    """Return a unified diff without file names, or an empty string if the lines are the same."""
    was, now = ([squeezed(line) for line in side] for side in (old, new)) if ignore_spaces else (old, new)
    shorter = min(len(was), len(now))
    head = next((i for i in range(shorter) if was[i] != now[i]), shorter)
    tail = next((i for i in range(shorter - head) if was[-1 - i] != now[-1 - i]), shorter - head)
    if head == len(was) == len(now):
        return ""
    skip, drop = max(head - CONTEXT, 0), max(tail - CONTEXT, 0)
    was, now = was[skip : len(was) - drop], now[skip : len(now) - drop]
    if len(was) * len(now) > _MOST_PAIRS:
        groups = [[("replace", 0, len(was), 0, len(now))]]
    else:
        groups = [[*group] for group in SequenceMatcher(None, was, now).get_grouped_opcodes(CONTEXT)]
    lines = [line for group in groups for line in _hunk(group, old, new, skip)]
    return capped(lines)


def code_diff(old: list[str], new: list[str], regenerated: bool) -> str:
    """Return a unified diff of source code.

    If the site was built differently (`regenerated`), ignore what versions of Doxygen differ in: their
    spaces, and what they leave of a documentation comment.
    """
    if not regenerated:
        return unified(old, new)
    if squeezed("".join(old)) == squeezed("".join(new)):
        return ""
    diff = unified(*([line for line in side if line.strip()] for side in (old, new)), ignore_spaces=True)
    runs = _CHANGED_RUN.findall(diff)
    are_left_over = all(run.rstrip().endswith("*/") and "/*" not in run for run in runs)
    changed = changed_lines(diff)
    are_kept_by_one = len({line[0] for line in changed}) == 1 and all(map(_DOCUMENTATION.match, changed))
    return "" if are_left_over or are_kept_by_one else diff


def capped(lines: list[str]) -> str:
    """Join the lines of a diff. If there are too many, end with a count of the rest."""
    if len(lines) > MOST_LINES:
        lines = [*lines[:MOST_LINES], f"\\ {len(lines) - MOST_LINES:,} more lines"]
    return "\n".join(lines)


def _hunk(
    group: Sequence[tuple[str, int, int, int, int]], old: Sequence[str], new: Sequence[str], skip: int
) -> Iterator[str]:
    def span(start: int, end: int) -> str:
        return f"{skip + start + (end > start)},{end - start}"

    yield f"@@ -{span(group[0][1], group[-1][2])} +{span(group[0][3], group[-1][4])} @@"
    for tag, old_start, old_end, new_start, new_end in group:
        if tag != "equal":
            yield from (f"-{line}" for line in old[skip + old_start : skip + old_end])
        mark = " " if tag == "equal" else "+"
        yield from (mark + line for line in new[skip + new_start : skip + new_end])


def changed_lines(diff: str | None) -> list[str]:
    """Return the added and the removed lines of a diff, with their signs."""
    return [line for line in (diff or "").split("\n") if line.startswith(("+", "-"))]


def marked_words(old: str, new: str) -> tuple[Marked, Marked]:
    """Split two texts into pieces, and mark with True each piece that the other text lacks."""
    was, now = _WORD.findall(old), _WORD.findall(new)
    if max(len(was), len(now)) > _MOST_WORDS:
        return [(old, False)], [(new, False)]
    before: Marked = []
    after: Marked = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, was, now, False).get_opcodes():
        for pieces, words in ((before, was[old_start:old_end]), (after, now[new_start:new_end])):
            if text := "".join(words):
                pieces.append((text, tag != "equal" and not text.isspace()))
    return before, after
