"""Defines `Use`: a few lines of code that use one declaration as its callers ordinarily do."""

from typing import Literal, NamedTuple

from scraper.model.members import CLASS_KINDS, Symbol

Aspect = Literal[
    "name",
    "call",
    "result",
    "temporary",
    "constant",
    "override",
    "type",
    "value",
    "derive",
    "convert",
    "make",
    "copy",
    "destroy",
    "list",
]


class Use(NamedTuple):
    """Code that uses `symbol` in one way, its `aspect`. It is C or C++ for the outermost scope.

    - `user` is the class, or the using-declaration, through which it reaches the symbol. Usually it is
      `symbol`.
    - `needs` are the qualified names of all the site's symbols that the code spells.
    - A use that `only_confirms` may fail where no ordinary caller would, so it can only confirm a rule's
      break.
    - `is_guessed` says that it gives a template arguments which its author may never have meant it for.
    """

    symbol: Symbol
    user: Symbol
    aspect: Aspect
    code: str
    needs: frozenset[str]
    only_confirms: bool = False
    is_guessed: bool = False

    @property
    def group(self) -> tuple[str | None, ...]:
        """Return a key that is equal for the uses of one class, or of one scope in one file."""
        user = self.user
        return user.file, user.name if user.kind in CLASS_KINDS else user.scope or user.kind


class Written(NamedTuple):
    """The code of a use, before it is tied to its symbol. `@` in it stands for a unique number."""

    aspect: Aspect
    code: str
    only_confirms: bool = False
