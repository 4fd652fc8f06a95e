"""Tells an author's edit of a description from a difference that only another version of Doxygen causes."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product

from scraper.changes.draft import Draft
from scraper.changes.pages.delta import PageDelta
from scraper.changes.pairing import FilePair
from scraper.changes.source_files import SourceVersions
from scraper.changes.textdiff import unified
from scraper.doxygen.filenames import unmangled
from scraper.formats.markdown import plain_lines
from scraper.model.links import site_of
from scraper.model.members import Member
from scraper.model.sourcefiles import is_prose_file

_SENTENCE_END = re.compile(r"[.!?](?:\s|$)")
# Versions of Doxygen differ on which signs are markup, and on which they turn into typographic ones.
_MARKUP = re.compile(
    r"\s|</?(?:em|b|tt|code)>|--++|[#`'\"‘’“”{}\\–—]++"  # noqa: RUF001
    r"|\.(?!\d)|\*(?=[^\s.,*)>])|(?<=[\w>])\*"  # A decimal point and a star by itself are kept.
)
_GROUP_LINK = re.compile(r"\[[^\[\]]*+\]\([^()]*?\bgroup__(\w++)\.\w++\)")
_FEW_WORDS = 6


class Descriptions:
    """Compares descriptions, and leaves out the differences that come from Doxygen."""

    def __init__(
        self, draft: Draft, deltas: Mapping[FilePair, PageDelta], files: list[SourceVersions]
    ) -> None:
        self._files = files
        self._draft = draft
        self._deltas = dict(deltas)
        self._diffs: dict[tuple[str, str, bool, bool], str] = {}

    def diff(self, page: str, file: str | None, old: str, new: str, *, may_move: bool = False) -> str:
        """Return the diff of two Markdown descriptions, or nothing if the author wrote the same.

        `file` is the source file that they come from. Versions of Doxygen give a stray or a shared comment to
        different members. So if that file was not edited, or if `may_move` is set, a paragraph does not count
        when the other release has it somewhere else.
        """
        if old == new or not (may_move or self._draft.regenerated(page)):
            return "" if old == new else unified(plain_lines(old), plain_lines(new))
        site = site_of(page)
        key = old, new, may_move or (site, file) in self._unedited, (site, None) in self._unedited
        if key not in self._diffs:  # One long description may stand on many pages.
            self._diffs[key] = self._authors_diff(*key)
        return self._diffs[key]

    def _authors_diff(self, old: str, new: str, may_move: bool, is_site_unedited: bool) -> str:
        """Return the diff of two descriptions, without what Doxygen may have respelt or moved."""
        was, now = plain_lines(old), plain_lines(new)
        old_lines, new_lines = _plainer_lines(old), _plainer_lines(new)
        if same_words(was, now) or same_words(old_lines, new_lines):
            return ""
        gone, come = _lacking(old_lines, _bare(new_lines)), _lacking(new_lines, _bare(old_lines))
        if not may_move or _is_small_rewording(gone, come):
            return unified(was, now, ignore_spaces=True)
        growth = abs(len(gone) - len(come))
        gone, come = _lacking(gone, self._site_texts[1]), _lacking(come, self._site_texts[0])
        # An author can't add or remove several paragraphs and leave every file its number of lines.
        is_dropped = growth > 1 and not (gone and come) and is_site_unedited
        return "" if is_dropped else unified(gone, come)

    @cached_property
    def unedited_listings(self) -> set[str]:
        """The listings, in both sites, of the files that seem unedited: they have the same text and length.

        Doxygen's listings lack the documentation comments, but count their lines.
        """
        edited = {pair.new for pair, delta in self._deltas.items() if delta.listing}
        return {
            listing
            for was, now, _ in self._files
            if was and now and now.lines and now.lines == was.lines and now.listing not in edited
            for listing in (was.listing, now.listing)
            if listing
        }

    @cached_property
    def _unedited(self) -> set[tuple[str, str | None]]:
        """The source files that seem unedited, in the sites that the new release built differently.

        Each file comes with its site's folder, and None stands for all files of a site.
        """
        files = (now or was for was, now, _ in self._files)
        rows = [
            row for row in files if row and self._draft.regenerated(row.home) and not is_prose_file(row.file)
        ]
        same = {(site_of(row.home), row.file) for row in rows if row.listing in self.unedited_listings}
        with_edits = {site_of(row.home) for row in rows if row.listing not in self.unedited_listings}
        whole_sites = {site for site, _ in same} - with_edits
        return {*same, *((site, None) for site in whole_sites)}

    @cached_property
    def _site_texts(self) -> list[str]:
        """All the descriptions of the old release as one text, and the same for the new release."""
        texts = [set(map(description_of, site.symbols)) for site in (self._draft.old, self._draft.new)]
        for side, delta in product((0, 1), self._deltas.values()):
            texts[side].update(
                [delta.texts[side], delta.groups[side]], (part.doc for part in delta.sections[side])
            )
        return [_bare(line for text in side for line in _plainer_lines(text)) for side in texts]


def description_of(symbol: Member) -> str:
    return symbol.doc or symbol.brief or ""


def same_words(old: list[str], new: list[str]) -> bool:
    """Tell whether two texts have the same sentences, in any order and however they are broken into lines."""
    was, now = ({_bare([part]) for line in side for part in _SENTENCE_END.split(line)} for side in (old, new))
    return _bare(old) == _bare(new) or was | {""} == now | {""}


def _plainer_lines(markdown: str) -> list[str]:
    """Return the plain lines of a description, without two things that vary with Doxygen's version.

    Some versions show the title of a group where the author wrote its name, and some keep the `>` of a
    quotation.
    """
    lines = plain_lines(_GROUP_LINK.sub(lambda link: unmangled(link[1]), markdown))
    return [line.replace("> ", "") if line.startswith("> ") else line for line in lines]


def _is_small_rewording(gone: list[str], come: list[str]) -> bool:
    """Tell whether only a few words changed. Such an edit may match another member's text by chance."""
    old_words, new_words = (set(" ".join(lines).split()) for lines in (gone, come))
    return bool(gone) == bool(come) and len(old_words ^ new_words) <= _FEW_WORDS


def _lacking(lines: list[str], bare_text: str) -> list[str]:
    """Return the lines that do not occur in `bare_text`, ignoring spaces and the signs that may be markup."""
    return [line for line in lines if _bare([line]) not in bare_text]


def _bare(lines: Iterable[str]) -> str:
    """Join lines into one text, without spaces and without the signs that may be markup."""
    return _MARKUP.sub("", "\n".join(lines))
