"""Reads the saved inputs and URLs that a command was given, and collects the files that they hold."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from scraper.config import PathLike, Project
from scraper.errors import IncompleteError, SourceError, UnreadableError, UsageError
from scraper.formats.addresses import is_url
from scraper.model.release import UNSOUND
from scraper.recover.candidates import Collected
from scraper.recover.choice import choose
from scraper.recover.found import Found
from scraper.recover.gather import Gatherer
from scraper.recover.inputs import InMemory, chunks_in, name_of, read_settings
from scraper.recover.patches.bases import DiskBases
from scraper.recover.read import read_capture
from scraper.recover.spool import Spool
from scraper.text import counted, some_of
from scraper.url_secrets import with_login

FAILURES = {"unusable": UnreadableError, "incomplete": IncompleteError, "unreachable": SourceError}


class Wanted(NamedTuple):
    """The options that say which files `recover` takes from saved pages, diffs and URLs.

    `side` chooses the files before (`old`) or after (`new`) a diff, and `base` is a folder with the files
    that it applies to. `path` is for a file whose input names none. With `one_file`, a URL that stands for
    several files is refused before they are downloaded. With `blame`, a blame URL also gives the file's
    blame.
    """

    side: Literal["old", "new"] = "new"
    base: PathLike | None = None
    path: str | None = None
    one_file: bool = False
    blame: bool = False


@contextmanager
def collect(inputs: Iterable[str | InMemory], project: Project, wanted: Wanted) -> Iterator[Collected]:
    """Read the inputs, and yield every version of every file in them.

    The contents last until the block ends.
    """
    with tempfile.TemporaryFile() as scratch:
        settings = read_settings(project, wanted.path)
        gatherer = Gatherer(Spool(scratch), DiskBases(project, wanted.base), wanted.side, settings)
        for given in inputs:
            with gatherer.reading(name_of(given)):
                if isinstance(given, str) and is_url(given):
                    _read_url(given, project, wanted, gatherer)
                    continue
                with chunks_in(given) as chunks:
                    for finding in read_capture(chunks, settings):
                        gatherer.take(finding)
        yield gatherer.finish()


def recovered_file(given: str | InMemory, project: Project, base: PathLike | None = None) -> Found:
    """Return the one whole file that an input holds.

    Raise an error with the reason if it has none or several.
    """
    name = name_of(given)
    with collect([given], project, Wanted(base=base, one_file=True)) as collected:
        files = choose(collected)
        for row in collected.skipped:
            if row.why in FAILURES:
                raise FAILURES[row.why](": ".join(filter(None, (name, row.path, row.note))))
        refuse_several([file.path or name for file in files])
        if not files:
            notes = [f"{row.path}: {row.note}" for row in collected.skipped]
            raise UnreadableError(f"{name}: {some_of(notes, 3, '; ') or 'it holds no file'}")
        [file] = files
        if file.proof in UNSOUND:
            advice = "; give --base DIR, fetch its release, or give the diff's URL"
            lacks_base = file.proof == "partial" and not file.is_cut
            raise IncompleteError(f"{name}: {file.note}{advice if lacks_base else ''}")
        return Found(path=file.path, content=collected.blobs.get(file.blob), proof=file.proof)


def refuse_several(paths: list[str]) -> None:
    """Raise `UsageError` if there is more than one path where only a single file can be delivered."""
    if len(paths) > 1:
        raise UsageError(f"that gives {counted(len(paths), 'file')} ({some_of(paths, 3)}); use --into DIR")


def _read_url(url: str, project: Project, wanted: Wanted, gatherer: Gatherer) -> None:
    from scraper.fetchers.urls import open_url

    with open_url(with_login(url), project) as resolved:
        if wanted.one_file and resolved.kind == "folder":
            raise UnreadableError("it is a folder; use --into DIR")
        if wanted.one_file:
            refuse_several([entry.path for entry in resolved.files(wanted.side)])
        if not resolved.files("old") and not resolved.files("new"):
            raise UnreadableError("it changes no file" if resolved.kind == "diff" else "it holds no file")
        resolved.read(wanted.side, gatherer.take, with_blame=wanted.blame)
