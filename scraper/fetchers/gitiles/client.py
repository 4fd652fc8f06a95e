"""Implements `Repository` for Gitiles: reads refs, commits, trees, logs and blame, and starts downloads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote

from scraper.config import Limits
from scraper.errors import UnreadableError
from scraper.fetchers import faults
from scraper.fetchers.gitiles.endpoint import Endpoint
from scraper.fetchers.gitiles.odd_modes import modes_that_fit, odd_modes_below
from scraper.fetchers.gitiles.views import ContentViews
from scraper.fetchers.http.policy import LOGIN_HINT, Http
from scraper.fetchers.source import Download, Folder, LogEntry, TreeListing
from scraper.formats import gitiles_json
from scraper.gitobjects import Commit, is_object_id, read_commit, tree_id
from scraper.model.release import BlameRegion

# The server walks a log from its top for each page, so pages after the first are requested larger.
_LATER_LOG_PAGE = 1000
# A search for an ancestor gives up after this many commits, since each costs a request.
_MOST_COMMITS = 50


class Gitiles:
    """A `Repository` that reads one repository on a Gitiles server.

    With `can_log_in`, a request that needs a login is repeated under Gerrit's prefix `/a/`.
    """

    def __init__(self, name: str, url: str, http: Http, limits: Limits, can_log_in: bool = False) -> None:
        self.name = name
        self.connections = http.settings.connections
        self._endpoint = Endpoint(url, http, limits, can_log_in)
        self._views = ContentViews(self._endpoint, limits)
        self._commits: dict[str, Commit] = {}
        self._tags: dict[str, str] = {}
        self._refused: dict[str, faults.HistoryRefusedError] = {}

    def refs(self, prefix: str = "") -> dict[str, str]:
        """Return the id that each ref below a prefix, such as `/tags`, points to.

        Gitiles names the refs relative to the prefix, but gives the full name if the prefix is itself a ref.
        """

        def ids(refs: dict[str, gitiles_json.Ref]) -> dict[str, str]:
            return {name: gitiles_json.checked_id(ref.peeled or ref.value) for name, ref in refs.items()}

        try:
            return self._endpoint.json(f"+refs{quote(prefix)}?format=JSON", dict[str, gitiles_json.Ref], ids)
        except faults.NotFoundError as error:
            raise faults.RefusedError(f"there is no Gitiles repository at this URL ({error})") from error

    def tip(self, ref: str) -> str | None:
        if ref.startswith("refs/"):
            return self.refs(ref.removeprefix("refs")).get(ref)
        return self.commit(ref) or self.refs().get(ref)

    def tags(self) -> dict[str, str]:
        tags = self.refs("/tags")
        self._tags = {f"refs/tags/{name}": target for name, target in tags.items()}
        return tags

    def commit(self, revision: str) -> str | None:
        try:
            with suppress(faults.NotFoundError):
                return self.read_commit(self._tags.get(revision, revision)).id
            # Only the JSON view resolves an annotated tag. It is tried second, since it lists every changed
            # file.
            return self._endpoint.json(
                f"+/{quote(revision)}?format=JSON", gitiles_json.LoggedCommit, _log_entry
            ).id
        except faults.NotFoundError:
            return None
        except faults.NotRecordedError:
            return self._first_in_log(quote(revision))  # The cassettes of version 0.1 hold this request.

    def read_commit(self, commit: str) -> Commit:
        """Return a commit, checked against its id. `commit` may be any revision but an annotated tag."""
        if commit in self._commits:
            return self._commits[commit]
        expected = commit if is_object_id(commit) else None
        found = self._endpoint.text(f"+/{quote(commit)}", commit, lambda raw: read_commit(raw, expected))
        return self._commits.setdefault(found.id, found)

    def is_ancestor(self, old: str, new: str) -> bool | None:
        with suppress(faults.RefusedError):
            if old == new or old in self.read_commit(new).parents:
                return True
            try:
                earlier = self.read_commit(old)
            except faults.NotFoundError:
                return False  # A server that shows `new` also shows all its ancestors.
            with suppress(faults.RefusedError), self._history("logs"):
                return self._first_in_log(f"{new}..{old}") is None
            return walk_to_ancestor(earlier, self.read_commit(new), self.read_commit)
        return None

    def folder(self, revision: str, path: str) -> Folder | None:
        unproved: list[gitiles_json.Tree] = []

        def proved(tree: gitiles_json.Tree) -> Folder | None:
            if tree.path is not None:
                return None
            if tree in unproved:  # The same bad listing twice was not damaged in transit.
                raise faults.UnprovableError(
                    f"its listing of {path or 'the root'} does not rebuild to the tree {tree.id[:40]}: "
                    "Gitiles hides odd modes and alters names that are not UTF-8; use a git source"
                )
            entries = tree.listed()
            if (odd_modes := modes_that_fit(entries, tree.id)) is None:
                unproved.append(tree)
                raise UnreadableError(f"the listing does not rebuild to the tree {tree.id[:40]}")
            return Folder(tree.id, {entry.path: entry for entry in entries}, odd_modes)

        try:
            return self._endpoint.json(f"{_view(revision, path)}?format=JSON", gitiles_json.Tree, proved)
        except faults.NotFoundError:
            return None

    def listing(self, commit: str, path: str, tree: str) -> TreeListing:
        def proved(listed: gitiles_json.Tree) -> TreeListing:
            # A recursive listing's `id` is the root tree's, whichever folder it lists, so it is not used.
            files = listed.listed()
            if tree_id(files) == tree:
                return TreeListing(files, {})
            modes = odd_modes_below(
                files, tree, lambda below: self.folder(commit, f"{path}/{below}".strip("/"))
            )
            if tree_id(files, modes) != tree:
                raise UnreadableError(f"the listing does not rebuild to the tree {tree}")
            return TreeListing(files, modes)

        view = f"{_view(commit, path)}?format=JSON&recursive=1"
        return self._endpoint.json(view, gitiles_json.Tree, proved, is_release=True)

    def deliver(self, download: Download) -> None:
        from scraper.fetchers.gitiles.routes import Routes  # This imports unidiff, which is slow.

        Routes(self._views, download, self.connections).run()

    def log(self, revision: str, path: str = "") -> Iterator[LogEntry]:
        where = f"/{quote(path)}?format=JSON&follow=0" if path else "?format=JSON"
        page, seen = "", set()
        while page not in seen:
            seen.add(page)
            try:
                with self._history("logs of a path" if path else "logs"):
                    view = f"+log/{quote(revision)}{where}{page}"
                    commits, following = self._endpoint.json(view, gitiles_json.Log, _log_page)
            except faults.NotFoundError:
                if page or is_object_id(revision) or self.tip(revision):
                    raise
                return  # There is no such branch.
            yield from commits
            if following:
                # A branch may move between pages, so later pages are requested by its first commit's id.
                revision = commits[0].id if commits and not page else revision
                page = f"&n={_LATER_LOG_PAGE}&s={following}"

    def blame(self, commit: str, path: str, shown_as: str) -> list[BlameRegion]:
        from scraper.recover.pages.html import read_page

        with self._history("blame"):
            try:
                view = f"+blame/{commit}/{quote(path)}?format=JSON"
                return self._endpoint.json(view, gitiles_json.Blame, lambda blame: blame.rows(shown_as))
            except faults.RefusedError:
                return self._views.page("blame", commit, path, lambda html: read_page(html).regions(shown_as))

    def _first_in_log(self, revisions: str) -> str | None:
        """Return the newest commit in the log of a revision or a range, or None if that log is empty."""
        commits, _ = self._endpoint.json(f"+log/{revisions}?format=JSON&n=1", gitiles_json.Log, _log_page)
        return commits[0].id if commits else None

    @contextmanager
    def _history(self, kind: str) -> Iterator[None]:
        """Turn a refusal of the block's request for a log or blame into HistoryRefusedError.

        Once a `kind` of request has been refused, the error is raised without running the block.
        """
        if kind not in self._refused:
            try:
                yield
                return
            except (faults.LoginError, faults.ForbiddenError):
                self._refused[kind] = faults.HistoryRefusedError(f"it refuses to show {kind}; {LOGIN_HINT}")
        raise self._refused[kind]


def _log_entry(entry: gitiles_json.LoggedCommit) -> LogEntry:
    return LogEntry(
        gitiles_json.checked_id(entry.commit), [*map(gitiles_json.checked_id, entry.parents)], entry.message
    )


def _log_page(page: gitiles_json.Log) -> tuple[list[LogEntry], str | None]:
    """Return the commits on one page of a log, and the id at which the next page starts, if any."""
    return [*map(_log_entry, page.log)], page.next and gitiles_json.checked_id(page.next)


def _view(revision: str, path: str) -> str:
    """Return the part of a URL that shows a path at a revision.

    Names that end in .md need `+show`, since `+` sends them to the Markdown renderer.
    """
    return f"{'+show' if path.endswith('.md') else '+'}/{quote(revision)}/{quote(path)}"


def walk_to_ancestor(old: Commit, new: Commit, read: Callable[[str], Commit]) -> bool | None:
    """Return whether commit `old` is an ancestor of `new`, or None if that takes reading too many commits.

    This is for servers that hide their logs. It walks back from both commits, newest first, until it meets
    `old` or only ancestors of `old` are left. `read` returns the commit with a given id.
    """
    from_new, from_old = {new.id}, {old.id}
    waiting = {old.id: old, new.id: new}
    known = dict(waiting)
    while from_new.intersection(waiting) - from_old:
        commit = waiting.pop(max(waiting, key=lambda commit: waiting[commit].date))
        if commit.id in from_new and old.id in commit.parents:
            return True
        reached = from_old if commit.id in from_old else from_new
        for parent in set(commit.parents) - reached:
            if parent not in known and len(known) >= _MOST_COMMITS:
                return None
            reached.add(parent)
            known[parent] = waiting[parent] = known.get(parent) or read(parent)
    return False
