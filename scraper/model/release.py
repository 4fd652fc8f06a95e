"""Defines the records that describe stored releases: the manifest, the index and the blame rows."""

from typing import Any, Literal

from msgspec import Struct

from scraper.gitobjects import Entry

Proof = Literal["verified", "prefix", "observed", "unverified", "partial", "mismatch"]
PROOFS_BEST_FIRST: tuple[Proof, ...] = ("verified", "prefix", "observed", "unverified", "partial", "mismatch")
PROOF_RANK = {proof: rank for rank, proof in enumerate(PROOFS_BEST_FIRST)}
UNSOUND: tuple[Proof, ...] = ("partial", "mismatch")


class FileRecord(Struct, frozen=True, omit_defaults=True, gc=False):
    """One file of a release, as its manifest lists it.

    - `path` is the file's path in `files/`, and `size` is its length in bytes.
    - `blob` is git's id of the content, and `mode` is git's mode as octal text.
    - `proof` says how far the content was checked against git's id. In a complete release it is `verified`,
      or `observed` if the source is no repository and so has no ids.
    - `target` is where a symbolic link points.

    For a submodule, `blob` is its commit and `size` is 0.
    """

    path: str
    blob: str
    size: int
    mode: str
    proof: Proof
    target: str | None = None

    @property
    def entry(self) -> Entry:
        """Return the file as a row of a git tree."""
        return Entry(self.path, self.mode, self.blob)


class Derivation(Struct, frozen=True):
    """The version and the settings of the rules that made a release's cleaned copy and its datasets.

    The rules strip noise such as build dates. The copy is in `normalized/`, and the datasets are in `data/`.
    """

    version: int
    settings: dict[str, Any]


class Origin(Struct, frozen=True, omit_defaults=True):
    """Where a release came from. The fields mean the same as in `Manifest`.

    They are all None for a release that was recovered from saved pages or diffs.
    """

    source: str | None = None
    commit: str | None = None
    path: str | None = None
    tree: str | None = None
    date: str | None = None
    odd_modes: dict[str, str] | None = None
    dead_links: dict[str, str] | None = None


class Manifest(Struct, frozen=True, kw_only=True):
    """The content of a release's `manifest.json`: where the release came from, and which files it has.

    - `format` is the version of this record's layout, and `project` and `release` are names.
    - `source` is the repository that served the release, and `commit` and `path` say where the release is in
      it. `tree` is git's id of that folder. These are null for a partial release that holds recovered files,
      or files of several trees.
    - `date` is when `commit` was committed, in ISO 8601. A release from a website, an archive or a folder has
      no `commit`. Its `tree` is computed from its files, and its `date` is when it was last modified.
    - `dead_links` is null unless the release was crawled. It says why each linked path could not be had.
    - `odd_modes` has, by path, what `tree` holds beyond `files`: folders without files, and unusual modes
      such as 040000 or 100664. It is usually null.
    - `complete` is false for a partial release, which has only some of the files.
    - `derived` says which rules made `normalized/` and `data/`, and is null if neither was made. A folder
      of headers has only `data/`.
      `derived_size` is the number of bytes in those two folders.
    - `doxygen` says whether the rules found Doxygen's output among the files, and is null if they have not
      looked.
    - `blame` has the globs whose files have rows in `blame.jsonl`.
    - `only` is set for a partial release. It has every file of `tree` that matches these globs.
    - `files` lists the release's files, sorted by path.

    `date` and `derived_size` are null in manifests that version 0.1 wrote.
    """

    format: Literal[1]
    project: str
    release: str
    source: str | None
    commit: str | None
    date: str | None = None
    path: str | None
    tree: str | None
    odd_modes: dict[str, str] | None = None
    dead_links: dict[str, str] | None = None
    complete: bool
    derived: Derivation | None
    derived_size: int | None = None
    doxygen: bool | None = None
    blame: list[str] = []
    only: list[str] = []
    files: list[FileRecord]

    @property
    def origin(self) -> Origin:
        """Return the fields that say where the release came from."""
        return Origin(
            self.source, self.commit, self.path, self.tree, self.date, self.odd_modes, self.dead_links
        )


class IndexedRelease(Struct, frozen=True, omit_defaults=True):
    """One complete release, as `index.json` lists it.

    `release` is its name, and `tree` is git's id of its folder. `withdrawn` is true if the repository that it
    came from has stopped listing it.
    """

    release: str
    tree: str
    withdrawn: bool = False


class Index(Struct, frozen=True):
    """The content of a project's `index.json`, which lists its complete releases, oldest first.

    `latest` names the newest release that its repository still lists, or the newest of all if there is no
    such release. It is null if there is no release.
    """

    format: Literal[1]
    project: str
    latest: str | None
    releases: list[IndexedRelease]


class BlameRegion(Struct, frozen=True, order=True):
    """A run of lines that one commit was the last to change, as a row of `blame.jsonl`.

    The run has `count` lines of the file at `path`, and begins at line `start`, counted from 1. `author` is
    the author of `commit`, and `time` is the author's time, in ISO 8601.
    """

    path: str
    start: int
    count: int
    commit: str
    author: str
    time: str


class FileProblem(Struct, frozen=True, order=True):
    """A file that is missing, damaged or left out: `path` names it, and `reason` says what is wrong."""

    path: str
    reason: str
