"""Reads and writes `.state.json`, which holds what one run of `fetch` must remember for the next.

Unlike the contents of `.work/`, the state can't be worked out again if it is deleted.
"""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from scraper.model.release import Origin
from scraper.release_names import are_commit_ids, in_release_order
from scraper.store import disk
from scraper.store.layout import state_file


class ReleaseState(Struct, omit_defaults=True):
    """What `fetch` remembers about one release between runs, such as where it came from."""

    # A copy of the manifest's origin, in case the manifest is lost. If the manifest has no date, `date` is
    # the time at which it was written.
    origin: Origin = Origin()
    # True if `--all` or `latest` fetched the release and it was never named, so that `keep` may remove it.
    is_removable: bool = False
    # The source that stopped offering the release, with the commit that its branch was at then.
    withdrawn: Origin | None = None
    # A commit of this release that a source took out of its history.
    abandoned: Origin | None = None
    earlier_trees: list[str] = []
    # For each source, a tree of this release that was found to be no newer than the one on disk.
    older_trees: dict[str, str] = {}
    was_older_said: bool = False


class SourceState(Struct, omit_defaults=True):
    """What `fetch` remembers about one repository between runs, such as the releases that it listed."""

    last_answered: str | None = None
    # The releases that the source offered when it was last listed.
    offers: list[str] = []
    # Releases that only other sources offer, and whose absence from `offers` has been checked already.
    compared: list[str] = []
    runs_missed: int = 0
    # True if a source later in the list delivered new content while this one was down.
    is_taken_over: bool = False


class News(Struct):
    """A summary of one release's changes, in Markdown, that is queued until it has been printed."""

    release: str
    text: str


class Pending(Struct):
    """The messages for the user, and any force-pushed commit, to record once a new release is in place.

    They apply only if the manifest of the release on disk has the SHA-256 in `manifest`.
    """

    manifest: str = ""
    news: str | None = None
    notice: str | None = None
    abandoned: Origin | None = None


class State(Struct, omit_defaults=True):
    """The content of a project's `.state.json`, which is what one run of `fetch` remembers for the next.

    `releases` and `pending` are keyed by a release's folder, such as `1.0` or `partial/1.0`. `news` and
    `notices` are the change summaries and the messages that have not reached the user yet.
    """

    releases: dict[str, ReleaseState] = {}
    sources: dict[str, SourceState] = {}
    # If releases are named by commit ids, this is the order in which the sources last offered them.
    order: list[str] = []
    # The releases that were on offer at the last run with `--changes`, or None if there was no such run.
    announced: list[str] | None = None
    pending: dict[str, Pending] = {}
    news: list[News] = []
    notices: list[str] = []
    # For each subject, the problem that the user has been told of and that still lasts.
    said: dict[str, str] = {}

    def release(self, label: str) -> ReleaseState:
        """Return the saved state of the release in the folder `label`, adding an empty one if needed."""
        return self.releases.setdefault(label, ReleaseState())

    def is_withdrawn(self, label: str) -> bool:
        return label in self.releases and self.releases[label].withdrawn is not None

    def notify_once(self, subject: str, trouble: str | None, notice: str = "") -> None:
        """Queue a message for the user, unless `trouble` is what was last reported on this subject.

        The text is `notice`, or else `trouble` itself. A `trouble` of None records that the problem is over.
        """
        if trouble is None:
            self.said.pop(subject, None)
        elif self.said.get(subject) != trouble:
            self.said[subject] = trouble
            self.notices.append(notice or trouble)

    def known_names(self) -> set[str]:
        """Return the names of the releases that are on disk, or that a repository had when last asked."""
        on_disk = (label for label, release in self.releases.items() if release.origin.tree)
        return {*on_disk, *(name for source in self.sources.values() for name in source.offers)}

    def in_order(self, names: Iterable[str], dates: Mapping[str, str | None] | None = None) -> list[str]:
        """Sort release names, oldest first.

        Names that are commit ids keep the order in which the repositories list them, and go by date if none
        does. `dates` gives the dates of releases that are not on disk.
        """
        ordered = in_release_order(dict.fromkeys(names), beside=self.known_names())
        if not are_commit_ids(ordered):
            return ordered
        known = {label: release.origin.date for label, release in self.releases.items()} | dict(dates or {})
        ordered.sort(key=lambda name: known.get(name) or "")
        offered = set(self.order).intersection(ordered)
        in_turn = (name for name in self.order if name in offered)
        return [next(in_turn) if name in offered else name for name in ordered]


def now() -> str:
    """Return the current time in UTC as ISO 8601 text, to the minute."""
    return datetime.now(UTC).isoformat(timespec="minutes")


def read_state(project: Path) -> State:
    """Return the content of a project's `.state.json`: empty if absent, and only a warning if damaged."""
    try:
        return msgspec.json.decode(state_file(project).read_bytes(), type=State)
    except (FileNotFoundError, NotADirectoryError):
        return State()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        lost = "news that was not yet printed is lost, and `keep` spares the releases that are on disk now"
        return State(notices=[f"{state_file(project)} was damaged ({error}); {lost}"])


def write_state(project: Path, state: State) -> None:
    """Write a project's `.state.json` atomically, unless the file already has this content."""
    file, content = state_file(project), msgspec.json.format(msgspec.json.encode(state)) + b"\n"
    found = disk.read_regular(str(file))
    if found is None or found.content != content:
        disk.replace_file(file, content)
