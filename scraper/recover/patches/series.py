"""Works out the order of the commits in a log or in mails, so that only a path's last version is kept."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from scraper.formats.patches.filepatch import FilePatch

_MAILS = ""  # `format-patch` puts each commit in a file of its own, so all mails are one series.


class SeriesCommit(NamedTuple):
    """A commit in a log or a series of mails, numbered in reading order. A plain diff is a series of one."""

    series: str
    number: int


class _PathChange(NamedTuple):
    number: int
    old_id: str | None
    new_id: str | None


class CommitOrder:
    """Works out whether each series of commits was read oldest first or newest first.

    Call `place` for each patch and then `find_directions` once, before `time` or `is_outdated`.
    `backward` says that the patches were reversed.
    """

    def __init__(self, *, backward: bool) -> None:
        self._sign = -1 if backward else 1
        self._changes: defaultdict[tuple[str, str], list[_PathChange]] = defaultdict(list)
        self._mails: dict[tuple[str, int], int] = {}
        self._votes: Counter[str] = Counter()
        self._last: dict[tuple[str, str], int] = {}

    def place(self, name: str, patch: FilePatch) -> SeriesCommit:
        """Record the paths that a patch changes, and return its commit's position in its log or mail series.

        `name` is the input that the patch came from.
        """
        commit = SeriesCommit(name, patch.commit)
        if patch.is_mail:
            commit = SeriesCommit(_MAILS, self._mails.setdefault((name, patch.commit), len(self._mails) + 1))
        for path in {patch.new_path, None if patch.is_copy else patch.old_path}:
            if path is not None:
                self._changes[commit.series, path].append(
                    _PathChange(commit.number, patch.old_id, patch.new_id)
                )
        return commit

    def find_directions(self) -> None:
        """Decide whether each log or series of mails lists its commits oldest first or newest first.

        The evidence is any patch whose old git hash is the new hash of another patch.
        """
        for (series, _), changes in self._changes.items():
            for first, second in pairwise(changes):
                self._votes[series] += bool(first.new_id and first.new_id == second.old_id)
                self._votes[series] -= bool(first.old_id and first.old_id == second.new_id)
        for (series, path), changes in self._changes.items():
            self._last[series, path] = max(
                self.time(SeriesCommit(series, change.number)) for change in changes
            )

    def time(self, commit: SeriesCommit) -> int:
        """Return a number that is larger for a commit that applies later in its log or series of mails.

        Unless the blob ids show otherwise, mails are taken to come oldest first and a log newest first.
        """
        direction = self._votes[commit.series] or (self._sign if commit.series == _MAILS else -self._sign)
        return commit.number if direction > 0 else -commit.number

    def is_outdated(self, commit: SeriesCommit, path: str | None) -> bool:
        """Return whether a later commit of the same log or series of mails changes this path again."""
        return self.time(commit) < self._last.get((commit.series, path or ""), self.time(commit))
