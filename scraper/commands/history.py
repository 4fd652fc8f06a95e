"""`history`: a symbol, a scope or a file through the fetched releases."""

import hashlib
from collections import deque
from contextlib import closing, suppress

import msgspec

from scraper.analysis.history.lookup import timelines_named
from scraper.config import PathLike, Project, load_project
from scraper.config.noise import derivation
from scraper.errors import LocalError, UsageError, local_faults
from scraper.model.history import HistoryResult
from scraper.pipeline.sites.page_urls import pages_url
from scraper.version import VERSION
from scraper.writers.journal import Journal, KeptRecords
from scraper.writers.layout import FILES, Slot, work_folder
from scraper.writers.published import Release
from scraper.writers.stored import stored_slots


@local_faults()
def history(
    name: str | None = None,
    *,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> HistoryResult:
    """The complete releases on disk, and the timeline of everything that `name` stands for.

    `name` may lack its scope or its folders, and may be a glob: `*` is everything.
    """
    settings = load_project(config, project, output)
    slots = [slot for slot in stored_slots(settings) if slot.complete]
    if not slots:
        raise UsageError(f"{settings.folder} holds no complete release; run `fetch --all` first")
    summaries = [Release(slot.folder).summary() for slot in slots]
    result = _of_everything(settings, slots, [summary.tree for summary in summaries], jobs)
    for row, slot, summary in zip(result.releases, slots, summaries, strict=True):
        row.date, row.url = summary.date, pages_url(slot.folder / FILES, slot.release, settings)
    result.name, result.symbols = name, [] if name is None else timelines_named(name, result.symbols)
    return result


def _of_everything(
    project: Project, slots: list[Slot], trees: list[str | None], jobs: int | None
) -> HistoryResult:
    """The result for the first so many releases is kept under a digest of all that it depends on."""
    file = work_folder(project.folder) / "history.sqlite"
    inputs = (
        VERSION,
        project.name,
        derivation(project.noise),
        project.settings.public,
        project.settings.ignore,
    )
    digest, keys = hashlib.sha256(msgspec.json.encode(inputs)), []
    for slot, tree in zip(slots, trees, strict=True):
        digest.update(msgspec.json.encode([slot.release, tree]))
        keys.append(digest.digest())
    with closing(KeptRecords(file)) as kept:
        found = next(filter(None, map(kept.get, reversed(keys))), None)
    result = HistoryResult(project=project.name)
    with suppress(msgspec.DecodeError):
        result = msgspec.msgpack.decode(found or b"", type=HistoryResult)
    if len(result.releases) == len(slots):
        return result
    from scraper.queries.release_history import extended

    # The last but one is kept too, since the newest release is the one that gets corrected.
    states = deque([(keys[len(result.releases) - 1], found)] if found and result.releases else [], maxlen=2)
    for state in extended(result, slots, project, jobs):
        states.append((keys[len(state.releases) - 1], msgspec.msgpack.encode(state)))
    with suppress(OSError, LocalError), closing(Journal(file)) as journal:
        for key, state_bytes in states:
            journal.append(key, state_bytes)
        journal.keep()
    return result
