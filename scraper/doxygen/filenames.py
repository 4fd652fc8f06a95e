"""Tells what a file of a Doxygen site is from its name. A stem is a name without folders and extension."""

import re
from functools import lru_cache

from scraper.model.links import stem_of

PAGE_ENDINGS = (".html", ".xhtml", ".htm")

_COMPANION = re.compile(
    r"(?:-members|_source|(?:__dep)?__incl|__(?:inherit|coll)__graph|(?<=[0-9a-f]{32})_dep|_g?a[0-9a-f]{32}(?:_i?cgraph)?)$"
)
_INDEX = re.compile(
    r"(?:functions|globals|namespacemembers|modulemembers)(?:_(?:func|vars|type|enum|eval|rela|defs|prop|evnt))?"
    r"(?:_(?:.|0x[0-9a-f]++))?|annotated|classes|concepts|examples|files|hierarchy|inherits|modules|namespaces"
    r"|pages|topics|doxygen_crawl|graph_legend|dir_\d{6}_\d{6}|.*-members"
)
_FOLDER = re.compile(r"dir_[0-9a-f]{32}")
_SOURCE_FILE = re.compile(r"(?<!_)(?:__)*+_8[a-z_]")
_GENERATORS_OWN = re.compile(
    r"(?:^|/)(?:search/[\w.]++|(?:doxygen|tabs|navtree)\.css|graph_legend\.[\w.]++"
    r"|(?:jquery|dynsections|menu|menudata|navtree|resize|svgpan|cookie|clipboard|codefolding|darkmode_toggle)\.js"
    r"|(?:arrow(?:down|right)|bc_s|bdwn|closed|open|doc|doxygen|folder(?:closed|open)|minus|plus|splitbar"
    r"|sync_o(?:n|ff)|(?:nav|tab)_[a-z])d?\.(?:png|svg))$"
)
_ESCAPES = {
    "_": "_",
    **dict(zip("123456789", ":/<>*&|.!", strict=True)),
    **{
        f"0{code}": character
        for code, character in zip("0123456789abcdefghijkl", ", {}?^%()+=$\\@][#\"~';`", strict=True)
    },
}
_MANGLING = str.maketrans({character: f"_{code}" for code, character in _ESCAPES.items()})
_ESCAPE = re.compile(r"_(0[0-9a-l]|[1-9_a-z])")
_SCOPE_PAGE = re.compile(r"(class|struct|union|interface|concept|namespace)(.+)")


def has_page_ending(path: str) -> bool:
    """Tell whether the name has one of the usual endings of a page. Doxygen can be told to use any other."""
    return path.endswith(PAGE_ENDINGS)


def is_index(path: str) -> bool:
    """Tell whether Doxygen gives this name to a page that only lists what other pages say."""
    return _INDEX.fullmatch(stem_of(path)) is not None


def is_folder_page(path: str) -> bool:
    return _FOLDER.fullmatch(stem_of(path)) is not None


def is_about_source_file(path: str) -> bool:
    """Tell whether a page is named after a source file, as `_graph_8hpp_source.html` is."""
    return _SOURCE_FILE.search(stem_of(path)) is not None


def is_generators_own(path: str) -> bool:
    """Tell whether a file is a style sheet, a script, an icon or another file that comes with Doxygen."""
    return _GENERATORS_OWN.search(path) is not None


@lru_cache(maxsize=32768)
def main_stem(path: str) -> str:
    """Return the stem of the page that a listing, a member's page, a member list or a graph belongs to.

    Any other file gives its own stem.
    """
    return _COMPANION.sub("", stem_of(path))


def unmangled(stem: str) -> str:
    """Undo Doxygen's escapes in a file name: `armnn_1_1_graph` gives `armnn::Graph`."""
    return _ESCAPE.sub(lambda found: _ESCAPES.get(found[1]) or found[1].upper(), stem)


def page_labels(stem: str, *, keep_case: bool) -> list[str]:
    """Return the labels that an author may have given the page of this name, the likelier first.

    Without CASE_SENSE_NAMES, which `keep_case` stands for, both `myPage` and `my_page` give `my_page`.
    """
    if stem.startswith("md_"):  # Doxygen made this label from the path of a Markdown file.
        return [stem]
    label = re.sub("_8(?=[a-zA-Z_])", ".", stem)
    if keep_case:
        return [label]
    camel, snake = (
        re.sub(capital, lambda found: found[1].upper(), label)
        for capital in ("_([a-z])", "(?:^|(?<=_))_([a-z])")
    )
    return list(dict.fromkeys([camel, snake] if stem[:1] == "_" and "__" not in stem else [snake, camel]))


def mangled(name: str, *, keep_case: bool) -> str:
    """Escape a name as Doxygen does for a file name: `Graph.hpp` gives `_graph_8hpp`.

    With `keep_case`, which stands for Doxygen's CASE_SENSE_NAMES, it gives `Graph_8hpp`.
    """
    stem = name.translate(_MANGLING)
    return stem if keep_case else re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", stem)


def scope_named_by(stem: str) -> tuple[str, str] | None:
    """Return the kind and the name of the class, concept or namespace that a page is named after, or None.

    For example, `classarmnn_1_1_graph` gives `class` and `armnn::Graph`.
    """
    found = _SCOPE_PAGE.fullmatch(stem)
    return (found[1], unmangled(found[2])) if found else None


def file_named_by(stem: str) -> str | None:
    """Return the source file that a page is named after, or None: `_types_8hpp_source` gives `Types.hpp`."""
    name = unmangled(stem.removesuffix("_source"))
    return name if re.fullmatch(r"[^<>]*\.[\w+]+", name) else None
