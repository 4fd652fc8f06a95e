"""Gives the parsed declaration of a member. The parser is slow to import, so it loads on first use."""

from scraper.model.declaration import Declaration
from scraper.model.members import Member


def declaration_of(member: Member) -> Declaration:
    """Return a member's signature in its parts."""
    from scraper.cxx.signatures import parse_declaration

    return parse_declaration(
        member.kind, member.own_name, member.signature, member.template, member.specifiers or ()
    )
