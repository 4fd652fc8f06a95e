"""Decides which files a release's noise-free copy (`normalized/`) leaves out, and the others' paths.

These noise rules need the whole site. Call `summarize_file` for each file, and give all the summaries to
`lay_out`. A release keeps the result as `data/sources.jsonl`.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from scraper.config.noise import NoiseSettings
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.doxygen.marks import is_doxygen_page
from scraper.doxygen.noise import anchors, numbered
from scraper.doxygen.noise.normalize import Normalized, dot_path, file_format
from scraper.doxygen.noise.redundant import redundancy_rule
from scraper.model.links import resolve

PICTURE_ENDINGS = (".png", ".gif", ".jpg")
_PICTURE_ENDING = re.compile(rb"""\.(?:svg|png|gif|jpg)(?=["' >])""")
_LONGEST_ADDRESS = 500


class Placement(Struct, frozen=True, gc=False):
    """Where a downloaded file is in the release's noise-free copy, as a row of `sources.jsonl`.

    - `path` is the file's path in `files/`.
    - `normalized` is its path in `normalized/`, or null if it is left out.
    - `rule` is the noise rule that renamed the file or left it out.
    - `failure` is null, or says why the file could not be read and was copied as it is.

    A file without a row has the same path in both folders.
    """

    path: str
    normalized: str | None
    rule: str | None
    failure: str | None = None


class FileSummary(Struct, frozen=True, gc=False, array_like=True):
    """What is needed to decide whether one file is renamed or left out in a site's noise-free copy.

    - `has_graph`, `is_dot` and `failure` come from the file's `Normalized` record.
    - `redundant_by` is the rule that would leave the file out because it only repeats others.
    - `links` are the paths, without extension, of the files with serial numbers that it links to.
    - `shows` are the paths of the SVG files and of the pictures of graphs that a normalized page refers to.
    - `enums` are the anchors of the enums whose values it links to, and of its own nameless enums. `nameless`
      pairs each of the latter with its new anchor.
    - `subject`, `detail` and `digest` are set only for a numbered file. The first two say what it shows, and
      the last is a hash of its normalized bytes.
    """

    path: str
    from_doxygen: bool = False
    has_graph: bool = False
    is_dot: bool = False
    redundant_by: str | None = None
    failure: str | None = None
    links: tuple[str, ...] = ()
    enums: tuple[str, ...] = ()
    nameless: tuple[tuple[str, str], ...] = ()
    subject: str = ""
    detail: str = ""
    digest: str = ""
    shows: tuple[str, ...] = ()


class Renames(NamedTuple):
    """The new names of files with serial numbers and of nameless enums' anchors, each by its old name."""

    stems: dict[str, str]
    anchors: dict[str, str]

    def needed_by(self, file: FileSummary) -> "Renames":
        """Return only the renames that affect this file."""
        return Renames(
            {stem: self.stems[stem] for stem in file.links if stem in self.stems},
            {anchor: self.anchors[anchor] for anchor in file.enums if anchor in self.anchors},
        )

    def applied(self, path: str, content: bytes) -> bytes:
        """Return a file's content with the new names in it.

        Call this before normalizing the file, since the rules that sort must see the new names.
        """
        return anchors.rename_anchors(numbered.follow_renames(path, content, self.stems), self.anchors)


class Layout(NamedTuple):
    """The plan of which file goes where in a site's noise-free copy, `normalized/`.

    `sources` has the new path of every file, sorted by path. `graphs` are the files that `graphs.jsonl` is
    read from. If a graph has both an image map and an SVG, only the SVG is among them. `shown` has the paths
    in `normalized/` at which its pages expect an SVG file or a picture of a graph.
    """

    sources: dict[str, Placement]
    renames: Renames
    graphs: set[str]
    shown: set[str]


def summarize_file(path: str, content: bytes, result: Normalized, settings: NoiseSettings) -> FileSummary:
    """Return what is needed to decide whether a file is renamed or left out in the noise-free copy.

    `result` is what `normalize_file` made of the file.
    """
    kind = file_format(path, content)
    redundant_by = redundancy_rule(path, content)
    renaming = "numbered-files" not in settings.disable
    is_numbered = renaming and numbered.numbered_stem(path) is not None
    if kind == "page":
        from_doxygen = is_doxygen_page(content)
    else:
        from_doxygen = kind != "other" and (graph_kind(path) != "other" or b' href="$' in content)
    subject, detail = numbered.subject_of(content, result.graph) if is_numbered else ("", "")
    may_have_enums = kind == "page" and "anonymous-names" not in settings.disable
    nameless = anchors.nameless_enums(result.content) if may_have_enums else {}
    return FileSummary(
        path,
        from_doxygen,
        has_graph=result.graph is not None,
        is_dot=result.is_dot,
        redundant_by=None if redundant_by in settings.disable else redundant_by,
        failure=result.failure,
        links=numbered.linked_stems(path, result.content) if renaming and kind != "other" else (),
        enums=tuple(sorted({*anchors.linked_enums(result.content), *nameless})) if may_have_enums else (),
        nameless=tuple(nameless.items()),
        subject=subject,
        detail=detail,
        digest=hashlib.sha256(result.content).hexdigest() if is_numbered else "",
        shows=_pictures_shown(path, result.content) if kind == "page" else (),
    )


def _pictures_shown(path: str, page: bytes) -> tuple[str, ...]:
    """Return the paths of the SVG files and of the pictures of graphs that a page refers to."""
    found = set()
    for ending in () if "_source." in path else _PICTURE_ENDING.finditer(page):
        nearest = max(0, ending.start() - _LONGEST_ADDRESS)
        start = max(nearest, page.rfind(b"=", nearest, ending.start()) + 1)
        address = unquote(page[start : ending.end()].lstrip(b"\"'"), errors="replace")
        if (address.endswith(".svg") and not address.endswith("doxygen.svg")) or graph_kind(
            address
        ) != "other":
            found.add(resolve(path, address).page)
    return tuple(sorted(found))


def early_path(file: FileSummary) -> str | None:
    """Return a file's path in `normalized/` if it can be written before the others are known, or else None.

    The path is final. The file must be written again only if it turns out to link to a nameless enum.
    """
    depends = file.redundant_by or file.links or file.digest or not file.from_doxygen
    if depends or ".dot/" in file.path or file.path.endswith((".dot", "_org.svg")):
        return None
    return dot_path(file.path) if file.is_dot else file.path


def lay_out(files: Iterable[FileSummary], settings: NoiseSettings) -> Layout:
    """Decide where every file of a site goes in `normalized/`. The order of the files does not matter."""
    site = {file.path: file for file in sorted(files, key=lambda file: file.path)}
    graphs = {path for path, file in site.items() if file.has_graph}
    left_out = {
        path: rule for path, file in site.items() if (rule := _rule_leaving_out(file, graphs, settings))
    }
    shown = {path for file in site.values() for path in file.shows}
    for path in shown:  # No rule matches in a minified page, so it still needs its pictures.
        if path.endswith(PICTURE_ENDINGS):
            left_out.pop(path, None)
    stems = _new_stems(site, left_out)
    drawn = {_place(file, stems) for path, file in site.items() if file.is_dot and path not in left_out}
    taken = {path.partition(".gv/")[0] + ".gv" * (".gv/" in path) for path in site if ".gv" in path}
    sources = {}
    for path, file in site.items():
        if path in left_out:
            sources[path] = Placement(path, None, left_out[path])
            continue
        place = _avoiding_dot_clash(_place(file, stems), file.is_dot, drawn, taken)
        is_renamed = file.digest and numbered.numbered_stem(path) in stems
        rule = None if place == path else "numbered-files" if is_renamed else "svg-graphs"
        sources[path] = Placement(path, place, rule, file.failure)
    best = {path for path in graphs if path not in left_out and not _has_svg_version(path, graphs)}
    nameless = {anchor: name for file in site.values() for anchor, name in file.nameless}
    return Layout(sources, Renames(stems, nameless), best, {_renamed(path, stems) for path in shown})


def _rule_leaving_out(file: FileSummary, graphs: Collection[str], settings: NoiseSettings) -> str | None:
    """Return the rule that leaves a file out of `normalized/`, or None if the file is kept."""
    stem, _, suffix = file.path.rpartition(".")
    is_doxygens = graph_kind(file.path) != "other"
    is_drawn = f"{stem}.svg" in graphs
    is_mapped = f"{stem}.map" in graphs
    if file.redundant_by == "checksum-files":
        name = stem.rpartition("/")[2]
        of_a_graph = (
            is_doxygens or is_drawn or is_mapped or name.startswith(("graph_legend", "dot_", "inline_"))
        )
        return file.redundant_by if of_a_graph else None
    if file.redundant_by or "graph-copies" in settings.disable:
        return file.redundant_by
    is_copy = (
        (file.path.endswith(PICTURE_ENDINGS) and is_doxygens and is_mapped)
        or (suffix == "dot" and is_doxygens and is_drawn)
        or (
            file.has_graph and file.path.endswith("_org.svg") and f"{stem.removesuffix('_org')}.svg" in graphs
        )
    )
    return "graph-copies" if is_copy else None


def _has_svg_version(path: str, graphs: Collection[str]) -> bool:
    stem, _, suffix = path.rpartition(".")
    return suffix != "svg" and f"{stem}.svg" in graphs


def _new_stems(site: Mapping[str, FileSummary], left_out: Collection[str]) -> dict[str, str]:
    """Return an unused new path for each file with a serial number, by its old one, without extensions."""
    best: dict[str, FileSummary] = {}
    for path, file in site.items():
        if file.digest and path not in left_out and (stem := numbered.numbered_stem(path)):
            best[stem] = max(best.get(stem, file), file, key=_naming_preference)
    stems_by_new_name: dict[str, list[str]] = defaultdict(list)
    for stem, file in best.items():
        stems_by_new_name[numbered.stable_stem(stem, file.subject, file.subject or file.digest)].append(stem)
    taken = {path.rpartition(".")[0].removesuffix("_dark").removesuffix("_org") for path in site}
    stems = {}
    for wanted, group in sorted(stems_by_new_name.items()):
        numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        for stem in sorted(group, key=lambda stem: (best[stem].digest, len(stem), stem)):
            file = best[stem]
            name = (
                wanted
                if len(group) == 1
                else numbered.stable_stem(stem, file.subject, file.detail or file.digest)
            )
            stems[stem] = _unused_name(name, "", taken, numbers[name])
            taken.add(stems[stem])
    return stems


def _naming_preference(file: FileSummary) -> tuple[bool, bool, bool]:
    """Return a sort key for files that differ only in extension, highest for the best to name them by."""
    return bool(file.subject), file.path.endswith(".svg"), not file.path.endswith(".md5")


def _place(file: FileSummary, stems: Mapping[str, str]) -> str:
    path = _renamed(file.path, stems)
    return dot_path(path) if file.is_dot else path


def _renamed(path: str, stems: Mapping[str, str]) -> str:
    stem = numbered.numbered_stem(path)
    return stems[stem] + path.removeprefix(stem) if stem and stem in stems else path


def _avoiding_dot_clash(place: str, is_dot: bool, drawn: Collection[str], taken: Collection[str]) -> str:
    """Rename a site's own file or folder `x.dot` to `x.gv` if the DOT text of `x.svg` needs its path."""
    if ".dot" not in place:
        return place
    parts = place.split("/")
    for depth in range(1, len(parts) + (not is_dot)):
        if (above := "/".join(parts[:depth])) in drawn:
            return "/".join(
                [_unused_name(above.removesuffix(".dot"), ".gv", taken, count(1)), *parts[depth:]]
            )
    return place


def _unused_name(stem: str, suffix: str, taken: Collection[str], numbers: Iterator[int]) -> str:
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in numbers)
    return next(name for name in names if name not in taken)
