"""Chooses the order in which to try the ways of downloading a release's missing files from Gitiles."""

from typing import Literal

from scraper.fetchers.source import Route

# Up to this many files, single requests are cheaper than finding the commits for a diff.
FILES_WORTH_A_DIFF = 5
# At the default rate, this many single requests take as long as a large archive.
FILES_WORTH_AN_ARCHIVE = 50


# A step is a route, or one diff of the whole release. The route `diff` requests one path at a time.
Step = Route | Literal["whole diff"]
_SINGLY: list[Step] = ["raw", "page", "blame", "diff"]


def plan(missing: int, total: int, *, via: Route | None, is_whole: bool) -> list[Step]:
    """Return the download methods to try, such as an archive or single files, cheapest first.

    `missing` counts the files to download, and `total` those of the whole release. `is_whole` is false if
    only some of the release's files are wanted. `via` allows only one method.
    """
    if via == "diff":
        return ["whole diff", "diff"] if is_whole or missing > FILES_WORTH_AN_ARCHIVE * 4 else ["diff"]
    if via:
        return [via]
    if missing <= FILES_WORTH_A_DIFF and missing < total:
        return [*_SINGLY, "archive"]
    if is_whole and missing * 10 <= total:
        if missing <= FILES_WORTH_AN_ARCHIVE:
            return ["whole diff", *_SINGLY, "archive"]
        return ["whole diff", "archive", *_SINGLY]
    if missing <= FILES_WORTH_AN_ARCHIVE and missing * 10 <= total:
        return [*_SINGLY, "archive"]
    return ["archive", "whole diff", *_SINGLY]
