"""Chooses which version of a file to keep when several saved pages, diffs or archives hold the same path."""

import logging
from collections import defaultdict
from collections.abc import Callable

from scraper.gitobjects import path_problem
from scraper.model.release import PROOF_RANK, UNSOUND
from scraper.recover.candidates import Candidate, Collected
from scraper.recover.results import Why
from scraper.text import counted

log = logging.getLogger(__name__)

_BASE = "it is the base of a diff"
_GAP = b"[... the rest is not known ...]\n"


def prove_by_listings(collected: Collected) -> None:
    """Check each recovered file against the blob id that a folder listing in a web archive gives for it.

    A listed path that was not downloaded is added too, if its content was recovered under another path.
    """
    rows = {
        (row.revision, row.path): row for _, row in sorted(collected.listed, key=lambda i: bool(i[1].mode))
    }
    listed_blobs = {row.blob for row in rows.values()}
    regions = {(blamed.revision, blamed.path): blamed.regions for blamed in collected.blamed}
    for candidate in collected.candidates:
        place = (candidate.revision or "", candidate.path or "")
        row = rows.get(place)
        if row and row.blob == candidate.blob:
            candidate.note = None if candidate.proof in UNSOUND else candidate.note
            candidate.proof, candidate.mode = "verified", row.mode or candidate.mode
        elif row and candidate.is_cut:
            candidate.stated = row.blob
        elif row and candidate.proof != "verified":
            candidate.proof, candidate.stated = "mismatch", row.blob
            candidate.note = f"the archive's listing says that it is blob {row.blob}"
        elif candidate.proof == "prefix" and candidate.blob in listed_blobs:
            candidate.proof = "verified"
        candidate.regions = candidate.regions or regions.get(place, [])
    had = {candidate.path for candidate in collected.candidates if candidate.proof not in UNSOUND}
    lacking = set()
    for name, row in collected.listed:
        if row.path not in had and collected.blobs.ids(row.blob) == [row.blob]:
            had.add(row.path)
            collected.candidates.append(
                Candidate(name, row.path, row.blob, "verified", row.mode, note=row.note)
            )
        lacking.add(row.path)
    if lacking := lacking - had:
        log.info("the web archives list %s that they do not hold", counted(len(lacking), "more file"))


def mark_cut_files(collected: Collected) -> None:
    """Append a line to each truncated file to say that the rest is unknown.

    If a whole copy of the file was recovered too, record that copy's git hash as the one expected.
    """
    blobs = collected.blobs
    cut = [file for file in collected.candidates if file.is_cut and file.proof == "partial"]
    whole = defaultdict(list)
    for file in collected.candidates if cut else ():
        if file.proof not in UNSOUND:
            whole[file.path].append(file)
    # Among equal proofs the first wins, so the longest start goes first.
    cut.sort(key=lambda file: -len(blobs.get(file.blob)))
    moved = set(cut)
    collected.candidates = [file for file in collected.candidates if file not in moved] + cut
    for file in cut:
        start = blobs.get(file.blob)
        copies = (
            c for c in whole[file.path] if c.revision == file.revision or blobs.get(c.blob).startswith(start)
        )
        file.stated = file.stated or next((copy.blob for copy in copies), None)
        file.blob = blobs.add(start + (b"\n" if start and not start.endswith(b"\n") else b"") + _GAP)


def choose(collected: Collected, rename: Callable[[str], str] = lambda path: path) -> list[Candidate]:
    """Return the versions of the recovered files to keep, sorted by path.

    Those that are incomplete or differ from git's hash come last.

    The other versions are added to `collected.skipped`. `rename` maps each path to the one to use.
    """

    def skip(candidate: Candidate, why: Why, note: str) -> None:
        collected.skip(candidate.input, candidate.path, why, note)

    bases = {c.base for c in collected.candidates if c.base != c.blob and c.proof not in UNSOUND}
    versions: dict[tuple[str | None, str], list[Candidate]] = {}
    for candidate in collected.candidates:
        if candidate.path is not None and (problem := path_problem(candidate.path)):
            skip(candidate, "unusable", f"its path is refused: {problem}")
        elif candidate.outdated:
            skip(candidate, "replaced", "a later commit in the series changes it")
        elif (candidate.path is None or candidate.inferred) and candidate.blob in bases:
            skip(candidate, "replaced", _BASE)
        else:
            candidate.path = candidate.path and rename(candidate.path)
            versions.setdefault((candidate.path, "" if candidate.path else candidate.input), []).append(
                candidate
            )

    kept: list[Candidate] = []
    sound: dict[str | None, str] = {}
    for (path, _), same_path in versions.items():
        best = _best(same_path)
        kept.append(best)
        if best.proof not in UNSOUND:
            sound[path] = best.blob
        # A damaged capture of another version is kept too, since no input gave that version whole.
        wanted = [r for r in same_path if r.proof in UNSOUND and not _has_whole_version(r.stated, same_path)]
        kept += wanted[:1] if best.proof not in UNSOUND else []
        for version in same_path:
            if version.blob == best.blob:
                best.regions = best.regions or version.regions
                changes_mode = version.base == version.blob
                best.mode = (version.mode if changes_mode else best.mode) or best.mode or version.mode
            elif version.blob in bases and version.proof not in UNSOUND:
                skip(version, "replaced", _BASE)
            elif version is not kept[-1]:
                note = f"{_described(version)} gives way to {_described(best)} from {best.input}"
                skip(version, "outranked", note)
    for name, missing in collected.missing:
        had = sound.get(rename(missing.path)) if missing.path else None
        if had is None or not had.startswith(missing.stated or ""):
            collected.skip(name, missing.path or None, "incomplete", missing.reason)
    return sorted(kept, key=lambda candidate: (candidate.proof in UNSOUND, candidate.path or ""))


def _has_whole_version(stated: str | None, same_path: list[Candidate]) -> bool:
    """Return whether an undamaged version of the file was recovered whose git hash starts with `stated`."""
    return bool(stated) and any(r.proof not in UNSOUND and r.blob.startswith(stated or "") for r in same_path)


def _best(same_path: list[Candidate]) -> Candidate:
    """Return the best of several recovered versions of one file.

    The result of a diff beats the file that the diff was applied to. Otherwise the version that git's hash
    confirms more surely wins, and then the earlier version.
    """
    best = same_path[0]
    replaced: set[str | None] = set()
    for version in same_path:
        wins = PROOF_RANK[version.proof] < PROOF_RANK[best.proof]
        if version.proof not in UNSOUND and best.proof not in UNSOUND and version.blob != best.blob:
            wins = version.base == best.blob or (wins and version.blob not in replaced)
        best = version if wins else best
        if version.proof not in UNSOUND:
            replaced.add(version.base)
    return best


def _described(candidate: Candidate) -> str:
    """Describe a version of a file for a message."""
    return (
        "a partial file" if candidate.proof == "partial" else f"blob {candidate.blob[:7]} ({candidate.proof})"
    )
