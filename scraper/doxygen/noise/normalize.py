"""Removes build dates and other noise from one file, and reads its graph, without the rest of the site.

Start with `normalize_file`. The rules that need the whole site are in `placement.py`.
"""

import re
from codecs import BOM_UTF8
from typing import Literal, NamedTuple

from scraper.config.noise import NoiseSettings
from scraper.doxygen.filenames import PAGE_ENDINGS, has_page_ending, is_generators_own
from scraper.doxygen.graphs import dot, drawings, maps, svg
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.doxygen.marks import has_doxygen_markup, is_doxygen_page, starts_like_page
from scraper.doxygen.noise import stamps
from scraper.doxygen.noise.hosts import without_host_additions
from scraper.doxygen.noise.page_rules import normalize_page
from scraper.errors import UnreadableError
from scraper.model.graphs import Graph
from scraper.text import matches_any

Format = Literal["page", "map", "svg", "other"]

_NO_SETTINGS = NoiseSettings()
_MAP_SUFFIXES = (".map", ".cmapx")
_WINDOWS_LINE_END = re.compile(rb"\r(?<!\r\r)\r*+\n")
_SUFFIXES = {"page": ".html", "map": ".map", "svg": ".svg", "other": ""}


class Normalized(NamedTuple):
    """One file's content without build dates and other noise, and its graph if it has one.

    `is_dot` is true if an SVG was rewritten as DOT text. If the file could not be read, `failure` says why
    and `content` is unchanged.
    """

    content: bytes
    graph: Graph | None = None
    is_dot: bool = False
    failure: str | None = None


def file_format(path: str, content: bytes) -> Format:
    """Return a file's format, judged by its name and content, or by its content alone if `path` is empty."""
    if not path:
        text: Format = "other" if b"\0" in content else "page"
        return "map" if maps.is_map(content) else "svg" if svg.is_graphviz(content) else text
    if has_page_ending(path):
        return "page"
    if path.endswith(_MAP_SUFFIXES):
        return "map" if maps.is_map(content) or graph_kind(path) != "other" else "other"
    if path.endswith(".svg") and not drawings.is_drawing_file(content):
        return "svg" if svg.is_graphviz(content) or graph_kind(path) != "other" else "other"
    return "page" if starts_like_page(content) else "other"  # HTML_FILE_EXTENSION can be anything.


def generated_format(content: bytes) -> Format | None:
    """Return the format of a file that Doxygen or Graphviz wrote, judged by its content alone.

    Return None for any other content, and for a few lines taken out of such a file.
    """
    if not content[:200].removeprefix(BOM_UTF8).lstrip().startswith(b"<"):
        return None
    if is_doxygen_page(content):
        return "page"
    kind = file_format("", content)
    return kind if kind in ("map", "svg") and b"<html" not in content[:2000] else None


def is_as_generated(path: str, content: bytes) -> bool:
    """Tell whether the content is a generated page or graph, and `path` is empty or fits that format."""
    return generated_format(content) == file_format(path, content)


def name_for(path: str, content: bytes) -> str:
    """Return `path`, with a suffix such as `.html` added if the name would hide the content's format."""
    kind = generated_format(content)
    return path + _SUFFIXES[kind] if kind and not is_as_generated(path, content) else path


def may_change(path: str, settings: NoiseSettings) -> bool:
    """Tell from a file's name whether normalizing may change it, so that it must be read at any size."""
    by_pattern = any(matches_any(path, pattern.files) for pattern in settings.patterns)
    return by_pattern or path.endswith((*PAGE_ENDINGS, *_MAP_SUFFIXES, ".svg", ".js"))


def normalize_file(path: str, content: bytes, settings: NoiseSettings = _NO_SETTINGS) -> Normalized:
    """Remove build dates, line numbers and other noise from a file, by the rules that need no other file.

    A file that can't be read comes back unchanged.
    """
    kind = file_format(path, content)
    try:
        result = _by_rules(kind, path, content, settings.disable)
    except UnreadableError as error:
        return Normalized(content, failure=str(error))
    for pattern in settings.patterns:
        if matches_any(path or f"-{_SUFFIXES[kind]}", pattern.files):
            replaced = re.sub(pattern.find.encode(), pattern.replace.encode(), result.content)
            result = result._replace(content=replaced)
    return result


def dot_path(path: str) -> str:
    """Return the path of an SVG's DOT text: `x.svg` gives `x.dot`."""
    return path[: -len(".svg")] + ".dot"


def _by_rules(kind: Format, path: str, content: bytes, disabled: tuple[str, ...]) -> Normalized:
    """Apply the built-in rules for this format of file, except those that are `disabled`."""
    if "line-endings" not in disabled and _is_doxygens_text(kind, path, content):
        content = _with_unix_line_endings(content)
    if kind == "page":
        return Normalized(normalize_page(without_host_additions(content, disabled), disabled))
    if kind == "map":
        image_map = maps.read_map(content)
        ids = maps.node_ids(image_map)
        markup = content if "maps" in disabled else maps.to_markup(image_map, ids)
        return Normalized(markup, maps.to_graph(image_map, ids, path, content))
    if kind == "svg":
        drawing = svg.read_drawing(content)
        ids = dot.node_ids(drawing)
        if "svg-graphs" in disabled:
            return Normalized(content, dot.to_graph(drawing, ids, path))
        return Normalized(dot.to_dot(drawing, ids), dot.to_graph(drawing, ids, dot_path(path)), is_dot=True)
    if path.endswith(".js") and "build-date" not in disabled:
        return Normalized(stamps.script_without_date(content))
    if path.endswith("doxygen.css"):
        if "build-date" not in disabled:
            content = stamps.style_without_date(content)
        if "generator-version" not in disabled:
            content = stamps.style_without_generator_version(content)
    return Normalized(content)


def _is_doxygens_text(kind: Format, path: str, content: bytes) -> bool:
    if kind == "page" and (is_doxygen_page(content) or has_doxygen_markup(content)):
        return True
    return path.endswith((".js", ".css", ".svg", *PAGE_ENDINGS)) and is_generators_own(path)


def _with_unix_line_endings(text: bytes) -> bytes:
    """Undo what saving on Windows adds: a byte order mark, and carriage returns before each newline."""
    text = text.removeprefix(BOM_UTF8)
    return _WINDOWS_LINE_END.sub(b"\n", text) if b"\r" in text else text
