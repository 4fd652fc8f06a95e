"""Implements `normalize`, which removes the noise from a file, a folder, a saved page or a URL.

Noise is what changes with each build, such as dates and Doxygen's version. As git's textconv, the command
runs once for each file, so whatever an ordinary file of a site does not need is imported late.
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
    """The result of normalizing a folder.

    `files` counts the files that were written, and `left_out` those that were dropped as mere by-products of
    the build. `failures` says, by path, why a file could not be read and was copied unchanged. `unrecovered`
    says, by path, why a file that a saved page, a diff or a URL refers to could not be obtained.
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
    """Remove the noise, such as build dates and Doxygen's version, from one file.

    `content` is the file's bytes, the bytes of a saved Gitiles page or a diff of it, or its Gitiles URL.
    `name` is its file name, which helps to choose the rules. `base` is a folder with the file that a diff
    applies to.

    Returns the cleaned bytes. A file that no rule applies to, or that can't be parsed, is returned unchanged
    with a warning in the log.

    Raises `UsageError` for a string that is not a URL, or an input that holds no file or several. Raises
    `IncompleteError` if the file can't be recovered whole, `SourceError` if a URL can't be reached, and
    `LocalError` for a fault on this machine.

    >>> page = scraper.open_release("23.11", project="demo").read("index.html")
    >>> clean = scraper.normalize(page, "index.html", project="demo")
    >>> b"Doxygen 1.9.4" in page, b"Doxygen 1.9.4" in clean
    (True, False)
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
    """Copy the files of `folder` to `into` without what changes with each build, such as dates.

    The result is like a release's `normalized/` folder.

    `folder` is a site, a Gitiles URL, or a saved page, diff or web archive or a folder of those. `into` must
    be new or empty. `base` is a folder with the files that a diff applies to.

    Returns a `NormalizeResult`, which counts the files and names those that could not be read or recovered.

    Raises `UsageError` if `into` is in use or `folder` is none of the above, `SourceError` if a URL can't be
    reached, and `LocalError` for a fault on this machine.

    >>> result = scraper.normalize_folder("output/demo/23.11/files", "clean", project="demo")
    >>> result.files, result.failures
    (72, {})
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
    return NormalizeResult(
        format=1,
        files=derived.copies,
        left_out=len(exact.paths) - derived.copies,
        failures=derived.failures,
        unrecovered={encodable(path): encodable(reason) for path, reason in exact.unrecovered.items()},
    )
