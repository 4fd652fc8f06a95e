"""Removes or renames the anchors and names that Doxygen numbers across the whole site.

One new heading or `@todo` would otherwise change them on many pages.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping

_HEADING = re.compile(rb' id="autotoc_md(\d++)"(?: name="autotoc_md\d++")?></a>\n?([^\n]{0,200}+)')
_HEADING_NAME = re.compile(rb'( id="| name="|href="#|#)autotoc_md(\d++)"(?=>| \w++=")')
_MARKUP = re.compile(rb"<[^<>]*+>|&#?\w++;")
_WORD = re.compile(rb"[a-z0-9]++")
_LIST_ITEM = re.compile(rb'<a class="anchor" id="_[a-zA-Z_]++\d{6}"(?: name="\w++")?></a>')
_EXAMPLE_USE = re.compile(rb'<a (?:id="_?a\d++" )?name="_?a\d++"></a>(?=<a class="code)')
_COUNTED_LINK = re.compile(
    rb'#(?:_[a-zA-Z_]++\d{6}|_?a(?=\d{1,6}+")(?:(?<=-example\.html#a)|(?<=-example\.xhtml#a)|(?<=#_a))\d++)(?=">)'
)
# A folded section needs its ids to be opened, so it loses them together with all that folds it.
_FOLDING = re.compile(
    rb'<div id="dynsection-\d++-summary"[^<>]*+>\s*+</div>\n?'
    rb'|<div id="dynsection-\d++(?:-content)?+"(?: onclick="[^"<>]*+")?+'
    rb' class="(dynheader|dyncontent)[^<>]*+>'
    rb'(?:\s*+<img id="dynsection-[^<>]*+> ?|<span class="dynarrow"><span [^<>]*+></span></span>)?+'
)
# Doxygen 1.18 tries to fold on a click at any heading.
_UNFOLDED = {
    b"dynheader": b'<div class="dynheader" onclick="event.stopPropagation()">',
    b"dyncontent": b'<div class="dyncontent">',
}
_SECTION = re.compile(rb' id="dynsection-\d++[a-z-]*+"')
_ANONYMOUS_NAME = re.compile(rb"@(?:(?<=::@)|(?<=>@)|(?<=enum @)|(?<=union @)|(?<=struct @))\d++(?=[<: ])")
_INLINE_UNNAMED = re.compile(rb"(\.__unnamed)\d++(?=__)")
_BLOCK_STARTS = (b"<div", b"<td", b"<h", b"<p", b"<li", b"<dd")
_DECLARATIONS = (
    b'<div class="ttname"',
    b'<div class="ttdeci"',
    b'<div class="title"',
    b'<td class="mem',
    b'<td class="entry"',
    b'<h2 class="memtitle"',
)
_LONGEST_DECLARATION = 500
_ENUM_OF_VALUE = re.compile(rb"#g{0,2}+(a[0-9a-f]{32})a")
_NAMELESS_ENUM = re.compile(
    rb'<tr class="memitem:g?(a[0-9a-f]{32})"[^<>]*+><td [^<>]*+>(?:<a [^<>]*+>)?enum (?:</a>)?&#160;</td>'
    rb"<td [^<>]*+>\{(?:\s|&#160;|<br />|<a [^<>]*+>|<b>)*+([A-Za-z_]\w*+)"
)
_ANCHOR = re.compile(rb"a[0-9a-f]{32}")


def without_counted_anchors(body: bytes) -> bytes:
    """Remove the serial numbers from the anchors of headings, list items, examples and folding sections."""
    if b"autotoc_md" in body:
        body = _name_headings(body)
    if b'<dl class="reflist">' in body:
        body = _LIST_ITEM.sub(b"", body)
    if b'"></a><a class="code' in body:
        body = _EXAMPLE_USE.sub(b"", body)
    if b'<div id="dynsection-' in body:
        body = _FOLDING.sub(lambda found: _UNFOLDED.get(found[1], b""), body)
        body = _SECTION.sub(b"", body)
    return _COUNTED_LINK.sub(b"", body)


def without_anonymous_numbers(body: bytes) -> bytes:
    """Remove the number from names such as `@7`, which Doxygen gives a nameless enum, union or namespace.

    In prose or code, `@7` is the author's text and stays.
    """

    def without_number(name: re.Match[bytes]) -> bytes:
        near = max(0, name.start() - _LONGEST_DECLARATION)
        block = max(body.rfind(start, near, name.start()) for start in _BLOCK_STARTS)
        return b"@" if block >= 0 and body.startswith(_DECLARATIONS, block) else name[0]

    if b".__unnamed" in body:  # INLINE_SIMPLE_STRUCTS names a nameless type this way.
        body = _INLINE_UNNAMED.sub(lambda name: name[1], body)
    return _ANONYMOUS_NAME.sub(without_number, body) if b"@" in body else body


def nameless_enums(page: bytes) -> dict[str, str]:
    """Return a stable anchor for each nameless enum of a page, by the anchor that Doxygen gave it.

    Doxygen's anchor is a hash of a numbered name such as `@7`. The new one has the same shape, but is a hash
    of the name of the enum's first value.
    """
    found = _NAMELESS_ENUM.findall(page) if b'">{ ' in page else []
    return {anchor.decode(): "a" + hashlib.sha256(value).hexdigest()[:32] for anchor, value in found}


def linked_enums(page: bytes) -> set[str]:
    """Return the anchors of the enums whose values a page links to.

    The anchor of a value starts with the anchor of its enum.
    """
    return {anchor.decode() for anchor in set(_ENUM_OF_VALUE.findall(page))}


def rename_anchors(page: bytes, names: Mapping[str, str]) -> bytes:
    """Replace each member's anchor in a page by its entry in `names`, if it has one."""

    def renamed(anchor: re.Match[bytes]) -> bytes:
        return names.get(anchor[0].decode(), "").encode() or anchor[0]

    return _ANCHOR.sub(renamed, page) if names else page


def _name_headings(body: bytes) -> bytes:
    """Name the numbered anchors of headings after their text. A table of contents needs them to stay."""
    names = {}
    seen: Counter[bytes] = Counter()
    for number, heading in _HEADING.findall(body):
        words = _WORD.findall(_MARKUP.sub(b" ", heading.partition(b"</h")[0]).lower())
        name = b"-".join([b"autotoc_md", *words[:8]])
        seen[name] += 1
        names[number] = name if seen[name] == 1 else b"%b--%d" % (name, seen[name])

    def renamed(found: re.Match[bytes]) -> bytes:
        name = names.get(found[2], b"autotoc_md")
        return found[1] + name + b'"' if found[1] != b"#" or found[2] in names else b'"'

    return _HEADING_NAME.sub(renamed, body)
