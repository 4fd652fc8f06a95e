"""Finding the configuration, and choosing a project from it."""

import os
import re
from pathlib import Path

from scraper.config.limits import Limits
from scraper.config.settings import HttpSettings, Project, ReleaseRule, Settings, SourceSettings
from scraper.config.yamlfile import read_yaml
from scraper.errors import UsageError
from scraper.text import suggestion, without_credentials

__all__ = [
    "HttpSettings",
    "Limits",
    "PathLike",
    "Project",
    "ReleaseRule",
    "SourceSettings",
    "load_project",
    "load_projects",
    "shipped_config",
]

PathLike = str | os.PathLike[str]

# As git reads it: a colon before any slash makes a URL or `host:path`.
_REMOTE = re.compile(r"[^/]*:")


def shipped_config() -> Path:
    """The copy that a wheel carries or, in a checkout, the repository's own."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "shipped" / "config.yaml"
    return packaged if packaged.exists() else package.parent / "config.yaml"


def load_project(
    config: PathLike | None = None, project: str | None = None, output: PathLike | None = None
) -> Project:
    file, settings = _read_settings(config)
    names = list(settings.projects)
    name = project or settings.default or (names[0] if len(names) == 1 else None)
    if name is None:
        raise UsageError(f"{file} has no default; choose with --project: {', '.join(names)}")
    if name not in settings.projects:
        raise UsageError(f"{file} has no project {name!r}; {suggestion(name, names)}")

    for source in settings.projects[name].sources:
        _anchor_paths(source, file.parent)
    base = Path.cwd() if _is_shipped(config) or output is not None else file.parent
    folder = _absolute(base, settings.output if output is None else output) / name
    is_named = project is not None or len(names) == 1
    return Project(name, folder, settings.projects[name], settings.http, settings.limits, is_named)


def load_projects(config: PathLike | None = None, output: PathLike | None = None) -> list[Project]:
    return [load_project(config, name, output) for name in _read_settings(config)[1].projects]


def _is_shipped(config: PathLike | None) -> bool:
    return config is None and not os.path.lexists("config.yaml")


def _read_settings(config: PathLike | None) -> tuple[Path, Settings]:
    file = (
        shipped_config()
        if _is_shipped(config)
        else Path(os.path.expanduser(config or "config.yaml")).absolute()
    )
    try:
        return file, read_yaml(file.read_bytes(), Settings, str(file))
    except OSError as error:
        raise UsageError(f"can't read the configuration {file}: {error.strerror}") from error


def _anchor_paths(source: SourceSettings, base: Path) -> None:
    if source.cassette is not None:
        source.cassette = str(_absolute(base, source.cassette))
    if source.cookies is not None:
        source.cookies = str(_absolute(base, source.cookies))
    if source.git is not None and not _REMOTE.match(source.git):
        source.git = str(_absolute(base, source.git))


def _absolute(base: Path, path: PathLike) -> Path:
    return (base / os.path.expanduser(without_credentials(os.fspath(path)))).resolve()
