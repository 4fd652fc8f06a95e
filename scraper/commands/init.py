"""`init`: a commented configuration, filled in from a Gitiles URL where one is given."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

from scraper.config import PathLike, shipped_config
from scraper.config.settings import Settings
from scraper.config.yamlfile import read_yaml
from scraper.errors import UsageError, local_faults
from scraper.fetchers.finding.guess import guess_project
from scraper.results import InitResult
from scraper.writers import disk

_TEMPLATE = """\
# Relative paths are relative to this file.
output: {output}
default: {name}

projects:
  {name}:
    sources:                      # tried in order; a `git:` URL, path or bundle may follow
      - gitiles: {url}
    branch: {branch}
    # One rule finds the releases: folder, tag or message. `path` is where the files are.
    releases: {{{rule}}}
    {rolling:29} # the folder whose history blame and diffs follow
    blame: []                     # globs, as with --blame

http: {{requests_per_second: 4, connections: 4, attempts: 6, timeout: 60}}
"""


@local_faults()
def init(
    url: str | None = None,
    *,
    force: bool = False,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> InitResult:
    """Write the file `config`, by default `./config.yaml`. `project` and `output` go into it."""
    file = Path(config or "config.yaml").expanduser().absolute()
    if os.path.lexists(file) and not force:
        raise UsageError(f"{file} exists; use --force to replace it, or --config for another name")
    folder = _quoted(os.fspath(output or "output"))
    text = _from_url(url, project, folder) if url else _from_shipped(project, folder)
    settings = read_yaml(text.encode(), Settings, "the new configuration")
    if settings.default not in settings.projects:
        raise UsageError(f"the shipped configuration has no project {project!r}; give a URL to add one")
    file.parent.mkdir(parents=True, exist_ok=True)
    disk.replace_file(file, text.encode())
    return InitResult(config=str(file), project=settings.default)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _from_shipped(project: str | None, output: str) -> str:
    shipped = shipped_config()
    text = shipped.read_text("utf-8")
    text = re.sub(r"(?<=cassette: )[^}\n]+", lambda found: _quoted(str(shipped.parent / found[0])), text)
    text = re.sub(r"(?m)(?<=^output: ).*", lambda _: output, text)
    return re.sub(r"(?m)(?<=^default: ).*", lambda found: _quoted(project or found[0]), text)


def _from_url(url: str, project: str | None, output: str) -> str:
    repository, guess = guess_project(url)
    name = project or re.sub(r"[^\w.-]", "-", unquote(repository.rpartition("/")[2]).removesuffix(".git"))
    return _TEMPLATE.format(
        output=output,
        name=_quoted(name),
        url=_quoted(repository),
        branch=_quoted(guess.branch),
        rule=", ".join(f"{key}: {_quoted(value)}" for key, value in guess.rule.items() if value),
        rolling=f"rolling: {_quoted(guess.rolling)}" if guess.rolling else "# rolling: latest",
    )
