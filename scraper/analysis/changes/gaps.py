"""Where a site may declare more than it shows: on pages that are cut, unreadable or absent."""

from scraper.model.links import site_of, stem_of
from scraper.model.qualified import split_scope
from scraper.model.site import Site
from scraper.model.symbols import CLASS_KINDS, Symbol


class Gaps:
    """The gaps of the site in `folder`. The symbols that it is asked about are those of `other`."""

    def __init__(self, site: Site, other: Site, folder: str) -> None:
        lost = {page for page, summary in site.pages.items() if summary.unreadable} | site.unreadable.keys()
        if not site.complete:
            present = {stem_of(path) for path in site.raw_files}
            lost |= {page for page in other.pages if stem_of(page) not in present}
        self._stems = {stem_of(page) for page in lost if site_of(page) == folder}
        self._folder = folder
        self.exist = bool(self._stems)
        summaries = [*site.pages.values(), *other.pages.values()] if lost else []
        self._names = {s.name.replace(" ", "") for s in summaries if s.name and self.is_lost(s.page)}
        self._own_names = {split_scope(name)[1] for name in self._names}
        files = other.source_files if lost else []
        self._files = {file.file for file in files if file.page and self.is_lost(file.page)}

    def is_lost(self, page: str) -> bool:
        return stem_of(page) in self._stems and site_of(page) == self._folder

    def may_hide(self, symbol: Symbol) -> bool:
        """Whether the symbol could be on a page that is lost, if this site had it."""
        if not self.exist:
            return False
        if stem_of(symbol.page) in self._stems or symbol.identity[1] in self._names:
            return True
        return symbol.kind not in CLASS_KINDS and self.has_scope_of(symbol)

    def has_scope_of(self, symbol: Symbol) -> bool:
        """Whether the page is lost that lists the members of its class, its namespace or its file."""
        scope = split_scope(symbol.scope)[0] if symbol.kind == "enumvalue" else symbol.scope
        if {scope.replace(" ", ""), symbol.scope.replace(" ", "")} & self._names:
            return True
        return not scope and symbol.file in self._files

    def may_hide_class(self, name: str) -> bool:
        """The same for a class that is known only by its name, which may lack its scope."""
        return split_scope(name.replace(" ", ""))[1].partition("<")[0] in self._own_names
