"""Notes what a website answered for each name, so that a crawl can go on, or ask conditionally.

Each answer has the number of its *pass*. A new pass begins whenever the site is seen to have changed. The
answers of the present pass are trusted, and those of earlier passes make the requests conditional.
"""

import hashlib
from collections.abc import Iterator
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from scraper.doxygen.noise.hosts import without_host_additions
from scraper.fetchers.threads import in_threads
from scraper.fetchers.web.pages import Answer
from scraper.fetchers.web.stand_ins import CheckedPages
from scraper.fetchers.web.validators import Validators
from scraper.formats.web_links import is_html
from scraper.store.downloads import Downloads

_PASS = "pass"


class Noted(Struct, array_like=True):
    """The answer for one name in one pass. It has a `blob`, or else a `problem`.

    `digest` is of the content without what hosts add, which may differ from reply to reply.
    """

    number: int
    name: str
    blob: str = ""
    digest: str = ""
    is_page: bool = False
    is_xhtml: bool = False
    validators: Validators = Validators()
    problem: str = ""
    is_doubted: bool = False

    def differs_from(self, other: "Noted") -> bool:
        times = {self.validators.modified, other.validators.modified} - {""}
        return self.digest != other.digest or len(times) > 1


class Answers:
    """A site's answers. `number` is that of the present pass, and `newly_dead` has the files that went."""

    def __init__(self, pages: CheckedPages, downloads: Downloads) -> None:
        self._pages, self._downloads = pages, downloads
        self.number = downloads.note(_PASS, int) or 0
        self.newly_dead: list[str] = []

    def distrust(self) -> None:
        """Begin a new pass."""
        self.number += 1
        self._downloads.set_note(_PASS, self.number)

    def on(self, name: str) -> Noted | None:
        """Return the last answer for a name, from any pass."""
        return self._downloads.note(f"/{name}", Noted)

    def for_all(self, names: list[str], threads: int) -> Iterator[tuple[str, Noted, bytes | None]]:
        """Yield the answer for each name, with any content at hand. Only new ones are requested."""
        stale = {}
        for name in names:
            if (noted := self.on(name)) and noted.number == self.number:
                yield name, noted, None
            else:
                stale[name] = noted
        with closing(in_threads(lambda name: self._ask(name, stale[name]), list(stale), threads)) as asked:
            for name, future in asked:
                answer, before = future.result(), stale[name]
                self._downloads.set_note(f"/{name}", noted := self.noted(answer, before))
                self.newly_dead += [name] * bool(before and before.blob and not noted.blob)
                yield name, noted, answer.content

    def anew(self, name: str) -> tuple[Noted, bytes | None]:
        """Request a name whatever is noted of it, and return the answer with its content."""
        answer = self._pages.get(name, None)
        self._downloads.set_note(f"/{name}", noted := self.noted(answer, None))
        return noted, answer.content

    def has_changed(self, name: str, before: Noted) -> bool:
        answer = self._ask(name, before)
        if answer.content is None:
            return bool(answer.problem) != bool(before.problem)
        return self.noted(answer, before).differs_from(before)

    def _ask(self, name: str, before: Noted | None) -> Answer:
        """Request a name, conditionally if it gave a file before. This runs in any thread."""
        if before and before.blob and is_same_page(name, before.name):
            answer = self._pages.get(before.name, before.validators)
            if not answer.problem or before.name == name:
                return answer
        return self._pages.get(name, None)

    def noted(self, answer: Answer, before: Noted | None) -> Noted:
        """Keep an answer's content, and return its note. Bytes that differ only by a host's doing stay."""
        content = answer.content
        if content is None and before and not answer.problem:
            return replace(before, number=self.number)
        if content is None:
            return Noted(self.number, answer.name, problem=answer.problem)
        is_page = "html" in answer.content_type or is_html(content)
        digest = hashlib.sha256(without_host_additions(content) if is_page else content).hexdigest()
        blob = self._downloads.add(content)
        if before and before.digest == digest and before.blob != blob:
            blob = before.blob if self._downloads.content(before.blob) else blob
        is_xhtml = "xhtml" in answer.content_type
        return Noted(
            self.number,
            answer.name,
            blob,
            digest,
            is_page,
            is_xhtml,
            answer.validators,
            is_doubted=answer.is_doubted,
        )


def is_same_page(one: str, other: str) -> bool:
    """Tell whether two names differ only as hosts rewrite them: in case, `.html`, `index` or a last slash."""
    plain = (
        f"/{name}".lower().removesuffix(".html").removesuffix("/index").rstrip("/") for name in (one, other)
    )
    return len(set(plain)) == 1
