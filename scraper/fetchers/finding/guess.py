"""Working out a project from any URL of a Gitiles repository."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from scraper.config import HttpSettings, Limits, Project, ReleaseRule, SourceSettings
from scraper.config.settings import ProjectSettings
from scraper.errors import SourceError, UsageError
from scraper.fetchers.connections import connect
from scraper.fetchers.gitiles.client import Gitiles
from scraper.gitobjects import FOLDER
from scraper.names import LATEST, PLACEHOLDER

log = logging.getLogger(__name__)

_VERSIONED = re.compile(r"(\D*)\d+\.\d[\w.-]*")
_PAGES_BRANCH = "gh-pages"


class Guess(NamedTuple):
    branch: str
    rule: dict[str, str]
    rolling: str | None = None


def guess_project(url: str) -> tuple[str, Guess]:
    """The repository's URL, and the likeliest way to find its releases. The server is asked if it answers."""
    try:
        parts = urlsplit(url.strip())
        path, *rest = re.split(r"/(?:\+|%2[Bb])([a-z]*)(?:/|$)", parts.path, maxsplit=1)
        source = SourceSettings(gitiles=f"{parts.scheme}://{parts.netloc}{path}")
    except ValueError as error:
        raise UsageError(f"that is not the URL of a Gitiles page: {error}") from error
    if not path.strip("/"):
        raise UsageError("that URL names no repository; paste that of a repository or of a page in it")
    view, target = rest or ("", "")
    target = (
        "" if view == "refs" else re.sub(r"\.(tar(\.\w+)?|tgz)$", "", target) if view == "archive" else target
    )
    segments = unquote(target).strip("/").split("/")

    settings = ProjectSettings([source], ReleaseRule(folder=PLACEHOLDER))
    with connect(
        Project("", Path(), settings, HttpSettings(attempts=2, timeout=15), Limits()), Path()
    ) as connections:
        (gitiles,) = connections.sources
        assert isinstance(gitiles, Gitiles)
        try:
            return source.name, _guess(segments, gitiles.refs(), gitiles)
        except SourceError as error:
            log.warning(
                "%s: %s\n  so `branch` and `releases` are guessed from the URL alone", source.name, error
            )
            return source.name, _guess(segments, {}, None)


def _guess(segments: list[str], refs: dict[str, str], gitiles: Gitiles | None) -> Guess:
    ref, segments = _split_revision(segments, refs)
    tags = [name.removeprefix("refs/tags/") for name in refs if name.startswith("refs/tags/")]
    is_branch = ref.startswith("refs/heads/")
    default = _PAGES_BRANCH if f"refs/heads/{_PAGES_BRANCH}" in refs or not refs else "HEAD"
    branch = ref.removeprefix("refs/heads/") if is_branch else default
    revision = ref or (branch if branch == "HEAD" else f"refs/heads/{branch}")
    if segments and (
        gitiles.folder(revision, "/".join(segments)) is None
        if gitiles
        else re.search(r"\.[a-z]\w*$", segments[-1])
    ):
        segments = segments[:-1]  # It names a file.

    for depth in range(len(segments) + 1):
        folder = gitiles.folder(revision, "/".join(segments[:depth])) if gitiles else None
        entries = folder.entries if folder else {}
        names = [name for name, entry in entries.items() if entry.mode == FOLDER]
        here = segments[depth : depth + 1]
        # The URL leads into a release's folder or the rolling one, or ends where those are.
        template = _template(here) or (_template(names) if here in ([], [LATEST]) else None)
        if template is None and here == [LATEST] and gitiles is None:
            template = PLACEHOLDER
        if template:
            above, below = segments[:depth], segments[depth + 1 :]
            rolling = "/".join([*above, LATEST, *below]) if LATEST in (*entries, *here) else None
            return Guess(branch, {"folder": "/".join([*above, template, *below])}, rolling)

    path = "/".join(segments)
    template = _template([ref.removeprefix("refs/tags/")]) if ref.startswith("refs/tags/") else None
    if template is None and gitiles:
        tagged = {refs[f"refs/tags/{tag}"] for tag in tags}
        commits = list(islice(gitiles.log(revision), 100))
        subjects = [commit.message.partition("\n")[0] for commit in commits]
        # Tags may belong to another branch, as a project's code tags do beside its pages.
        if tagged.isdisjoint(commit.id for commit in commits) and (message := _message_template(subjects)):
            return Guess(branch, {"message": message, "path": path})
    template = template or _template(tags)
    if template is None:
        log.warning("no releases were seen by folder, tag or message: check `releases`")
    return Guess(branch, {"tag": template or f"v{PLACEHOLDER}", "path": path})


def _split_revision(segments: list[str], refs: dict[str, str]) -> tuple[str, list[str]]:
    """Nothing marks where a URL's revision ends: like Gitiles, take the shortest that is a ref."""
    for length in range(1, len(segments) + 1):
        name = re.split(r"[\^~]", "/".join(segments[:length]).rpartition("..")[2])[0]
        for ref in (name, f"refs/tags/{name}", f"refs/heads/{name}"):
            if ref in refs:
                return ref, segments[length:]
    if segments[0] == "refs":
        return "/".join(segments[:3]), segments[3:]
    name = re.split(r"[\^~]", segments[0].rpartition("..")[2])[0]
    if not name or name == "HEAD" or re.fullmatch(r"[0-9a-f]{7,40}", name):
        return name, segments[1:]
    return f"refs/{'tags' if _VERSIONED.fullmatch(name) else 'heads'}/{name}", segments[1:]


def _template(names: Iterable[str]) -> str | None:
    """`v{release}` for `v1.0`, `v1.1`: the commonest text before a version."""
    prefixes = Counter(found[1] for found in map(_VERSIONED.fullmatch, names) if found)
    return prefixes.most_common(1)[0][0] + PLACEHOLDER if prefixes else None


def _message_template(subjects: Iterable[str]) -> str | None:
    marked = (
        re.subn(r"v?\d+\.\d[\w.-]*(?<![.-])", PLACEHOLDER, subject[:300], count=1) for subject in subjects
    )
    templates = Counter(template for template, found in marked if found)
    return templates.most_common(1)[0][0] if templates else None
