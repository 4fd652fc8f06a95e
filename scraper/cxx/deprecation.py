"""Tells from a declaration's attributes and macros whether it is deprecated, and with what message."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from scraper.cxx.brackets import group_end
from scraper.model.declaration import Tokens

ATTRIBUTE_NAMES = frozenset({"deprecated", "__deprecated__"})

_ESCAPE = re.compile(r"\\(.)")
# Such a macro switches warnings, or selects what is declared.
_NO_MARK = re.compile(
    r"(?:^|_)(?:NO|NOT|ALLOW|IGNORE|DISABLE|ENABLE|SUPP?RESS|SILENCE|RESTORE|BEGIN|START|END|PUSH|POP|WARNINGS)"
    r"(?:_|$)"
)


def has_deprecating_name(macro: str) -> bool:
    """Tell whether a macro's name says that it deprecates a declaration."""
    return "DEPRECATED" in macro.upper() and not _NO_MARK.search(macro.upper())


def deprecation_message(marks: Iterable[Tokens]) -> str | None:
    """Return the first message in these attributes and macros, which may be empty, or else None."""
    messages = [message for mark in marks if (message := _message_of(mark)) is not None]
    return next(filter(None, messages), "") if messages else None


def _message_of(mark: Tokens) -> str | None:
    for place, token in enumerate(mark):
        if token in ATTRIBUTE_NAMES or (not place and has_deprecating_name(token)):
            has_arguments = mark[place + 1 : place + 2] == ("(",)
            return _longest_string(mark[place + 1 : group_end(mark, place + 1)]) if has_arguments else ""
    return None


def _longest_string(tokens: Sequence[str]) -> str:
    """Return the string with the most letters, since any others are versions or dates."""
    runs = (run for is_string, run in groupby(tokens, lambda token: token[0] == '"') if is_string)
    texts = ("".join(literal[1:-1] for literal in run) for run in runs)
    best = max(texts, key=lambda text: sum(map(str.isalpha, text)), default="")
    return " ".join(_ESCAPE.sub(lambda found: " " if found[1] in "nt" else found[1], best).split())
