"""Holds the files recovered so far from saved pages, diffs and archives.

File contents stay on disk, and only records are in memory.
"""

from dataclasses import dataclass, field

from msgspec import structs

from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK
from scraper.model.release import UNSOUND, BlameRegion, Proof
from scraper.recover.found import Blamed, Found, Listed, MissingFile
from scraper.recover.results import SkippedFile, Why
from scraper.recover.spool import SpooledBlobs
from scraper.text import encodable


@dataclass(slots=True, eq=False)
class Candidate:
    """One version of a file, as recovered from one input such as a saved page or a diff.

    Its content is in `Collected.blobs` under the id `blob`.
    """

    input: str
    path: str | None
    blob: str
    proof: Proof
    mode: str | None = None
    stated: str | None = None
    revision: str | None = None
    inferred: bool = False
    note: str | None = None
    regions: list[BlameRegion] = field(default_factory=list)
    base: str | None = None  # This is the id of the blob that a patch made this version from.
    is_cut: bool = False  # The content is only the start of the file.
    outdated: bool = False  # A later commit of the same series changes the file again.

    @property
    def sound_mode(self) -> str | None:
        """Return the git mode to write the file with, or None for the default.

        A file that is incomplete or differs from git's hash is never written as a link or as an executable.
        """
        return self.mode if self.mode in (FILE, EXECUTABLE, SYMLINK) and self.proof not in UNSOUND else None

    def blame(self) -> list[BlameRegion]:
        """Return which commit last changed each run of the file's lines, with the file's current path.

        The list is empty if the file is incomplete or differs from git's hash.
        """
        regions = () if self.proof in UNSOUND else self.regions
        return [structs.replace(region, path=self.path or "") for region in regions]


@dataclass
class Collected:
    """Everything that has been read so far from the saved pages, diffs and archives given to `recover`.

    `missing` and `listed` pair each record with the name of its input. `given_path` is the user's path for a
    file whose input names none. `size` counts the bytes of all the files that were added.
    """

    blobs: SpooledBlobs
    given_path: str | None
    candidates: list[Candidate] = field(default_factory=list)
    missing: list[tuple[str, MissingFile]] = field(default_factory=list)
    listed: list[tuple[str, Listed]] = field(default_factory=list)
    blamed: list[Blamed] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    size: int = 0

    def add(self, name: str, found: Found) -> Candidate:
        """Store a file that was found in the input `name`, and return its record."""
        self.size += len(found.content)
        path, blob = found.path or self.given_path, self.blobs.add(found.content)
        candidate = Candidate(name, path, blob, found.proof, found.mode, found.stated, found.revision)
        candidate.inferred, candidate.note, candidate.regions = found.inferred, found.note, found.regions
        candidate.is_cut = found.is_cut
        self.candidates.append(candidate)
        return candidate

    def skip(self, name: str, path: str | None, why: Why, note: str) -> None:
        """Record that the input `name`, or one path in it, gives no file, and why."""
        path = path and encodable(path)
        self.skipped.append(SkippedFile(input=encodable(name), path=path, why=why, note=encodable(note)))
