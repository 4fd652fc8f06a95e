"""Defines the records for the source files that a site documents, and for the includes between them."""

from msgspec import Struct

_TRANSLATION_UNITS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".m", ".mm", ".C")
_C_FAMILY = frozenset(
    "h hh hpp hxx h++ cuh inl ipp tpp tcc txx inc c cc cpp cxx c++ cu cl ixx cppm ccm cxxm c++m m mm".split()  # noqa: SIM905
)


class SourceFile(Struct, frozen=True, gc=False):
    """One source file that a site documents, as a row of `files.jsonl`.

    - `file` is the source file's path, as the site shows it.
    - `page` is the page in `files/` that documents the file, and `listing` is the page that shows its text.
      Either may be null.
    - `lines` is the number of the listing's last line.
    - `text` is a digest of the listing's words, and `code` is a digest of its code without comments and
      layout.
    - `private` is a digest of the private members that the listing declares. It is null unless the file is C
      or C++.

    `lines` and the three digests are null for a file without a listing.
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
        """Return the page that documents the file, or its listing if it has no such page."""
        return self.page or self.listing or ""


class Include(Struct, frozen=True, gc=False):
    """One `#include` directive, as a row of `includes.jsonl`.

    - `file` is the source file that has the directive.
    - `include` is the included name as it is written, without quotes or angle brackets.
    - `target` is the source file that this name means, or null if the site does not have that file.
    - `page` is the page of `file` in `files/`, or its listing if it has no page.
    """

    file: str
    include: str
    target: str | None
    page: str


def is_c_family(path: str) -> bool:
    """Tell whether a file of this name holds C or C++. A name without an ending does, as `vector` does."""
    _, dot, ending = path.removesuffix(".in").rpartition("/")[2].rpartition(".")
    return not dot or ending.lower() in _C_FAMILY


def has_code_ending(path: str) -> bool:
    """Tell whether a file's name ends as that of a C or C++ file does."""
    return "." in path.rpartition("/")[2] and is_c_family(path)


def is_translation_unit(file: str | None) -> bool:
    """Tell whether a file is compiled by itself, as a `.cpp` file is and a header is not."""
    return (file or "").endswith(_TRANSLATION_UNITS)


def is_prose_file(file: str) -> bool:
    """Tell whether Doxygen reads a file only for its prose. Only some versions give such a file a page."""
    return file.endswith((".md", ".markdown", ".dox", ".txt", ".doc"))


class FileCost(Struct, frozen=True, gc=False):
    """How much one source file adds to a build by being included.

    - `file` is the file's path, and `lines` is its length, if that is known.
    - `direct` counts the other files that include it directly, and `dependants` those that do so at any
      depth.
    - `sources` counts the translation units, such as `.cpp` files, among the dependants.
    - `added_lines` is how many fewer lines all translation units together would have if nothing included it.

    The counts are null for an image map whose edges are unknown.
    """

    file: str
    lines: int | None = None
    direct: int | None = None
    dependants: int | None = None
    sources: int | None = None
    added_lines: int | None = None
