"""Sites that were built by another Doxygen, with another layout or in another folder.

All their markup may differ, so only the author's words and declarations are compared. What differs
otherwise is noise, under one of the generator rules here.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container

from msgspec.structs import replace

from scraper.analysis.changes.findings import Findings
from scraper.analysis.changes.pairing import Pair, matched
from scraper.analysis.changes.topics import plain_name
from scraper.model.links import site_of, stem_of
from scraper.model.site import Site

OTHER_DOXYGEN = "other-doxygen"
MOVED_PAGES = "moved-pages"
BUILD_FOLDER = "build-folder"

# Breadcrumbs show an absolute path without its first slash.
_ABSOLUTE = re.compile(
    r"(?:[A-Za-z]:|Users|__w|builds?|data|home|media|mnt|opt|private|root|scratch|srv|tmp|usr|var|work\w*+)?/"
)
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


def move_build_folder(old: Site, new: Site) -> None:
    """Where paths begin with the folder that the sources lay in, give the old side the new side's."""
    was, now = ([row.file for row in side.source_files] for side in (old, new))
    if not any(map(_ABSOLUTE.match, (*was, *now))):
        return
    namesakes = matched(was, now, [lambda _, file: file.rpartition("/")[2]])
    roots = Counter(_roots(before, after) for before, after in namesakes if before and after)
    before, after = roots.most_common(1)[0][0] if roots else ("", "")
    # Below an `include` folder, a path is what callers write.
    if not any(map(_ABSOLUTE.match, (before, after))) or all("/include/" in root for root in (before, after)):
        return

    def moved(path: str) -> str:
        return (after + f"{path}/".removeprefix(before))[:-1] if f"{path}/".startswith(before) else path

    old.symbols = [replace(row, file=row.file and moved(row.file)) for row in old.symbols]
    old.source_files = [replace(row, file=moved(row.file)) for row in old.source_files]
    old.includes = [
        replace(row, file=moved(row.file), target=row.target and moved(row.target)) for row in old.includes
    ]
    old.pages |= {
        path: replace(page, name=moved(page.name))
        for path, page in old.pages.items()
        if page.kind in ("file", "listing", "folder")
    }


def _roots(old: str, new: str) -> tuple[str, str]:
    """The folders that are left of two paths without the ending that they share."""
    was, now = old.split("/"), new.split("/")
    while was and now and was[-1] == now[-1]:
        was.pop()
        now.pop()
    return "".join(f"{part}/" for part in was), "".join(f"{part}/" for part in now)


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
        both = {
            key: (was[key], now[key]) for key in was.keys() & now.keys() if was[key].code and now[key].code
        }
        code = {key for key, (old, new) in both.items() if old.code == new.code or new.listing in alike}
        lines = {key for key in code if both[key][0].lines == both[key][1].lines}
        self._code, self._lines = (_with_whole_sites(same, was.keys() | now.keys()) for same in (code, lines))

    def same_code(self, page: str, file: str | None) -> bool:
        return (site_of(page), file) in self._code

    def same_lines(self, page: str, file: str | None) -> bool:
        """The same code on as many lines. Listings lack the documentation comments, but count their lines."""
        return (site_of(page), file) in self._lines


def _with_whole_sites(same: set[tuple[str, str]], files: set[tuple[str, str]]) -> set[tuple[str, str | None]]:
    whole = {site for site, _ in same} - {site for site, _ in files - same}
    return {*same, *((site, None) for site in whole)}
