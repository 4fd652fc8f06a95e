"""What a site's source listings tell that its other pages don't. A listing is read when first needed."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from scraper.cxx.code import Code, is_c_family
from scraper.cxx.declared import Declared
from scraper.cxx.lexing import tokens_of
from scraper.cxx.outline import outline_of
from scraper.grouping import grouped
from scraper.model.declaration import Tokens
from scraper.model.links import site_of
from scraper.model.members import Member
from scraper.sites.site import Site


class ListedFile:
    """The code of one C or C++ file."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._code = Code("\n".join(lines))

    @cached_property
    def _by_own_name(self) -> dict[str, list[Declared]]:
        declarations = outline_of(self._code).declarations
        return grouped(declarations, lambda d: d.name.removeprefix(d.scope).lstrip(":").replace(" ", ""))

    @cached_property
    def _by_scope(self) -> dict[str, list[Declared]]:
        return grouped(chain(*self._by_own_name.values()), lambda declared: declared.scope.replace(" ", ""))

    def declarations_named(self, own_name: str) -> list[Declared]:
        """Return the file's declarations that have this unqualified name, in any scope."""
        return self._by_own_name.get(own_name.replace(" ", ""), [])

    def declarations_of(self, symbol: Member) -> list[Declared]:
        """Return the file's declarations that have the symbol's qualified name."""
        named = self.declarations_named(symbol.own_name)
        return [declared for declared in named if declared.name.replace(" ", "") == symbol.identity[1]]

    def has_using(self, symbol: Member) -> bool:
        """Whether a using-declaration brings the symbol's name into its scope."""
        return any(declared.kind == "using" for declared in self.declarations_of(symbol))

    def members_of(self, owner: Member) -> list[Declared]:
        return self._by_scope.get(owner.identity[1], [])

    def lines_with(self, word: str) -> list[Tokens]:
        lines = (line for line in self._code.text.split("\n") if word in line)
        return [tokens for line in lines if word in (tokens := tokens_of(self._code.with_literals(line)))]

    @cached_property
    def conditions(self) -> list[Tokens]:
        """The tokens of each of the file's conditional directives, such as `#if`, `#else` and `#endif`."""
        return [
            line for line in self.lines_with("#") if line[1:2] and line[1].startswith(("if", "el", "endif"))
        ]


class Listings:
    """The files of the site in one folder."""

    def __init__(self, site: Site, folder: str) -> None:
        self._site = site
        self.files = {file.file: file for file in site.source_files if site_of(file.home) == folder}
        self._read: dict[str | None, ListedFile | None] = {}

    def code_of(self, path: str | None) -> str | None:
        """A digest of the file's code, if it has a listing."""
        return self.files[path].code if path in self.files else None

    def listed(self, path: str | None) -> ListedFile | None:
        if path not in self._read:
            page = path and self.code_of(path) and is_c_family(path) and self.files[path].listing
            read = self._site.read_page(page) if page and page not in self._site.unreadable else None
            listing = read.listing if read else None
            self._read[path] = ListedFile(listing.lines) if listing else None
        return self._read[path]


def as_symbol(declared: Declared, beside: Member) -> Member:
    """A declaration of a listing as a symbol, on the page and in the file of another."""
    return Member(
        declared.name,
        declared.scope,
        "variable" if declared.kind == "using" else declared.kind,
        declared.signature,
        declared.access,
        beside.page,
        beside.anchor,
        file=beside.file,
        specifiers=declared.specifiers,
        template=declared.template,
    )
