"""`.state.json`: what one night has to tell the next. Unlike `.work/`, it can't be worked out again."""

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
    # As in the manifest, which may be lost. For a manifest with no date, `date` is when it was written.
    origin: Origin = Origin()
    # It came by `--all` or `latest` and was never asked for by name, so `keep` may remove it.
    is_removable: bool = False
    # The source that stopped offering it, with the commit that it was at then.
    withdrawn: Origin | None = None
    # A commit of this release that a source took out of its history.
    abandoned: Origin | None = None
    earlier_trees: list[str] = []
    # By source, a tree of this release that was found to be no later than the one on disk.
    older_trees: dict[str, str] = {}
    was_older_said: bool = False


class SourceState(Struct, omit_defaults=True):
    last_answered: str | None = None
    # The releases that it offered then.
    offers: list[str] = []
    # Releases that only other sources offer, and that were judged against these `offers` already.
    compared: list[str] = []
    runs_missed: int = 0
    # While it was down, a source after it brought new content.
    is_taken_over: bool = False


class News(Struct):
    """A summary of changes, in Markdown."""

    release: str
    text: str


class Pending(Struct):
    """What comes true once the release whose manifest has this SHA-256 is in place."""

    manifest: str = ""
    news: str | None = None
    notice: str | None = None
    abandoned: Origin | None = None


class State(Struct, omit_defaults=True):
    """`releases` and `pending` are by a slot's label. `news` and `notices` have yet to reach the user."""

    releases: dict[str, ReleaseState] = {}
    sources: dict[str, SourceState] = {}
    # Where releases are named by commit ids: the order in which the sources last offered them.
    order: list[str] = []
    # The releases on offer when `--changes` last looked; None if it never has.
    announced: list[str] | None = None
    pending: dict[str, Pending] = {}
    news: list[News] = []
    notices: list[str] = []
    # By its subject, each trouble that has been said and still lasts.
    said: dict[str, str] = {}

    def release(self, label: str) -> ReleaseState:
        return self.releases.setdefault(label, ReleaseState())

    def is_withdrawn(self, label: str) -> bool:
        return label in self.releases and self.releases[label].withdrawn is not None

    def notify_once(self, subject: str, trouble: str | None, notice: str = "") -> None:
        """Owe the notice, unless this trouble is the last that was said of the subject. None ends it."""
        if trouble is None:
            self.said.pop(subject, None)
        elif self.said.get(subject) != trouble:
            self.said[subject] = trouble
            self.notices.append(notice or trouble)

    def known_names(self) -> set[str]:
        """The names of the releases that are on disk, or that a source offered when it last answered."""
        on_disk = (label for label, release in self.releases.items() if release.origin.tree)
        return {*on_disk, *(name for source in self.sources.values() for name in source.offers)}

    def in_order(self, names: Iterable[str], dates: Mapping[str, str | None] | None = None) -> list[str]:
        """Oldest first. Commit ids go by their sources' order, and by date if no source has them now.

        `dates` are those of releases that are not on disk.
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
    return datetime.now(UTC).isoformat(timespec="minutes")


def read_state(project: Path) -> State:
    try:
        return msgspec.json.decode(state_file(project).read_bytes(), type=State)
    except (FileNotFoundError, NotADirectoryError):
        return State()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        lost = "news that was not yet printed is lost, and `keep` spares the releases that are on disk now"
        return State(notices=[f"{state_file(project)} was damaged ({error}); {lost}"])


def write_state(project: Path, state: State) -> None:
    """Writes only what differs."""
    file, content = state_file(project), msgspec.json.format(msgspec.json.encode(state)) + b"\n"
    found = disk.read_regular(str(file))
    if found is None or found.content != content:
        disk.replace_file(file, content)
