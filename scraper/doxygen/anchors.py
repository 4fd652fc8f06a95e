"""Anchors that Doxygen numbers across the whole site, so that one new heading or `\\todo` moves them all."""

import re
from collections import Counter

_HEADING = re.compile(rb' id="autotoc_md(\d++)"(?: name="autotoc_md\d++")?></a>\n?([^\n]{0,200}+)')
_HEADING_NAME = re.compile(rb'( id="| name="|href="#|#)autotoc_md(\d++)"')
_MARKUP = re.compile(rb"<[^<>]*+>|&#?\w++;")
_WORD = re.compile(rb"[a-z0-9]++")
_LIST_ITEM = re.compile(rb'<a class="anchor" id="_[a-zA-Z_]++\d{6}"(?: name="\w++")?></a>')
_LIST_LINK = re.compile(rb'#_[a-zA-Z_]++\d{6}(?=")')
_EXAMPLE_USE = re.compile(rb'<a (?:id="_?a\d++" )?name="_?a\d++"></a>(?=<a class="code)')
_EXAMPLE_LINK = re.compile(rb'(-example\.\w++)#_?a\d++(?=")')
_SECTION = re.compile(rb' id="dynsection-\d++[a-z-]*+"')


def without_counted_anchors(body: bytes) -> bytes:
    if b"autotoc_md" in body:
        body = _name_headings(body)
    if b'<dl class="reflist">' in body:
        body = _LIST_ITEM.sub(b"", body)
    body = _LIST_LINK.sub(b"", body)
    if b"-example." in body:
        body = _EXAMPLE_LINK.sub(rb"\1", body)
    if b'"></a><a class="code' in body:
        body = _EXAMPLE_USE.sub(b"", body)
    return _SECTION.sub(b"", body) if b"dynsection-" in body else body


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
