"""Guesses a project's branch, and the rule that finds its releases, from any URL of a Gitiles repository."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from scraper.commands.init.survey import Survey, joined
from scraper.config import HttpSettings, Limits, SourceSettings
from scraper.errors import SourceError, UsageError
from scraper.fetchers import faults
from scraper.fetchers.connections import Connections
from scraper.fetchers.finding.finders import HISTORY_DEPTH
from scraper.fetchers.gitiles.client import Gitiles
from scraper.fetchers.source import LogEntry
from scraper.formats.addresses import Address, read_address, ref_named
from scraper.release_names import COMMIT_PATTERN, LATEST, PLACEHOLDER, version_order

log = logging.getLogger(__name__)

# Unlike the default pattern for release names, this does not match `404` or `3rdparty`.
DOTTED = r"v?\d+\.\d[\w.-]*"
IMPATIENT = HttpSettings(attempts=2, timeout=15)  # A person waits for `init`.
_VERSIONED = re.compile(r"(\D*)\d+\.\d[\w.-]*")
_NAME_IN_SUBJECT = re.compile(rf"{DOTTED}(?<![.-])|\b(?=\d*[a-f])(?=[a-f]*\d){COMMIT_PATTERN}\b")
_PAGES_BRANCH = "refs/heads/gh-pages"


class Guess(NamedTuple):
    """The guessed values for the configuration keys `branch`, `releases` (as `rule`) and `rolling`.

    `rolling` is a folder such as `latest`, which each new release overwrites.
    """

    branch: str
    rule: dict[str, str]
    rolling: str | None = None


def guess_project(url: str) -> tuple[str, Guess]:
    """Return the repository's URL and the likeliest way to find its releases.

    If the server does not answer, the guess is made from the URL alone.
    """
    try:
        address = read_address(url)
        source = SourceSettings(gitiles=address.repository)
    except (ValueError, UsageError) as error:
        raise UsageError(f"that is not the URL of a Gitiles page: {error}") from error
    if address.repository.count("/") < 3:
        raise UsageError("that URL names no repository; paste that of a repository or of a page in it")
    with Connections(IMPATIENT, Limits()) as connections:
        gitiles = connections.gitiles(source)
        refs = None
        try:
            refs = _branches_and_tags(gitiles)
            return source.name, _guess(address, refs, gitiles)
        except SourceError as error:
            if refs is None and (problem := _why_not_gitiles(address, error)):
                raise UsageError(f"{source.name}: {problem}") from error
            log.warning(
                "%s: %s\n  so `branch` and `releases` are guessed from the URL alone", source.name, error
            )
            return source.name, _guess(address, {}, None)


def _why_not_gitiles(address: Address, error: SourceError) -> str | None:
    """Return why a failure to list the refs shows that the URL is wrong, or None if the URL may be right."""
    if isinstance(error, faults.TransientError):
        return None
    if isinstance(error, faults.LastingError) or isinstance(error.__cause__, faults.NotFoundError):
        return str(error)
    if isinstance(error, faults.FinalError | faults.ForbiddenError):
        hint = "nothing in the URL shows that this is Gitiles; paste that of a page, with /+/ in it"
        return f"{error}\n  and {hint}" if address.view is None else None
    return f"it does not answer as Gitiles does ({error})"


def _branches_and_tags(gitiles: Gitiles) -> dict[str, str]:
    """Return the commit of each branch and tag.

    Other refs are skipped, as Gerrit has one for each patch set.
    """
    kinds = ("/heads", "/tags")
    return {f"refs{kind}/{name}": commit for kind in kinds for name, commit in gitiles.refs(kind).items()}


def _guess(address: Address, refs: dict[str, str], gitiles: Gitiles | None) -> Guess:
    """Guess whether releases are folders, tags or commit messages.

    If none fits, the branch's tip is the only release.
    """
    named, path = _revision_and_path(address, refs)
    default = _PAGES_BRANCH if _PAGES_BRANCH in refs or not refs else "HEAD"
    ref = named if named.startswith("refs/heads/") else default
    branch = ref.removeprefix("refs/heads/")
    survey = Survey(gitiles, named or ref)
    # A log or a diff may be that of a path that is gone, and so may a page of an earlier commit.
    is_exact = address.view in ("", "show", "blame") and not re.search(r"[\^~]|\.\.", address.target)
    if gitiles and named and is_exact and not survey.has(path):
        raise UsageError(f"{gitiles.name} has no {address.target!r}")
    if survey.is_file(path):
        path = path.rpartition("/")[0]
    if guess := _by_folder(survey, branch, path):
        return guess

    tags = {name.removeprefix("refs/tags/"): refs[name] for name in refs if name.startswith("refs/tags/")}
    site = path or survey.site_below("") or ""
    if named.startswith("refs/tags/") and (template := _template([named.removeprefix("refs/tags/")])):
        return Guess(branch, {"tag": template, "path": site})
    if gitiles is None:
        log.warning("the URL shows no releases: check `releases`")
        return Guess(branch, {"tag": f"v{PLACEHOLDER}", "path": site})

    commits = _recent_commits(gitiles, named or ref)
    has_own_tags = not set(tags.values()).isdisjoint(commit.id for commit in commits)
    if not has_own_tags and (message := _message_template([commit.subject for commit in commits])):
        return Guess(branch, {"message": message, "path": site})
    if template := _template(tags):
        tagged_site = path or Survey(gitiles, f"refs/tags/{_newest(template, tags)}").site_below("")
        # Tags may belong to another branch, as a project's code tags do beside its pages.
        if has_own_tags or ref != _PAGES_BRANCH or (tagged_site is not None and tagged_site == site):
            return Guess(branch, {"tag": template, "path": tagged_site or site})
    log.warning("no releases were seen by folder, tag or message, so the branch's tip is the one release")
    return Guess(branch, {"tip": "current", "path": site})


def _revision_and_path(address: Address, refs: dict[str, str]) -> tuple[str, str]:
    """Return the revision and the path that a URL names.

    The revision is a full ref name, a commit id or `HEAD`, and is empty if the URL has none.
    """
    if address.view == "refs" or not address.target:
        return "", ""
    revision, _, path = address.place(refs)
    name = re.split(r"[\^~]", revision)[0]
    if not name.startswith("refs/") and name != "HEAD" and not re.fullmatch(COMMIT_PATTERN, name):
        name = f"refs/{'tags' if _VERSIONED.fullmatch(name) else 'heads'}/{name}"
    return ref_named(revision, refs) or name, path or ""


def _by_folder(survey: Survey, branch: str, path: str) -> Guess | None:
    """Return a guess that each release is a folder, or None if no such folders are seen.

    `path` may lead into a release's folder or into `latest`, or may end at or above the folder that has them.
    """
    parts = path.split("/") if path else []
    for depth, name in enumerate(parts):
        above, below = "/".join(parts[:depth]), "/".join(parts[depth + 1 :])
        template = _template([name]) or (_template(survey.folders_in(above)) if name == LATEST else None)
        if template or (name == LATEST and survey.has_no_source):
            return _folder_rule(survey, branch, above, template or PLACEHOLDER, name, below)
    for above in survey.folders_from(path):
        names = survey.folders_in(above)
        if template := _template(names):
            newest = _newest(template, names)
            # Further down, versions also name the folders of libraries that a site uses.
            if above == path or survey.site_below(joined(above, newest)) is not None:
                return _folder_rule(survey, branch, above, template, newest, "")
    return None


def _folder_rule(survey: Survey, branch: str, above: str, template: str, example: str, below: str) -> Guess:
    """Return the guess that releases are the folders in `above` that match `template`, as `example` does."""
    below = below or survey.site_below(joined(above, example)) or ""
    has_rolling = LATEST in (example, *survey.folders_in(above))
    rule = {"folder": joined(above, template, below), "pattern": DOTTED}
    return Guess(branch, rule, joined(above, LATEST, below) if has_rolling else None)


def _recent_commits(gitiles: Gitiles, revision: str) -> list[LogEntry]:
    try:
        return list(islice(gitiles.log(revision), HISTORY_DEPTH))
    except faults.HistoryRefusedError as error:
        log.warning("%s: only its last commit was looked at, as %s", gitiles.name, error)
        tip = gitiles.read_commit(revision)
        return [LogEntry(tip.id, tip.parents, tip.message)]


def _template(names: Iterable[str]) -> str | None:
    """Return a template with the commonest prefix of these versions, such as `v{release}` for `v1.0`."""
    prefixes = Counter(found[1] for found in map(_VERSIONED.fullmatch, names) if found)
    return prefixes.most_common(1)[0][0] + PLACEHOLDER if prefixes else None


def _newest(template: str, names: Iterable[str]) -> str:
    return max((name for name in names if _template([name]) == template), key=version_order)


def _message_template(subjects: list[str]) -> str | None:
    """Return the template of a commit subject that names the most releases, or None if none is convincing.

    A template is the text around a subject's first version or commit id, up to the second one.
    """
    releases = defaultdict(set)
    for subject in subjects:
        if found := _NAME_IN_SUBJECT.search(subject):
            after = _NAME_IN_SUBJECT.split(subject[found.end() :])[0].rstrip()
            releases[subject[: found.start()] + PLACEHOLDER + after].add(found[0])
    best = max(releases, key=lambda template: len(releases[template]), default=None)
    # A version that only one of many commits names is more likely that of some library.
    return best if best and (len(releases[best]) > 1 or len(subjects) < 5) else None
