"""The source files that a site documents: the rows of `files.jsonl` and `includes.jsonl`."""

from msgspec import Struct

_TRANSLATION_UNITS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".m", ".mm")


class SourceFile(Struct, frozen=True, gc=False):
    """`page` documents the file and `listing` shows its text. The rest is null without a listing.

    `text` is a digest of the listing's words. `code` is one of its code alone, without comments, and
    `private` one of the private members that it declares.
    """

    file: str
    page: str | None
    listing: str | None
    lines: int | None
    text: str | None = None
    code: str | None = None
    private: str | None = None

    @property
    def home(self) -> str:
        """Its page, or else its listing."""
        return self.page or self.listing or ""


class Include(Struct, frozen=True, gc=False):
    """One `#include` in `file`, shown on `page`. `target` is the file it means, if the site has it."""

    file: str
    include: str
    target: str | None
    page: str


def is_translation_unit(file: str | None) -> bool:
    """Whether the file is compiled by itself, as a `.cpp` file is, and so is no header."""
    return (file or "").endswith(_TRANSLATION_UNITS)


def is_prose_file(file: str) -> bool:
    """Doxygen reads such a file for its prose, and only some versions give the file itself a page."""
    return file.endswith((".md", ".markdown", ".dox", ".txt", ".doc"))


class FileCost(Struct, frozen=True, gc=False):
    """`direct` counts the other files that include it, and `dependants` those that do so at any depth.

    `sources` are the translation units among those. `added_lines` would leave all translation units
    together if nothing included the file. The counts are null for a map whose edges are unknown.
    """

    file: str
    lines: int | None = None
    direct: int | None = None
    dependants: int | None = None
    sources: int | None = None
    added_lines: int | None = None
