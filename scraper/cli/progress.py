"""Shows the progress of a fetch as a bar, if standard error is a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scraper.pipeline.request import Progress

if TYPE_CHECKING:
    import rich.progress

_SECONDS_A_FRAME = 0.1


class _Bar:
    """A progress callback that draws a bar, starting at its first call.

    It draws from the caller's thread, because a process that has other threads can't safely fork workers.
    """

    def __init__(self) -> None:
        self.display: rich.progress.Progress | None = None
        self._drawn = 0.0

    def __call__(self, release: str, done: int, total: int) -> None:
        if done < total and time.monotonic() - self._drawn < _SECONDS_A_FRAME:
            return
        self._drawn = time.monotonic()
        self.display = self.display or _started_display()
        doing = f"{release} {'fetching' if done < total else 'publishing'}"
        self.display.update(
            self.display.task_ids[0], description=doing, completed=done, total=total, refresh=True
        )


def _started_display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    display = progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    display.add_task("")
    display.start()
    return display


@contextmanager
def progress_bar(is_wanted: bool) -> Iterator[Progress | None]:
    """Yield a callback that draws a progress bar, or None if no bar is wanted or there is no terminal."""
    bar = _Bar()
    try:
        yield bar if is_wanted and sys.stderr.isatty() else None
    finally:
        if bar.display:
            bar.display.stop()
