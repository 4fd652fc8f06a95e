"""Sites that were built by another Doxygen, with another layout or in another folder.

All their markup may differ, so only the author's words and declarations are compared. What differs
otherwise is noise, under one of the generator rules here.
"""

from collections import Counter, defaultdict

from scraper.changes.draft import Draft
from scraper.changes.pairing import FilePair
from scraper.changes.topics import plain_name
from scraper.model.links import site_of, stem_of

OTHER_DOXYGEN = "other-doxygen"
MOVED_PAGES = "moved-pages"
BUILD_FOLDER = "build-folder"

_CONSEQUENCE = "So pages are compared by their words alone, and Doxygen's own files are noise."


def note_generators(draft: Draft, pairs: list[FilePair]) -> None:
    """Give each such site its generator rule, and say so in a note."""
    old, new = draft.old, draft.new
    pages = [(old.pages[was], new.pages[now]) for was, now in pairs if was in old.pages and now in new.pages]
    versions: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    notes: dict[tuple[str, str], set[str]] = defaultdict(set)
    for was, now in pages:
        site = site_of(now.page)
        # A page that is the same on both sides may be left over from an older build.
        if was.generator and now.generator and old.raw_files[was.page] != new.raw_files[now.page]:
            versions[site][was.generator, now.generator] += 1
        if was.page != now.page and plain_name(was.page) == plain_name(now.page):
            before, after = was.page.rpartition(".")[2], now.page.rpartition(".")[2]
            moved = f"from .{before} to .{after}" if before != after else "to other folders"
            notes[MOVED_PAGES, f"Pages moved {moved}."].add(site)
        elif now.kind == "folder" and stem_of(was.page) != stem_of(now.page):
            notes[BUILD_FOLDER, "The sources lay in another folder."].add(site)
    for site, seen in versions.items():
        before, after = seen.most_common(1)[0][0]
        if before != after:
            notes[OTHER_DOXYGEN, f"The generator changed from Doxygen {before} to {after}."].add(site)
    # In this order the widest rule comes first, and is the one that counts.
    for (rule, _), sites in sorted(notes.items(), reverse=True):
        draft.generator_rules = dict.fromkeys(sites, rule) | draft.generator_rules
    if notes:
        draft.notes.append(" ".join([*(note for _, note in sorted(notes, reverse=True)), _CONSEQUENCE]))
