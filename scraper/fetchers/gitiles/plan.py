"""Which ways to try for the files that are missing, cheapest first."""

from enum import Enum
from typing import Literal, get_args

Route = Literal["archive", "raw", "diff", "blame", "page"]
ROUTES: tuple[Route, ...] = get_args(Route)

# So few files are cheaper to ask for singly than to look up a diff's base for.
A_HANDFUL = 5
# At the default rate, this many single requests take as long as a large archive.
A_FEW = 50


class Step(Enum):
    ARCHIVE = "archive"
    WHOLE_DIFF = "whole diff"
    RAW = "raw"
    PAGE = "page"
    BLAME = "blame"
    DIFF_BY_PATH = "diff by path"


_SINGLY = [Step.RAW, Step.PAGE, Step.BLAME, Step.DIFF_BY_PATH]


def plan(missing: int, total: int, *, via: Route | None, is_whole: bool) -> list[Step]:
    """`total` counts the files of the whole release, even when only some are wanted."""
    if via == "diff":
        return (
            [Step.WHOLE_DIFF, Step.DIFF_BY_PATH] if is_whole or missing > A_FEW * 4 else [Step.DIFF_BY_PATH]
        )
    if via:
        return [Step(via)]
    if missing <= A_HANDFUL and missing < total:
        return [*_SINGLY, Step.ARCHIVE]
    if is_whole and missing * 10 <= total:
        singly_first = missing <= A_FEW
        return (
            [Step.WHOLE_DIFF, *_SINGLY, Step.ARCHIVE]
            if singly_first
            else [Step.WHOLE_DIFF, Step.ARCHIVE, *_SINGLY]
        )
    if missing <= A_FEW and missing * 10 <= total:
        return [*_SINGLY, Step.ARCHIVE]
    return [Step.ARCHIVE, Step.WHOLE_DIFF, *_SINGLY]
