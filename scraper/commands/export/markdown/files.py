"""Turns a site into Markdown: a file for each class, namespace, file, group and page, and `llms.txt`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from scraper.changes.public_api import PublicApi
from scraper.commands.export.markdown.document_text import DocumentText
from scraper.commands.export.markdown.documents import FOLDERS, Document, Documents
from scraper.doxygen.filenames import has_page_ending
from scraper.doxygen.noise.stamps import stated_version
from scraper.formats import markdown
from scraper.model.links import Link, site_of
from scraper.model.members import Member
from scraper.model.pages import Page
from scraper.model.sourcefiles import Include
from scraper.sites.site import Site
from scraper.text import printable

_ATTACHMENTS = "attachments"
# `llms.txt` lists these folders under "Optional", which a reader that is short of room may skip.
_OPTIONAL = ("files", "folders")


def markdown_files(site: Site, pages: Iterable[Page], api: PublicApi | None = None) -> dict[str, bytes]:
    """Return the content of each exported file by path.

    `pages` are all but the site's source listings and indexes. If an `api` is given, no other symbols or
    source files are exported.
    """
    return _Export(site, list(pages), api).files()


class _Export:
    def __init__(self, site: Site, pages: list[Page], api: PublicApi | None) -> None:
        self._site = site
        self._documents = Documents(site, pages, api)
        self._release = _release_sentence(site)
        self._attachments: set[str] = set()
        self._declared: dict[Document | None, list[Member]] = defaultdict(list)
        self._includes: dict[Document | None, list[Include]] = defaultdict(list)
        for symbol in self._documents.exported:
            folder = site_of(symbol.page)
            scope = self._documents.of_scope(folder, symbol.scope)
            self._declared[scope].append(symbol)
            is_outermost = not symbol.scope or (scope is not None and scope.page.kind == "namespace")
            if is_outermost and symbol.kind != "namespace":
                self._declared[self._documents.of_file(folder, symbol.file)].append(symbol)
        for include in site.includes:
            self._includes[self._documents.of_file(site_of(include.page), include.file)].append(include)

    def files(self) -> dict[str, bytes]:
        files = {document.path: _encoded(self._blocks(document)) for document in self._documents.all}
        files["llms.txt"] = _encoded(self._contents())
        return files | {f"{_ATTACHMENTS}/{path}": self._site.read_raw(path) for path in self._attachments}

    def _blocks(self, document: Document) -> Iterator[str]:
        text = DocumentText(document, self._documents, self._target)
        # No other file names the release, so that equal pages of two releases keep equal bytes.
        release = self._release if document.path == "index.md" else ""
        return text.blocks(self._declared[document], self._includes[document], release)

    def _target(self, address: str) -> Link | None:
        """Return where an address in the site leads within the export, or None for an index or a broken link.

        A picture or a download that the address names is added to the files to copy.
        """
        path, _, anchor = map(unquote, address.partition("#"))
        is_page = has_page_ending(path) or path in self._site.pages
        if path in self._site.raw_files and not is_page and path not in self._site.unreadable:
            self._attachments.add(path)
            return Link(f"{_ATTACHMENTS}/{path}")
        return self._documents.target(Link(path, anchor))

    def _contents(self) -> Iterator[str]:
        """Yield the blocks of `llms.txt`, which lists every exported document."""
        documents = self._documents.all
        main = min(documents, key=lambda document: document.path != "index.md", default=None)
        yield f"# {markdown.escaped((main and main.page.project) or 'Documentation')}"
        yield "> The API reference, with a file for each page, group, namespace, class and file."
        yield self._release
        sections: dict[str, list[Document]] = {folder: [] for folder in FOLDERS.values()}
        for document in sorted(documents, key=lambda document: document is not main):
            sections[FOLDERS[document.page.kind]].append(document)
        sections["optional"] = [document for folder in _OPTIONAL for document in sections.pop(folder)]
        for title, listed in sections.items():
            if listed:
                yield f"## {title.title()}"
                yield "\n".join(map(_entry, listed))


def _release_sentence(site: Site) -> str:
    """Say which release a site is. For a folder, that is the version that its main page states."""
    stated = (stated_version(site.read_raw(path)) for path in sorted(site.main_pages, key=len))
    release = site.release or next(filter(None, stated), None)
    return f"This is release {markdown.escaped(release)}." if release else ""


def _entry(document: Document) -> str:
    link = markdown.link(markdown.escaped(document.page.name), document.path)
    return f"- {link}: {markdown.escaped(document.page.brief)}" if document.page.brief else f"- {link}"


def _encoded(blocks: Iterable[str]) -> bytes:
    return printable("\n\n".join(filter(None, blocks)) + "\n").encode()
