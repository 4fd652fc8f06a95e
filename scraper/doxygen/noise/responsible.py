"""Finds which rule for removing noise, such as build dates, makes two versions of a file equal."""

from collections.abc import Iterator

from msgspec.structs import replace

from scraper.config.noise import RULE_NAMES, NoiseSettings
from scraper.doxygen.noise.hosts import has_host_links
from scraper.doxygen.noise.normalize import normalize_file
from scraper.doxygen.noise.numbered import linked_stems


def responsible_rule(path: str, old: bytes, new: bytes, settings: NoiseSettings) -> str:
    """Return the name of the noise rule that makes two versions of a file equal.

    The versions must be equal in `normalized/`. The rules are switched off one by one until they differ.
    """

    def differ(under: NoiseSettings) -> bool:
        return normalize_file(path, old, under).content != normalize_file(path, new, under).content

    if differ(settings):  # Then the rule is one that needs the whole site.
        if has_host_links(old) or has_host_links(new):
            return "host-links"
        return "numbered-files" if linked_stems(path, new) else "anonymous-names"
    return next((rule for rule, without in _fewer_rules(settings) if differ(without)), RULE_NAMES[0])


def _fewer_rules(settings: NoiseSettings) -> Iterator[tuple[str, NoiseSettings]]:
    """Yield each rule's name, with settings in which it and all rules before it are off.

    The earlier rules stay off, so that one is found even if two rules remove the same difference.
    """
    for rule in RULE_NAMES:
        settings = replace(settings, disable=(*settings.disable, rule))
        yield rule, settings
    while settings.patterns:
        first, *rest = settings.patterns
        settings = replace(settings, patterns=tuple(rest))
        yield first.name, settings
