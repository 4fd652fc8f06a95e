"""Cuts out of a page, before it is parsed, what is not needed to list members, files and includes.

Nothing is read here. Markup that differs from Doxygen's own is left in, and gives the same record. The parts
that are cut hold most of a page's line numbers, so what is left is often the same in the next release and
need not be parsed again.
"""

import re

_END_OF_FRAGMENT = b"</div><!-- fragment -->"
_DEFINITION = b'<p class="definition">'
_BODY = b'</p>\n<div class="fragment">'
# The alternatives are a separator or an inherited row, a tooltip, a "Definition at" or "References" sentence
# that no function body follows, and a graph with its map. The graph of a class's bases is not among them.
_UNREAD_LINE = (
    rb'\n<(?:tr class="(?:separator:|\w++:[^" ]*+ inherit )[^\n]*+(?<=</tr>)'
    rb'|div class="ttc" [^\n]*+(?<=</div></div>)'
    rb'|p class="(?:definition|reference)">[^\n]*+(?<=</p>)(?!\s*+<div class="fragment)'
    rb'|(?<="dyncontent">\n<)div class="\w++"><i(?=[^<>]*?_(?:incl|i?cgraph|coll__graph)\.)[^<>]*+>'
    rb"(?:<p><b>[^<]*+</b></p></iframe>\n*+)?</div>(?:\n<(?:area|/?map)\b[^<>]*+>)*+)"
)
_UNREAD_LINES = re.compile(rb"%b(?:%b)*+" % (_UNREAD_LINE, _UNREAD_LINE))


def essentials(content: bytes) -> bytes:
    """Return a page without tooltips, inherited rows, cross-references, function bodies and most graphs."""
    # Doxygen 1.8.13 puts the first tooltip of a listing on the line of the code.
    content = content.replace(b'</div><div class="ttc" ', b'</div>\n<div class="ttc" ', 1)
    *fragments, rest = content.split(_END_OF_FRAGMENT)
    return _UNREAD_LINES.sub(b"", b"".join([*map(_without_body, fragments), rest]))


def _without_body(part: bytes) -> bytes:
    """Cut the block of code that ends a part of a page, if it follows "Definition at" and so is a body."""
    definition = part.rfind(_DEFINITION)
    if definition >= 0 and part.startswith(_BODY, end := part.find(b"</p>", definition)):
        return part[: end + len(b"</p>")]
    return part + _END_OF_FRAGMENT
