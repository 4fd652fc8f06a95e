"""Describes an input that holds no file, such as an error page or a folder listing, for an error message."""

import re

from scraper.formats.blocking_pages import wall_in
from scraper.formats.saved_text import decoded
from scraper.text import unescaped

RENDERED_MARKDOWN_SIGN = b"Site-Content--markdown"
RENDERED_MARKDOWN = "Markdown as Gitiles renders it; save its `source` view instead"
_HTML = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_TITLE = re.compile(rb"<title>([^<]{1,200}+)", re.IGNORECASE)
_ERROR = (
    rb"(?:HTTP(?:/[\d.]+)? )?(?:Error:? )?(?:[45]\d\d\W{1,3})?(?:Not Found|Forbidden|Unauthorized|Bad Request"
    rb"|Bad Gateway|Too Many Requests|Service (?:Temporarily )?Unavailable|Internal Server Error"
    rb"|Gateway Time-?out|Error [45]\d\d)\b"
)


def _table(*rows: tuple[bytes, str]) -> list[tuple[re.Pattern[bytes], str]]:
    return [(re.compile(pattern, re.IGNORECASE | re.MULTILINE), kind) for pattern, kind in rows]


_PAGES = _table(
    (rb'<div class="Container ?"><h1>', "a Gitiles error page"),
    (rb"<title>\s{0,9}" + _ERROR, "an error page"),
    (RENDERED_MARKDOWN_SIGN, RENDERED_MARKDOWN),
    (rb'class="(?:Breadcrumbs|Footer-poweredBy)"', "a Gitiles page that shows neither a file nor a change"),
)
_TEXTS = _table(
    (rb"\A\)\]\}'\s", "a JSON reply of Gitiles, which holds no file's content"),
    (rb"\A[0-7]{6} (?:blob|tree|commit) [0-9a-f]{40}\t", "a folder listing"),
    (rb"^\*\*\* [^\n]*+\n--- [^\n]*+\n\*{15}", "a context diff; make it with `diff -u`"),
    (rb"\Atree [0-9a-f]{40}\n", "a commit object"),
    (rb"\A\s*+(?:" + _ERROR + rb"|(?-i:[A-Z]{3,20}_[A-Z]{3,20}: ))[\s\S]{0,200}\Z", "an error message"),
    (rb"Powered by\sGitiles[\s\S]{0,99}\Z", "a Gitiles page that shows neither a file nor a change"),
    (rb"\A[\s\S]{0,99}\b(?:sign|log) ?in\b[\s\S]{0,300}\bpassword\b[\s\S]{0,300}\Z", "a login page"),
)
_ENCODED_MAIL = re.compile(
    rb"^Content-Transfer-Encoding:\W*+(?:base64|quoted-printable)", re.IGNORECASE | re.MULTILINE
)
_ARCHIVE = re.compile(rb"PK\x03\x04|.{257}ustar[\0 ]", re.DOTALL)


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:8192]


def what_it_is_instead(content: bytes, *, named: bool) -> str | None:
    """Return a phrase such as "an error page" for content that is not a repository's file, or else None.

    `named` says that a path is known for the content. Then binary data and unknown web pages count as files.
    """
    if not content.strip():
        return "an empty file"
    if is_binary(content):
        if named:
            return None
        return "an archive; unpack it first" if _ARCHIVE.match(content) else "binary data without a name"
    if not named and _ENCODED_MAIL.search(content, 0, 8192):
        return "a mail that has no patch, or whose headers are damaged"
    if not content.lstrip().startswith(b"<") or not _HTML.search(content, 0, 2048):
        return next((kind for pattern, kind in _TEXTS if pattern.search(content)), None)
    title = _TITLE.search(content)
    titled = f' ("{" ".join(unescaped(decoded(title[1])).split())}")' if title else ""
    kind: str | None = wall_in(content) or next(
        (kind for pattern, kind in _PAGES if pattern.search(content)), None
    )
    if kind is None and named:
        return None
    return (kind or "a web page of neither Gitiles nor Doxygen") + titled
