"""Finds and loads the configuration file, and chooses a project from it.

Start with `load_project` in this module. `settings.py`, `limits.py` and `noise.py` define the keys, and
`yamlfile.py` reads YAML into those records.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from scraper.config.limits import Limits
from scraper.config.settings import (
    REPORT_KEYS,
    HttpSettings,
    Project,
    ProjectSettings,
    ReleaseRule,
    Settings,
    SourceSettings,
)
from scraper.config.yamlfile import read_yaml, top_level_keys
from scraper.errors import UsageError
from scraper.text import suggestion, without_credentials

__all__ = [
    "HttpSettings",
    "Limits",
    "PathLike",
    "Project",
    "ReleaseRule",
    "SourceSettings",
    "is_another_programs",
    "load_project",
    "load_projects",
    "shipped_config",
]

PathLike = str | os.PathLike[str]

# git takes a location with a colon before any slash for a URL or `host:path`, and not for a local path.
_REMOTE = re.compile(r"[^/]*:")

_ONLY_PROJECT = "library"  # This is the name of the project in a file that has no `projects`.
# A space in a flag such as `-DBYTE=unsigned char` is part of its value.
_TWO_WORDS = re.compile(r"-[A-Za-z]++\s|-\S++\s++-")
_BEFORE_A_PATH = ("-I", "-isystem", "-iquote", "-idirafter", "-include")


def shipped_config() -> Path:
    """Return the path of the default configuration: the installed package's, or in a checkout its root's."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "shipped" / "config.yaml"
    return packaged if packaged.exists() else package.parent / "config.yaml"


def load_project(
    config: PathLike | None = None, project: str | None = None, output: PathLike | None = None
) -> Project:
    """Read the configuration and return one project, with all its paths made absolute.

    The file is `config`, else `./config.yaml`, else the one that ships with the package. The project is
    `project`, else the file's default or only one. `output` replaces the configured output folder. Raises
    UsageError if the file can't be read, is invalid or has no such project.
    """
    file, settings = _read_settings(config)
    names = list(settings.projects)
    name = project or settings.default or (names[0] if len(names) == 1 else None)
    if name is None:
        raise UsageError(f"{file} has no default; choose with --project: {', '.join(names)}")
    if name not in settings.projects:
        raise UsageError(f"{file} has no project {name!r}; {suggestion(name, names)}")

    for source in settings.projects[name].sources:
        _anchor_paths(source, file.parent)
    if flags := settings.projects[name].compile:
        settings.projects[name].compile = list(_with_absolute_folders(flags, file.parent))
    settings.projects[name].uses = [
        str(_absolute(file.parent, path)) for path in settings.projects[name].uses
    ]
    base = Path.cwd() if _is_shipped(config) or output is not None else file.parent
    folder = _absolute(base, settings.output if output is None else output) / name
    is_named = project is not None or len(names) == 1
    return Project(name, folder, settings.projects[name], settings.http, settings.limits, is_named)


def _with_absolute_folders(flags: list[str], base: Path) -> Iterator[str]:
    """Yield a compiler's flags, with each include folder taken from `base`. `-I a` may be one item or two."""
    words = [word for flag in flags for word in (flag.split(None, 1) if _TWO_WORDS.match(flag) else [flag])]
    for before, word in zip(["", *words], words, strict=False):
        if before in _BEFORE_A_PATH:
            yield str(_absolute(base, word))
        else:
            yield f"-I{_absolute(base, word[2:])}" if word.startswith("-I") and word[2:] else word


def load_projects(config: PathLike | None = None, output: PathLike | None = None) -> list[Project]:
    """Read the configuration and return all its projects, each as `load_project` would."""
    return [load_project(config, name, output) for name in _read_settings(config)[1].projects]


def _is_shipped(config: PathLike | None) -> bool:
    """Return whether the package's own configuration applies, because the user has none."""
    return config is None and not os.path.lexists("config.yaml")


def _read_settings(config: PathLike | None) -> tuple[Path, Settings]:
    file = (
        shipped_config()
        if _is_shipped(config)
        else Path(os.path.expanduser(config or "config.yaml")).absolute()
    )
    try:
        content = file.read_bytes()
    except OSError as error:
        raise UsageError(f"can't read the configuration {file}: {error.strerror}") from error
    try:
        return file, read_yaml(content, Settings, str(file))
    except UsageError:
        keys = top_level_keys(content) or set()
        if "projects" in keys or keys.isdisjoint(REPORT_KEYS):
            raise
    return file, Settings({_ONLY_PROJECT: read_yaml(content, ProjectSettings, str(file))})


def is_another_programs(config: PathLike | None) -> bool:
    """Tell whether no configuration is named and the keys of `./config.yaml` are not this program's."""
    if config is not None or not os.path.isfile("config.yaml"):
        return False
    keys = top_level_keys(Path("config.yaml").read_bytes())
    return keys is not None and "projects" not in keys and len(keys & REPORT_KEYS) * 2 < len(keys)


def _anchor_paths(source: SourceSettings, base: Path) -> None:
    """Make a source's local paths absolute, taking them as relative to `base`."""
    if source.cassette is not None:
        source.cassette = str(_absolute(base, source.cassette))
    if source.cookies is not None:
        source.cookies = str(_absolute(base, source.cookies))
    if source.folder is not None:
        source.folder = os.path.abspath(
            base / os.path.expanduser(source.folder)
        )  # It may be a link that moves.
    if source.archive is not None and not source.url:
        source.archive = os.path.abspath(base / os.path.expanduser(source.archive))
    if source.git is not None and not _REMOTE.match(source.git):
        source.git = str(_absolute(base, source.git))


def _absolute(base: Path, path: PathLike) -> Path:
    return (base / os.path.expanduser(without_credentials(os.fspath(path)))).resolve()
