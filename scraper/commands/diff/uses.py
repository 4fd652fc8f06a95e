"""Collects the names that a user's own C and C++ sources mention, for `diff --uses`."""

import re
from collections.abc import Iterable
from pathlib import Path

from scraper.config import PathLike
from scraper.errors import UsageError
from scraper.model.sourcefiles import is_c_family
from scraper.store.disk import walk

_IDENTIFIER = re.compile(r"[^\W\d]\w*")
_INCLUDED = re.compile(r'#\s*(?:include|import)\s*[<"](?:[^<>"\n]*[/\\])?([^<>"\n]+)')


def mentioned_names(paths: Iterable[PathLike]) -> set[str]:
    """Return every identifier in these files and folders, and the name of every header that they include."""
    names: set[str] = set()
    for path in map(Path, paths):
        files = _sources_below(path) if path.is_dir() else [path] if path.exists() else None
        if not files:
            raise UsageError(
                f"--uses {path} {'is not there' if files is None else 'holds no C or C++ source'}"
            )
        for file in files:
            # Without its NULs, a file in UTF-16 has the same identifiers.
            text = file.read_bytes().replace(b"\0", b"").decode(errors="replace")
            names.update(_IDENTIFIER.findall(text), _INCLUDED.findall(text))
    return names


def _sources_below(folder: Path) -> list[Path]:
    files = (Path(entry) for _, entry in walk(folder, skipped=".git") if entry.is_file())
    return [file for file in files if file.suffix and is_c_family(file.name)]
