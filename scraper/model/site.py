"""One of the two things that are compared, wherever it came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from scraper.model.symbols import Include, Member


class File(NamedTuple):
    """A raw file. `place` is its path in `normalized/`, or None if it is left out; `digest` is of that."""

    blob: str
    mode: str
    place: str | None
    digest: str


@dataclass
class Side:
    """`read` gives a raw path's normalized bytes, and `read_raw` its own.

    A side that is not `complete` may lack any file. An `excerpt` lacks just the files that are the same
    on both sides. `doubts` says why a file's content can't be relied on.
    """

    name: str
    files: dict[str, File]
    read: Callable[[str], bytes]
    read_raw: Callable[[str], bytes]
    is_doxygen: bool = False
    members: list[Member] = field(default_factory=list)
    includes: list[Include] = field(default_factory=list)
    graph_rows: Iterable[bytes] = ()
    complete: bool = True
    excerpt: bool = False
    doubts: dict[str, str] = field(default_factory=dict)


class Pair(NamedTuple):
    """The raw paths of one file on the two sides."""

    old: str | None
    new: str | None

    @property
    def path(self) -> str:
        return self.new or self.old or ""

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.old, self.new) if path]
