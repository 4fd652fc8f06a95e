"""The `normalize` command as functions: the noise rules for any file or folder, fetched or not."""

import logging
from pathlib import Path
from typing import Literal

from msgspec import Struct

from scraper.config import PathLike, load_project
from scraper.doxygen.noise.normalize import normalize_file
from scraper.errors import UsageError, local_faults
from scraper.pipeline.folders import files_and_links

log = logging.getLogger(__name__)


class NormalizeResult(Struct, frozen=True, kw_only=True):
    """`files` were written and `left_out` were not. `failures` says why a file was passed through unread."""

    format: Literal[1]
    files: int
    left_out: int
    failures: dict[str, str]


def normalize(
    content: bytes,
    name: str = "",
    *,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> bytes:
    """One file without its noise. With no `name`, its kind is told from its content.

    A file that no rule is for comes back as it is; so does one that can't be read, with a logged warning.
    """
    result = normalize_file(name, content, load_project(config, project, output).noise)
    if result.failure:
        log.warning("%s is passed through unchanged: %s", name or "the input", result.failure)
    return result.content


@local_faults()
def normalize_folder(
    folder: PathLike,
    into: PathLike,
    *,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> NormalizeResult:
    """Fill `into`, a new or empty folder, with what a release's `normalized/` would hold for `folder`."""
    # git runs `normalize` once a file, and that needs none of these.
    from scraper.pipeline.derive import Deriver
    from scraper.pipeline.workers import worker_pool
    from scraper.writers.derived import new_folder

    settings = load_project(config, project, output).noise
    if not Path(folder).is_dir():
        raise UsageError(f"{folder} is not a folder")
    paths = [path for path, entry in files_and_links(Path(folder)) if not entry.is_symlink()]
    with new_folder(Path(into)) as work, worker_pool(jobs) as executor:
        deriver = Deriver(Path(folder), work, settings, executor, datasets=False)
        for path in paths:
            deriver.add(path, "")
        derived = deriver.finish()
    for path, reason in derived.failures.items():
        log.warning("%s is passed through unchanged: %s", path, reason)
    written = len(derived.checksums)
    return NormalizeResult(format=1, files=written, left_out=len(paths) - written, failures=derived.failures)
