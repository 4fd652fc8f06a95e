"""Defines `Opening`, which holds what a run gives to each source that it opens."""

from pathlib import Path
from typing import NamedTuple

from scraper.config import Project
from scraper.store.cache import Cache


class Opening(NamedTuple):
    """What the sources of one run share.

    `answers` keeps what the sources said between runs, and `work` is the folder for clones and unfinished
    downloads. `named` are the releases that the user asked for by name.
    """

    project: Project
    answers: Cache
    work: Path
    named: tuple[str, ...] = ()
