"""Anchors that Doxygen numbers across the whole site, so that one new heading or `\\todo` moves them all."""

import hashlib
import re
from collections import Counter
from functools import cache

_HEADING = re.compile(rb' id="autotoc_md(\d++)"(?: name="autotoc_md\d++")?></a>\n?([^\n]{0,200}+)')
_HEADING_NAME = re.compile(rb'( id="| name="|href="#|#)autotoc_md(\d++)"')
_MARKUP = re.compile(rb"<[^<>]*+>|&#?\w++;")
_WORD = re.compile(rb"[a-z0-9]++")
_LIST_ITEM = re.compile(rb'<a class="anchor" id="_[a-zA-Z_]++\d{6}"(?: name="\w++")?></a>')
_EXAMPLE_USE = re.compile(rb'<a (?:id="_?a\d++" )?name="_?a\d++"></a>(?=<a class="code)')
_COUNTED_LINK = re.compile(
    rb'#(?:_[a-zA-Z_]++\d{6}|_?a(?=\d{1,6}+")(?:(?<=-example\.html#a)|(?<=-example\.xhtml#a)|(?<=#_a))\d++)(?=")'
)
_SECTION = re.compile(rb' id="dynsection-\d++[a-z-]*+"')
_ANONYMOUS_NAME = re.compile(rb"@(?<=[> :]@)\d++(?=[<: ])")
_ENUM_OF_VALUE = re.compile(rb"#g{0,2}+(a[0-9a-f]{32})a")
_ANCHOR = re.compile(rb"a[0-9a-f]{32}")
_MOST_ANONYMOUS = 4096


def without_counted_anchors(body: bytes) -> bytes:
    if b"autotoc_md" in body:
        body = _name_headings(body)
    if b'<dl class="reflist">' in body:
        body = _LIST_ITEM.sub(b"", body)
    if b'"></a><a class="code' in body:
        body = _EXAMPLE_USE.sub(b"", body)
    if b'<div id="dynsection-' in body:
        body = _SECTION.sub(b"", body)
    return _COUNTED_LINK.sub(b"", body)


def without_anonymous_numbers(body: bytes) -> bytes:
    """Doxygen calls a nameless enum, union or namespace `@7`, and hashes that name into an enum's anchor."""
    if b"@" in body:
        body = _ANONYMOUS_NAME.sub(b"@", body)
    enums = _ENUM_OF_VALUE.findall(body)
    if enums and not (counted := _anonymous_anchors()).isdisjoint(enums):
        body = _ANCHOR.sub(lambda anchor: b"anonymous_" if anchor[0] in counted else anchor[0], body)
    return body


@cache
def _anonymous_anchors() -> frozenset[bytes]:
    digests = (hashlib.md5(b"@%d@%d" % (n, n), usedforsecurity=False) for n in range(_MOST_ANONYMOUS))
    return frozenset(b"a" + digest.hexdigest().encode() for digest in digests)


def _name_headings(body: bytes) -> bytes:
    """A table of contents needs these anchors, so they are named after their headings."""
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
