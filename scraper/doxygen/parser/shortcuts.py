"""Cuts out of a page, before it is parsed, what a reading that is not `whole` would pass over.

That is over half of a typical site. Markup that differs from Doxygen's own is left in, which only costs time.
"""

import re

_END_OF_FRAGMENT = b"</div><!-- fragment -->"
_TOOLTIP = rb'\n<div class="ttc" [^\n]*+(?<=</div></div>)'
_TOOLTIPS = re.compile(rb"%b(?:%b)*+" % (_TOOLTIP, _TOOLTIP))
_DEFINITION = b'<p class="definition">'
_BODY = b'</p>\n<div class="fragment">'
_INHERITED_ROWS = re.compile(
    rb'(<tr class="inherit_header [^\n]*+\n)(?:<tr class="\w++:[^" ]*+ inherit [^\n]*+(?<=</tr>)\n)++'
)


def essentials(path: str, content: bytes) -> bytes:
    if "-members." in path and (entry := content.find(b'<td class="entry">')) >= 0:
        return content[: entry + len(b'<td class="entry">')]
    if b'<tr class="inherit_header ' in content:
        content = b"".join(_INHERITED_ROWS.split(content))
    *fragments, rest = _TOOLTIPS.sub(b"", content).split(_END_OF_FRAGMENT)
    return _END_OF_FRAGMENT.join([*map(_without_body, fragments), rest])


def _without_body(part: bytes) -> bytes:
    """`part` ends where a block of code does. A body follows the line that says where it is defined."""
    definition = part.rfind(_DEFINITION)
    if definition >= 0 and part.startswith(_BODY, body := part.find(b"</p>", definition)):
        return part[: body + len(_BODY)]
    return part
