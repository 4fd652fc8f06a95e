"""A repository behind Gitiles: its URLs, and reading what they answer."""

import logging
from collections.abc import Callable, Iterator
from typing import TypeVar
from urllib.parse import quote, urlsplit

from scraper.config import Limits
from scraper.errors import LimitError, UnreadableError
from scraper.fetchers.faults import LoginError, NotFoundError, RefusedError
from scraper.fetchers.http.policy import Http
from scraper.fetchers.http.refusals import refuse_wall
from scraper.fetchers.http.reply import Reply
from scraper.fetchers.source import Commit, Download, Folder
from scraper.formats import shapes, streams
from scraper.gitobjects import Entry, commit_tree, is_object_id
from scraper.records import BlameRegion

T = TypeVar("T")
R = TypeVar("R")
log = logging.getLogger(__name__)

_LONGEST_JSON = 1 << 30
# Blame markup measures up to 120 times the file, for one-letter lines.
_MARKUP_OVERHEAD = 200
# Each page of a log is walked from the top, so later pages are asked for in larger sizes.
_LATER_LOG_PAGE = 1000


class Gitiles:
    """A `Source`, and the views that the routes take bytes from."""

    def __init__(self, name: str, url: str, http: Http, limits: Limits, can_log_in: bool = False) -> None:
        self.name = name
        self.connections = http.settings.connections
        self._url = url
        self._login_url = _with_login_prefix(url) if can_log_in else url
        self._http = http
        self.limits = limits

    def refs(self, prefix: str = "") -> dict[str, str]:
        def ids(refs: dict[str, shapes.Ref]) -> dict[str, str]:
            return {name: shapes.checked_id(ref.peeled or ref.value) for name, ref in refs.items()}

        try:
            return self._json(f"+refs{quote(prefix)}?format=JSON", dict[str, shapes.Ref], ids)
        except NotFoundError as error:
            raise RefusedError(f"there is no Gitiles repository at this URL ({error})") from error

    def tip(self, ref: str) -> str | None:
        if ref.startswith("refs/"):
            return self.refs(ref.removeprefix("refs")).get(ref)
        return self.commit(ref) or self.refs().get(ref)

    def tags(self) -> dict[str, str]:
        return self.refs("/tags")

    def commit(self, revision: str) -> str | None:
        try:
            return self._json(f"+log/{quote(revision)}?format=JSON&n=1", shapes.Log, _commits_of)[0][0].id
        except (NotFoundError, IndexError):
            return None

    def root_tree(self, commit: str) -> str:
        return self._get(
            f"+/{commit}?format=TEXT", lambda reply: commit_tree(commit, self._text(reply, commit))
        )

    def folder(self, revision: str, path: str) -> Folder | None:
        def proved(tree: shapes.Tree) -> Folder | None:
            if tree.path is not None:
                return None
            return Folder(tree.id, {entry.path: entry for entry in tree.proved(tree.id)})

        try:
            return self._json(f"{_view(revision, path)}?format=JSON", shapes.Tree, proved)
        except NotFoundError:
            return None

    def listing(self, commit: str, path: str, tree: str) -> list[Entry]:
        def proved(listed: shapes.Tree) -> list[Entry]:
            if len(listed.entries) > self.limits.file_count:
                raise LimitError("the release", "file_count", self.limits.file_count)
            # Its own `id` is the root tree's, whichever folder was asked for.
            return listed.proved(tree)

        return self._json(f"{_view(commit, path)}?format=JSON&recursive=1", shapes.Tree, proved)

    def deliver(self, download: Download) -> None:
        from scraper.fetchers.gitiles.routes import Routes  # unidiff is slow to import.

        Routes(self, download).run()

    def log(self, revision: str, path: str = "") -> Iterator[Commit]:
        where = f"/{quote(path)}?format=JSON&follow=0" if path else "?format=JSON"
        page, seen = "", set()
        while page not in seen:
            seen.add(page)
            try:
                commits, following = self._json(
                    f"+log/{quote(revision)}{where}{page}", shapes.Log, _commits_of
                )
            except NotFoundError:
                if page or is_object_id(revision) or self.tip(revision):
                    raise
                return  # There is no such branch.
            yield from commits
            if following:
                # A branch may move between pages; its first commit can't.
                revision = commits[0].id if commits and not page else revision
                page = f"&n={_LATER_LOG_PAGE}&s={following}"

    def blame(self, commit: str, path: str, shown_as: str) -> list[BlameRegion]:
        from scraper.recover.htmlpages import page_regions

        try:
            return self._json(
                f"+blame/{commit}/{quote(path)}?format=JSON", shapes.Blame, lambda blame: blame.rows(shown_as)
            )
        except RefusedError:
            return self.page("blame", commit, path, lambda html: page_regions(html, shown_as))

    def raw(self, commit: str, path: str, use: Callable[[bytes], T], attempts: int | None = None) -> T:
        view = f"+show/{commit}/{quote(path)}?format=TEXT"
        return self._get(view, lambda reply: use(self._text(reply, path)), attempts)

    def page(
        self, view: str, commit: str, path: str, use: Callable[[bytes], T], attempts: int | None = None
    ) -> T:
        """The HTML of the view `show` or `blame`."""

        def read(reply: Reply) -> T:
            html = streams.read_whole(reply.chunks(), path, self.limits, _MARKUP_OVERHEAD)
            refuse_wall(html, reply.url)
            return use(html)

        return self._get(f"+{view}/{commit}/{quote(path)}", read, attempts)

    def archive(
        self, commit: str, path: str, use: Callable[[Iterator[bytes]], None], attempts: int | None = None
    ) -> None:
        """Hand `use` the folder's tar, as it arrives."""

        def read(reply: Reply) -> None:
            tar = streams.capped(streams.gunzip(_data(reply)), "the archive", self.limits, "unpacked_size", 2)
            use(tar)
            for _ in tar:  # To its end, so that the connection serves again.
                pass

        self._get(f"+archive/{quote(f'{commit}/{path}'.rstrip('/'))}.tar.gz", read, attempts)

    def diff(
        self,
        old: str | None,
        new: str,
        path: str,
        use: Callable[[Iterator[bytes]], T],
        attempts: int | None = None,
    ) -> T:
        """Hand `use` the lines of a diff; with no `old`, of one that adds everything."""

        def read(reply: Reply) -> T:
            text = streams.capped(streams.unbase64(_data(reply)), "the diff", self.limits, "unpacked_size", 4)
            return use(streams.lines(text, self.limits))

        view = f"+/{old}..{new}" if old else f"+diff/{new}"
        return self._get(f"{view}/{quote(path)}?format=TEXT", read, attempts)

    def _get(self, view: str, read: Callable[[Reply], T], attempts: int | None = None) -> T:
        url = self._url
        try:
            return self._http.get(f"{url}/{view}", read, attempts)
        except LoginError as error:
            if url == self._login_url:
                raise
            log.debug("asking under /a/, where Gerrit takes credentials")
            try:
                result = self._http.get(f"{self._login_url}/{view}", read, attempts)
            except NotFoundError:
                # Gitiles without Gerrit has no /a/, and then the refused login is the news.
                if not self._has_login_prefix():
                    raise error from None
                self._url = self._login_url
                raise
            self._url = self._login_url
            return result

    def _has_login_prefix(self) -> bool:
        try:
            return self._http.get(f"{self._login_url}/+refs/heads?format=JSON", lambda reply: True)
        except NotFoundError:
            return False

    def _json(self, view: str, shape: type[T], use: Callable[[T], R]) -> R:
        def read(reply: Reply) -> R:
            body = bytearray()
            for chunk in _data(reply):
                body += chunk
                if len(body) > _LONGEST_JSON:
                    raise RefusedError("its JSON does not end")
            return use(shapes.decode_json(body, shape))

        return self._get(view, read)

    def _text(self, reply: Reply, what: str) -> bytes:
        return streams.read_whole(streams.unbase64(_data(reply)), what, self.limits)


def _commits_of(page: shapes.Log) -> tuple[list[Commit], str | None]:
    checked = shapes.checked_id
    commits = [Commit(checked(c.commit), [*map(checked, c.parents)], c.message) for c in page.log]
    return commits, page.next and checked(page.next)


def _data(reply: Reply) -> Iterator[bytes]:
    if reply.is_html:
        refuse_wall(reply.beginning(), reply.url)
        raise UnreadableError("the reply is a web page, not the data that was asked for")
    return reply.chunks()


def _view(revision: str, path: str) -> str:
    """`+` sends names that end in .md to the Markdown renderer; `+show` does not."""
    return f"{'+show' if path.endswith('.md') else '+'}/{quote(revision)}/{quote(path)}"


def _with_login_prefix(url: str) -> str:
    parts = urlsplit(url)
    before, plugin, after = parts.path.partition("/plugins/gitiles/")
    if (before.endswith("/a") and plugin) or parts.path.startswith("/a/"):
        return url
    return parts._replace(path=f"{before}/a{plugin}{after}" if plugin else f"/a{before}").geturl()
