"""The `normalize` command as functions: the noise rules for any file, folder, capture or URL.

git runs it once a file, so whatever a site's own file does not need is imported late.
"""

import logging
import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

from scraper.config import PathLike, load_project
from scraper.doxygen.noise.normalize import generated_format, is_as_generated, name_for, normalize_file
from scraper.errors import UsageError, local_faults
from scraper.formats.addresses import is_url
from scraper.text import encodable

log = logging.getLogger(__name__)


class NormalizeResult(Struct, frozen=True, kw_only=True):
    """`files` were written and `left_out` were not. `failures` says why a file was passed through unread.

    `unrecovered` says why a file that a capture or a URL is about could not be had.
    """

    format: Literal[1]
    files: int
    left_out: int
    failures: dict[str, str]
    unrecovered: dict[str, str] = {}


@local_faults()
def normalize(
    content: bytes | str,
    name: str = "",
    *,
    base: PathLike | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> bytes:
    """One file without its noise. `content` is the file's bytes, those of a capture of it, or its URL.

    A file that no rule is for comes back as it is, and so does one that can't be read, with a warning.
    A capture that gives no whole file raises. `base` is a folder with the file that a diff applies to.
    """
    loaded = load_project(config, project, output)
    label, remark = name or "the input", "it is passed through unchanged"
    if isinstance(content, str) or not is_as_generated(name, content):
        from scraper.commands.normalize.exact_files import is_capture
        from scraper.commands.recover.recovery import recovered_file
        from scraper.recover.inputs import InMemory

        if isinstance(content, str) and not is_url(content):
            raise UsageError("give a file's content as bytes, or a URL")
        given = content if isinstance(content, str) else InMemory(label, content)
        if isinstance(content, str) or is_capture(given, loaded):
            file = recovered_file(given, loaded, base)
            path, content = file.path, file.content
            log.info("recovered %s (%s)", path or "a file", file.proof)
            name, label, remark = name_for(path or name, content), path or label, "it is as git holds it"
    result = normalize_file(name, content, loaded.noise)
    if result.failure:
        log.warning("%s is passed through unchanged: %s", label, result.failure)
    elif result.content == content and not generated_format(content):
        log.warning("no rule applies to %s, so %s", label, remark)
    return result.content


@local_faults()
def normalize_folder(
    folder: PathLike,
    into: PathLike,
    *,
    base: PathLike | None = None,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> NormalizeResult:
    """Fill `into`, a new or empty folder, with what a release's `normalized/` would hold for `folder`.

    `folder` is a site, a folder of captures, one capture, or a URL.
    """
    from scraper.commands.normalize.exact_files import exact_files, head_of
    from scraper.sites.derive.deriver import Deriver
    from scraper.sites.derive.workers import worker_pool
    from scraper.store.hashed_files import new_folder

    loaded = load_project(config, project, output)
    with (
        exact_files(os.fspath(folder), loaded, base) as exact,
        new_folder(Path(into)) as work,
        worker_pool(jobs) as executor,
    ):
        deriver = Deriver(exact.folder, work, loaded.noise, executor, datasets=False)
        for path in exact.paths:
            deriver.add(path, "")
        derived = deriver.finish()
        has_rules = any(generated_format(head_of(exact.folder / path)) for path in exact.paths)
    for path, reason in derived.failures.items():
        log.warning("%s is passed through unchanged: %s", path, reason)
    if exact.paths and not has_rules:
        log.warning("%s holds no page or graph of Doxygen's", os.fspath(folder))
    written = len(derived.checksums)
    return NormalizeResult(
        format=1,
        files=written,
        left_out=len(exact.paths) - written,
        failures=derived.failures,
        unrecovered={encodable(path): encodable(reason) for path, reason in exact.unrecovered.items()},
    )
