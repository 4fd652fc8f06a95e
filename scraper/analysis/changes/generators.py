"""Sites that were built by another Doxygen, with another layout or in another folder.

All their markup may differ, so only the author's words and declarations are compared. What differs
otherwise is noise, under one of the generator rules here.
"""

from collections import Counter, defaultdict
from collections.abc import Container

from scraper.analysis.changes.findings import Findings
from scraper.analysis.changes.listings import same_files
from scraper.analysis.changes.pairing import Pair
from scraper.analysis.changes.topics import plain_name
from scraper.model.links import site_of, stem_of

OTHER_DOXYGEN = "other-doxygen"
MOVED_PAGES = "moved-pages"
BUILD_FOLDER = "build-folder"

_CONSEQUENCE = "So pages are compared by their words alone, and Doxygen's own files are noise."


def note_generators(findings: Findings, pairs: list[Pair]) -> None:
    """Give each such site its generator rule, and say so in a note."""
    old, new = findings.old, findings.new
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
        findings.generator_rules = dict.fromkeys(sites, rule) | findings.generator_rules
    if notes:
        findings.notes.append(" ".join([*(note for _, note in sorted(notes, reverse=True)), _CONSEQUENCE]))


def is_prose_file(file: str) -> bool:
    """Doxygen reads such a file for its prose, and only some versions give the file itself a page."""
    return file.endswith((".md", ".markdown", ".dox", ".txt", ".doc"))


class UneditedSources:
    """Of the sites that another Doxygen wrote, the source files whose listings say the same on both sides.

    `alike` are the listings that differ only as versions of Doxygen do. A file that is not known counts
    as unedited if all the files of its site do.
    """

    def __init__(self, findings: Findings, alike: Container[str | None]) -> None:
        was, now = (
            {
                (site_of(page), row.file): row
                for row in side.source_files
                if findings.regenerated(page := row.page or row.listing or "") == OTHER_DOXYGEN
                and not is_prose_file(row.file)
            }
            for side in (findings.old, findings.new)
        )
        moved = same_files((file for _, file in was), (file for _, file in now))
        self._code: set[tuple[str, str | None]] = set()
        self._lines: set[tuple[str, str | None]] = set()
        for (site, file), old in was.items():
            new = now.get((site, moved.get(file, file)))
            if new and old.code and new.code and (old.code == new.code or new.listing in alike):
                self._code |= {(site, file), (site, new.file)}
                self._lines |= {(site, file), (site, new.file)} if old.lines == new.lines else set()
        for same in (self._code, self._lines):
            edited = {site for site, _ in (was.keys() | now.keys()) - same}
            same.update([(site, None) for site, _ in same if site not in edited])

    def same_code(self, page: str, file: str | None) -> bool:
        return (site_of(page), file) in self._code

    def same_lines(self, page: str, file: str | None) -> bool:
        """The same code on as many lines. Listings lack the documentation comments, but count their lines."""
        return (site_of(page), file) in self._lines
