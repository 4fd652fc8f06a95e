"""Defines `Cursor`, which moves through the tokens of one declaration."""

from collections.abc import Sequence

from scraper.cxx.brackets import group_end, place_of
from scraper.cxx.words import looks_like_macro
from scraper.model.declaration import Tokens


class NotUnderstoodError(Exception):
    """The tokens are no declaration that this parser knows."""


class Cursor:
    """A position among tokens, which end in three empty ones so that looking ahead never fails.

    `macros` collects the undefined macros that were passed. `left_out` has the positions of the tokens that a
    signature does not show.
    """

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens, self.at = (*tokens, "", "", ""), 0
        self.macros: list[Tokens] = []
        self.left_out: set[int] = set()

    @property
    def token(self) -> str:
        return self.tokens[self.at]

    def take(self, *wanted: str) -> str:
        """Move past the next token if it is one of these, and return it. Otherwise return nothing."""
        token = self.tokens[self.at]
        if token not in wanted:
            return ""
        self.at += 1
        return token

    def group(self) -> Tokens:
        """Move past the brackets that open here, and return what they enclose."""
        start, self.at = self.at, group_end(self.tokens, self.at)
        if self.at >= len(self.tokens) or self.at == start + 1:
            raise NotUnderstoodError
        return self.tokens[start + 1 : self.at - 1]

    def up_to(self, *signs: str) -> Tokens:
        """Move to the first of these signs outside brackets, or to the end. Return the tokens passed."""
        start, self.at = self.at, min(place_of(self.tokens, "", *signs, start=self.at), len(self.tokens) - 3)
        return self.tokens[start : self.at]

    def skip_macro(self) -> None:
        """Move past a macro with its arguments."""
        start = self.at
        self.at += 1
        if self.token == "(":
            self.group()
        self._note_macro(start, self.at)

    def skip_macros(self) -> None:
        while looks_like_macro(self.token):
            self.skip_macro()

    def _note_macro(self, start: int, end: int) -> None:
        self.macros.append(self.tokens[start:end])
        self.left_out.update(range(start, end))
