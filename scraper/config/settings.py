"""Defines the records of a configuration file. Each raises ValueError if it is built with invalid values."""

import re
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from scraper.config.limits import Count, Limits
from scraper.config.noise import NoiseSettings
from scraper.gitobjects import path_problem
from scraper.release_names import (
    COMMIT_PATTERN,
    DEFAULT_PATTERN,
    PLACEHOLDER,
    folder_name_problem,
    template_pattern,
)
from scraper.text import without_credentials

Seconds = Annotated[float, Meta(gt=0, le=10**7)]

_BAD_REF = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/]|/$|^$")

# These keys of a project only shape reports. A file may have them alone, without `projects`.
REPORT_KEYS = frozenset({"public", "ignore", "accept", "compile", "lost_pages", "noise"})


class IgnoreSettings(Struct, frozen=True):
    """The API changes to leave out of reports, by the id of the rule that finds them or by name globs."""

    rules: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


class AcceptedChange(Struct, frozen=True):
    """An entry of `accept`: a break that is meant. `name` may be followed by one overload's parameters."""

    name: str
    rule: str
    reason: str

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise ValueError("reason is empty; say why the change is meant")


def _one_of(record: Struct, *keys: str) -> None:
    """Raise ValueError unless exactly one of these fields is set."""
    if sum(getattr(record, key) is not None for key in keys) != 1:
        raise ValueError(f"give exactly one of {', '.join(keys)}")


def _repository_path(key: str, path: str) -> str:
    """Normalize a path in a repository, so that `./docs/` becomes `docs` and the root becomes empty.

    Raises a ValueError that names `key` if git would not allow the path.
    """
    path = "/".join(part for part in path.split("/") if part not in ("", "."))
    if path and (problem := path_problem(path)):
        raise ValueError(f"{key} {path!r} is no path in a repository: {problem}")
    return path


def _web_address(key: str, url: str) -> str:
    """Return a source's URL, or raise a ValueError that names `key` if it is not a plain one of the web."""
    url = re.sub("%7Brelease%7D", PLACEHOLDER, url.strip(), flags=re.IGNORECASE)
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"{key} must be a URL that starts with https:// or http://")
    if parts.query or parts.fragment or PLACEHOLDER in parts.netloc:
        raise ValueError(f"{key} can't have a query or a fragment, nor {PLACEHOLDER} in its host")
    return url


class SourceSettings(Struct):
    """One entry of `sources`: a repository, a website, an archive, a folder or a recording."""

    gitiles: str | None = None
    git: str | None = None
    cassette: str | None = None
    site: str | None = None
    archive: str | None = None
    folder: str | None = None
    path: str | None = None
    token_env: str | None = None
    user: str | None = None
    cookies: str | None = None

    def __post_init__(self) -> None:
        _one_of(self, "gitiles", "git", "cassette", "site", "archive", "folder")
        if self.path is not None:
            if self.archive is None and self.folder is None:
                raise ValueError("path goes with archive or folder; a repository's is under `releases`")
            self.path = _repository_path("path", self.path)
        if self.site is not None:
            self.site = _web_address("site", self.site).removesuffix("/index.html").rstrip("/") + "/"
        if self.archive is not None and "://" in self.archive:
            self.archive = _web_address("archive", self.archive)
        if "" in (self.archive, self.folder) or "://" in (self.folder or ""):
            raise ValueError("folder must be a local path, and archive a URL or a local path")
        if self.user and not self.token_env:
            raise ValueError("user needs token_env, the variable that holds the password")
        if self.token_env and not re.fullmatch(r"[A-Za-z_]\w*", self.token_env):
            raise ValueError("token_env is the name of an environment variable, not the token itself")
        if self.git is not None and (not self.git or self.git.startswith("-") or "\0" in self.git):
            raise ValueError("git must be a URL, a path or a bundle, and can't start with '-'")
        if self.gitiles is not None:
            self.gitiles = self.gitiles.rstrip("/")
            url = urlsplit(self.gitiles)
            if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
                raise ValueError("gitiles must be a URL that starts with https:// or http://")
            if re.search(r"/\+[a-z]*(/|$)", url.path) or url.query or url.fragment:
                raise ValueError("gitiles must be the repository's URL, up to '/+'; `init URL` works it out")

    @property
    def observed(self) -> str | None:
        """Return the URL or path of a source whose files no git hash vouches for, or else None."""
        return self.site or self.archive or self.folder

    @property
    def url(self) -> str | None:
        """Return the URL, with any login, of a source that is read over HTTP, or else None."""
        return self.gitiles or self.site or (self.archive if "://" in (self.archive or "") else None)

    @property
    def name(self) -> str:
        """Return the source's URL or path without credentials, as messages and manifests show it."""
        return without_credentials(self.gitiles or self.git or self.cassette or self.observed or "")


class ReleaseRule(Struct):
    """The configuration key `releases`: find releases by folder, tag, commit message or the branch's tip."""

    folder: str | None = None
    tag: str | None = None
    message: str | None = None
    tip: str | None = None
    path: str = ""
    pattern: str = DEFAULT_PATTERN

    def __post_init__(self) -> None:
        if self.finds_releases:
            _one_of(self, "folder", "tag", "message", "tip")
        self.path = _repository_path("path", self.path)
        if self.folder is not None:
            self.folder = _repository_path("folder", self.folder)
        if self.tip is not None and (problem := folder_name_problem(self.tip)):
            raise ValueError(f"tip {self.tip!r} can't name a release, as `tip: current` does: {problem}")
        template = (
            self.folder or self.tag or self.message or ""
            if self.finds_releases and not self.tip
            else PLACEHOLDER
        )
        if PLACEHOLDER not in template:
            raise ValueError(f"{template!r} must hold {PLACEHOLDER}")
        try:
            template_pattern(template, self.pattern)
        except re.error as error:
            raise ValueError(f"pattern is no regular expression: {error.msg}") from error

    @property
    def finds_releases(self) -> bool:
        """Return whether this is a rule for repositories. For other sources it may have just a `pattern`."""
        return any(key is not None for key in (self.folder, self.tag, self.message, self.tip))

    @property
    def names(self) -> str:
        """Return the regular expression that a release's name must match.

        It is `pattern`, but the default pattern is extended to match commit ids that start with a letter.
        """
        return f"{self.pattern}|{COMMIT_PATTERN}" if self.pattern == DEFAULT_PATTERN else self.pattern

    def path_of(self, release: str) -> str:
        """Return the path of a release's folder in the repository."""
        return "/".join(filter(None, (self.folder, self.path))).replace(PLACEHOLDER, release)


class Pin(Struct):
    """An entry of `pins`, which fixes a release to a commit and optionally to a folder."""

    commit: str
    path: str | None = None

    def __post_init__(self) -> None:
        self.commit = self.commit.lower()
        if not re.fullmatch(r"[0-9a-f]{4,40}", self.commit):
            raise ValueError(f"commit {self.commit!r} is not a commit id of 4 to 40 hex digits")
        if self.path is not None:
            self.path = _repository_path("path", self.path)


class ProjectSettings(Struct):
    """The keys of one project, as the configuration file gives them."""

    sources: list[SourceSettings] = []
    releases: ReleaseRule | None = None
    branch: str = "HEAD"
    pins: dict[str, Pin] = {}
    rolling: str | None = None
    blame: list[str] = []
    noise: NoiseSettings = NoiseSettings()
    public: list[str] = []
    lost_pages: list[str] = []
    ignore: IgnoreSettings = IgnoreSettings()
    accept: list[AcceptedChange] = []
    compile: list[str] | None = None
    current: str | None = None
    uses: list[str] = []
    url: str | None = None
    keep: Count | None = None
    stale_after: Annotated[float, Meta(gt=0, le=100_000)] | None = None

    def __post_init__(self) -> None:
        if not self.sources and (self.releases or self.pins):
            raise ValueError("sources is missing or empty")
        has_repository = any(source.gitiles or source.git for source in self.sources)
        if has_repository and self.releases and not self.releases.finds_releases:
            raise ValueError("releases: give exactly one of folder, tag, message, tip")
        if has_repository and self.releases is None and not self.pins:
            raise ValueError('releases is missing, such as releases: {folder: "{release}"}')
        if self.current is not None and (problem := folder_name_problem(self.current)):
            raise ValueError(f"current {self.current!r} can't name a release: {problem}")
        if _BAD_REF.search(self.branch):
            raise ValueError(f"branch {self.branch!r} is no name of a git branch")
        if self.rolling is not None:
            self.rolling = _repository_path("rolling", self.rolling)
        if self.url is not None and not re.fullmatch(r"https?://[^\s?#<>]+", self.url):
            raise ValueError(f"url must be a folder's address, such as https://docs.example/{PLACEHOLDER}/")
        self.url = self.url and without_credentials(self.url)  # Reports link to this URL.
        for name in self.pins:
            if problem := folder_name_problem(name):
                raise ValueError(f"the pin {name!r} can't name a release: {problem}")

    @property
    def ref(self) -> str:
        """Return the branch's full ref name, which can't be mistaken for a tag's."""
        is_full = self.branch == "HEAD" or self.branch.startswith("refs/")
        return self.branch if is_full else f"refs/heads/{self.branch}"


class HttpSettings(Struct, frozen=True):
    """The key `http`: the rate, parallelism, retries and time limits of requests. Times are in seconds."""

    requests_per_second: Annotated[float, Meta(ge=0)] = 4
    connections: Annotated[int, Meta(gt=0, le=64)] = 4
    attempts: Count = 6
    timeout: Seconds = 60
    backoff: Annotated[float, Meta(ge=0, le=3600)] = 0.5
    max_retry_after: Seconds = 300
    deadline: Seconds | None = None
    contact: str | None = None

    def __post_init__(self) -> None:
        if self.contact is not None and not re.fullmatch(r"[ -'*-~]{1,200}", self.contact):
            raise ValueError(
                "contact must be an e-mail address or a URL, in ASCII and without round brackets"
            )


class Settings(Struct):
    """The content of a whole configuration file."""

    projects: dict[str, ProjectSettings]
    output: str = "output"
    default: str | None = None
    http: HttpSettings = HttpSettings()
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        if not self.projects:
            raise ValueError("projects is empty")
        for name in self.projects:
            if problem := folder_name_problem(name):
                raise ValueError(f"{name!r} can't name a project: {problem}")


class Project(Struct, frozen=True):
    """One project's settings, with its output folder and the settings that all projects share.

    Every path in it is absolute.
    """

    name: str
    folder: Path
    settings: ProjectSettings
    http: HttpSettings
    limits: Limits
    # False if the user named no project, and this one is the default among several.
    is_named: bool = True

    @property
    def noise(self) -> NoiseSettings:
        return self.settings.noise
