"""One page's bytes to the facts that `site.collect` puts together."""

import re

from msgspec import Struct

from scraper.doxygen.api.headings import Heading, access_in, read_heading
from scraper.doxygen.api.markup import between, decoded, text_of
from scraper.doxygen.api.rows import Row, inline_structs, listed_rows
from scraper.model.links import resolve
from scraper.model.qualified import split_scope
from scraper.model.symbols import CLASS_KINDS, Access

PAGE_ENDINGS = (".html", ".xhtml", ".htm")

_INCLUDE = re.compile(r"<code>#\s?(?:include|import) (?:&lt;|&quot;)(.*)(?:&gt;|&quot;)</code>")
_LINK = re.compile(r'<a class="el" href="([^"<>]*+)"')
_MORE = re.compile(r'<a href="[^"<>#]*+#details">')


class PageFacts(Struct, array_like=True):
    """`kind` and `name` say what the page is about, as in `Heading`. Links are resolved to pages."""

    path: str
    kind: str
    name: str
    signature: str = ""
    access: Access = "public"
    brief: str | None = None
    declared_in: str | None = None
    rows: list[Row] = []
    inline: list[Row] = []
    includes: list[tuple[str, str | None]] = []


def read_page(path: str, content: bytes) -> PageFacts | None:
    """None for whatever is not the page of a class, a namespace, a file or a group."""
    if not path.endswith(PAGE_ENDINGS) or path.rpartition(".")[0].endswith("-members"):
        return None
    heading = read_heading(path, content)
    if heading.kind == "source":
        return PageFacts(path, "source", heading.name)
    if heading.kind == "other" and (b'<tr class="memitem:g' not in content or not heading.name):
        return None
    if b'class="navtab"' in content:  # SEPARATE_MEMBER_PAGES: one member, under its class's title
        return None
    kind = "group" if heading.kind == "other" else heading.kind
    facts = PageFacts(path, kind, heading.name, rows=listed_rows(path, content))
    facts.inline = list(inline_structs(path, content))
    if kind == "file":
        facts.includes = _includes(path, content)
    elif kind != "group":
        facts.signature = _scope_signature(heading)
        facts.access = access_in(heading.labels)
        facts.brief = _brief(content)
        facts.declared_in = _declaring_page(path, content) if kind in CLASS_KINDS else None
    return facts


def _scope_signature(heading: Heading) -> str:
    final = " final" if "final" in heading.labels else ""
    return f"{heading.kind} {split_scope(heading.title)[1]}{final}"


def _brief(content: bytes) -> str | None:
    opening = between(content, b'<div class="contents">', b"</p>")
    more = _MORE.search(opening) if opening.lstrip().startswith("<p>") else None
    return text_of(opening[: more.start()]) or None if more else None


def _declaring_page(path: str, content: bytes) -> str | None:
    """The header that the page says to include, or else the first file that it was generated from."""
    link = _LINK.search(between(content, b"<p><code>#include ", b"</code>"))
    if not link and (footer := content.rfind(b"<hr/>")) >= 0:
        link = _LINK.search(between(content, b"<ul>\n<li>", b"</li>", footer))
    return resolve(path, link[1])[0] if link else None


def _includes(path: str, content: bytes) -> list[tuple[str, str | None]]:
    """They are one block of lines. A description may quote others, but not in this shape."""
    opening = b'<div class="textblock">'
    start = max(content.find(opening + b"<code>#include "), content.find(opening + b"<code>#import "))
    if start < 0:
        return []
    includes = []
    for line in decoded(content[start + len(opening) : content.find(b"</div>", start)]).split("\n"):
        if found := _INCLUDE.match(line):
            link = _LINK.search(found[1])
            includes.append((text_of(found[1]), resolve(path, link[1])[0] if link else None))
    return includes
