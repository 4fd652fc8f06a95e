"""Runs the comparison of two sites."""

from scraper.analysis.changes.compare import compare
from scraper.doxygen.noise.responsible import responsible_rule
from scraper.model.changes import Report
from scraper.model.links import site_of
from scraper.model.site import Site
from scraper.pipeline.sites.opener import SiteOpener
from scraper.pipeline.sites.page_reading import read_pages

_STAMP_RULES = ("project-version", "build-date", "generator-version")


def compare_sites(old: Site, new: Site, opener: SiteOpener) -> Report:
    stamps: dict[str, str] = {}

    def noise_rule(was: str, now: str) -> str:
        """A stamp that differs on one page of a site does so on all, so the others need not be read."""
        is_page = now in new.pages
        if is_page and site_of(now) in stamps:
            return stamps[site_of(now)]
        if now.endswith(".map") and not opener.settings.patterns:
            return "maps"
        rule = responsible_rule(now, old.read_raw(was), new.read_raw(now), opener.settings)
        if is_page and rule in _STAMP_RULES:
            stamps[site_of(now)] = rule
        return rule

    return compare(old, new, opener.executor, read_pages, noise_rule)
