"""Implements `init`, which writes a commented configuration, filled in from a URL if one is given."""

import json
import os
import re
import shutil
import tempfile
import textwrap
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from scraper.commands.init.add_project import with_project
from scraper.commands.init.guess import guess_project
from scraper.commands.init.website import archive_template, site_template
from scraper.config import PathLike, shipped_config
from scraper.config.settings import Settings
from scraper.config.yamlfile import read_yaml
from scraper.doxygen.filenames import has_page_ending
from scraper.errors import SourceError, UsageError, local_faults
from scraper.formats.addresses import is_url
from scraper.formats.archives import ARCHIVE_ENDING
from scraper.release_names import PLACEHOLDER, folder_name_problem
from scraper.store import disk
from scraper.url_secrets import with_login

_TEMPLATE = """\
# Relative paths are relative to this file.
output: {output}
default: {name}

projects:
{entry}
http: {{requests_per_second: 4, connections: 4, attempts: 6, timeout: 60}}
"""
_ENTRY = """\
{name}:
  sources:                      # tried in order; a `git:` URL, path or bundle may follow
    - gitiles: {url}
  branch: {branch}
  # One rule finds the releases: folder, tag, message or tip. `path` is where the files are.
  releases: {{{rule}}}
  {rolling:29} # the folder whose history blame and diffs follow
  blame: []                     # globs, as with --blame
"""
# These parts of a URL say nothing of which project it is.
_PLAIN_WORDS = re.compile("|www|v|en|docs?|api|html|doxygen|releases|download|latest", re.IGNORECASE)


class InitResult(Struct, kw_only=True):
    """The result of `init`. `config` is the absolute path of the file that was written.

    `project` names the project that was added, or the default project of a new file. `added` is true if the
    file existed already and the project was added to it.
    """

    format: Literal[1] = 1
    config: str
    project: str
    added: bool = False


@local_faults()
def init(
    url: str | None = None,
    *,
    force: bool = False,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> InitResult:
    """Write a commented configuration to the file `config`, by default `./config.yaml`.

    With the `url` of any page of Gitiles or of a website, or of an archive, the configuration has a project
    for it, named `project`. If the file exists, that project is added to it, unless `force` replaces the
    file. Without a URL, the shipped configuration is copied, with `project` as its default. `output` is the
    output folder to set.

    Returns an `InitResult` with the file's path and the project's name.

    Raises `UsageError` if the file exists and can't be added to, or if the URL is none of those, and
    `LocalError` if the file can't be written. A Gitiles that is down causes only a warning, and a website
    `SourceError`.

    >>> result = scraper.init(config="mine.yaml", project="demo")
    >>> result.project, result.added
    ('demo', False)
    """
    file = Path(config or "config.yaml").expanduser().absolute()
    if os.path.lexists(file) and not force:
        if url is None or output is not None:
            raise UsageError(
                f"{file} exists; give a URL, without --output, to add a project to it, "
                "use --force to replace it, or --config for another name"
            )
        return _add(file, *_from_url(url, project))
    folder = _quoted(os.fspath(output or "output"))
    if url:
        name, entry = _from_url(url, project)
        text = _TEMPLATE.format(output=folder, name=_quoted(name), entry=textwrap.indent(entry, "  "))
    else:
        text = _from_shipped(project, folder)
    settings = read_yaml(text.encode(), Settings, "the new configuration")
    if settings.default not in settings.projects:
        raise UsageError(f"the shipped configuration has no project {project!r}; give a URL to add one")
    file.parent.mkdir(parents=True, exist_ok=True)
    disk.replace_file(file, text.encode())
    return InitResult(config=str(file), project=settings.default)


def _add(file: Path, name: str, entry: str) -> InitResult:
    """Add a project to an existing configuration file, and keep the file's permissions."""
    content, target = with_project(file.read_bytes(), name, entry, str(file)), file.resolve()
    # The file may hold a password, so its new copy is at no time readable by more users.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as private:
        aside = Path(private, target.name)
        disk.replace_file(aside, content)
        shutil.copymode(target, aside)
        aside.replace(target)
    return InitResult(config=str(file), project=name, added=True)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _from_shipped(project: str | None, output: str) -> str:
    """Return the shipped configuration with this default project and output, and full cassette paths."""
    shipped = shipped_config()
    text = shipped.read_text("utf-8")
    text = re.sub(r"(?<=cassette: )[^}\n]+", lambda found: _quoted(str(shipped.parent / found[0])), text)
    text = re.sub(r"(?m)(?<=^output: ).*", lambda _: output, text)
    return re.sub(r"(?m)(?<=^default: ).*", lambda found: _quoted(project or found[0]), text)


def _from_url(url: str, project: str | None) -> tuple[str, str]:
    """Return the name and the YAML entry of a project for the repository, site or archive at this URL."""
    if is_url(url) and (archive := archive_template(url)):
        return _from_template("archive", archive, project)
    is_page = "/+" not in url and has_page_ending(url)
    try:
        if not is_page:
            return _from_gitiles(url, project)
    except UsageError as error:
        if "/+" in url or not is_url(url):
            raise
        try:
            return _from_template("site", site_template(with_login(url)), project)
        except (UsageError, SourceError) as other:
            raise UsageError(f"{error}\n  Nor is it a website: {other}") from error
    return _from_template("site", site_template(with_login(url)), project)


def _from_template(kind: str, template: str, project: str | None) -> tuple[str, str]:
    """Return the name and the entry of a project whose source of this kind has the URL `template`."""
    parts = urlsplit(ARCHIVE_ENDING.sub("", template.partition(PLACEHOLDER)[0]))
    words = [*(parts.hostname or "").split(".")[::-1], *unquote(parts.path).split("/")]
    names = (re.sub(r"[^\w.-]", "-", word).removesuffix("-v").strip("-_.") for word in reversed(words))
    name = _project_name(
        project or next((each for each in names if not _PLAIN_WORDS.fullmatch(each)), "docs")
    )
    remark = (
        "each release in its own place" if PLACEHOLDER in template else "each version that it states is kept"
    )
    entry = f"{_quoted(name)}:\n  sources:\n    - {kind}: {_quoted(template)}    # {remark}\n"
    return name, entry + f"  url: {_quoted(template)}    # where reports link to\n" * (
        kind == "site" and PLACEHOLDER in template
    )


def _project_name(name: str) -> str:
    if problem := folder_name_problem(name):
        raise UsageError(f"{name!r} can't name a project: {problem}; choose a name with --project")
    return name


def _from_gitiles(url: str, project: str | None) -> tuple[str, str]:
    repository, guess = guess_project(with_login(url))
    last = unquote(repository.rpartition("/")[2]).removesuffix(".git")
    name = _project_name(project or re.sub(r"[^\w.-]", "-", last))
    return name, _ENTRY.format(
        name=_quoted(name),
        url=_quoted(repository),
        branch=_quoted(guess.branch),
        rule=", ".join(f"{key}: {_quoted(value)}" for key, value in guess.rule.items() if value),
        rolling=f"rolling: {_quoted(guess.rolling)}" if guess.rolling else "# rolling: latest",
    )
