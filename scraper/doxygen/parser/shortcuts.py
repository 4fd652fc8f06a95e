"""Cuts out of a page, before it is parsed, what a reading that is not `whole` would pass over.

That is three quarters of a typical site. Nothing is read here, and the record is the same without it:
markup that differs from Doxygen's own is left in, which only costs time.
"""

import re

_HEAD = re.compile(rb"(?:<(?:!|html|head|meta)[^<>]*+>\s*+)*+<title>[^<]*+</title>")
_HEADER = b'<div class="header">'
_ENTRY = b'<td class="entry">'
_LISTING = re.compile(rb'<div class="contents">\s*+(?:<a href="[^"<>]*+">[^<]*+</a>)?<div class="fragment">')
_TAGS = re.compile(rb"<[^>]*+>?(?:<[^>]*+>?)*+")
_NUMBER = b'<span class="lineno">'
_NARROW = re.compile(rb"%b[ \d]{5}<" % _NUMBER)
_END_OF_FRAGMENT = b"</div><!-- fragment -->"
_DEFINITION = b'<p class="definition">'
_BODY = b'</p>\n<div class="fragment">'
_UNREAD_LINE = (
    rb'\n<(?:tr class="(?:separator:|\w++:[^" ]*+ inherit )[^\n]*+(?<=</tr>)'
    rb'|div class="ttc" [^\n]*+(?<=</div></div>)'
    rb'|p class="(?:definition|reference)">[^\n]*+(?<=</p>)(?!\s*+<div class="fragment))'
)
_UNREAD_LINES = re.compile(rb"%b(?:%b)*+" % (_UNREAD_LINE, _UNREAD_LINE))


def essentials(path: str, content: bytes) -> bytes:
    """The page without menus, tooltips, inherited rows, cross-references and the bodies of functions."""
    if "-members." in path and (entry := content.find(_ENTRY)) >= 0:
        return _without_menus(content[: entry + len(_ENTRY)])
    if "_source." in path and (listing := _with_bare_code(content)):
        return _without_menus(listing)
    *fragments, rest = _without_menus(content).split(_END_OF_FRAGMENT)
    return _UNREAD_LINES.sub(b"", b"".join([*map(_without_body, fragments), rest]))


def _without_menus(content: bytes) -> bytes:
    """They stand between the window's title and the page's, and so may the breadcrumbs."""
    head, end = _HEAD.match(content), content.find(_HEADER)
    if (crumb := content.find(b"navelem", 0, end)) >= 0:
        end = content.rfind(b"<ul", 0, crumb)
    return head[0] + content[end:] if head and b"charset" in head[0] and end >= head.end() else content


def _without_body(part: bytes) -> bytes:
    """`part` goes up to the end of a block of code. A body follows the line that says where it is defined."""
    definition = part.rfind(_DEFINITION)
    if definition >= 0 and part.startswith(_BODY, end := part.find(b"</p>", definition)):
        return part[: end + len(b"</p>")]
    return part + _END_OF_FRAGMENT


def _with_bare_code(content: bytes) -> bytes | None:
    """A listing with its code as one text, if each line is plainly a number of five columns and the rest."""
    opening, end = _LISTING.search(content), content.rfind(_END_OF_FRAGMENT)
    if not opening or end < 0:
        return None
    tooltips = content.find(b'<div class="ttc"', opening.end(), end)
    code = content[opening.end() : end if tooltips < 0 else tooltips]
    lines = list(filter(None, _TAGS.sub(b"", code).splitlines()))
    text = b"\n".join(lines)
    if len(lines) != code.count(_NUMBER) or b">" in text or not _NARROW.match(code, code.rfind(_NUMBER)):
        return None
    return b'%b<pre class="numbered">%b</pre>%b' % (content[: opening.end()], text, content[end:])
