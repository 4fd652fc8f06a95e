"""Tells why the pages of only one site show a declaration that the source code of both sites has."""

from collections.abc import Container, Hashable, Iterable

from scraper.model.members import Member


def shown_by_settings(
    pairs: Iterable[tuple[Member, Member]], unedited_listings: Container[str]
) -> set[tuple[Member, Member]]:
    """Return the symbols that only one site documents, though no author added or removed their comments.

    Each is a pair of its old and its new version. Doxygen's settings, such as `EXTRACT_STATIC`, apply to all
    declarations of a sort. So if one came or went from the pages while its file stayed as it was, they
    also explain the others of that sort. `unedited_listings` are the pages that show such files.
    """
    one_sided = [(old, new) for old, new in pairs if old.documented != new.documented]
    sorts = {
        _sort(old, new)
        for old, new in one_sided
        if (new if old.documented else old).page in unedited_listings
    }
    return {(old, new) for old, new in one_sided if _sort(old, new) in sorts}


def _sort(old: Member, new: Member) -> Hashable:
    """Return which side documents a symbol, and the traits by which Doxygen's settings choose symbols."""
    return old.documented, new.access, "static" in (new.specifiers or ())
