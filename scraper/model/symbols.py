"""The rows of `members.jsonl` and `includes.jsonl`."""

from typing import Literal

from msgspec import Struct

Kind = Literal[
    "function",
    "variable",
    "typedef",
    "enum",
    "enumvalue",
    "define",
    "friend",
    "class",
    "struct",
    "union",
    "namespace",
]
Access = Literal["public", "protected", "private"]

CLASS_KINDS = frozenset({"class", "struct", "union"})


class Member(Struct, frozen=True, gc=False):
    """One declaration. `name` is qualified, and `scope` is empty at file level."""

    name: str
    scope: str
    kind: Kind
    signature: str
    access: Access
    page: str
    anchor: str | None
    brief: str | None = None
    file: str | None = None


class Include(Struct, frozen=True, gc=False):
    """One `#include` in `file`, shown on `page`. `target` is the file it means, if the site has it."""

    file: str
    include: str
    target: str | None
    page: str
