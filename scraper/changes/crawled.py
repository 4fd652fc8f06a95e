"""Leaves out of a comparison the files that a crawl can't get, if only one of the two sites was crawled."""

from scraper.doxygen.site_links import reachable
from scraper.sites.opener import SiteOpener
from scraper.sites.site import Site

NOT_CRAWLED = "not-crawled"


def as_far_as_crawled(old: Site, new: Site, opener: SiteOpener) -> tuple[Site, Site, int]:
    """Return both sites without the files that only one has and nothing leads to, and their number.

    Such files are checksums of graphs, unused pictures, and pages that an earlier build left behind.
    """
    if old.is_crawled == new.is_crawled:
        return old, new, 0
    crawled, whole = (old, new) if old.is_crawled else (new, old)
    lacking = whole.raw_files.keys() - crawled.raw_files.keys()
    if (
        lacking
        and whole.complete
        and not whole.excerpt
        and (found := reachable(whole.raw_files, whole.read_raw))
    ):
        # A link that leads out of the release gives a crawl nothing either.
        lacking -= found - whole.targets.keys()
        whole = opener.without(whole, lacking)
        return (crawled, whole, len(lacking)) if old.is_crawled else (whole, crawled, len(lacking))
    return old, new, 0
