"""All that the captures have given so far. Contents wait on disk; only their records stay in memory."""

from dataclasses import dataclass, field

from msgspec import structs

from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK
from scraper.model.release import UNSOUND, BlameRegion, Proof
from scraper.recover.found import Blamed, Found, Listed, Missed
from scraper.recover.results import SkippedFile, Why
from scraper.recover.spool import SpooledBlobs
from scraper.text import encodable


@dataclass(slots=True, eq=False)
class Candidate:
    """One version of one file, from one input. Its content is in `Collected.blobs` under `blob`."""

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
    base: str | None = None  # the blob that a patch made it from
    is_cut: bool = False  # the content is only the start of the file
    outdated: bool = False  # a later commit of its series changes it again

    @property
    def sound_mode(self) -> str | None:
        """The mode to write it with. A file that is not whole or not right is no link and no program."""
        return self.mode if self.mode in (FILE, EXECUTABLE, SYMLINK) and self.proof not in UNSOUND else None

    def blame(self) -> list[BlameRegion]:
        regions = () if self.proof in UNSOUND else self.regions
        return [structs.replace(region, path=self.path or "") for region in regions]


@dataclass
class Collected:
    """`missed` and `listed` pair each row with its input. `given_path` is for a file that names none."""

    blobs: SpooledBlobs
    given_path: str | None
    candidates: list[Candidate] = field(default_factory=list)
    missed: list[tuple[str, Missed]] = field(default_factory=list)
    listed: list[tuple[str, Listed]] = field(default_factory=list)
    blamed: list[Blamed] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    size: int = 0

    def add(self, name: str, found: Found) -> Candidate:
        self.size += len(found.content)
        path, blob = found.path or self.given_path, self.blobs.add(found.content)
        candidate = Candidate(name, path, blob, found.proof, found.mode, found.stated, found.revision)
        candidate.inferred, candidate.note, candidate.regions = found.inferred, found.note, found.regions
        candidate.is_cut = found.is_cut
        self.candidates.append(candidate)
        return candidate

    def skip(self, name: str, path: str | None, why: Why, note: str) -> None:
        path = path and encodable(path)
        self.skipped.append(SkippedFile(input=encodable(name), path=path, why=why, note=encodable(note)))
